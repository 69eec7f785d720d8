/* Running a filter. */
#include "core/call.h"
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

static cvg_status filter_on_cpu(const cvg_filter *filter, const cvg_filter_pass *pass)
{
    const cvg_mat around = cvg_mat_surroundings(&pass->src, reach_of(pass));
    return cvg_from_opencv(cvg_opencv_filter(&filter->spec, &around,
                                             pass->src.parent.left - around.parent.left,
                                             pass->src.parent.top - around.parent.top, &pass->dst),
                           "filtering");
}

/* Down the columns into scratch, then along the rows as a 2D kernel of one row. */
static cvg_status filter_in_two_passes(cvg_call *call, const cvg_filter *filter,
                                       const cvg_filter_pass *pass)
{
    const cvg_footprint box = pass->footprint;
    cvg_filter_pass down = *pass;
    cvg_filter_pass along = *pass;
    down.src = cvg_mat_surroundings(&pass->src, (cvg_size){reach_of(pass).width, 0});
    down.footprint = (cvg_footprint){1, box.height, 0, box.anchor_y};
    down.kept_channels = down.half_up = 0;
    cvg_mat sums = down.src;
    sums.depth = filter->floats.wide ? CVG_64F : CVG_32F;
    CVG_TRY(cvg_call_scratch_like(call, CVG_SLOT_WORK, &sums, &down.dst));
    along.src = cvg_mat_area(&down.dst, (cvg_rect){pass->src.parent.left - down.src.parent.left, 0,
                                                   pass->src.cols, pass->src.rows});
    along.footprint = (cvg_footprint){box.width, 1, box.anchor_x, 0};
    for (int channel = 0; channel < pass->src.channels; channel++) {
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
    CVG_TRY(
        cvg_from_cuda(cvg_launch_float_filter(&down, &columns, &down.src, stream), "filtering"));
    return cvg_from_cuda(cvg_launch_float_filter(&along, &rows, &pass->src, stream), "filtering");
}

static cvg_status filter_on_gpu(cvg_call *call, const cvg_filter *filter,
                                const cvg_filter_pass *pass)
{
    void *const stream = call->stream->cuda;
    const cvg_band_taps *const band = &filter->band;
    if (band->fragments)
        return cvg_from_cuda(band->separable ? cvg_launch_band_separable(pass, band, stream)
                                             : cvg_launch_band_2d(pass, band, stream),
                             "filtering");
    if (filter->floats.separable && pass->footprint.width > CVG_FUSED_WIDTH)
        return filter_in_two_passes(call, filter, pass);
    return cvg_from_cuda(cvg_launch_float_filter(pass, &filter->floats, &pass->src, stream),
                         "filtering");
}

static cvg_status apply(cvg_call *call, const cvg_filter *filter, cvg_mat src, cvg_mat *dst,
                        const cvg_mat *shape)
{
    CVG_TRY(cvg_call_check_memory(call, "src", &src));
    CVG_TRY(cvg_call_check_memory(call, "dst", dst));
    CVG_TRY(cvg_mat_provide(dst, shape));
    if (filter->spec.params.isolated)
        src.parent = (cvg_margins){0};

    cvg_filter_pass pass = filter->pass;
    CVG_TRY(cvg_call_input(call, CVG_SLOT_INPUT, &src, reach_of(&pass), dst, &pass.src));
    CVG_TRY(cvg_call_output(call, CVG_SLOT_OUTPUT, dst, &pass.dst));
    CVG_TRY(call->on_gpu ? filter_on_gpu(call, filter, &pass) : filter_on_cpu(filter, &pass));
    return cvg_call_deliver(call, &pass.dst, dst);
}

cvg_status cvg_filter_apply(const cvg_filter *filter, const cvg_mat *src, cvg_mat *dst,
                            cvg_stream *stream)
{
    CVG_REQUIRE(filter);
    CVG_TRY(cvg_mat_check("src", src));
    const cvg_filter_params *const params = &filter->spec.params;
    if (src->depth != params->depth || src->channels != params->channels)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "src is %sC%d, but the filter was made for %sC%d",
                        cvg_depth_name(src->depth), src->channels, cvg_depth_name(params->depth),
                        params->channels);
    cvg_mat shape = *src;
    shape.depth = params->out_depth;
    CVG_TRY(cvg_mat_check_output("dst", dst, &shape));

    cvg_call call;
    CVG_TRY(cvg_call_begin(&call, params->device, stream));
    return cvg_call_end(&call, apply(&call, filter, *src, dst, &shape));
}
