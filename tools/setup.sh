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

# Installs those of the named Debian packages that are missing.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian, so nothing is installed. olc needs the equivalents of: $*"
        return
    fi
    local missing=() as_root=() package
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "About to install with apt-get${as_root:+, through sudo}: ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}
