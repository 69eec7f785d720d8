// The parts of the CPU path that are OpenCV's own functions.
#include <opencv2/imgproc.hpp>

#include "opencv/guard.hpp"

using cvg::isolated;

cvg_status cvg_opencv_copy(const cvg_mat *src, const cvg_mat *dst)
{
    return cvg::guard([&] { isolated(src).copyTo(isolated(dst)); });
}

cvg_status cvg_opencv_equalize(const cvg_mat *src, const cvg_mat *dst)
{
    return cvg::guard([&] { cv::equalizeHist(isolated(src), isolated(dst)); });
}

cvg_status cvg_opencv_resize(const cvg_resize_params *params, const cvg_mat *src,
                             const cvg_mat *dst)
{
    return cvg::guard([&] {
        const cv::Mat frame = isolated(src);
        cv::resize(frame.isContinuous() || cvg::has_int_offsets(frame) ? frame : frame.clone(),
                   isolated(dst), {params->size.width, params->size.height}, params->factor_x,
                   params->factor_y, params->interpolation);
    });
}

cvg_status cvg_opencv_resize_exact(const cvg_mat *src, const cvg_mat *levels, int count)
{
    const auto resize = [&](const cv::Range &range) {
        for (const cvg_mat *dst = levels + range.start; dst < levels + range.end; dst++)
            cv::resize(isolated(src), isolated(dst), {dst->cols, dst->rows}, 0, 0,
                       cv::INTER_LINEAR_EXACT);
    };
    return cvg::guard([&] {
        // cv::resize gives a thread 65,536 pixels, so a small level alone would leave threads idle.
        const int64_t enough = int64_t{65536} * cv::getNumThreads();
        int large = 0;
        while (large < count && int64_t{levels[large].cols} * levels[large].rows >= enough)
            large++;
        resize({0, large});
        cv::parallel_for_({large, count}, resize);
    });
}
