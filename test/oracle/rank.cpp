#include <algorithm>
#include <cmath>

#include "oracle/convert.hpp"

namespace
{

void keep_channels(const Mat &src, unsigned mask, Mat &result)
{
    for (int channel = 0; channel < src.channels(); channel++)
        if (!(mask >> channel & 1))
            cv::mixChannels(src, result, std::vector{channel, channel});
}

Mat without_parent(cvg_mat mat)
{
    mat.parent = {};
    return toMat(mat);
}

} // namespace

void oracle_morphology(const cvg_morphology_params *params, const cvg_mat *src, cvg_mat *dst)
{
    const Mat frame = params->isolated ? without_parent(*src) : toMat(*src);
    const cv::Size size(params->width, params->height);
    const cv::Point anchor(params->anchor_x, params->anchor_y);
    Mat element = params->element ? Mat(size, CV_8S, const_cast<signed char *>(params->element))
                                  : Mat::ones(size, CV_8S);
    if (params->operation != CVG_HIT_OR_MISS && !element.empty())
        element = element != 0;
    const double *const value = params->border_value;
    const auto run = [&](const Mat &from, Mat &to, int border) {
        cv::morphologyEx(from, to, params->operation, element, anchor, params->iterations, border,
                         {value[0], value[1], value[2], value[3]});
    };
    Mat result = dst->data && params->channel_mask == CVG_ALL_CHANNELS ? toMat(*dst) : Mat();
    if (params->border == CVG_BORDER_WRAP ||
        (params->border > CVG_BORDER_REPLICATE && frame.isSubmatrix())) {
        CV_Assert(params->operation <= CVG_DILATE && params->iterations == 1);
        cv::Size whole;
        cv::Point corner;
        frame.locateROI(whole, corner);
        const int margin = std::max({size.width, size.height, 3});
        Mat padded;
        cv::copyMakeBorder(
            Mat(frame).adjustROI(whole.height, whole.height, whole.width, whole.width), padded,
            margin, margin, margin, margin, params->border);
        run(padded(cv::Rect(corner + cv::Point(margin, margin), frame.size())), result,
            cv::BORDER_REPLICATE);
    } else {
        run(frame, result, params->border);
    }
    keep_channels(frame, params->channel_mask, result);
    deliver(result, dst);
}

void oracle_structuring_element(int shape, cvg_size size, cvg_point anchor, cvg_mat *element)
{
    deliver(cv::getStructuringElement(shape, {size.width, size.height}, {anchor.x, anchor.y}),
            element);
}

void oracle_median(const cvg_median_params *params, const cvg_mat *src, cvg_mat *dst)
{
    const Mat frame = without_parent(*src);
    const int size = params->size;
    const int channels = frame.channels();
    Mat result = dst->data ? toMat(*dst) : Mat();
    if (size <= 5 || (frame.depth() == CV_8U && channels != 2 && size <= 255)) {
        cv::medianBlur(frame, result, size);
    } else {
        Mat padded;
        cv::copyMakeBorder(frame, padded, size / 2, size / 2, size / 2, size / 2,
                           cv::BORDER_REPLICATE);
        padded.convertTo(padded, CV_32F);
        Mat medians(frame.size(), CV_32FC(channels));
        std::vector<float> window(size * size);
        for (int y = 0; y < frame.rows; y++)
            for (int x = 0; x < frame.cols * channels; x++) {
                for (int i = 0; i < size * size; i++)
                    window[i] = padded.ptr<float>(y + i / size)[x + i % size * channels];
                std::ranges::nth_element(window, window.begin() + size * size / 2);
                medians.ptr<float>(y)[x] = window[size * size / 2];
            }
        medians.convertTo(result, frame.depth());
    }
    keep_channels(frame, params->channel_mask, result);
    deliver(result, dst);
}
