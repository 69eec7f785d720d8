/* Large boxes on the CPU, in a time that does not depend on their size.
 *
 * Outputs are taken in runs no longer than the box. All windows of a run have a middle in common;
 * before it each has a suffix of the run's first inputs, and after it a prefix of its last (van
 * Herk's scheme). Nothing is subtracted, so a NaN or a huge value stays within its own windows. A
 * task is a run of rows: sums down the columns, then along four rows at once. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "core/avx2.h"
#include "core/mat.h"
#include "core/status.h"
#include "filter/box_mean.h"
#include "filter/handle.h"

/* Below this many taps in a row and a column, imgproc's separable filter is faster. */
constexpr int LEAST_TAPS = 20;

/* Keeps the sum of the largest box of the largest doubles finite. */
constexpr double HEADROOM = 0x1p25;

constexpr int ROWS = 4;
typedef double of_rows __attribute__((vector_size(ROWS * sizeof(double))));

typedef struct box_job {
    const cvg_filter_params *params;
    const cvg_taps *taps;
    unsigned channels; /* those that have these taps */
    cvg_mat image, dst;
    cvg_point origin; /* of the result, in the image */
    int run_rows;
} box_job;

/* A task's memory. A row has a sum for each channel of each of the image's columns. */
typedef struct box_sums {
    of_rows *line; /* with room for the box's reach on either side */
    of_rows *sums;
    double *prefix, *suffixes;
} box_sums;

#define FOR_EACH_DEPTH(STEP)                                                                       \
    STEP(CVG_8U, uint8_t)                                                                          \
    STEP(CVG_16U, uint16_t)                                                                        \
    STEP(CVG_16S, int16_t)                                                                         \
    STEP(CVG_32S, int32_t)                                                                         \
    STEP(CVG_32F, float)                                                                           \
    STEP(CVG_64F, double)

static double weight_of(const box_job *job)
{
    return job->image.depth == CVG_64F ? 1 / HEADROOM : 1;
}

static size_t row_length(const box_job *job)
{
    return (size_t)job->image.cols * job->image.channels;
}

static size_t margin_of(const box_job *job)
{
    return (size_t)job->taps->width * job->image.channels;
}

static size_t workspace_bytes(const box_job *job)
{
    return 2 * (row_length(job) + margin_of(job)) * sizeof(of_rows) +
           (job->run_rows + (size_t)2) * row_length(job) * sizeof(double);
}

static box_sums divide(const box_job *job, of_rows *workspace)
{
    of_rows *const sums = workspace + row_length(job) + 2 * margin_of(job);
    double *const prefix = (double *)(sums + row_length(job));
    return (box_sums){workspace + margin_of(job), sums, prefix, prefix + row_length(job)};
}

/* sums = earlier + row y of the image, which may lie in its border. */
static void add_row(const box_job *job, int y, const double *earlier, double *sums)
{
    const int row = cvg_border_index(y, job->image.rows, job->params->border_y);
    const size_t length = row_length(job);
    const double weight = weight_of(job);
    for (size_t i = 0; row < 0 && i < length; i++)
        sums[i] = earlier[i] + weight * job->params->border_value[i % job->image.channels];
#define ADD(DEPTH, TYPE)                                                                           \
    if (row >= 0 && job->image.depth == (DEPTH)) {                                                 \
        const TYPE *const pixels = cvg_mat_at(&job->image, 0, row);                                \
        for (size_t i = 0; i < length; i++)                                                        \
            sums[i] = earlier[i] + ((DEPTH) == CVG_64F ? pixels[i] / HEADROOM : pixels[i]);        \
    }
    FOR_EACH_DEPTH(ADD)
}

static void extend_line(const box_job *job, of_rows *line)
{
    const ptrdiff_t channels = job->image.channels;
    const int first = job->origin.x - job->taps->anchor_x;
    const int end = first + job->dst.cols + job->taps->width;
    for (int x = first < 0 ? first : job->image.cols; x < end;
         x = x == -1 ? job->image.cols : x + 1) {
        const int from = cvg_border_index(x, job->image.cols, job->params->border_x);
        for (int channel = 0; channel < channels; channel++)
            line[x * channels + channel] =
                from < 0 ? (of_rows){} + job->params->border_value[channel] * weight_of(job) *
                                             job->taps->height
                         : line[from * channels + channel];
    }
}

