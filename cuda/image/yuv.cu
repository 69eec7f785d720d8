/* A video's colour. A thread takes a run of 8 pixels in each of the rows that share chroma. ACROSS
 * is the number of columns that do. */
#include "image/values.cuh"
#include "image/yuv.h"

constexpr int THREADS = 128, PIXELS = 8;

/* Where a thread's run begins, and how many of its pixels and rows are in the frame. */
struct run_position {
    int x, y, valid, rows;
};

static __host__ __device__ int blocks_across(const cvg_yuv_plan &plan)
{
    return cvg_ceil_div(plan.bgr.cols, PIXELS * WARP);
}

static __device__ run_position find_run(const cvg_yuv_plan &plan)
{
    const int across = blocks_across(plan);
    const int x = (blockIdx.x % across * WARP + threadIdx.x % WARP) * PIXELS;
    const int y =
        (blockIdx.x / across * (THREADS / WARP) + threadIdx.x / WARP) * plan.shared.height;
    return {x, y, y < plan.bgr.rows ? min(plan.bgr.cols - x, PIXELS) : 0,
            min(plan.shared.height, plan.bgr.rows - y)};
}

template <typename Value>
static __device__ Value *values_at(const cvg_mat &mat, int x, int y)
{
    return (Value *)cvg_mat_at(&mat, 0, y) + x * mat.channels;
}

template <typename Value, int ACROSS>
struct chroma_run {
    enum { SAMPLES = PIXELS / ACROSS };
    value_run<Value, SAMPLES> planes[2];
    value_run<Value, 2 * SAMPLES> pairs;

    /* Calls move(run, address, valid values) for the pairs or for each plane. */
    template <typename Move>
    __device__ __forceinline__ void visit(const cvg_yuv_plan &plan, run_position at, Move move)
    {
        const int x = at.x / ACROSS, y = at.y >> (plan.shared.height - 1);
        const int valid = cvg_ceil_div(at.valid, ACROSS);
        if (!plan.chroma[1].data)
            return move(pairs, values_at<Value>(plan.chroma[0], x, y), 2 * valid);
        move(planes[0], values_at<Value>(plan.chroma[0], x, y), valid);
        move(planes[1], values_at<Value>(plan.chroma[1], x, y), valid);
    }

    /* The form that was not read is zeros. */
    __device__ __forceinline__ int get(int plane, int sample) const
    {
        return planes[plane][sample] | pairs[2 * sample + plane];
    }

    __device__ __forceinline__ void set(int plane, int sample, Value value)
    {
        planes[plane].set(sample, value);
        pairs.set(2 * sample + plane, value);
    }
};

template <typename Value, int ACROSS>
static __global__ __launch_bounds__(THREADS) void make_bgr(const cvg_yuv_plan plan)
{
    const run_position at = find_run(plan);
    await_earlier_work();
    if (at.valid <= 0)
        return;
    chroma_run<Value, ACROSS> chroma;
    value_run<Value, PIXELS> luma[2];
    chroma.visit(plan, at, [](auto &run, const Value *from, int valid) { run.read(from, valid); });
    luma[0].read(values_at<Value>(plan.luma, at.x, at.y), at.valid);
    luma[1].read(values_at<Value>(plan.luma, at.x, at.y + at.rows - 1), at.valid);
#pragma unroll
    for (int row = 0; row < 2; row++) {
        if (row == at.rows)
            break;
        value_run<Value, 3 * PIXELS> bgr;
#pragma unroll
        for (int value = 0; value < 3 * PIXELS; value++) {
            const int x = value / 3;
            const float term = cvg_chroma_term(&plan.matrix, value % 3, chroma.get(0, x / ACROSS),
                                               chroma.get(1, x / ACROSS));
            bgr.set(value, cvg_colour_by_matrix(&plan.matrix, luma[row][x], term));
        }
        bgr.write(values_at<Value>(plan.bgr, at.x, at.y + row), 3 * at.valid);
    }
}

template <typename Value, int ACROSS>
static __global__ __launch_bounds__(THREADS) void make_planes(const cvg_yuv_plan plan)
{
    const run_position at = find_run(plan);
    await_earlier_work();
    if (at.valid <= 0)
        return;
    value_run<Value, 3 * PIXELS> bgr[2]; /* a single row is taken twice */
    value_run<Value, PIXELS> luma[2];
    chroma_run<Value, ACROSS> chroma;
    bgr[0].read(values_at<Value>(plan.bgr, at.x, at.y), 3 * at.valid);
    bgr[1].read(values_at<Value>(plan.bgr, at.x, at.y + at.rows - 1), 3 * at.valid);
#pragma unroll
    for (int sample = 0; sample < chroma.SAMPLES; sample++) {
        cvg_bgr sum = {};
#pragma unroll
        for (int corner = 0; corner < 2 * ACROSS; corner++) {
            const int row = corner / ACROSS, x = sample * ACROSS + corner % ACROSS;
            const cvg_bgr colour = {bgr[row][3 * x], bgr[row][3 * x + 1], bgr[row][3 * x + 2]};
            luma[row].set(x, cvg_yuv_by_matrix(&plan.matrix, 0, colour));
            sum = {sum.blue + colour.blue, sum.green + colour.green, sum.red + colour.red};
        }
        /* Pixels past the frame are zeros. */
        if (ACROSS == 1 || 2 * sample + 1 == at.valid)
            sum = {2 * sum.blue, 2 * sum.green, 2 * sum.red};
        chroma.set(0, sample, cvg_yuv_by_matrix(&plan.matrix, 1, sum));
        chroma.set(1, sample, cvg_yuv_by_matrix(&plan.matrix, 2, sum));
    }
    luma[0].write(values_at<Value>(plan.luma, at.x, at.y), at.valid);
    if (at.rows == 2)
        luma[1].write(values_at<Value>(plan.luma, at.x, at.y + 1), at.valid);
    chroma.visit(plan, at, [](auto &run, Value *to, int valid) { run.write(to, valid); });
}

template <typename Value>
static auto kernel_for(const cvg_yuv_plan &plan)
{
    if (plan.to_bgr)
        return plan.shared.width == 2 ? make_bgr<Value, 2> : make_bgr<Value, 1>;
    return plan.shared.width == 2 ? make_planes<Value, 2> : make_planes<Value, 1>;
}

int cvg_launch_yuv(const void *given, void *stream)
{
    const cvg_yuv_plan &plan = *(const cvg_yuv_plan *)given;
    const size_t blocks = (size_t)blocks_across(plan) *
                          cvg_ceil_div(plan.bgr.rows, THREADS / WARP * plan.shared.height);
    return launch(plan.bgr.depth == CVG_8U ? kernel_for<uint8_t>(plan) : kernel_for<uint16_t>(plan),
                  blocks, THREADS, 0, plan, stream);
}
