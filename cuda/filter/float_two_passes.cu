/* A separable filter of any size, in float or double: down the columns into scratch, and then along
 * the rows. In both passes a thread makes a run of neighbouring outputs.
 *
 * Along an axis whose taps are all equal, each window is the end of the run's own inputs, a middle
 * that the run shares, and the start of what follows. The middle is mostly whole runs, whose sums
 * are made once. Nothing is subtracted, so a NaN or a huge value stays in its own windows. */
#include <cuda_pipeline_primitives.h>

#include "filter/float_sums.cuh"

enum {
    DOWN_RUN = CVG_DOWN_RUN,
    DOWN_COLUMNS = 64,
    DOWN_RUNS = 4,
    DOWN_THREADS = DOWN_COLUMNS * DOWN_RUNS,
    ALONG_RUN = 15, /* odd, so that a warp's runs start in different banks */
    SEGMENT = WARP * ALONG_RUN,
    ALONG_WARPS = 4,
    MOST_CHUNK = 512
};

struct passes_plan {
    cvg_filter_pass pass;
    cvg_float_taps taps;
    cvg_two_passes mats;
    int chunk; /* taps along a row that are taken at one time */
    int pitch, run_sums_at;
};

/* sums[i] += input(i) + ... + input(i + count - 1), for a count of at least a run. */
template <typename Sum, int RUN, typename Input, typename SumOfRun>
static __device__ __forceinline__ void add_windows(Input input, SumOfRun sum_of_run, int count,
                                                   Sum (&sums)[RUN])
{
    Sum end = 0, rest = 0;
#pragma unroll
    for (int i = RUN - 1; i >= 0; i--)
        sums[i] += end += input(i);
#pragma unroll 4
    for (int run = 1; run < count / RUN; run++)
        rest += sum_of_run(run);
#pragma unroll 4
    for (int i = count / RUN * RUN; i < count; i++)
        rest += input(i);
#pragma unroll
    for (int i = 0; i < RUN; i++)
        sums[i] += i ? rest += input(count + i - 1) : rest;
}

template <typename Sum, int RUN, typename Input>
static __device__ __forceinline__ Sum add_run(Input input)
{
    Sum sum = 0;
#pragma unroll
    for (int i = 0; i < RUN; i++)
        sum += input(i);
    return sum;
}

static __host__ __device__ int blocks_across(const cvg_mat &mat)
{
    return cvg_ceil_div(mat.cols * mat.channels, DOWN_COLUMNS);
}

template <typename T>
static __device__ __forceinline__ T &value_at(const cvg_mat &mat, int value, int y)
{
    return ((T *)((char *)mat.data + y * mat.step))[value];
}

/* A thread takes one value of a row, and a run of rows. With ONLY_RUNS it makes that run's sum. */
template <typename Sum, bool ONLY_RUNS>
static __global__ __launch_bounds__(DOWN_THREADS,
                                    blocks_an_sm(2, 1)) void sum_down(const passes_plan plan)
{
    extern __shared__ int parent_rows[];
    const cvg_mat &src = plan.mats.widened;
    const cvg_mat &out = ONLY_RUNS ? plan.mats.run_sums : plan.mats.sums;
    const cvg_footprint box = plan.pass.footprint;
    const int first_run = blockIdx.x / blocks_across(src) * DOWN_RUNS;
    for (int i = threadIdx.x; i < DOWN_RUNS * DOWN_RUN + (ONLY_RUNS ? 0 : box.height - 1);
         i += DOWN_THREADS)
        parent_rows[i] =
            cvg_parent_row(&src, first_run * DOWN_RUN - box.anchor_y + i, plan.pass.border_y);
    const int value = blockIdx.x % blocks_across(src) * DOWN_COLUMNS + threadIdx.x % DOWN_COLUMNS;
    const int run = first_run + threadIdx.x / DOWN_COLUMNS;
    const int channel = value % src.channels;
    const int y = ONLY_RUNS ? run : run * DOWN_RUN;
    __syncthreads();
    await_earlier_work();
    if (value >= src.cols * src.channels || y >= out.rows)
        return;

    const Sum *const taps = (const Sum *)plan.taps.columns + channel * plan.taps.stride;
    const Sum constant = (Sum)plan.pass.border_value[channel], tap = *taps;
    const int *const rows = parent_rows + (run - first_run) * DOWN_RUN;
    Sum sums[DOWN_RUN] = {};
    with_type<Sum>(src.depth, [&](auto pixel) {
        typedef decltype(pixel) T;
        const char *const in =
            (const char *)((const T *)src.data + value) - src.parent.top * src.step;
        const auto input = [&](int i) {
            const int row = rows[i];
            return row < 0 ? constant : (Sum) + __ldg((const T *)(in + (unsigned)row * src.step));
        };
        const auto term = [&](int i) { return tap * input(i); };
        if (ONLY_RUNS)
            sums[0] = add_run<Sum, DOWN_RUN>(term);
        else if (plan.taps.even_columns >> channel & 1)
            add_windows(
                term, [&](int i) { return value_at<Sum>(plan.mats.run_sums, value, run + i); },
                box.height, sums);
        else
            run_taps(input, taps, box.height, sums);
    });
#pragma unroll
    for (int i = 0; i < (ONLY_RUNS ? 1 : DOWN_RUN); i++)
        if (y + i < out.rows)
            value_at<Sum>(out, value, y + i) = sums[i];
}