/* For one channel of the line, from the first window's first column. */
static void sum_along(const box_job *job, const of_rows *restrict line, of_rows *restrict sums)
{
    const ptrdiff_t step = job->image.channels;
    const int taps = job->taps->width;
    for (int left = job->dst.cols; left > 0;
         left -= taps, line += taps * step, sums += taps * step) {
        const int run = cvg_min(taps, left);
        of_rows sum = {};
        for (int i = run; i < taps; i++)
            sum += line[i * step];
        for (int i = run - 1; i >= 0; i--)
            sums[i * step] = sum += line[i * step];
        sum = (of_rows){};
        for (int i = 1; i < run; i++)
            sums[i * step] += sum += line[(taps + i - 1) * step];
    }
}

CVG_INLINE double result_of(double sum, double scale, double delta, cvg_depth depth, double most,
                            double low, double high)
{
    const double value = sum * scale + delta;
    if (depth == CVG_64F)
        return fabs(value) > most && fabs(sum) <= DBL_MAX ? copysign(most, value) : value;
    if (depth == CVG_32F)
        return value;
    return rint(value > high ? high : value >= low ? value : value < low ? low : 0);
}

static void store_row(const box_job *job, double *values, int y)
{
    const size_t length = (size_t)job->dst.cols * job->dst.channels;
    const cvg_depth depth = job->dst.depth;
    double scale = job->taps->scale / weight_of(job);
    if (job->taps->mean == CVG_MEAN_IN_FLOATS) {
        const size_t in_floats = cvg_means_in_floats(&job->dst);
        for (size_t i = 0; i < length; i++)
            values[i] = cvg_box_mean(values[i], scale, i < in_floats);
        scale = 1;
    }
    const double delta = job->taps->delta;
    /* Rounding can carry an average of the largest doubles past them. */
    const double most = job->taps->averages ? DBL_MAX : INFINITY;
    const double low = cvg_saturate(-INFINITY, depth);
    const double high = cvg_saturate(INFINITY, depth);
    const unsigned all = (1U << job->dst.channels) - 1;
#define STORE(DEPTH, TYPE)                                                                         \
    if (depth == (DEPTH)) {                                                                        \
        typeof(TYPE) *const pixels = cvg_mat_at(&job->dst, 0, y);                                  \
        for (size_t i = 0; job->channels == all && i < length; i++)                                \
            pixels[i] = (TYPE)result_of(values[i], scale, delta, DEPTH, most, low, high);          \
        for (int channel = 0; job->channels != all && channel < job->dst.channels; channel++)      \
            for (size_t i = channel; job->channels >> channel & 1 && i < length;                   \
                 i += job->dst.channels)                                                           \
                pixels[i] = (TYPE)result_of(values[i], scale, delta, DEPTH, most, low, high);      \
    }
    FOR_EACH_DEPTH(STORE)
}

/* Takes the column sums of up to ROWS rows, and uses their memory again. */
static void finish_rows(const box_job *job, const box_sums *work, double *columns, int count, int y)
{
    const size_t length = row_length(job);
    const ptrdiff_t channels = job->image.channels;
    double *rows[ROWS];
    for (int i = 0; i < ROWS; i++)
        rows[i] = columns + cvg_min(i, count - 1) * length;
    double *restrict const line = (double *)work->line;
    for (size_t x = 0; x < length; x++)
        for (int i = 0; i < ROWS; i++)
            line[ROWS * x + i] = rows[i][x];
    extend_line(job, work->line);
    for (int channel = 0; channel < channels; channel++)
        if (job->channels >> channel & 1)
            sum_along(job, work->line + (job->origin.x - job->taps->anchor_x) * channels + channel,
                      work->sums + channel);
    const double *restrict const sums = (const double *)work->sums;
    for (ptrdiff_t x = 0; x < job->dst.cols * channels; x++)
        for (int i = 0; i < ROWS; i++)
            rows[i][x] = sums[ROWS * x + i];
    for (int i = 0; i < count; i++)
        store_row(job, rows[i], y + i);
}

