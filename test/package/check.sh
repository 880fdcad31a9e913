#!/usr/bin/env bash
# check.sh WHAT [BUILD_DIR]: tries olc as a stranger would, outside the checkout. The tests run `tree`; the rest are slow.
#
#   tree     an installed tree that was moved, with g++, clang++, nvcc and pkg-config
#   deb      the .deb, installed with apt-get and removed again (needs root)
#   fetch    FetchContent from this repository's main branch
#   vendors  builds without HIP's headers, and without CUDA's
#   fresh    the README's two commands in a minimal Debian root, as a user with sudo (needs root and debootstrap)
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$(realpath "${2:-$root/build}")
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT
cd "$work"
cp -r "$root/examples/consumer" "my app"

# expect WORD PROGRAM [VARIABLE=value]...: the program's output ends with that word.
expect() {
    local output
    output=$(env "OLC_CACHE_DIR=$work/cache" "${@:3}" "$2")
    [[ $output == *"$1" ]] || { echo "expected '$1' from $2, but got: $output" >&2; exit 1; }
}

# consume NAME CMAKE_OPTION...: the main job, from embedded sources and from a bundle that follows its headers.
consume() {
    local bundle=OLC_CACHE_BUNDLES=$work/$1/app.olcb
    cmake -G Ninja -S "my app" -B "$1" "${@:2}"
    cmake --build "$1" --parallel "$(nproc)"
    rm -rf cache
    expect cached "$1/app" "$bundle"
    expect compiled "$1/app"
    expect cached "$1/app"
    [[ $(cmake --build "$1") != *Warming* ]] || { echo "the bundle was made again with no change" >&2; exit 1; }
    echo "// edited" >>"my app/kernels/factor.h"
    cmake --build "$1"
    expect cached "$1/app" "$bundle"
    expect compiled "$1/app"
}

check_tree() {
    "$build/bin/olc-cache" --cache-dir cache doctor >doctor.txt || true
    grep -q '^hipRTC *ok' doctor.txt || { echo "skipped: the consumer needs hipRTC"; exit 77; }
    cmake --install "$build" --prefix "$work/first" >/dev/null
    mv first moved
    for compiler in g++ clang++; do
        consume "with-$compiler" "-DCMAKE_PREFIX_PATH=$work/moved" "-DCMAKE_CXX_COMPILER=$compiler" \
            "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Wpedantic -Werror"
    done

    local client=$build/test/bin/client hiprtc
    hiprtc=$(grep -oP '^hipRTC *ok *\K/\S+' doctor.txt)
    OLC_CACHE_DIR=cache moved/bin/olc-run --summary "$client" "$hiprtc" create k.hip '__global__ void k() {}' \
        option --offload-arch=gfx90a compile 2>&1 | grep '^olc-run: 1 compiled'

    local library flags
    library=$(find "$work/moved" -name libolc.so)
    if nm -DC --defined-only "$library" | grep -vE ' (typeinfo (name )?for |vtable for )?olc::'; then
        echo "the library exports more than its API" >&2
        exit 1
    fi
    read -ra flags < <(PKG_CONFIG_PATH=${library%/*}/pkgconfig pkg-config --cflags --libs olc)
    g++ -std=c++17 "my app/main.cpp" "${flags[@]}" -o by-pkg-config
    expect cached ./by-pkg-config "LD_LIBRARY_PATH=${library%/*}" "OLC_KERNEL_PATH=$work/my app/kernels"
    if command -v nvcc >/dev/null; then
        nvcc -std=c++17 -x cu "my app/main.cpp" "${flags[@]}" -o by-nvcc
        expect cached ./by-nvcc "LD_LIBRARY_PATH=${library%/*}" "OLC_KERNEL_PATH=$work/my app/kernels"
    fi
}

check_deb() {
    cpack --config "$build/CPackConfig.cmake" -B .
    trap 'apt-get remove -y -qq olc; rm -rf "$work"' EXIT
    apt-get install -y -qq ./olc_*.deb
    consume from-deb
}

check_fetch() {
    consume fetched "-DOLC_GIT_URL=file://$root" \
        "-DOLC_LIBCXX_INCLUDE_DIR=$root/.deps/libc++/usr/lib/llvm-15/include/c++/v1"
}

check_vendors() {
    local absent known unknown
    for absent in "HIP sm_90 gfx90a" "CUDA gfx90a sm_90"; do
        read -r absent known unknown <<<"$absent"
        cmake -G Ninja -S "$root" -B without -DOLC_WITH_HIP=ON -DOLC_WITH_CUDA=ON "-DOLC_WITH_$absent=OFF" \
            -DOLC_BUILD_TESTS=OFF -DOLC_WARNINGS_AS_ERRORS=ON -DCMAKE_BUILD_TYPE=None
        cmake --build without --parallel "$(nproc)"
        local compile=(without/bin/olc-compile "$root/test/inputs/half.hip" --cache-dir "cache-$absent" --arch)
        "${compile[@]}" "$known"
        [[ $("${compile[@]}" "$unknown" 2>&1) == *"built without that vendor's headers"* ]]
    done
}

check_fresh() {
    local mirror
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm' 'Identifier: Packages' | sed -n 1p)
    debootstrap --variant=minbase --include=sudo bookworm debian "$mirror"
    # It reaches Debian's packages the way this machine does.
    cp /etc/hosts /etc/resolv.conf debian/etc/
    apt-config dump | grep -i '^Acquire::.*proxy' >debian/etc/apt/apt.conf.d/proxy || true
    chroot debian useradd --create-home user
    echo 'user ALL=(ALL) NOPASSWD: ALL' >debian/etc/sudoers.d/user
    printf '#!/bin/sh\nexit 101\n' >debian/usr/sbin/policy-rc.d # no package may start a service
    chmod +x debian/usr/sbin/policy-rc.d
    git -C "$root" archive --prefix=olc/ HEAD | tar -x -C debian/home/user
    unshare --mount sh -ec 'mount -t proc proc debian/proc; mount --rbind /dev debian/dev; mount --rbind /sys debian/sys
        chroot debian chown -R user /home/user
        chroot debian su - user -c "cd olc && tools/run.sh && tools/test.sh"'
}

"check_$1"
echo "$1: passed"
