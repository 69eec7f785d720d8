// The border to C: mats come in, and exceptions go out as statuses.
#ifndef CVG_OPENCV_GUARD_HPP
#define CVG_OPENCV_GUARD_HPP

#include <climits>

#include <cvgpu/opencv.hpp>

#include "opencv/seam.h"

namespace cvg
{

// The mat without its parent.
inline cv::Mat isolated(const cvg_mat *mat)
{
    cvg_mat alone = *mat;
    alone.parent = {};
    return cv::cvgpu::toMat(alone);
}

// Some of imgproc's functions find a row by multiplying ints.
inline bool has_int_offsets(const cv::Mat &mat)
{
    return mat.step[0] * mat.rows <= INT_MAX;
}

// Records the exception being handled for cvg_opencv_error.
cvg_status status_of_exception() noexcept;

template <typename Work>
cvg_status guard(Work work) noexcept
{
    try {
        work();
        return CVG_OK;
    } catch (...) {
        return status_of_exception();
    }
}

} // namespace cvg

#endif
