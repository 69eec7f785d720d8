// Conversions between cvg_mat and OpenCV's types. None copies pixels. A ROI keeps its parent in a
// Mat, GpuMat or GpuMat_; a HostMem or GlobPtrSz cannot describe one, so it has none. They
// throw cv::Exception for a mat that the other type cannot describe.
#ifndef CVGPU_OPENCV_HPP
#define CVGPU_OPENCV_HPP

#include <opencv2/core/cuda.hpp>

#include "mat.h"

namespace cv
{

// Declared here so that the header also serves code that nvcc does not compile.
namespace cudev
{
template <typename T>
class GpuMat_;
template <typename T>
struct GlobPtrSz;
} // namespace cudev

namespace cvgpu
{

// A description of the pixels that holds no reference and needs no release. A cudev::GpuMat_ is a
// GpuMat.
CVG_API cvg_mat view(const Mat &mat);
CVG_API cvg_mat view(const cuda::GpuMat &mat);
CVG_API cvg_mat view(const cuda::HostMem &mat);

template <typename T>
cvg_mat view(const cudev::GlobPtrSz<T> &pixels)
{
    return view(
        cuda::GpuMat(pixels.rows, pixels.cols, DataType<T>::type, pixels.data, pixels.step));
}

// A view that keeps the pixels alive until cvg_mat_release.
CVG_API cvg_mat share(const Mat &mat);
CVG_API cvg_mat share(const cuda::GpuMat &mat);
CVG_API cvg_mat share(const cuda::HostMem &mat);

// The result holds a reference if that OpenCV type allocated the memory. For cvg_mat_create this
// is so for pageable memory, and for pinned and device memory if OpenCV has CUDA. Otherwise it is
// a header, and the caller keeps the cvg_mat.
CVG_API Mat toMat(const cvg_mat &mat);
CVG_API cuda::GpuMat toGpuMat(const cvg_mat &mat);
CVG_API cuda::HostMem toHostMem(const cvg_mat &mat);

template <typename T>
cudev::GpuMat_<T> toGpuMat_(const cvg_mat &mat)
{
    // GpuMat_ would convert the pixels of another type, into new memory.
    CV_CheckTypeEQ(CV_MAKETYPE(mat.depth, mat.channels), DataType<T>::type, "wrong pixel type");
    return cudev::GpuMat_<T>(toGpuMat(mat));
}

template <typename T>
cudev::GlobPtrSz<T> toGlobPtrSz(const cvg_mat &mat)
{
    return toGpuMat_<T>(mat);
}

} // namespace cvgpu
} // namespace cv

#endif
