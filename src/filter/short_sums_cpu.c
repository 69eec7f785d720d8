/* Small integer kernels on bytes, such as Sobel's and the default 3x3 and 5x5 Gaussians, on the
 * CPU. Their sums fit 16 bits, so a vector holds twice as many as of imgproc's ints or floats.
 *
 * A task is a run of rows. It keeps a ring of as many lines as the kernel has rows. A line is a row
 * of the image in 16 bits: with its border, or for a separable kernel already summed along. */
#include <math.h>

#include "core/avx2.h"
#include "core/mat.h"
#include "core/status.h"
#include "filter/handle.h"

constexpr int MOST_SIDE = 5;
constexpr int LEAST_VALUES_A_TASK = 1 << 17;

/* A tap that is not zero. Sums wrap, so a negative one needs no other type. */
typedef struct term {
    int line, offset;
    uint16_t tap;
} term;

typedef struct terms {
    term items[MOST_SIDE * MOST_SIDE];
    int count;
} terms;

typedef struct short_job {
    const cvg_filter_params *params;
    const cvg_taps *taps;
    const cvg_mat *src, *dst;
    terms along, down; /* a 2D kernel has only the second */
    uint16_t start;
    int shift; /* a Gaussian's divisor is a power of two */
    int run_rows;
} short_job;

static int twos_in(const double *taps, int count)
{
    int bits = 0;
    for (int i = 0; i < count; i++)
        bits |= (int)taps[i];
    return __builtin_ctz(bits);
}

static int shift_of(const cvg_taps *taps)
{
    return 16 - twos_in(taps->values, taps->width) -
           twos_in(taps->values + taps->width, taps->height);
}

bool cvg_suits_short_sums(const cvg_filter_spec *spec)
{
    const cvg_taps *const taps = spec->taps;
    if (spec->params.depth != CVG_8U || !spec->uniform || !taps->integers ||
        spec->params.channel_mask != (1U << spec->params.channels) - 1 ||
        cvg_max(taps->width, taps->height) > MOST_SIDE)
        return false;
    if (taps->fixed_point)
        return shift_of(taps) <= 8;
    /* Where one factor is 0, the other could be any number. */
    return taps->scale == rint(taps->scale) && taps->delta == rint(taps->delta) &&
           taps->scale != 0 && taps->gain > 0 && spec->largest <= INT16_MAX;
}

static void list_terms(const double *taps, int width, int height, int channels, double factor,
                       terms *list)
{
    for (int i = 0; i < width * height; i++)
        if (taps[i] != 0)
            list->items[list->count++] =
                (term){i / width, i % width * channels, (uint16_t)(int)(taps[i] * factor)};
}

static void plan_terms(short_job *job)
{
    const cvg_taps *const taps = job->taps;
    const int channels = job->src->channels;
    const double *const column = taps->values + taps->width;
    double factors[2] = {1, taps->scale};
    job->start = (uint16_t)(int)taps->delta;
    if (taps->fixed_point) {
        factors[0] = ldexp(1, -twos_in(taps->values, taps->width));
        factors[1] = ldexp(1, -twos_in(column, taps->height));
        job->shift = shift_of(taps);
        job->start = 1 << job->shift >> 1;
    }
    if (taps->separable) {
        list_terms(taps->values, taps->width, 1, channels, factors[0], &job->along);
        list_terms(column, 1, taps->height, channels, factors[1], &job->down);
    } else {
        list_terms(taps->values, taps->width, taps->height, channels, factors[1], &job->down);
    }
}

CVG_INLINE void add_group(const term *group, int count, uint16_t *const *lines, size_t length,
                          bool is_first, uint16_t start, uint16_t *restrict sums)
{
    const uint16_t *in[MOST_SIDE];
    uint16_t taps[MOST_SIDE];
    for (int k = 0; k < count; k++) {
        in[k] = lines[group[k].line] + group[k].offset;
        taps[k] = group[k].tap;
    }
    for (size_t i = 0; i < length; i++) {
        uint16_t sum = is_first ? start : sums[i];
        for (int k = 0; k < count; k++)
            sum += (unsigned)taps[k] * in[k][i];
        sums[i] = sum;
    }
}

static void add_terms(const terms *list, uint16_t *const *lines, size_t length, uint16_t start,
                      uint16_t *sums)
{
    const int first = (list->count - 1) % MOST_SIDE + 1;
#pragma GCC unroll 5
    for (int count = 1; count <= MOST_SIDE; count++)
        if (count == first)
            add_group(list->items, count, lines, length, true, start, sums);
    for (int k = first; k < list->count; k += MOST_SIDE)
        add_group(list->items + k, MOST_SIDE, lines, length, false, 0, sums);
}

