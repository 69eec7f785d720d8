/* The ways to run a linear filter. */
#include "core/mat.h"
#include "filter/handle.h"

static const cvg_filter *filter_of(const void *plan)
{
    return ((const cvg_filter_plan *)plan)->filter;
}

static bool has_separable_fragments(const void *plan)
{
    return filter_of(plan)->tensor_separable.taps.fragments;
}

static bool is_small_and_separable(const void *plan)
{
    const cvg_tensor_taps *const taps = &filter_of(plan)->tensor_separable.taps;
    return taps->fragments && taps->halo <= CVG_SMALL_HALO && taps->depth <= CVG_SMALL_DEPTH;
}

static size_t bytes_of_row_groups(const void *given)
{
    const cvg_filter_plan *const plan = given;
    const cvg_size groups = cvg_row_groups(&plan->filter->pass, &plan->frames->dst);
    return (size_t)groups.width * groups.height * CVG_ROW_GROUP_BYTES;
}

static int launch_tensor_two_passes(const void *given, void *stream)
{
    const cvg_filter_plan *const plan = given;
    const cvg_tensor_form *const form = &plan->filter->tensor_separable;
    return cvg_launch_tensor_two_passes(&form->pass, &form->taps, plan->frames, plan->scratch,
                                        stream);
}

static int launch_tensor_separable(const void *plan, void *stream)
{
    const cvg_tensor_form *const form = &filter_of(plan)->tensor_separable;
    const cvg_frame_pairs frames = cvg_frames_of(plan);
    int error = cvg_launch_tensor_separable(&form->pass, &form->taps, frames, stream);
    /* At these sizes, floats and doubles round a mean apart only at a half: an even area's. */
    const cvg_footprint box = form->pass.footprint;
    const bool has_halves = form->pass.float_means && box.width * box.height % 2 == 0;
    for (int i = 0; has_halves && i < frames.count && !error; i++)
        error = cvg_launch_last_means(&form->pass, &frames.items[i], stream);
    return error;
}

static bool has_dense_fragments(const void *plan)
{
    return filter_of(plan)->tensor_dense.taps.fragments;
}

static bool is_small_and_dense(const void *plan)
{
    const cvg_tensor_form *const form = &filter_of(plan)->tensor_dense;
    return form->taps.fragments && cvg_dense_chunks(form->taps.halo) == 1 &&
           form->pass.footprint.height <= CVG_SMALL_DENSE_ROWS;
}

static int launch_tensor_dense_loops(const void *plan, void *stream)
{
    const cvg_tensor_form *const form = &filter_of(plan)->tensor_dense;
    return cvg_launch_tensor_dense_loops(&form->pass, &form->taps, cvg_frames_of(plan), stream);
}

static int launch_tensor_dense(const void *plan, void *stream)
{
    const cvg_tensor_form *const form = &filter_of(plan)->tensor_dense;
    return cvg_launch_tensor_dense(&form->pass, &form->taps, cvg_frames_of(plan), stream);
}

static bool is_narrow_and_separable(const void *plan)
{
    const cvg_filter *const filter = filter_of(plan);
    return filter->floats.separable && filter->pass.footprint.width <= CVG_FUSED_WIDTH;
}

static int launch_one_pass(const void *plan, void *stream)
{
    const cvg_filter *const filter = filter_of(plan);
    return cvg_launch_float_filter(&filter->pass, &filter->floats, cvg_frames_of(plan), nullptr,
                                   stream);
}

/* The frame with the columns of its parent that the second pass reads, and their sums. */
static cvg_frame_pair first_pass_of(const cvg_filter_plan *plan)
{
    const cvg_size reach = {cvg_filter_reach(plan->filter).width, 0};
    const cvg_mat widened = cvg_mat_surroundings(&plan->frames->src, reach);
    cvg_mat sums = widened;
    sums.depth = plan->filter->floats.wide ? CVG_64F : CVG_32F;
    return (cvg_frame_pair){widened, cvg_mat_laid_out(&sums, plan->scratch)};
}

static size_t bytes_between_passes(const void *plan)
{
    if (!filter_of(plan)->floats.separable)
        return 0;
    const cvg_mat sums = first_pass_of(plan).dst;
    return cvg_mat_laid_out_bytes(&sums);
}

/* Down the columns into scratch, then along the rows as a dense kernel of one row. */
static int launch_two_passes(const cvg_filter_plan *plan, void *stream)
{
    const cvg_filter *const filter = plan->filter;
    const cvg_filter_pass *const pass = &filter->pass;
    const cvg_mat *const src = &plan->frames->src;
    const cvg_footprint box = pass->footprint;
    const cvg_frame_pair first = first_pass_of(plan);
    const cvg_rect area = {src->parent.left - first.src.parent.left, 0, src->cols, src->rows};
    const cvg_frame_pair second = {cvg_mat_area(&first.dst, area), plan->frames->dst};
    cvg_filter_pass down = *pass;
    cvg_filter_pass along = *pass;
    down.footprint = cvg_factor_of_box(box, false);
    down.kept_channels = down.half_up = 0;
    along.footprint = cvg_factor_of_box(box, true);
    for (int channel = 0; channel < src->channels; channel++) {
        const cvg_taps *const taps = &filter->spec.taps[channel];
        down.scale[channel] = 1;
        down.delta[channel] = along.border_value[channel] = 0;
        const double factor = cvg_float_tap_factors(filter, channel).column;
        for (int y = 0; y < taps->height; y++)
            along.border_value[channel] +=
                pass->border_value[channel] * (factor * taps->values[taps->width + y]);
    }

    cvg_float_taps columns = filter->floats;
    cvg_float_taps rows = filter->floats;
    columns.rows = filter->identity_row;
    columns.row_stride = 0;
    rows.separable = false;
    const int error =
        cvg_launch_float_filter(&down, &columns, (cvg_frame_pairs){&first, 1}, nullptr, stream);
    if (error)
        return error;
    return cvg_launch_float_filter(&along, &rows, (cvg_frame_pairs){&second, 1}, src, stream);
}

static int launch_general(const void *plan, void *stream)
{
    return filter_of(plan)->floats.separable ? launch_two_passes(plan, stream)
                                             : launch_one_pass(plan, stream);
}

static bool has_short_sums(const void *plan)
{
    return cvg_suits_short_sums(&filter_of(plan)->spec);
}

const cvg_engine cvg_linear_engines[] = {
    {"tensor-separable", is_small_and_separable, .on_gpu = launch_tensor_separable},
    {"tensor-dense", is_small_and_dense, .on_gpu = launch_tensor_dense},
    {"tensor-two-passes", has_separable_fragments, .on_gpu = launch_tensor_two_passes,
     .scratch_bytes = bytes_of_row_groups},
    {"float-separable", is_narrow_and_separable, .on_gpu = launch_one_pass},
    {"tensor-dense-loops", has_dense_fragments, .on_gpu = launch_tensor_dense_loops},
    {"float-general", .on_gpu = launch_general, .scratch_bytes = bytes_between_passes},
    {"short-sums", has_short_sums, .on_cpu = cvg_add_short_sums},
    {"box-runs", cvg_is_large_box, .on_cpu = cvg_sum_boxes},
    {"opencv", .on_cpu = cvg_filter_with_imgproc},
    {}};
