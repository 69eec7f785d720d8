#include "filter/channel_move.h"

#include "core/call.h"
#include "core/status.h"

_Static_assert((int)CVG_ROUTES_PER_LAUNCH <= (int)CVG_STAGED_PLANES, "a slot for each plane");

static const cvg_size no_reach = {0, 0};

/* Planes are staged one launch at a time, so that any number of them needs the same scratch. */
static cvg_status add_route(cvg_call *call, const cvg_channel_move *move, int channel,
                            cvg_channel_plan *plan)
{
    const int slot = CVG_SLOT_FIRST_PLANE + plan->count;
    const int from = move->order[channel];
    cvg_route *const route = &plan->routes[plan->count++];
    *route = (cvg_route){.dst = *move->dst, .dst_channel = channel};
    if (move->dst_count > 1) {
        route->dst_channel = 0;
        CVG_TRY(cvg_call_output(call, slot, &move->dst[channel], &route->dst));
    }
    if (from == CVG_CONSTANT_CHANNEL)
        return CVG_OK;
    if (move->src_count > 1)
        return cvg_call_input(call, slot, &move->src[from], no_reach, NULL, &route->src);
    route->src = *move->src;
    route->src_channel = from;
    return CVG_OK;
}

static cvg_status move_on_gpu(cvg_call *call, const cvg_channel_move *move)
{
    const int channels = move->dst_count * move->dst->channels;
    cvg_channel_plan plan = {.constant = move->constant};
    for (int channel = 0; channel < channels; plan.count = 0) {
        const int first = channel;
        for (; channel < channels && plan.count < CVG_ROUTES_PER_LAUNCH; channel++)
            if (move->order[channel] != CVG_KEPT_CHANNEL)
                CVG_TRY(add_route(call, move, channel, &plan));
        CVG_TRY(cvg_from_cuda(cvg_launch_channels(&plan, call->stream->cuda), "moving channels"));
        for (int i = 0; i < plan.count && move->dst_count > 1; i++)
            CVG_TRY(cvg_call_deliver(call, &plan.routes[i].dst, &move->dst[first + i]));
    }
    return CVG_OK;
}

cvg_status cvg_move_channels(cvg_call *call, const cvg_channel_move *move)
{
    cvg_channel_move staged = *move;
    cvg_mat src;
    cvg_mat dst;
    if (move->src_count == 1) {
        CVG_TRY(cvg_call_input(call, CVG_SLOT_INPUT, move->src, no_reach,
                               move->dst_count == 1 ? move->dst : NULL, &src));
        staged.src = &src;
    }
    if (!call->on_gpu)
        return cvg_from_opencv(cvg_opencv_move_channels(&staged), "moving channels");
    if (move->dst_count > 1)
        return move_on_gpu(call, &staged);

    bool keeps = false;
    for (int channel = 0; channel < move->dst->channels; channel++)
        keeps |= move->order[channel] == CVG_KEPT_CHANNEL;
    CVG_TRY(keeps ? cvg_call_input(call, CVG_SLOT_OUTPUT, move->dst, no_reach, NULL, &dst)
                  : cvg_call_output(call, CVG_SLOT_OUTPUT, move->dst, &dst));
    staged.dst = &dst;
    CVG_TRY(move_on_gpu(call, &staged));
    return cvg_call_deliver(call, &dst, move->dst);
}
