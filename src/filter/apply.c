/* Running a filter. */
#include "core/operation.h"
#include "filter/handle.h"

/* A reflection turns either side's reach to the other side. */
static int reach_along(int taps, int anchor, cvg_border border)
{
    return border == CVG_BORDER_WRAP ? INT32_MAX : cvg_max(anchor, taps - 1 - anchor);
}

cvg_size cvg_filter_reach(const cvg_filter *filter)
{
    const cvg_filter_pass *const pass = &filter->pass;
    const cvg_footprint box = pass->footprint;
    if (filter->spec.params.isolated)
        return (cvg_size){};
    return (cvg_size){reach_along(box.width, box.anchor_x, pass->border_x),
                      reach_along(box.height, box.anchor_y, pass->border_y)};
}

static cvg_status check(const void *filter, const cvg_mat *src)
{
    const cvg_filter_params *const params = &((const cvg_filter *)filter)->spec.params;
    CVG_TRY(cvg_mat_check("src", src));
    if (src->depth != params->depth || src->channels != params->channels)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "src is %sC%d, but the filter was made for %sC%d",
                        cvg_depth_name(src->depth), src->channels, cvg_depth_name(params->depth),
                        params->channels);
    return CVG_OK;
}

static cvg_mat output_shape(const void *filter, const cvg_mat *src, int)
{
    cvg_mat shape = *src;
    shape.depth = ((const cvg_filter *)filter)->spec.params.out_depth;
    return shape;
}

static cvg_status plan_frames(cvg_task *task)
{
    cvg_filter_plan *const plan = task->plan;
    plan->filter = task->arguments;
    plan->count = task->count;
    for (int i = 0; i < task->count; i++) {
        plan->frames[i] = (cvg_frame_pair){task->inputs[i], task->outputs[i]};
        if (plan->filter->spec.params.isolated)
            plan->frames[i].src.parent = (cvg_margins){};
    }
    plan->scratch = nullptr;
    CVG_TRY(cvg_choose_engine(task, plan->filter->engines, plan));
    plan->scratch = task->engine_scratch;
    return CVG_OK;
}

static cvg_status run(const cvg_task *task)
{
    const cvg_filter_plan *const plan = task->plan;
    CVG_TRY(cvg_task_reads(task, plan->filter->gpu_taps));
    return cvg_run_engine(task, task->engine, plan);
}

cvg_status cvg_filter_apply_batch(const cvg_filter *filter, const cvg_mat *src, cvg_mat *dst,
                                  int count, cvg_stream *stream)
{
    static const cvg_operation operation = {.input_name = "src",
                                            .output_name = "dst",
                                            .plan_bytes = sizeof(cvg_filter_plan),
                                            .shares_launches = true,
                                            .check = check,
                                            .output_shape = output_shape,
                                            .plan = plan_frames,
                                            .run = run};
    CVG_REQUIRE(filter);
    return cvg_run(&(cvg_request){&operation, filter, filter->spec.params.device, count,
                                  .inputs_each = 1, .outputs_each = 1, .inputs = src,
                                  .outputs = dst, .reach = cvg_filter_reach(filter)},
                   stream);
}

cvg_status cvg_filter_apply(const cvg_filter *filter, const cvg_mat *src, cvg_mat *dst,
                            cvg_stream *stream)
{
    return cvg_filter_apply_batch(filter, src, dst, 1, stream);
}
