# shellcheck shell=bash
# Sourced by the scripts that build OpenCV with modules/cvgpu in it.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

opencv_version=4.13.0.90
opencv_sha256=177d75b048021df8a2632cb5998b3827a30143f88540be2791cac5497e8592dd
opencv_sources=$cache/opencv-contrib-python-$opencv_version
python=$cache/python/bin/python

# A cv2 built with NumPy 2's headers loads with NumPy 1 and 2.
prepare_python() {
    install_packages python3-dev python3-venv
    [[ -x $python ]] || /usr/bin/python3 -m venv "$cache/python"
    "$python" -m pip install --quiet 'numpy>=2'
}

# This source distribution holds both the opencv and the opencv_contrib tree. `pip download` would
# start to build it, so pip is only asked where it is.
fetch_opencv() {
    [[ ! -d $opencv_sources ]] || return 0
    local archive=$opencv_sources.tar.gz url
    url=$("$python" -m pip index versions -vv --no-binary :all: opencv-contrib-python |
        grep -oP "Found link \K\S+-$opencv_version\.tar\.gz" | sed -n 1p)
    curl -fsSL "$url" -o "$archive"
    sha256sum --check --quiet <<<"$opencv_sha256  $archive"
    tar -xf "$archive" -C "$cache"
    rm "$archive"
}

# build_opencv NAME [CMAKE_OPTION...]: builds in $cache/NAME-build and installs in $cache/NAME, with
# cv2 in its python folder.
build_opencv() {
    local prefix=$cache/$1
    shift
    local unused=(CUFFT CUBLAS CUDNN NVCUVID NVCUVENC IPP ITT OPENCL LAPACK EIGEN PROTOBUF FLATBUFFERS
        ADE VA VA_INTEL FFMPEG GSTREAMER V4L 1394 OBSENSOR GTK VTK TIFF WEBP AVIF OPENEXR OPENJPEG JASPER)
    unused=("${unused[@]/#/-DWITH_}")

    install_packages build-essential cmake ninja-build curl ca-certificates
    prepare_python
    fetch_opencv
    cmake -S "$opencv_sources/opencv" -B "$prefix-build" -G Ninja \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$prefix" \
        -DOPENCV_EXTRA_MODULES_PATH="$root/modules;$opencv_sources/opencv_contrib/modules" \
        -DPYTHON3_EXECUTABLE="$python" -DPYTHON3_LIMITED_API=ON -DOPENCV_PYTHON3_INSTALL_PATH=python \
        -DBUILD_TESTS=OFF -DBUILD_PERF_TESTS=OFF -DBUILD_opencv_apps=OFF -DBUILD_ZLIB=ON \
        "${unused[@]/%/=OFF}" "$@"
    cmake --build "$prefix-build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target install
}
