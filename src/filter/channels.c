/* Split and merge, which differ only in the direction that pixels move. */
#include <cvgpu/channels.h>

#include "core/call.h"
#include "core/mat.h"
#include "core/status.h"
#include "filter/plan.h"
#include "opencv/seam.h"

_Static_assert((int)CVG_PLANES_PER_LAUNCH <= (int)CVG_STAGED_PLANES, "a slot for each plane");

static cvg_status stage(cvg_call *call, int slot, const cvg_mat *mat, bool is_output, cvg_mat *view)
{
    return is_output ? cvg_call_output(call, slot, mat, view)
                     : cvg_call_input(call, slot, mat, (cvg_size){0, 0}, NULL, view);
}

static cvg_status move_on_gpu(cvg_call *call, const cvg_mat *frame, const cvg_mat *planes,
                              bool merge)
{
    cvg_channel_plan plan = {.merge = merge};
    CVG_TRY(stage(call, merge ? CVG_SLOT_OUTPUT : CVG_SLOT_INPUT, frame, merge, &plan.frame));
    for (; plan.first < frame->channels; plan.first += plan.count) {
        const cvg_mat *const some = planes + plan.first;
        plan.count = cvg_min(frame->channels - plan.first, CVG_PLANES_PER_LAUNCH);
        for (int i = 0; i < plan.count; i++)
            CVG_TRY(stage(call, CVG_SLOT_FIRST_PLANE + i, &some[i], !merge, &plan.planes[i]));
        CVG_TRY(cvg_from_cuda(cvg_launch_channels(&plan, call->stream->cuda), "moving channels"));
        for (int i = 0; i < plan.count && !merge; i++)
            CVG_TRY(cvg_call_deliver(call, &plan.planes[i], &some[i]));
    }
    return merge ? cvg_call_deliver(call, &plan.frame, frame) : CVG_OK;
}

/* `outputs` is the frame or the planes again, and those that are empty are made like `shape`. */
static cvg_status move(cvg_call *call, const cvg_mat *frame, const cvg_mat *planes, int count,
                       cvg_mat *outputs, const cvg_mat *shape)
{
    const bool merge = outputs == frame;
    CVG_TRY(cvg_call_check_memory(call, "frame", frame));
    for (int i = 0; i < count; i++)
        CVG_TRY(cvg_call_check_memory(call, "a plane", &planes[i]));
    for (int i = 0; i < (merge ? 1 : count); i++)
        CVG_TRY(cvg_mat_provide(&outputs[i], shape));
    if (call->on_gpu)
        return move_on_gpu(call, frame, planes, merge);
    return cvg_from_opencv(merge ? cvg_opencv_merge(planes, frame)
                                 : cvg_opencv_split(frame, planes),
                           "moving channels");
}

static cvg_status run(const cvg_mat *frame, const cvg_mat *planes, int count, cvg_mat *outputs,
                      const cvg_mat *shape, cvg_stream *stream)
{
    int device = stream ? stream->device : CVG_DEVICE_CPU;
    CVG_TRY(cvg_follow_memory("frame", frame, &device));
    for (int i = 0; i < count; i++) {
        CVG_TRY(cvg_follow_memory("a plane", &planes[i], &device));
        if (frame->data && planes[i].data && cvg_mat_overlap(frame, &planes[i]))
            return CVG_FAIL(CVG_ERROR_ARGUMENT, "planes[%d] overlaps frame", i);
    }
    cvg_call call;
    CVG_TRY(cvg_call_begin(&call, device, stream));
    return cvg_call_end(&call, move(&call, frame, planes, count, outputs, shape));
}

static cvg_status check_planes(const cvg_mat *planes, int count, const cvg_mat *shape, bool inputs)
{
    for (int i = 0; i < count; i++) {
        cvg_status status = inputs ? cvg_mat_check("it", &planes[i]) : CVG_OK;
        if (status == CVG_OK)
            status = cvg_mat_check_output("it", &planes[i], shape);
        if (status != CVG_OK)
            return CVG_FAIL(status, "planes[%d]: %s", i, cvg_last_error());
    }
    return CVG_OK;
}

cvg_status cvg_split(const cvg_mat *frame, cvg_mat *planes, int count, cvg_stream *stream)
{
    CVG_REQUIRE(planes);
    CVG_TRY(cvg_mat_check("frame", frame));
    if (count != frame->channels)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "count is %d, but frame has %d channels", count,
                        frame->channels);
    cvg_mat shape = *frame;
    shape.channels = 1;
    CVG_TRY(check_planes(planes, count, &shape, false));
    return run(frame, planes, count, planes, &shape, stream);
}

cvg_status cvg_merge(const cvg_mat *planes, int count, cvg_mat *frame, cvg_stream *stream)
{
    CVG_REQUIRE(planes);
    if (count < 1 || count > CVG_MAX_CHANNELS)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "count is %d, not 1 to %d", count, CVG_MAX_CHANNELS);
    cvg_mat shape = planes[0];
    shape.channels = 1;
    CVG_TRY(check_planes(planes, count, &shape, true));
    shape.channels = count;
    CVG_TRY(cvg_mat_check_output("frame", frame, &shape));
    return run(frame, planes, count, frame, &shape, stream);
}