/* A thread's values of a row: those of one channel, a warp's worth of pixels apart. */
template <typename T, typename Sum>
static __device__ __forceinline__ void store_values(const passes_plan &plan, const Sum *line,
                                                    int channel, int x, int y, int first, int end)
{
    const cvg_mat &dst = plan.mats.frame.dst;
    const finishing<T, Sum> finish(plan.pass, channel);
#pragma unroll 1
    for (int i = first; i < end; i += WARP) {
        const int value = (x + i) * dst.channels + channel;
        value_at<T>(dst, value, y) = plan.pass.kept_channels >> channel & 1
                                         ? value_at<T>(plan.mats.frame.src, value, y)
                                     : finish.is_odd_mean(dst, value) ? finish.odd_mean(line[i])
                                                                      : finish(line[i]);
    }
}

/* A warp takes one channel of a segment of a row, which lies in shared memory as a line of its own.
 * The warps of a row move its pixels together. */
template <typename Sum>
static __global__ __launch_bounds__(ALONG_WARPS *WARP, 4) void sum_along(const passes_plan plan)
{
    extern __shared__ double shared[];
    const cvg_mat &in = plan.mats.frame_sums;
    const cvg_footprint box = plan.pass.footprint;
    const int channels = in.channels;
    const int segments = cvg_ceil_div(in.cols, SEGMENT);
    const int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;
    const int x = blockIdx.x % segments * SEGMENT;
    const int y = blockIdx.x / segments * (ALONG_WARPS / channels) + warp / channels;
    const int cols = y < in.rows ? min(SEGMENT, in.cols - x) : 0;
    const int channel = warp % channels;
    const int moved_channel = (channel * WARP + lane) % channels;
    const int first_moved = (channel * WARP + lane) / channels;
    Sum *const line = (Sum *)shared + warp * plan.pitch;
    Sum *const moved_line = line + (moved_channel - channel) * plan.pitch;
    Sum *const run_sums = line + plan.run_sums_at;
    const Sum *const own = line + lane * ALONG_RUN;
    const Sum *const taps = (const Sum *)plan.taps.rows + channel * plan.taps.stride;
    await_earlier_work();

    Sum sums[ALONG_RUN] = {};
    for (int first = 0; first < box.width; first += plan.chunk) {
        const int count = min(plan.chunk, box.width - first);
        const int length = cols ? cols + count - 1 : 0;
        for (int i = first_moved; i < length; i += WARP) {
            const int column =
                cvg_parent_column(&in, x - box.anchor_x + first + i, plan.pass.border_x);
            if (column < 0)
                moved_line[i] = (Sum)plan.mats.border_sums[moved_channel];
            else
                __pipeline_memcpy_async(
                    moved_line + i,
                    &value_at<Sum>(in, (column - in.parent.left) * channels + moved_channel, y),
                    sizeof(Sum));
        }
        __pipeline_commit();
        __pipeline_wait_prior(0);
        __syncthreads();
        if (plan.taps.even_rows >> channel & 1) {
            const Sum tap = *taps;
            for (int run = lane; run < length / ALONG_RUN; run += WARP)
                run_sums[run] =
                    add_run<Sum, ALONG_RUN>([&](int i) { return tap * line[run * ALONG_RUN + i]; });
            __syncwarp();
            add_windows([&](int i) { return tap * own[i]; },
                        [&](int i) { return run_sums[lane + i]; }, count, sums);
        } else {
            run_taps([&](int i) { return own[i]; }, taps + first, count, sums);
        }
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < ALONG_RUN; i++)
        line[lane * ALONG_RUN + i] = sums[i];
    __syncthreads();
    with_type<Sum>(plan.mats.frame.dst.depth, [&](auto pixel) {
        store_values<decltype(pixel)>(plan, moved_line, moved_channel, x, y, first_moved, cols);
    });
}

template <typename Sum, bool ONLY_RUNS>
static int launch_down(const passes_plan &plan, int runs, void *stream)
{
    const size_t blocks = (size_t)blocks_across(plan.mats.widened) * cvg_ceil_div(runs, DOWN_RUNS);
    const size_t rows = DOWN_RUNS * DOWN_RUN + (ONLY_RUNS ? 0 : plan.pass.footprint.height - 1);
    return launch(sum_down<Sum, ONLY_RUNS>, blocks, DOWN_THREADS, rows * sizeof(int), plan, stream);
}

template <typename Sum>
static int launch_passes(passes_plan plan, void *stream)
{
    const cvg_mat &dst = plan.mats.frame.dst;
    const int width = plan.pass.footprint.width;
    plan.chunk = cvg_align(cvg_ceil_div(width, cvg_ceil_div(width, MOST_CHUNK)), CVG_TAP_CHUNK);
    plan.run_sums_at = SEGMENT + plan.chunk;
    /* The channels of a warp's pixels go to different banks. */
    plan.pitch = cvg_align(plan.run_sums_at + plan.run_sums_at / ALONG_RUN, WARP) +
                 cvg_ceil_div(WARP, dst.channels);
    int error = launch_down<Sum, true>(plan, plan.mats.run_sums.rows, stream);
    if (!error)
        error = launch_down<Sum, false>(plan, cvg_ceil_div(dst.rows, DOWN_RUN), stream);
    const int rows = ALONG_WARPS / dst.channels, warps = rows * dst.channels;
    const size_t blocks = (size_t)cvg_ceil_div(dst.cols, SEGMENT) * cvg_ceil_div(dst.rows, rows);
    return error ? error
                 : launch(sum_along<Sum>, blocks, warps * WARP, warps * plan.pitch * sizeof(Sum),
                          plan, stream);
}

int cvg_launch_float_two_passes(const cvg_filter_pass *pass, const cvg_float_taps *taps,
                                const cvg_two_passes *mats, void *stream)
{
    const passes_plan plan = {*pass, *taps, *mats, 0, 0, 0};
    return taps->wide ? launch_passes<double>(plan, stream) : launch_passes<float>(plan, stream);
}
