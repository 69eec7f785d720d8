// The module's header: cvgpu's C API, and its conversions to and from OpenCV's types.
#ifndef OPENCV_CVGPU_HPP
#define OPENCV_CVGPU_HPP

#include <cvgpu/cvgpu.h>
#include <cvgpu/opencv.hpp>

#endif