CVG_ALSO_AVX2 static void sum_run(void *context, int index, void *workspace)
{
    const box_job *const job = context;
    const box_sums work = divide(job, workspace);
    const size_t length = row_length(job);
    const int first = index * job->run_rows;
    const int run = cvg_min(job->run_rows, job->dst.rows - first);
    const int top = job->origin.y + first - job->taps->anchor_y;
    memset(work.prefix, 0, length * sizeof(double));
    memset(work.suffixes + run * length, 0, length * sizeof(double)); /* the middle */
    for (int i = job->taps->height - 1; i >= 0; i--)
        add_row(job, top + i, work.suffixes + cvg_min(i + 1, run) * length,
                work.suffixes + cvg_min(i, run) * length);
    for (int i = 0; i < run; i++) {
        double *const columns = work.suffixes + i * length;
        if (i)
            add_row(job, top + job->taps->height + i - 1, work.prefix, work.prefix);
        for (size_t x = 0; x < length; x++)
            columns[x] += work.prefix[x];
        if (i % ROWS == ROWS - 1 || i == run - 1)
            finish_rows(job, &work, columns - i % ROWS * length, i % ROWS + 1,
                        first + i - i % ROWS);
    }
}

bool cvg_is_large_box(const void *given)
{
    const cvg_filter_plan *const plan = given;
    const cvg_filter_spec *const spec = &plan->filter->spec;
    const cvg_footprint box = plan->filter->pass.footprint;
    bool all_boxes = box.width + box.height >= LEAST_TAPS || plan->filter->pass.float_means;
    for (int channel = 0; channel < spec->params.channels; channel++)
        all_boxes &= spec->taps[channel].box;
    const cvg_mat image = cvg_filter_image(plan);
    return all_boxes && !cvg_opencv_has_box(spec, &image, plan->frames->dst.rows);
}

static void keep_channel(const cvg_frame_pair *frame, int channel)
{
    const size_t bytes = cvg_depth_bytes(frame->dst.depth);
    for (int y = 0; y < frame->dst.rows; y++)
        for (int x = 0; x < frame->dst.cols; x++)
            memcpy((char *)cvg_mat_at(&frame->dst, x, y) + channel * bytes,
                   (char *)cvg_mat_at(&frame->src, x, y) + channel * bytes, bytes);
}

cvg_status cvg_sum_boxes(const void *given)
{
    const cvg_filter_plan *const plan = given;
    const cvg_filter_spec *const spec = &plan->filter->spec;
    const cvg_mat *const src = &plan->frames->src;
    box_job job = {&spec->params, .image = cvg_filter_image(plan), .dst = plan->frames->dst};
    job.origin = (cvg_point){src->parent.left - job.image.parent.left,
                             src->parent.top - job.image.parent.top};
    for (unsigned left = (1U << src->channels) - 1; left; left &= ~job.channels) {
        const int channel = __builtin_ctz(left);
        job.taps = &spec->taps[channel];
        job.channels = 1U << channel;
        if (plan->filter->pass.kept_channels & job.channels) {
            keep_channel(plan->frames, channel);
            continue;
        }
        if (spec->uniform && spec->params.channel_mask & job.channels)
            job.channels = spec->params.channel_mask;
        /* Shorter runs stay in the cache, but each adds up the middle again. */
        const int height = job.taps->height;
        job.run_rows = cvg_min(cvg_min(height < ROWS ? height : height / ROWS * ROWS, job.dst.rows),
                               cvg_max(32, height / 12 * ROWS));
        CVG_TRY(cvg_from_opencv(cvg_opencv_parallel(cvg_ceil_div(job.dst.rows, job.run_rows),
                                                    sum_run, &job, workspace_bytes(&job)),
                                "filtering"));
    }
    return CVG_OK;
}
