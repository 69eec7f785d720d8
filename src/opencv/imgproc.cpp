// The parts of the CPU path that are OpenCV's own functions.
#include <vector>

#include <opencv2/imgproc.hpp>

#include <cvgpu/opencv.hpp>

#include "opencv/guard.hpp"

using cv::Mat;

namespace
{

// Without its parent: on a submatrix GaussianBlur leaves its bit-exact path.
Mat whole(const cvg_mat *mat)
{
    cvg_mat isolated = *mat;
    isolated.parent = {};
    return cv::cvgpu::toMat(isolated);
}

std::vector<Mat> whole_planes(const cvg_mat *planes, int count)
{
    std::vector<Mat> mats(count);
    for (int i = 0; i < count; i++)
        mats[i] = whole(&planes[i]);
    return mats;
}

void run_kernel(const cvg_opencv_kernel &kernel, int border, const Mat &src, Mat &dst)
{
    const cv::Point centre(-1, -1);
    float *const taps = const_cast<float *>(kernel.taps);
    if (kernel.gaussian)
        cv::GaussianBlur(src, dst, {kernel.width, kernel.height}, kernel.sigma_x, kernel.sigma_y,
                         border);
    else if (kernel.separable)
        cv::sepFilter2D(src, dst, -1, Mat(1, kernel.width, CV_32F, taps),
                        Mat(kernel.height, 1, CV_32F, taps + kernel.width), centre, 0, border);
    else
        cv::filter2D(src, dst, -1, Mat(kernel.height, kernel.width, CV_32F, taps), centre, 0,
                     border);
}

} // namespace

cvg_status cvg_opencv_filter(const cvg_opencv_kernel *kernel, cvg_border border,
                             unsigned channel_mask, const cvg_mat *src, int x, int y,
                             const cvg_mat *dst)
{
    return cvg::guard([&] {
        Mat input = whole(src);
        Mat output = whole(dst);
        cv::Rect area(x, y, dst->cols, dst->rows);
        if (border == CVG_BORDER_WRAP) { // which imgproc's general engine refuses
            const cv::Point pad(kernel->width / 2, kernel->height / 2);
            cv::copyMakeBorder(whole(src), input, pad.y, pad.y, pad.x, pad.x, cv::BORDER_WRAP);
            area += pad;
            border = CVG_BORDER_REPLICATE;
        }

        Mat filtered = input.size() == output.size() ? output : Mat();
        run_kernel(*kernel, border, input, filtered);
        filtered(area).copyTo(output);

        const Mat original = input(area);
        for (int channel = 0; channel < src->channels; channel++) {
            const int from_to[] = {channel, channel};
            if (!(channel_mask >> channel & 1))
                cv::mixChannels(&original, 1, &output, 1, from_to, 1);
        }
    });
}

cvg_status cvg_opencv_gaussian_taps(int count, double sigma, double *taps)
{
    return cvg::guard(
        [&] { cv::getGaussianKernel(count, sigma, CV_64F).copyTo(Mat(count, 1, CV_64F, taps)); });
}

cvg_status cvg_opencv_copy(const cvg_mat *src, const cvg_mat *dst)
{
    return cvg::guard([&] { whole(src).copyTo(whole(dst)); });
}

cvg_status cvg_opencv_split(const cvg_mat *frame, const cvg_mat *planes)
{
    return cvg::guard(
        [&] { cv::split(whole(frame), whole_planes(planes, frame->channels).data()); });
}

cvg_status cvg_opencv_merge(const cvg_mat *planes, const cvg_mat *frame)
{
    return cvg::guard([&] { cv::merge(whole_planes(planes, frame->channels), whole(frame)); });
}

cvg_status cvg_opencv_grey(const cvg_mat *colour, const cvg_mat *grey)
{
    return cvg::guard([&] { cv::cvtColor(whole(colour), whole(grey), cv::COLOR_BGR2GRAY); });
}

cvg_status cvg_opencv_resize_exact(const cvg_mat *src, const cvg_mat *dst)
{
    return cvg::guard([&] {
        cv::resize(whole(src), whole(dst), {dst->cols, dst->rows}, 0, 0, cv::INTER_LINEAR_EXACT);
    });
}
