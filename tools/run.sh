#!/usr/bin/env bash
# Installs what is missing, builds olc, warms real kernels twice, cold and then warm, and launches one.
source "$(dirname "$0")/setup.sh"

install_packages "${build_packages[@]}"
unpack_libcxx
cmake --preset default --log-level=WARNING >/dev/null
cmake --build build --parallel "$(nproc)" --target olc-compile olc-cache vector_add

OLC_CACHE_DIR=$(mktemp -d)
export OLC_CACHE_DIR
trap 'rm -rf "$OLC_CACHE_DIR"' EXIT

for run in Cold Warm; do
    echo
    echo "$run: 48 programs and olc's own kernels, for each of gfx908, gfx90a and gfx1030"
    build/bin/olc-compile --manifest bench/corpus/corpus.toml --builtin --arch gfx908 --arch gfx90a --arch gfx1030
done
echo
build/bin/olc-cache stats
echo
if [[ $(build/bin/olc-cache doctor || true) =~ GPU\ +ok ]]; then
    build/examples/vector_add
else
    echo "No GPU is installed, so a kernel runs on the tests' emulator of one."
    install_packages llvm-19
    cmake --preset default --log-level=WARNING >/dev/null
    cmake --build build --parallel "$(nproc)" --target olc_hip_stand_in
    OLC_EMULATED_TARGET=gfx90a LD_PRELOAD=build/test/hip_stand_in/libamdhip64.so build/examples/vector_add
fi
