// imgproc's morphology and median.
#include "rank.hpp"

#include <opencv2/imgproc.hpp>

#include "image/type.h"
#include "kernel.hpp"
#include "map_frames.hpp"
#include "recent.hpp"

using cv::InputArray;
using cv::Mat;

namespace
{

// Only 1 and -1 count in hit-or-miss, and in the others whatever is not 0.
Mat cells_of(InputArray kernel, bool has_misses)
{
    if (kernel.empty())
        return {};
    CV_CheckEQ(kernel.channels(), 1, "an element has one channel");
    CV_CheckLE(kernel.dims(), 2, "an element has rows and columns");
    const Mat given = kernel.getMat();
    if (given.type() == CV_8U && !has_misses)
        return given.isContinuous() ? given : given.clone();
    cv::Mat_<double> values;
    given.convertTo(values, CV_64F);
    cv::Mat_<schar> cells(given.size());
    std::ranges::transform(values, cells.begin(), [](double value) {
        return static_cast<schar>(value == 0 || std::abs(value) == 1 ? value : 2);
    });
    return cells;
}

bool is_past_limits(const cvg_morphology_params &params)
{
    const int64_t side = std::max({params.width, params.height, 3});
    return !cvg_is_image_type(params.depth, params.channels) ||
           (side - 1) * std::max(params.iterations, 1) >= CVG_MAX_ELEMENT_SIDE;
}

} // namespace

cvg::Morphology::Morphology(int type, int op, InputArray kernel, cv::Point anchor, int iterations,
                            int border, const cv::Scalar &border_value)
    : params(), cells(cells_of(kernel, op == CVG_HIT_OR_MISS))
{
    if (op < 0 || op > CVG_HIT_OR_MISS)
        CV_Error_(cv::Error::StsBadArg,
                  ("the operation is %d, not one of morphology's, 0 to 7", op));
    params = cvg_morphology_defaults(static_cast<cvg_morph_operation>(op), depth_of(type),
                                     CV_MAT_CN(type));
    params.element = cells.empty() ? nullptr : cells.ptr<schar>();
    params.width = cells.empty() ? 0 : cells.cols;
    params.height = cells.empty() ? 0 : cells.rows;
    params.anchor_x = anchor.x;
    params.anchor_y = anchor.y;
    params.iterations = iterations < 0 ? 1 : iterations; // as imgproc takes it
    params.border = border_of(border);
    params.isolated = border & cv::BORDER_ISOLATED;
    std::copy_n(border_value.val, 4, params.border_value);
}

std::shared_ptr<cvg_filter> cvg::Morphology::filter_on(int device) const
{
    cvg_morphology_params placed = params;
    placed.device = device;
    Key key('r');
    key.add(device, params.depth, params.channels, params.channel_mask, params.operation,
            params.width, params.height, params.anchor_x, params.anchor_y, params.iterations,
            params.border, params.isolated, params.border_value);
    if (params.element)
        key.add_all(params.element, cells.total());
    return recent(key,
                  [&] { return own(cvg_filter_destroy, cvg_filter_create_morphology, &placed); });
}

std::shared_ptr<cvg_filter> cvg::median_on(int device, int type, int size, unsigned channel_mask)
{
    cvg_median_params params = cvg_median_defaults(depth_of(type), CV_MAT_CN(type));
    params.device = device;
    params.size = size;
    params.channel_mask = channel_mask;
    Key key('m');
    key.add(device, type, size, channel_mask);
    return recent(key, [&] { return own(cvg_filter_destroy, cvg_filter_create_median, &params); });
}

Mat cv::cvgpu::getStructuringElement(int shape, Size ksize, Point anchor)
{
    if (shape < 0 || shape > CVG_DIAMOND)
        CV_Error_(Error::StsBadArg,
                  ("the shape is %d, not RECT, CROSS, ELLIPSE or DIAMOND", shape));
    Mat element(std::max(ksize.height, 1), std::max(ksize.width, 1), CV_8U);
    CVG_CHECK(cvg_structuring_element(static_cast<cvg_element_shape>(shape), ksize.width,
                                      ksize.height, anchor.x, anchor.y, element.ptr<schar>()));
    return element;
}

void cv::cvgpu::morphologyChannels(InputArray src, OutputArray dst, unsigned channelMask, int op,
                                   InputArray kernel, Point anchor, int iterations, int borderType,
                                   const Scalar &borderValue, StreamRef stream)
{
    const cvg::Frames input(src);
    if (!cvg::has_frames(input, dst))
        return;
    cvg::Morphology job(input.type(), op, kernel, anchor, iterations, borderType, borderValue);
    job.params.channel_mask = channelMask;
    const std::optional<int> device = cvg::required_device(input, dst, stream);
    if (!device && channelMask == CVG_ALL_CHANNELS && is_past_limits(job.params))
        return cvg::use_imgproc(input, dst, [&](const Mat &from, Mat &to) {
            cv::morphologyEx(from, to, op, kernel, anchor, iterations, borderType, borderValue);
        });
    cvg::apply_filter(input, dst, input.type(), device, stream,
                      [&](int on) { return job.filter_on(on); });
}

void cv::cvgpu::morphologyEx(InputArray src, OutputArray dst, int op, InputArray kernel,
                             Point anchor, int iterations, int borderType,
                             const Scalar &borderValue, StreamRef stream)
{
    morphologyChannels(src, dst, CVG_ALL_CHANNELS, op, kernel, anchor, iterations, borderType,
                       borderValue, stream);
}

void cv::cvgpu::erode(InputArray src, OutputArray dst, InputArray kernel, Point anchor,
                      int iterations, int borderType, const Scalar &borderValue, StreamRef stream)
{
    cvgpu::morphologyEx(src, dst, CVG_ERODE, kernel, anchor, iterations, borderType, borderValue,
                        stream);
}

void cv::cvgpu::dilate(InputArray src, OutputArray dst, InputArray kernel, Point anchor,
                       int iterations, int borderType, const Scalar &borderValue, StreamRef stream)
{
    cvgpu::morphologyEx(src, dst, CVG_DILATE, kernel, anchor, iterations, borderType, borderValue,
                        stream);
}

void cv::cvgpu::medianChannels(InputArray src, OutputArray dst, unsigned channelMask, int ksize,
                               StreamRef stream)
{
    const cvg::Frames input(src);
    if (!cvg::has_frames(input, dst))
        return;
    const int type = input.type();
    const std::optional<int> device = cvg::required_device(input, dst, stream);
    if (!device && channelMask == CVG_ALL_CHANNELS && CV_MAT_CN(type) > 4)
        return cvg::use_imgproc(input, dst,
                                [&](const Mat &from, Mat &to) { cv::medianBlur(from, to, ksize); });
    cvg::apply_filter(input, dst, type, device, stream,
                      [&](int on) { return cvg::median_on(on, type, ksize, channelMask); });
}

void cv::cvgpu::medianBlur(InputArray src, OutputArray dst, int ksize, StreamRef stream)
{
    medianChannels(src, dst, CVG_ALL_CHANNELS, ksize, stream);
}
