#include "opencv/channels.h"

#include <vector>

#include "opencv/guard.hpp"

using cv::Mat;

// mixChannels in OpenCV 4.6 crashes on 16F.
static Mat as_bits(cvg_mat mat)
{
    if (mat.depth == CVG_16F)
        mat.depth = CVG_16U;
    return cvg::isolated(&mat);
}

static void move_rows(const cvg_channel_move *move, cv::Range rows)
{
    const int channels = move->dst_count * move->dst->channels;
    std::vector<Mat> src(move->src_count);
    std::vector<Mat> dst(move->dst_count);
    for (int i = 0; i < move->dst_count; i++)
        dst[i] = as_bits(move->dst[i]).rowRange(rows);
    Mat constant;
    if (std::count(move->order, move->order + channels, CVG_CONSTANT_CHANNEL)) {
        uint64_t bits = move->constant;
        constant.create(dst[0].size(), dst[0].depth());
        constant.setTo(Mat(1, 1, constant.type(), &bits));
    }
    for (int i = 0; i < move->src_count; i++)
        src[i] = move->src[i].data ? as_bits(move->src[i]).rowRange(rows) : constant;

    // These three are several times faster than mixChannels.
    if (channels == 1 && src[0].channels() == 1 && move->order[0] == 0)
        return src[0].copyTo(dst[0]);
    if (move->dst_count > 1)
        return cv::split(src[0], dst.data());
    if (move->src_count > 1)
        return cv::merge(src, dst[0]);

    std::vector<int> pairs;
    for (int i = 0; i < channels; i++) {
        const int from = move->order[i];
        if (from != CVG_KEPT_CHANNEL)
            pairs.insert(pairs.end(), {from == CVG_CONSTANT_CHANNEL ? src[0].channels() : from, i});
    }
    if (!constant.empty())
        src.push_back(constant);
    cv::mixChannels(src, dst, pairs);
}

cvg_status cvg_opencv_move_channels(const cvg_channel_move *move)
{
    return cvg::guard([&] {
        constexpr size_t bytes_a_stripe = 1 << 20;
        const size_t bytes = move->dst_count * cvg_mat_row_bytes(move->dst) * move->dst->rows;
        const size_t stripes = bytes / bytes_a_stripe;
        if (stripes < 2)
            return move_rows(move, {0, move->dst->rows});
        cv::parallel_for_(
            {0, move->dst->rows}, [&](const cv::Range &rows) { move_rows(move, rows); },
            static_cast<double>(stripes));
    });
}

cvg_status cvg_opencv_scalar_bits(double value, cvg_depth depth, void *bits)
{
    return cvg::guard([&] { Mat(1, 1, CV_64F, &value).convertTo(Mat(1, 1, depth, bits), depth); });
}
