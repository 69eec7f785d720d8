/* The filter for every kernel size. A thread block makes a stretch of one output row. It puts a
 * line of input in shared memory and runs a row of taps along it: once for a separable kernel,
 * whose line is already summed down the columns, and once for each row of a 2D kernel. */
#include "filter/engines.cuh"

enum { THREADS = 256, PER_THREAD = 4, STRETCH = THREADS * PER_THREAD };

/* Input rows from `top` on, times `count` taps, added up. */
static __device__ void load_line(const cvg_filter_plan &plan, int first_byte, int length, int top,
                                 const float *taps, int count, float *line)
{
    const uint8_t *const origin = cvg_parent_origin(&plan.src);
    for (int start = threadIdx.x; start < length; start += STRETCH) {
        int bytes[PER_THREAD];
        float sums[PER_THREAD] = {};
#pragma unroll
        for (int i = 0, at = start; i < PER_THREAD; i++, at += THREADS)
            bytes[i] = at < length
                           ? parent_byte(plan.src, plan.src.channels, first_byte + at, plan.border)
                           : -1;
#pragma unroll 4
        for (int tap = 0; tap < count; tap++) {
            const int y = cvg_parent_row(&plan.src, top + tap, plan.border);
            const float weight = taps ? taps[tap] : 1;
#pragma unroll
            for (int i = 0; i < PER_THREAD; i++)
                if (y >= 0 && bytes[i] >= 0)
                    sums[i] = fmaf(weight, origin[y * plan.src.step + bytes[i]], sums[i]);
        }
#pragma unroll
        for (int i = 0, at = start; i < PER_THREAD; i++, at += THREADS)
            if (at < length)
                line[at] = sums[i];
    }
}

static __global__ __launch_bounds__(THREADS) void filter_any(const cvg_filter_plan plan)
{
    extern __shared__ float line[];
    const int channels = plan.src.channels;
    const int row_bytes = plan.src.cols * channels;
    const int stretches = cvg_ceil_div(row_bytes, STRETCH);
    const int x = blockIdx.x % stretches * STRETCH;
    const int y = blockIdx.x / stretches;
    const int length = min(STRETCH, row_bytes - x) + (plan.width - 1) * channels;
    await_earlier_work();

    float sums[PER_THREAD] = {};
    for (int pass = 0; pass < (plan.separable ? 1 : plan.height); pass++) {
        __syncthreads();
        load_line(plan, x - plan.width / 2 * channels, length, y - plan.height / 2 + pass,
                  plan.separable ? plan.gpu_taps + plan.width : NULL,
                  plan.separable ? plan.height : 1, line);
        __syncthreads();
#pragma unroll 4
        for (int tap = 0; tap < plan.width; tap++) {
            const float weight = plan.gpu_taps[pass * plan.width + tap];
#pragma unroll
            for (int i = 0; i < PER_THREAD; i++)
                sums[i] = fmaf(weight, line[threadIdx.x + i * THREADS + tap * channels], sums[i]);
        }
    }

    const uint8_t *const in = (const uint8_t *)plan.src.data + y * plan.src.step;
    uint8_t *const out = (uint8_t *)plan.dst.data + y * plan.dst.step;
#pragma unroll
    for (int i = 0, at = x + threadIdx.x; i < PER_THREAD; i++, at += THREADS)
        if (at < row_bytes)
            out[at] = plan.channel_mask >> at % channels & 1
                          ? to_byte(plan.fixed_point ? floorf(sums[i] + 0.5F) : sums[i])
                          : in[at];
}

int cvg_launch_filter(const cvg_filter_plan *plan, void *stream)
{
    if (plan->width <= SMALL_MAX_TAPS && plan->height <= SMALL_MAX_TAPS) {
        if (!plan->fixed_point)
            return launch_small_linear(*plan, stream);
        if (plan->height > 1)
            return launch_small_gaussian(*plan, stream);
    }
    const int channels = plan->src.channels;
    const size_t blocks = (size_t)cvg_ceil_div(plan->src.cols * channels, STRETCH) * plan->src.rows;
    return launch(filter_any, blocks, THREADS,
                  sizeof(float) * (STRETCH + (plan->width - 1) * channels), *plan, stream);
}
