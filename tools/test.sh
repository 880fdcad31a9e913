#!/usr/bin/env bash
# Installs what is missing, builds all of olc and runs its tests. Arguments go to CMake.
source "$(dirname "$0")/setup.sh"

install_packages "${build_packages[@]}" clang redis-server openmpi-bin bindfs llvm-19

rocm=.deps/rocm-6.3
if [[ ! -e $rocm/lib/libhiprtc.so.6 ]]; then
    if command -v micromamba >/dev/null; then
        echo "About to install with micromamba, into $rocm: hip-runtime-amd 6.3.3 from conda-forge"
        micromamba create -y -q -p "$PWD/$rocm" --override-channels -c conda-forge hip-runtime-amd=6.3.3
    elif [[ ${CI:-} == true ]]; then
        echo "CI needs micromamba, to test on ROCm 6.3 too." >&2
        exit 1
    else
        echo "micromamba is not installed, so the tests on ROCm 6.3 will be skipped."
    fi
fi

cmake --preset default "$@"
cmake --build build --parallel "$(nproc)"
ctest --preset default --parallel "$(nproc)"
