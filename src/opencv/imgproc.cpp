// The parts of the CPU path that are OpenCV's own functions.
#include <opencv2/imgproc.hpp>

#include "opencv/guard.hpp"

using cvg::whole;

cvg_status cvg_opencv_copy(const cvg_mat *src, const cvg_mat *dst)
{
    return cvg::guard([&] { whole(src).copyTo(whole(dst)); });
}

cvg_status cvg_opencv_grey(const cvg_mat *colour, const cvg_mat *grey)
{
    return cvg::guard([&] { cv::cvtColor(whole(colour), whole(grey), cv::COLOR_BGR2GRAY); });
}

cvg_status cvg_opencv_equalize(const cvg_mat *src, const cvg_mat *dst)
{
    return cvg::guard([&] { cv::equalizeHist(whole(src), whole(dst)); });
}

cvg_status cvg_opencv_resize_exact(const cvg_mat *src, const cvg_mat *dst)
{
    return cvg::guard([&] {
        cv::resize(whole(src), whole(dst), {dst->cols, dst->rows}, 0, 0, cv::INTER_LINEAR_EXACT);
    });
}
