/* Running a filter. */
#include "core/batch.h"
#include "core/mat.h"
#include "core/status.h"
#include "filter/handle.h"

/* How much of a ROI's parent the result can depend on. A reflection turns either side's reach to
 * the other side. */
static cvg_size reach_of(const cvg_filter_pass *pass)
{
    const cvg_footprint box = pass->footprint;
    return (cvg_size){
        pass->border_x == CVG_BORDER_WRAP ? INT32_MAX
                                          : cvg_max(box.anchor_x, box.width - 1 - box.anchor_x),
        pass->border_y == CVG_BORDER_WRAP ? INT32_MAX
                                          : cvg_max(box.anchor_y, box.height - 1 - box.anchor_y)};
}

static cvg_status filter_on_cpu(const cvg_filter *filter, const cvg_filter_frame *frame)
{
    const cvg_mat *const src = &frame->src;
    const cvg_mat around = cvg_mat_surroundings(src, reach_of(&filter->pass));
    return cvg_from_opencv(cvg_opencv_filter(&filter->spec, &around,
                                             src->parent.left - around.parent.left,
                                             src->parent.top - around.parent.top, &frame->dst),
                           "filtering");
}

static bool takes_two_passes(const cvg_filter *filter)
{
    return !filter->band.fragments && filter->floats.separable &&
           filter->pass.footprint.width > CVG_FUSED_WIDTH;
}

/* Down the columns into scratch, then along the rows as a 2D kernel of one row. */
static cvg_status filter_in_two_passes(cvg_call *call, const cvg_filter *filter,
                                       const cvg_filter_frame *frame)
{
    const cvg_filter_pass *const pass = &filter->pass;
    const cvg_mat *const src = &frame->src;
    const cvg_footprint box = pass->footprint;
    cvg_filter_pass down = *pass;
    cvg_filter_pass along = *pass;
    cvg_filter_frame first = {.src =
                                  cvg_mat_surroundings(src, (cvg_size){reach_of(pass).width, 0})};
    down.footprint = (cvg_footprint){1, box.height, 0, box.anchor_y};
    down.kept_channels = down.half_up = 0;
    cvg_mat sums = first.src;
    sums.depth = filter->floats.wide ? CVG_64F : CVG_32F;
    CVG_TRY(cvg_call_scratch_like(call, CVG_SLOT_WORK, &sums, &first.dst));
    const cvg_rect area = {src->parent.left - first.src.parent.left, 0, src->cols, src->rows};
    const cvg_filter_frame second = {cvg_mat_area(&first.dst, area), frame->dst};
    along.footprint = (cvg_footprint){box.width, 1, box.anchor_x, 0};
    for (int channel = 0; channel < src->channels; channel++) {
        const cvg_taps *const taps = &filter->spec.taps[channel];
        down.scale[channel] = 1;
        down.delta[channel] = along.border_value[channel] = 0;
        for (int y = 0; y < taps->height; y++)
            along.border_value[channel] +=
                pass->border_value[channel] * taps->values[taps->width + y];
    }

    cvg_float_taps columns = filter->floats;
    cvg_float_taps rows = filter->floats;
    columns.rows = filter->identity_row;
    columns.row_stride = 0;
    rows.separable = false;
    void *const stream = call->stream->cuda;
    int error =
        cvg_launch_float_filter(&down, &columns, (cvg_filter_frames){&first, 1}, NULL, stream);
    if (!error)
        error =
            cvg_launch_float_filter(&along, &rows, (cvg_filter_frames){&second, 1}, src, stream);
    return cvg_from_cuda(error, "filtering");
}

static cvg_status filter_in_one_pass(const cvg_call *call, const cvg_filter *filter,
                                     cvg_filter_frames frames)
{
    void *const stream = call->stream->cuda;
    const cvg_filter_pass *const pass = &filter->pass;
    const cvg_band_taps *const band = &filter->band;
    return cvg_from_cuda(!band->fragments
                             ? cvg_launch_float_filter(pass, &filter->floats, frames, NULL, stream)
                         : band->separable ? cvg_launch_band_separable(pass, band, frames, stream)
                                           : cvg_launch_band_2d(pass, band, frames, stream),
                         "filtering");
}

static cvg_mat source_of(const cvg_batch *batch, int index)
{
    const cvg_filter *const filter = batch->job;
    cvg_mat src = batch->frames[index];
    if (filter->spec.params.isolated)
        src.parent = (cvg_margins){0};
    return src;
}

static cvg_status apply_one(cvg_call *call, const cvg_batch *batch, int index)
{
    const cvg_filter *const filter = batch->job;
    const cvg_mat src = source_of(batch, index);
    const cvg_mat *const dst = &batch->outputs[index];
    cvg_filter_frame frame;
    CVG_TRY(cvg_call_input(call, CVG_SLOT_INPUT, &src, batch->reach, dst, &frame.src));
    CVG_TRY(cvg_call_output(call, CVG_SLOT_OUTPUT, dst, &frame.dst));
    CVG_TRY(!call->on_gpu ? filter_on_cpu(filter, &frame)
            : takes_two_passes(filter)
                ? filter_in_two_passes(call, filter, &frame)
                : filter_in_one_pass(call, filter, (cvg_filter_frames){&frame, 1}));
    return cvg_call_deliver(call, &frame.dst, dst);
}

static cvg_status apply_together(cvg_call *call, const cvg_batch *batch, int first, int count)
{
    cvg_filter_frame frames[CVG_MOST_TOGETHER];
    for (int i = 0; i < count; i++)
        frames[i] = (cvg_filter_frame){source_of(batch, first + i), batch->outputs[first + i]};
    return filter_in_one_pass(call, batch->job, (cvg_filter_frames){frames, count});
}

static cvg_status check_source(const void *job, const cvg_mat *src, cvg_mat *shape)
{
    const cvg_filter_params *const params = &((const cvg_filter *)job)->spec.params;
    CVG_TRY(cvg_mat_check("src", src));
    if (src->depth != params->depth || src->channels != params->channels)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "src is %sC%d, but the filter was made for %sC%d",
                        cvg_depth_name(src->depth), src->channels, cvg_depth_name(params->depth),
                        params->channels);
    *shape = *src;
    shape->depth = params->out_depth;
    return CVG_OK;
}

cvg_status cvg_filter_apply_batch(const cvg_filter *filter, const cvg_mat *src, cvg_mat *dst,
                                  int count, cvg_stream *stream)
{
    CVG_REQUIRE(filter);
    const cvg_filter_params *const params = &filter->spec.params;
    const cvg_batch_steps steps = {"src", "dst", check_source, apply_one,
                                   takes_two_passes(filter) ? NULL : apply_together};
    const cvg_size reach = params->isolated ? (cvg_size){0, 0} : reach_of(&filter->pass);
    return cvg_run_batch(&(cvg_batch){&steps, filter, src, dst, count, reach}, params->device,
                         stream);
}

cvg_status cvg_filter_apply(const cvg_filter *filter, const cvg_mat *src, cvg_mat *dst,
                            cvg_stream *stream)
{
    return cvg_filter_apply_batch(filter, src, dst, 1, stream);
}
