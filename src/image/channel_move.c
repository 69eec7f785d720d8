#include "image/channel_move.h"

#include "core/status.h"

static int output_channels(const cvg_channel_move *move)
{
    return move->dst_count * move->dst->channels;
}

static cvg_route route_to(const cvg_channel_move *move, int channel)
{
    const bool to_planes = move->dst_count > 1;
    const bool from_planes = move->src_count > 1;
    const int from = move->order[channel];
    cvg_route route = {.dst = move->dst[to_planes ? channel : 0],
                       .dst_channel = to_planes ? 0 : channel};
    if (from != CVG_CONSTANT_CHANNEL) {
        route.src = move->src[from_planes ? from : 0];
        route.src_channel = from_planes ? 0 : from;
    }
    return route;
}

static int launch_routes(const cvg_channel_move *move, bool in_quads, void *stream)
{
    const int channels = output_channels(move);
    const int most = in_quads ? CVG_MOST_ROUTES : CVG_FEW_ROUTES;
    int error = 0;
    for (int channel = 0; channel < channels && !error;) {
        cvg_channel_plan plan = {.in_quads = in_quads, .constant = move->constant};
        for (; channel < channels && plan.count < most; channel++)
            if (move->order[channel] != CVG_KEPT_CHANNEL)
                plan.routes[plan.count++] = route_to(move, channel);
        if (plan.count)
            error = cvg_launch_channels(&plan, stream);
    }
    return error;
}

static bool all_hold_quads(const cvg_mat *mats, int count, int most_channels)
{
    for (const cvg_mat *mat = mats; mat < mats + count; mat++) {
        const size_t alignment = mat->channels == 2 || mat->channels == 4 ? 4 * mat->channels : 4;
        if (mat->data &&
            (mat->channels > most_channels || ((uintptr_t)mat->data | mat->step) % alignment))
            return false;
    }
    return true;
}

static bool moves_aligned_bytes(const void *plan)
{
    const cvg_channel_move *const move = plan;
    const int channels = output_channels(move);
    const bool is_split_or_merge = (move->src_count == channels && channels > 1) ||
                                   (move->dst_count == channels && move->src->channels == channels);
    const int most = is_split_or_merge ? CVG_MOST_ROUTES : CVG_FEW_ROUTES;
    bool suits = cvg_depth_bytes(move->dst->depth) == 1 && channels <= most;
    for (int channel = 0; suits && channel < channels; channel++)
        suits = move->order[channel] != CVG_KEPT_CHANNEL;
    return suits && all_hold_quads(move->src, move->src_count, most) &&
           all_hold_quads(move->dst, move->dst_count, most);
}

static int launch_quads(const void *move, void *stream)
{
    return launch_routes(move, true, stream);
}

static int launch_values(const void *move, void *stream)
{
    return launch_routes(move, false, stream);
}

static cvg_status move_with_opencv(const void *move)
{
    return cvg_from_opencv(cvg_opencv_move_channels(move), "moving channels");
}

const cvg_engine cvg_channel_engines[] = {
    {"byte-quads", moves_aligned_bytes, .on_gpu = launch_quads},
    {"single-values", .on_gpu = launch_values},
    {"opencv", .on_cpu = move_with_opencv},
    {}};
