#include "support/filters.h"

#include <float.h>
#include <math.h>

#include "support/engines.h"

cvg_filter_params filter_params(cvg_depth depth, int channels)
{
    cvg_filter_params params = cvg_filter_defaults(depth, channels);
    params.device = test_device;
    return params;
}

cvg_filter *make_filter(cvg_filter_params params, cvg_kernel kernel)
{
    cvg_filter *filter = NULL;
    ASSERT_OK(cvg_filter_create(&params, &kernel, 1, &filter));
    return filter;
}

cvg_mat run_filter(const cvg_filter_params *params, const cvg_kernel *kernels, int count,
                   const cvg_mat *frame, mat_layout src_layout, mat_layout dst_layout)
{
    cvg_filter *filter;
    ASSERT_OK(cvg_filter_create(params, kernels, count, &filter));
    const cvg_mat like = {.rows = frame->rows,
                          .cols = frame->cols,
                          .depth = params->out_depth,
                          .channels = frame->channels};
    guarded_mat src = guarded_copy(frame, test_memory, src_layout);
    engine_walk walk = {};
    while (next_engine(&walk)) {
        guarded_mat dst = guarded_output(&like, test_memory, dst_layout);
        ASSERT_OK(cvg_filter_apply(filter, &src.mat, &dst.mat, walk.stream));
        compare_with_general(&walk, &dst.mat, 1e-4);
        check_guards_and_release(&dst);
    }
    check_guards_and_release(&src);
    cvg_filter_destroy(filter);
    return walk.latest;
}

static double value_at(const cvg_mat *mat, int x, int y, int channel)
{
    const void *const pixel = cvg_mat_at(mat, x, y);
    switch (mat->depth) {
    case CVG_8U:
        return ((const uint8_t *)pixel)[channel];
    case CVG_16U:
        return ((const uint16_t *)pixel)[channel];
    case CVG_16S:
        return ((const int16_t *)pixel)[channel];
    case CVG_32S:
        return ((const int32_t *)pixel)[channel];
    case CVG_32F:
        return ((const float *)pixel)[channel];
    default:
        return ((const double *)pixel)[channel];
    }
}

static double saturated(long double value, cvg_depth depth)
{
    const double low = depth == CVG_16S ? INT16_MIN : depth == CVG_32S ? INT32_MIN : 0;
    const double high = depth == CVG_8U ? 255 : depth == CVG_32S ? INT32_MAX : low + UINT16_MAX;
    return depth >= CVG_32F ? (double)value : fmin(fmax(rint((double)value), low), high);
}

static double input_at(const cvg_filter_params *params, const cvg_mat *frame, int x, int y,
                       int channel)
{
    const cvg_margins parent = params->isolated ? (cvg_margins){0} : frame->parent;
    x = oracle_border_index(x + parent.left, parent.left + frame->cols + parent.right,
                            params->border_x);
    y = oracle_border_index(y + parent.top, parent.top + frame->rows + parent.bottom,
                            params->border_y);
    if (x < 0 || y < 0)
        return saturated(params->border_value[channel], frame->depth);
    return value_at(frame, x - parent.left, y - parent.top, channel);
}

static bool is_integer(double value)
{
    return value == rint(value);
}

typedef struct formula {
    cvg_mat taps;
    double scale, delta;
    int anchor_x, anchor_y;
    bool integers;
    int terms;
} formula;

static formula formula_of(const cvg_kernel *kernel)
{
    formula made = {.delta = kernel->delta};
    made.taps = oracle_taps(kernel, &made.scale);
    made.anchor_x = kernel->anchor_x < 0 ? made.taps.cols / 2 : kernel->anchor_x;
    made.anchor_y = kernel->anchor_y < 0 ? made.taps.rows / 2 : kernel->anchor_y;
    made.terms = made.taps.rows * made.taps.cols;
    made.integers = is_integer(made.scale) && is_integer(made.delta);
    for (int i = 0; i < made.terms; i++)
        made.integers &= is_integer(((double *)made.taps.data)[i]);
    return made;
}

/* How far the result is from the formula's, as a share of what is allowed. */
static double excess_at(const cvg_filter_params *params, const formula *kernel,
                        const cvg_mat *frame, const cvg_mat *result, int x, int y, int channel)
{
    long double sum = 0;
    double size = 0;
    for (int j = 0; j < kernel->taps.rows; j++)
        for (int i = 0; i < kernel->taps.cols; i++) {
            const long double term = (long double)value_at(&kernel->taps, i, j, 0) *
                                     input_at(params, frame, x + i - kernel->anchor_x,
                                              y + j - kernel->anchor_y, channel);
            sum += term;
            size += fabs((double)term);
        }
    size = size * fabs(kernel->scale) + fabs(kernel->delta);
    const double error = fabs(value_at(result, x, y, channel) -
                              saturated(sum * kernel->scale + kernel->delta, result->depth));
    const bool in_floats = frame->depth == CVG_32F && result->depth != CVG_64F;
    const double rounding = (kernel->terms + 4) * size *
                            (in_floats || result->depth == CVG_32F ? FLT_EPSILON : DBL_EPSILON);
    if (result->depth >= CVG_32F)
        return error == 0 ? 0 : error / rounding;
    if (kernel->integers && frame->depth < CVG_32F && size < 0x1p53)
        return 2 * error;
    return error / (1 + rounding);
}

void assert_matches_formula(const cvg_filter_params *params, const cvg_kernel *kernels, int count,
                            const cvg_mat *frame, const cvg_mat *result)
{
    const cvg_kernel identity = cvg_kernel_box(1, 1, false);
    for (int channel = 0; channel < frame->channels; channel++) {
        const bool filtered = params->channel_mask >> channel & 1;
        formula kernel = formula_of(filtered ? &kernels[count > 1 ? channel : 0] : &identity);
        /* Large jobs are sampled, at a stride that visits every row and column. */
        const int pixels = frame->rows * frame->cols;
        int stride = 1 + (int)((double)pixels * kernel.terms / 150000);
        while (stride > 1 && (stride % 2 == 0 || frame->cols % stride == 0))
            stride++;
        for (int at = pixels - 1; at >= 0; at = at > 0 && at < stride ? 0 : at - stride) {
            const int x = at % frame->cols;
            const int y = at / frame->cols;
            const double excess = excess_at(params, &kernel, frame, result, x, y, channel);
            if (!(excess <= 1))
                ck_abort_msg(
                    "depth %d to %d, %dx%d taps: channel %d at (%d, %d) of %dx%d is off by "
                    "%g times what is allowed",
                    frame->depth, result->depth, kernel.taps.cols, kernel.taps.rows, channel, x, y,
                    frame->cols, frame->rows, excess);
        }
        cvg_mat_release(&kernel.taps);
    }
}
