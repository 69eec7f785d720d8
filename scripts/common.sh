# shellcheck shell=bash
# Sourced by the other scripts: where things are, and how missing packages are installed.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${CVGPU_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/cvgpu}
toolkit=$cache/cuda-13.0
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export root cache toolkit jobs
target=all

# install_packages NAME...: installs those of the Debian packages that are missing.
install_packages() {
    local name missing=() sudo=()
    for name in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) == installed ]] ||
            missing+=("$name")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || sudo=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# That of CUDAARCHS, or of this machine's GPU, or 90.
development_architecture() {
    local found
    found=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null |
        grep -E -m 1 '^[0-9]+\.[0-9]+$' | tr -d .) || true
    echo "${CUDAARCHS:-${found:-90}}"
}

# build_in FOLDER [CMAKE_OPTION...]: a development build, which has code for one architecture. It
# builds the targets in $target.
build_in() {
    local folder=$1 targets
    read -ra targets <<<"$target"
    shift
    install_packages build-essential ninja-build libopencv-dev zlib1g-dev opencv-data opencv-doc \
        pkg-config libavdevice-dev libvips-dev
    # A folder that exists keeps its generator.
    CMAKE_GENERATOR=Ninja CUDAARCHS=$(development_architecture) \
        cmake -S "$root" -B "$folder" "$@"
    cmake --build "$folder" --parallel "$jobs" --target "${targets[@]}"
}

# build_tests_in FOLDER [CMAKE_OPTION...]
build_tests_in() {
    install_packages check ffmpeg libvips-tools libtiff-tools python3
    build_in "$@" -DCVGPU_TESTS=ON
}

# run_tests_in FOLDER: runs every test program, also after one has failed.
run_tests_in() {
    local program status=0
    for program in "$1"/bin/cvgpu*-tests; do
        echo "${program#"$root"/}"
        "$program" || status=1
    done
    return $status
}
