// The rank filters' passes with imgproc. That takes one thread and lets a NaN fall where its
// comparisons leave it, so this shares out stripes of rows and marks each NaN's windows.
#include <algorithm>
#include <limits>

#include <opencv2/imgproc.hpp>

#include "opencv/guard.hpp"
#include "opencv/rank.h"

using cv::Mat;
using cv::Range;

namespace
{

// Each stripe reads the rows within the window's reach again.
template <typename Work>
void in_stripes(const Mat &dst, int window_rows, int cost_a_value, Work work)
{
    const double bytes = static_cast<double>(dst.total() * dst.elemSize());
    const double most =
        std::min(bytes * cost_a_value / (1 << 19), static_cast<double>(dst.rows) / window_rows);
    const double least = 1 + bytes / (1 << 28); // keeps a stripe's offsets within an int
    const int count = static_cast<int>(std::clamp<double>(
        std::max(std::min<double>(most, cvg_opencv_threads()), least), 1, dst.rows));
    cv::parallel_for_({0, count}, [&](const Range &range) {
        for (int64_t i = range.start; i < range.end; i++)
            work(Range(static_cast<int>(dst.rows * i / count),
                       static_cast<int>(dst.rows * (i + 1) / count)));
    });
}

// 255 for each NaN of a float mat, or empty if it has none.
Mat find_nans(const Mat &mat)
{
    const int count = mat.cols * mat.channels();
    unsigned any = 0;
    for (int y = 0; y < mat.rows && mat.depth() == CV_32F; y++) {
        const auto *const row = mat.ptr<float>(y);
        for (int x = 0; x < count; x++)
            any |= static_cast<unsigned>(std::isnan(row[x]));
    }
    Mat nans(any ? mat.size() : cv::Size(), CV_8UC(mat.channels()));
    for (int y = 0; y < nans.rows; y++)
        std::transform(mat.ptr<float>(y), mat.ptr<float>(y) + count, nans.ptr(y),
                       [](float value) { return std::isnan(value) ? UINT8_MAX : 0; });
    return nans;
}

void set_nans(Mat &dst, const Mat &mask)
{
    dst.reshape(1).setTo(std::numeric_limits<float>::quiet_NaN(), mask.reshape(1));
}

cv::Scalar constant_of(const cvg_rank_pass &pass, int type)
{
    cv::Scalar value;
    const Mat pixel(1, CV_MAT_CN(type), CV_MAT_DEPTH(type),
                    const_cast<uint32_t *>(pass.constant.words));
    pixel.convertTo(Mat(pixel.size(), CV_64F, value.val), CV_64F);
    return value;
}

void combine(const cvg_rank_pass &pass, Range rows, Mat &result)
{
    if (pass.combination == CVG_OTHER_WITHOUT_RESULT || pass.combination == CVG_RESULT_INVERTED)
        cv::bitwise_not(result, result);
    if (pass.combination == CVG_RESULT_ALONE || pass.combination == CVG_RESULT_INVERTED)
        return;
    const Mat other = cvg::isolated(&pass.other).rowRange(rows);
    if (pass.combination == CVG_OTHER_WITHOUT_RESULT)
        cv::bitwise_and(other, result, result);
    else if (pass.combination == CVG_RESULT_MINUS_OTHER)
        cv::subtract(result, other, result);
    else
        cv::subtract(other, result, result);
}

// For large windows, imgproc has no two channels.
void median_of(const Mat &src, Mat &dst, int size)
{
    if (src.channels() != 2 || size <= 5)
        return cv::medianBlur(cvg::has_int_offsets(src) ? src : src.clone(), dst, size);
    Mat planes[2];
    cv::split(src, planes);
    for (Mat &plane : planes)
        cv::medianBlur(plane, plane, size);
    cv::merge(planes, 2, dst);
}

} // namespace

cvg_status cvg_opencv_extreme(const cvg_rank_pass *pass, const uint8_t *cells,
                              const cvg_frame_pair *frame, cvg_point origin)
{
    return cvg::guard([&] {
        const cvg_footprint box = pass->box;
        const cv::Point anchor(box.anchor_x, box.anchor_y);
        const Mat element = cells ? Mat(box.height, box.width, CV_8U, const_cast<uint8_t *>(cells))
                                  : Mat::ones(box.height, box.width, CV_8U);
        Mat image = cvg::isolated(&frame->src);
        const Mat dst = cvg::isolated(&frame->dst);
        const cv::Scalar constant = constant_of(*pass, image.type());
        cv::Point corner(origin.x, origin.y);
        int border = pass->border;
        // imgproc does not wrap, and loses rows that a reflection needs from a short ROI.
        if (border > cv::BORDER_REPLICATE) {
            Mat padded;
            cv::copyMakeBorder(image, padded, anchor.y, box.height - 1 - anchor.y, anchor.x,
                               box.width - 1 - anchor.x, border);
            image = padded;
            corner += anchor;
            border = cv::BORDER_REPLICATE;
        }
        const Mat nans = find_nans(image);
        in_stripes(dst, box.height, cells ? box.width * box.height : box.width + box.height,
                   [&](Range rows) {
                       const cv::Rect part(corner.x, corner.y + rows.start, dst.cols, rows.size());
                       Mat result = dst.rowRange(rows);
                       cv::morphologyEx(image(part), result,
                                        pass->dilates ? cv::MORPH_DILATE : cv::MORPH_ERODE, element,
                                        anchor, 1, border, constant);
                       if (!nans.empty()) {
                           Mat mask;
                           cv::dilate(nans(part), mask, element, anchor, 1, border);
                           set_nans(result, mask);
                       }
                       combine(*pass, rows, result);
                   });
    });
}

cvg_status cvg_opencv_median(int size, const cvg_frame_pair *frame)
{
    return cvg::guard([&] {
        const Mat src = cvg::isolated(&frame->src);
        Mat dst = cvg::isolated(&frame->dst);
        in_stripes(dst, size, std::min(size * size, 100), [&](Range rows) {
            if (rows.size() == dst.rows && cvg::has_int_offsets(dst))
                return median_of(src, dst, size);
            const int top = std::max(rows.start - size / 2, 0);
            Mat result;
            median_of(src.rowRange(top, std::min(rows.end + size / 2, src.rows)), result, size);
            result.rowRange(rows - top).copyTo(dst.rowRange(rows));
        });
        if (Mat nans = find_nans(src); !nans.empty()) {
            cv::dilate(nans, nans, Mat::ones(size, size, CV_8U));
            set_nans(dst, nans);
        }
    });
}

cvg_status cvg_opencv_keep_channels(const cvg_rank_pass *pass, const cvg_frame_pair *frame)
{
    if (!pass->keeps_any)
        return CVG_OK;
    return cvg::guard([&] {
        std::vector<int> pairs;
        for (int channel = 0; channel < frame->dst.channels; channel++)
            if (cvg_keeps_channel(pass, frame->dst.depth, channel))
                pairs.insert(pairs.end(), 2, channel);
        const Mat original = cvg::isolated(pass->original.data ? &pass->original : &frame->src);
        Mat dst = cvg::isolated(&frame->dst);
        cv::mixChannels(&original, 1, &dst, 1, pairs.data(), pairs.size() / 2);
    });
}
