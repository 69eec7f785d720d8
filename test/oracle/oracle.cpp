#include "oracle/oracle.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect.hpp>

#include <cvgpu/opencv.hpp>

using cv::Mat;
using cv::cvgpu::toMat;

struct oracle_cascade {
    cv::CascadeClassifier classifier;
    std::vector<cvg_box> boxes;
};

namespace
{

void deliver(const Mat &result, cvg_mat *dst)
{
    if (dst->data)
        result.copyTo(toMat(*dst));
    else
        *dst = cv::cvgpu::share(result.isSubmatrix() ? result.clone() : result);
}

Mat taps_of(const double *taps, int rows, int cols, bool normalize)
{
    const Mat given(rows, cols, CV_64F, const_cast<double *>(taps));
    return normalize ? Mat(given / cv::sum(given)[0]) : given;
}

void run_imgproc(const oracle_kernel &kernel, bool normalize, int border, const Mat &src, Mat &dst)
{
    const cv::Point centre(-1, -1);
    if (!kernel.taps)
        cv::GaussianBlur(src, dst, {kernel.width, kernel.height}, kernel.sigma_x, kernel.sigma_y,
                         border);
    else if (kernel.column_taps)
        cv::sepFilter2D(src, dst, -1, taps_of(kernel.taps, 1, kernel.width, normalize),
                        taps_of(kernel.column_taps, 1, kernel.height, normalize), centre, 0,
                        border);
    else
        cv::filter2D(src, dst, -1, taps_of(kernel.taps, kernel.height, kernel.width, normalize),
                     centre, 0, border);
}

Mat without_alpha(const Mat &frame)
{
    if (frame.channels() != 4)
        return frame;
    cv::Size size;
    cv::Point corner;
    frame.locateROI(size, corner);
    Mat parent = frame;
    cv::cvtColor(parent.adjustROI(size.height, size.height, size.width, size.width), parent,
                 cv::COLOR_BGRA2BGR);
    return parent(cv::Rect(corner, frame.size()));
}

} // namespace

void oracle_filter(const oracle_kernel *kernel, const cvg_filter_params *params, const cvg_mat *src,
                   cvg_mat *dst)
{
    const cvg_margins parent = params->isolated ? cvg_margins{} : src->parent;
    Mat whole(parent.top + src->rows + parent.bottom, parent.left + src->cols + parent.right,
              CV_8UC(src->channels), cvg_mat_at(src, -parent.left, -parent.top), src->step);
    cv::Rect area(parent.left, parent.top, src->cols, src->rows);
    int border = params->border;
    if (border == cv::BORDER_WRAP && kernel->taps) {
        const int pad = std::max(kernel->width, kernel->height);
        cv::copyMakeBorder(whole.clone(), whole, pad, pad, pad, pad, border);
        area += cv::Point(pad, pad);
        border = cv::BORDER_CONSTANT;
    }
    Mat result = toMat(*dst);
    run_imgproc(*kernel, params->normalize, border, whole, result);
    for (int channel = 0; channel < src->channels; channel++)
        if (!(params->channel_mask >> channel & 1))
            cv::mixChannels(whole, result, std::vector<int>{channel, channel});
    deliver(result(area), dst);
}

cvg_status create_filter_like(const oracle_kernel *kernel, const cvg_filter_params *params,
                              cvg_filter **filter)
{
    if (!kernel->taps)
        return cvg_filter_create_gaussian(params, kernel->width, kernel->height, kernel->sigma_x,
                                          kernel->sigma_y, filter);
    if (kernel->column_taps)
        return cvg_filter_create_separable(params, kernel->taps, kernel->width, kernel->column_taps,
                                           kernel->height, filter);
    return cvg_filter_create_2d(params, kernel->taps, kernel->width, kernel->height, filter);
}

void oracle_split(const cvg_mat *frame, cvg_mat *planes)
{
    std::vector<Mat> mats(frame->channels);
    std::transform(planes, planes + frame->channels, mats.begin(), toMat);
    cv::split(toMat(*frame), mats.data());
    for (int i = 0; i < frame->channels; i++)
        deliver(mats[i], &planes[i]);
}

void oracle_merge(const cvg_mat *planes, int count, cvg_mat *frame)
{
    std::vector<Mat> mats(count);
    std::transform(planes, planes + count, mats.begin(), toMat);
    Mat result = toMat(*frame);
    cv::merge(mats, result);
    deliver(result, frame);
}

