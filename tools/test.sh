#!/usr/bin/env bash
# Installs what is missing, builds all of olc and runs its tests. Arguments go to CMake.
source "$(dirname "$0")/setup.sh"

install_packages "${build_packages[@]}" clang redis-server openmpi-bin bindfs llvm-19
unpack_libcxx

# conda_environment FOLDER LIBRARY PACKAGE...
conda_environment() {
    local folder=$1 library=$2
    shift 2
    [[ ! -e $folder/lib/$library ]] || return 0
    if command -v micromamba >/dev/null; then
        echo "About to install with micromamba, from conda-forge into $folder: $*"
        micromamba create -y -q -p "$PWD/$folder" --override-channels -c conda-forge "$@"
    elif [[ ${CI:-} == true ]]; then
        echo "CI needs micromamba, to test with $1 too." >&2
        exit 1
    else
        echo "micromamba is not installed, so the tests with $1 will be skipped."
    fi
}
conda_environment .deps/rocm-6.3 libhiprtc.so.6 hip-runtime-amd=6.3.3
conda_environment .deps/nvrtc-12.9 libnvrtc.so.12 cuda-nvrtc-dev=12.9.86 cuda-cudart-dev=12.9 cuda-cccl=12.9 \
    cuda-crt-dev_linux-64=12.9

cmake --preset default "$@"
cmake --build build --parallel "$(nproc)"
ctest --preset default --parallel "$(nproc)"
