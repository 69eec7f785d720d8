/* Small integer kernels on bytes, such as Sobel's, and bit-exact Gaussians, on the CPU. Their sums
 * fit 16 bits, so a vector holds twice as many as of imgproc's ints or floats.
 *
 * A task is a run of rows in a strip of columns. It keeps a ring of as many lines as the kernel has
 * rows. A line is a row of the strip in 16 bits: with its border, or for a separable kernel already
 * summed along.
 *
 * Most Gaussians have 24 bits on the way down. That sum is kept twice: wrapped to 16 bits, and as
 * the sum of its products without their low bytes. What those bytes add up to is the difference. */
#include <math.h>

#include "core/avx2.h"
#include "core/mat.h"
#include "core/status.h"
#include "filter/handle.h"

constexpr int MOST_SIDE = 5;
constexpr int MOST_GAUSSIAN_SIDE = 255;
constexpr int GROUP = 5; /* terms that are added in one pass over a line */
constexpr int LEAST_TERMS_A_TASK = 1 << 20;
constexpr int RING_VALUES = 10 << 10;
constexpr int LEAST_STRIP_VALUES = 512;

/* A tap that is not zero. Sums wrap, so a negative one needs no other type. */
typedef struct term {
    int line, offset;
    uint16_t tap, high_tap; /* the second is 256 times the first */
} term;

typedef struct terms {
    term items[MOST_GAUSSIAN_SIDE];
    int count;
} terms;

typedef struct short_job {
    const cvg_filter_params *params;
    const cvg_taps *taps;
    const cvg_mat *src, *dst;
    terms along, down; /* a 2D kernel has only the second */
    uint16_t start;
    int shift; /* a Gaussian's divisor is a power of two */
    bool has_24_bits;
    int strip_cols, strips, run_rows;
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
        cvg_max(taps->width, taps->height) > (taps->fixed_point ? MOST_GAUSSIAN_SIDE : MOST_SIDE))
        return false;
    if (taps->fixed_point) /* the gain would be higher with a tap below 0 */
        return taps->gain == 1 << 16;
    /* Where one factor is 0, the other could be any number. */
    return taps->scale == rint(taps->scale) && taps->delta == rint(taps->delta) &&
           taps->scale != 0 && taps->gain > 0 && spec->largest <= INT16_MAX;
}

static void list_terms(const double *taps, int width, int height, int channels, double factor,
                       terms *list)
{
    for (int i = 0; i < width * height; i++)
        if (taps[i] != 0) {
            const uint16_t tap = (uint16_t)(int)(taps[i] * factor);
            list->items[list->count++] =
                (term){i / width, i % width * channels, tap, (uint16_t)(tap << 8)};
        }
}

