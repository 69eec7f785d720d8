/* Running a filter. */
#include "core/call.h"
#include "core/mat.h"
#include "core/status.h"
#include "filter/handle.h"

/* How much of a ROI's parent the result can depend on. */
static cvg_size reach_of(const cvg_filter *filter)
{
    if (filter->params.border == CVG_BORDER_WRAP)
        return (cvg_size){INT32_MAX, INT32_MAX};
    return (cvg_size){filter->cpu_kernel.width / 2, filter->cpu_kernel.height / 2};
}

static cvg_status filter_on_cpu(const cvg_filter *filter, const cvg_mat *src, const cvg_mat *dst)
{
    const cvg_mat around = cvg_mat_surroundings(src, reach_of(filter));
    return cvg_from_opencv(cvg_opencv_filter(&filter->cpu_kernel, filter->params.border,
                                             filter->params.channel_mask, &around,
                                             src->parent.left - around.parent.left,
                                             src->parent.top - around.parent.top, dst),
                           "filtering");
}

static cvg_status apply(cvg_call *call, const cvg_filter *filter, cvg_mat src, cvg_mat *dst)
{
    CVG_TRY(cvg_call_check_memory(call, "src", &src));
    CVG_TRY(cvg_call_check_memory(call, "dst", dst));
    CVG_TRY(cvg_mat_provide(dst, &src));
    if (filter->params.isolated)
        src.parent = (cvg_margins){0};

    cvg_filter_plan plan = filter->plan;
    CVG_TRY(cvg_call_input(call, CVG_SLOT_INPUT, &src, reach_of(filter), dst, &plan.src));
    CVG_TRY(cvg_call_output(call, CVG_SLOT_OUTPUT, dst, &plan.dst));
    CVG_TRY(call->on_gpu ? cvg_from_cuda(cvg_launch_filter(&plan, call->stream->cuda), "filtering")
                         : filter_on_cpu(filter, &plan.src, &plan.dst));
    return cvg_call_deliver(call, &plan.dst, dst);
}

cvg_status cvg_filter_apply(const cvg_filter *filter, const cvg_mat *src, cvg_mat *dst,
                            cvg_stream *stream)
{
    CVG_REQUIRE(filter);
    CVG_TRY(cvg_mat_check("src", src));
    if (src->depth != CVG_8U || src->channels > 4)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "src is %sC%d, not 8U with 1 to 4 channels",
                        cvg_depth_name(src->depth), src->channels);
    const unsigned mask = filter->params.channel_mask;
    if (mask != CVG_ALL_CHANNELS && mask >> src->channels)
        return CVG_FAIL(CVG_ERROR_ARGUMENT,
                        "the filter is for channel %d, but the frame's last channel is %d",
                        31 - __builtin_clz(mask), src->channels - 1);
    CVG_TRY(cvg_mat_check_output("dst", dst, src));

    cvg_call call;
    CVG_TRY(cvg_call_begin(&call, filter->params.device, stream));
    return cvg_call_end(&call, apply(&call, filter, *src, dst));
}