void oracle_hog_blocks(const cvg_hog_params *params, const cvg_mat *frame, cvg_mat *blocks)
{
    // With a window of one block, the descriptors are the block grid.
    cv::HOGDescriptor hog;
    hog.winSize = hog.blockSize;
    hog.gammaCorrection = params->gamma;
    hog.winSigma = params->window_sigma;
    std::vector<float> values;
    hog.compute(without_alpha(toMat(*frame)), values, hog.blockStride);
    deliver(Mat(values, !blocks->data).reshape(1, frame->rows / 8 - 1), blocks);
}

oracle_cascade *oracle_cascade_load(const char *path_or_xml)
{
    auto *const cascade = new oracle_cascade;
    const cv::FileStorage storage(path_or_xml, *path_or_xml == '<' ? cv::FileStorage::MEMORY
                                                                   : cv::FileStorage::READ);
    CV_Assert(cascade->classifier.read(storage.getFirstTopLevelNode()));
    return cascade;
}

size_t oracle_detect(oracle_cascade *cascade, const cvg_scan_params *params, const cvg_mat *frame,
                     bool scores, const cvg_box **boxes)
{
    std::vector<cv::Rect> rects;
    std::vector<int> counts;
    std::vector<double> weights;
    const cv::Size least(params->min_size.width, params->min_size.height);
    const cv::Size most(params->max_size.width, params->max_size.height);
    if (scores)
        cascade->classifier.detectMultiScale(toMat(*frame), rects, counts, weights,
                                             params->scale_factor, params->min_neighbors, 0, least,
                                             most, true);
    else
        cascade->classifier.detectMultiScale(toMat(*frame), rects, counts, params->scale_factor,
                                             params->min_neighbors, 0, least, most);
    cascade->boxes.clear();
    for (size_t i = 0; i < rects.size(); i++)
        cascade->boxes.push_back({{rects[i].x, rects[i].y, rects[i].width, rects[i].height},
                                  scores ? 0 : counts[i],
                                  scores ? static_cast<float>(weights[i]) : 0});
    *boxes = cascade->boxes.data();
    return rects.size();
}

void oracle_cascade_destroy(oracle_cascade *cascade)
{
    delete cascade;
}

bool same_boxes(const cvg_box *a, size_t a_count, const cvg_box *b, size_t b_count,
                double score_tolerance)
{
    const bool scores = score_tolerance > 0;
    const auto key = [&](const cvg_box &box) {
        return std::make_tuple(box.rect.x, box.rect.y, box.rect.width, box.rect.height,
                               scores ? 0 : box.neighbors);
    };
    const auto sorted = [&](const cvg_box *boxes, size_t count) {
        std::vector<cvg_box> list(boxes, boxes + count);
        std::sort(list.begin(), list.end(), [&](const cvg_box &left, const cvg_box &right) {
            return std::make_pair(key(left), left.score) < std::make_pair(key(right), right.score);
        });
        return list;
    };
    const std::vector<cvg_box> first = sorted(a, a_count);
    const std::vector<cvg_box> second = sorted(b, b_count);
    return std::equal(first.begin(), first.end(), second.begin(), second.end(),
                      [&](const cvg_box &left, const cvg_box &right) {
                          return key(left) == key(right) &&
                                 (!scores || std::abs(left.score - right.score) <= score_tolerance);
                      });
}

double largest_difference(const cvg_mat *a, const cvg_mat *b)
{
    const Mat first = toMat(*a);
    const Mat second = toMat(*b);
    if (first.size() != second.size() || first.type() != second.type() ||
        std::isnan(cv::norm(first, second, cv::NORM_L1)))
        return INFINITY;
    return cv::norm(first, second, cv::NORM_INF);
}

cvg_mat with_channels(const cvg_mat *bgr, int channels)
{
    const Mat colour = toMat(*bgr);
    Mat grey;
    cv::cvtColor(colour, grey, cv::COLOR_BGR2GRAY);
    std::vector<Mat> parts = {channels < 3 ? grey : colour};
    if (channels % 2 == 0)
        parts.emplace_back(255 - grey);
    Mat result;
    cv::merge(parts, result);
    return cv::cvgpu::share(result);
}