static void plan_terms(short_job *job)
{
    const cvg_taps *const taps = job->taps;
    const int channels = job->src->channels;
    const double *const column = taps->values + taps->width;
    double factors[2] = {1, taps->scale};
    job->start = (uint16_t)(int)taps->delta;
    job->has_24_bits = taps->fixed_point && shift_of(taps) > 8;
    if (job->has_24_bits) {
        factors[1] = 1;
    } else if (taps->fixed_point) {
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
                          bool is_first, uint16_t start, uint16_t *restrict sums, bool has_high,
                          uint16_t *restrict high_sums)
{
    const uint16_t *in[GROUP];
    uint16_t taps[GROUP], high_taps[GROUP];
    for (int k = 0; k < count; k++) {
        in[k] = lines[group[k].line] + group[k].offset;
        taps[k] = group[k].tap;
        high_taps[k] = group[k].high_tap;
    }
    CVG_INDEPENDENT_STEPS
    for (size_t i = 0; i < length; i++) {
        uint16_t sum = is_first ? start : sums[i];
        uint16_t high = is_first || !has_high ? 0 : high_sums[i];
#pragma GCC unroll 8
        for (int k = 0; k < count; k++) {
            sum += (unsigned)taps[k] * in[k][i];
            high += (uint16_t)((unsigned)high_taps[k] * in[k][i] >> 16);
        }
        sums[i] = sum;
        if (has_high)
            high_sums[i] = high;
    }
}

CVG_INLINE void add_terms(const terms *list, uint16_t *const *lines, size_t length, uint16_t start,
                          uint16_t *sums, bool has_high, uint16_t *high_sums)
{
    const int first = (list->count - 1) % GROUP + 1;
#pragma GCC unroll 8
    for (int count = 1; count <= GROUP; count++)
        if (count == first)
            add_group(list->items, count, lines, length, true, start, sums, has_high, high_sums);
    for (int k = first; k < list->count; k += GROUP)
        add_group(list->items + k, GROUP, lines, length, false, 0, sums, has_high, high_sums);
}

static size_t line_length(const short_job *job)
{
    return cvg_align((size_t)(job->strip_cols + job->taps->width) * job->src->channels, 32);
}

static void widen_row(const short_job *job, const cvg_mat *src, int y, uint16_t *restrict line)
{
    const ptrdiff_t channels = src->channels;
    const int first = -job->taps->anchor_x;
    const int end = first + src->cols + job->taps->width - 1;
    const int row = cvg_parent_row(src, y, job->params->border_y);
    const uint8_t *restrict const pixels = cvg_parent_origin(src) + cvg_max(row, 0) * src->step;
    const int first_copied = cvg_max(first, -src->parent.left);
    const int end_copied = row < 0 ? first_copied : cvg_min(end, src->cols + src->parent.right);
    const uint8_t *restrict const own = pixels + src->parent.left * channels;
    line -= first * channels;
    for (ptrdiff_t i = first_copied * channels; i < end_copied * channels; i++)
        line[i] = own[i];
    for (int x = first; x < end; x++) {
        if (row >= 0 && x == first_copied) {
            x = end_copied - 1;
            continue;
        }
        const int from = row < 0 ? -1 : cvg_parent_column(src, x, job->params->border_x);
        for (int channel = 0; channel < channels; channel++)
            line[x * channels + channel] = from < 0 ? (uint16_t)job->params->border_value[channel]
                                                    : pixels[from * channels + channel];
    }
}

static void store_24_bits(const uint16_t *sums, const uint16_t *high_sums, size_t length,
                          uint8_t *restrict row)
{
    for (size_t i = 0; i < length; i++) {
        const uint16_t low_bytes = sums[i] - (high_sums[i] << 8);
        row[i] = (uint16_t)(high_sums[i] + (low_bytes >> 8) + 128) >> 8;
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
    const int x = index % job->strips * job->strip_cols;
    const cvg_mat strip = cvg_mat_area(
        job->src, (cvg_rect){x, 0, cvg_min(job->strip_cols, job->src->cols - x), job->src->rows});
    const size_t length = (size_t)strip.cols * strip.channels;
    uint16_t *spare = workspace;
    uint16_t *const high_sums = spare + line_length(job);
    uint16_t *lines[MOST_GAUSSIAN_SIDE] = {high_sums + line_length(job)};
    for (int i = 1; i < height; i++)
        lines[i] = lines[i - 1] + line_length(job);
    const int first = index / job->strips * job->run_rows;
    const int end = first + cvg_min(job->run_rows, job->dst->rows - first);
    for (int y = first - height + 1; y < end; y++) {
        uint16_t *const newest = lines[0];
        int last = 0;
        for (; last + 1 < height; last++)
            lines[last] = lines[last + 1];
        lines[last] = newest;
        widen_row(job, &strip, y + height - 1 - job->taps->anchor_y,
                  job->along.count ? spare : newest);
        if (job->along.count)
            add_terms(&job->along, &spare, length, 0, newest, false, nullptr);
        if (y < first)
            continue;
        void *const row = cvg_mat_at(job->dst, x, y);
        if (job->has_24_bits) {
            add_terms(&job->down, lines, length, 0, spare, true, high_sums);
            store_24_bits(spare, high_sums, length, row);
            continue;
        }
        add_terms(&job->down, lines, length, job->start, job->dst->depth == CVG_16S ? row : spare,
                  false, nullptr);
        if (job->dst->depth != CVG_16S)
            store_row(job, spare, length, row);
    }
}

/* A strip's ring stays in the cache. A run sums the rows within reach again, so there are only as
 * many short ones as keep the threads busy. */
static void plan_tasks(short_job *job)
{
    const cvg_mat *const src = job->src;
    const int height = job->taps->height;
    const int most_values = cvg_max(RING_VALUES / height, LEAST_STRIP_VALUES);
    job->strips = (src->cols - 1) / (most_values / src->channels) + 1;
    job->strip_cols = (int)cvg_align((src->cols - 1) / job->strips + 1, 32);
    job->strips = (src->cols - 1) / job->strip_cols + 1;
    const int row_terms =
        job->strip_cols * src->channels * cvg_max(job->along.count + job->down.count, 8);
    const int runs = cvg_ceil_div(cvg_opencv_threads(), job->strips);
    job->run_rows = cvg_max(cvg_max(32, LEAST_TERMS_A_TASK / row_terms),
                            cvg_min(8 * (height - 1), (src->rows - 1) / runs + 1));
}

cvg_status cvg_add_short_sums(const void *given)
{
    const cvg_filter_plan *const plan = given;
    const cvg_filter_spec *const spec = &plan->filter->spec;
    short_job job = {&spec->params, spec->taps, .src = &plan->frames->src,
                     .dst = &plan->frames->dst};
    plan_terms(&job);
    plan_tasks(&job);
    return cvg_from_opencv(
        cvg_opencv_parallel(job.strips * ((job.dst->rows - 1) / job.run_rows + 1), filter_run, &job,
                            (job.taps->height + 2) * line_length(&job) * sizeof(uint16_t)),
        "filtering");
}
