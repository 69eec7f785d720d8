// What the oracle's files share.
#ifndef CVG_TEST_ORACLE_CONVERT_HPP
#define CVG_TEST_ORACLE_CONVERT_HPP

#include <opencv2/imgproc.hpp>

#include <cvgpu/opencv.hpp>

#include "oracle/oracle.h"

using cv::Mat;
using cv::cvgpu::toMat;

inline void deliver(const Mat &result, cvg_mat *dst)
{
    if (dst->data)
        result.copyTo(toMat(*dst));
    else
        *dst = cv::cvgpu::share(result.isSubmatrix() ? result.clone() : result);
}

#endif
