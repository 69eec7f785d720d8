// Making and comparing results.
#include <algorithm>
#include <cmath>
#include <tuple>

#include "oracle/convert.hpp"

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

cvg_mat with_depth(const cvg_mat *mat, cvg_depth depth, double scale, double shift)
{
    Mat result;
    toMat(*mat).convertTo(result, depth, scale, shift);
    return cv::cvgpu::share(result);
}
