# Shared by run.sh and test.sh. Leaves the shell in the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

build_packages=(g++ cmake ninja-build pkg-config libboost-filesystem-dev libsqlite3-dev libfmt-dev libzstd-dev
    libssl-dev libxxhash-dev libcli11-dev libtomlplusplus-dev nlohmann-json3-dev libhiredis-dev libgtest-dev
    libgmock-dev libbenchmark-dev)

# Debian's ROCm 5.2 is only for a machine that has no other.
has_rocm() {
    local root
    for root in "${ROCM_PATH:-}" "${HIP_PATH:-}" /opt/rocm; do
        [[ -n $root && -e $root/include/hip/hiprtc.h ]] && return
    done
    return 1
}
has_rocm || build_packages+=(libamdhip64-dev libhiprtc-builtins5 libamd-comgr-dev)

# Kernels on AMD get libc++'s headers. The package is only unpacked, because installing it removes other versions.
unpack_libcxx() {
    local folder=.deps/libc++
    if [[ -e $folder/usr/lib/llvm-15/include/c++/v1/__config ]] || ! command -v apt-get >/dev/null; then return; fi
    echo "About to unpack the headers of libc++-15-dev into $folder"
    mkdir -p $folder
    (cd $folder && { apt-get download -qq libc++-15-dev 2>/dev/null || { apt_as_root update -qq && apt-get download -qq libc++-15-dev; }; })
    dpkg-deb --extract $folder/*.deb $folder
    rm $folder/*.deb
}

apt_as_root() {
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get "$@"
}

# Installs those of the named Debian packages that are missing.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian, so nothing is installed. olc needs the equivalents of: $*"
        return
    fi
    local missing=() package
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "About to install with apt-get$( ((EUID == 0)) || echo ", through sudo"): ${missing[*]}"
    apt_as_root update -qq
    apt_as_root install -y -qq --no-install-recommends "${missing[@]}"
}