static size_t line_length(const short_job *job)
{
    return cvg_align((job->src->cols + (size_t)MOST_SIDE) * job->src->channels, 32);
}

static void widen_row(const short_job *job, int y, uint16_t *restrict line)
{
    const cvg_mat *const src = job->src;
    const ptrdiff_t channels = src->channels;
    const int left = job->taps->anchor_x;
    const int row = cvg_parent_row(src, y, job->params->border_y);
    const uint8_t *restrict const pixels = cvg_parent_origin(src) + cvg_max(row, 0) * src->step;
    const ptrdiff_t copied = row < 0 ? 0 : src->cols * channels;
    const uint8_t *restrict const own = pixels + src->parent.left * channels;
    line += left * channels;
    for (ptrdiff_t i = 0; i < copied; i++)
        line[i] = own[i];
    for (int x = -left; x < src->cols + job->taps->width - 1 - left; x++) {
        if (copied && x == 0) {
            x = src->cols - 1;
            continue;
        }
        const int from = row < 0 ? -1 : cvg_parent_column(src, x, job->params->border_x);
        for (int channel = 0; channel < channels; channel++)
            line[x * channels + channel] = from < 0 ? (uint16_t)job->params->border_value[channel]
                                                    : pixels[from * channels + channel];
    }
}

static void store_row(const short_job *job, const uint16_t *restrict sums, size_t length, void *row)
{
#define STORE(TYPE, VALUE)                                                                         \
    for (size_t i = 0; i < length; i++)                                                            \
    ((typeof(TYPE) *restrict)row)[i] = (TYPE)(VALUE)
    const int16_t *restrict const values = (const int16_t *)sums;
    const int shift = job->shift & 15; /* the compiler then shifts 16-bit lanes */
    if (job->taps->fixed_point)
        STORE(uint8_t, sums[i] >> shift);
    else if (job->dst->depth == CVG_8U)
        STORE(uint8_t, cvg_min(cvg_max(values[i], 0), UINT8_MAX));
    else if (job->dst->depth == CVG_16U)
        STORE(uint16_t, cvg_max(values[i], 0));
    else if (job->dst->depth == CVG_32S)
        STORE(int32_t, values[i]);
    else if (job->dst->depth == CVG_32F)
        STORE(float, values[i]);
    else
        STORE(double, values[i]);
}

CVG_ALSO_AVX2 static void filter_run(void *context, int index, void *workspace)
{
    const short_job *const job = context;
    const int height = job->taps->height;
    const size_t length = (size_t)job->src->cols * job->src->channels;
    uint16_t *spare = workspace;
    uint16_t *lines[MOST_SIDE];
    for (int i = 0; i < MOST_SIDE; i++)
        lines[i] = spare + (i + 1) * line_length(job);
    const int first = index * job->run_rows;
    const int end = first + cvg_min(job->run_rows, job->dst->rows - first);
    for (int y = first - height + 1; y < end; y++) {
        uint16_t *const newest = lines[0];
        for (int i = 1; i < height; i++)
            lines[i - 1] = lines[i];
        lines[height - 1] = newest;
        widen_row(job, y + height - 1 - job->taps->anchor_y, job->along.count ? spare : newest);
        if (job->along.count)
            add_terms(&job->along, &spare, length, 0, newest);
        if (y < first)
            continue;
        void *const row = cvg_mat_at(job->dst, 0, y);
        add_terms(&job->down, lines, length, job->start, job->dst->depth == CVG_16S ? row : spare);
        if (job->dst->depth != CVG_16S)
            store_row(job, spare, length, row);
    }
}

cvg_status cvg_add_short_sums(const void *given)
{
    const cvg_filter_plan *const plan = given;
    const cvg_filter_spec *const spec = &plan->filter->spec;
    short_job job = {&spec->params, spec->taps, .src = &plan->frames->src,
                     .dst = &plan->frames->dst};
    plan_terms(&job);
    job.run_rows = cvg_max(32, (int)(LEAST_VALUES_A_TASK / line_length(&job)));
    return cvg_from_opencv(
        cvg_opencv_parallel((job.dst->rows - 1) / job.run_rows + 1, filter_run, &job,
                            (MOST_SIDE + 1) * line_length(&job) * sizeof(uint16_t)),
        "filtering");
}
