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

/* With doubles in colour, the halo can leave a tile too few pixels. */
static bool is_narrow_and_separable(const void *plan)
{
    const cvg_filter *const filter = filter_of(plan);
    const int channels = filter->spec.params.channels;
    const int width = filter->pass.footprint.width;
    const int pixels =
        CVG_FLOAT_TILE_VALUES(channels, filter->floats.wide) / channels - (width - 1);
    return filter->floats.separable && width <= CVG_FUSED_WIDTH && pixels >= 32;
}

static int launch_one_pass(const void *plan, void *stream)
{
    const cvg_filter *const filter = filter_of(plan);
    return cvg_launch_float_filter(&filter->pass, &filter->floats, cvg_frames_of(plan), stream);
}

/* Returns the bytes of scratch. */
static size_t lay_out_passes(const cvg_filter_plan *plan, cvg_two_passes *mats)
{
    const cvg_filter *const filter = plan->filter;
    const cvg_mat *const src = &plan->frames->src;
    mats->frame = *plan->frames;
    mats->widened = cvg_mat_surroundings(src, (cvg_size){cvg_filter_reach(filter).width, 0});
    cvg_mat shape = mats->widened;
    shape.depth = filter->floats.wide ? CVG_64F : CVG_32F;
    const int runs = filter->floats.even_columns ? cvg_ceil_div(src->rows, CVG_DOWN_RUN) +
                                                       filter->pass.footprint.height / CVG_DOWN_RUN
                                                 : 0;
    shape.rows += runs;
    const cvg_mat both = cvg_mat_laid_out(&shape, plan->scratch);
    mats->sums = mats->run_sums = both;
    mats->sums.rows = src->rows;
    mats->run_sums.rows = runs;
    if (plan->scratch) {
        mats->run_sums.data = cvg_mat_at(&both, 0, src->rows);
        mats->frame_sums =
            cvg_mat_area(&mats->sums, (cvg_rect){src->parent.left - mats->widened.parent.left, 0,
                                                 src->cols, src->rows});
    }
    return cvg_mat_laid_out_bytes(&both);
}

static size_t bytes_between_passes(const void *plan)
{
    return filter_of(plan)->floats.separable ? lay_out_passes(plan, &(cvg_two_passes){}) : 0;
}

static int launch_two_passes(const cvg_filter_plan *plan, void *stream)
{
    const cvg_filter *const filter = plan->filter;
    const cvg_mat *const src = &plan->frames->src;
    cvg_two_passes mats = {};
    lay_out_passes(plan, &mats);
    for (int channel = 0; channel < src->channels; channel++) {
        const cvg_taps *const taps = &filter->spec.taps[channel];
        const double factor = cvg_float_tap_factors(filter, channel).column;
        for (int y = 0; y < taps->height; y++)
            mats.border_sums[channel] +=
                filter->pass.border_value[channel] * (factor * taps->values[taps->width + y]);
    }
    return cvg_launch_float_two_passes(&filter->pass, &filter->floats, &mats, stream);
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
