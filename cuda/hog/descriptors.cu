/* Descriptors from a grid. Writing them is the floor, so a thread keeps one position in the
 * descriptor and copies it for several neighbouring windows, which find their blocks in L1. */
#include "core/kernel.cuh"
#include "hog/windows.h"

enum { THREADS = 256, WINDOWS = 8 };

struct gather_plan {
    cvg_gather_plan descriptors;
    int units, pieces; /* in a descriptor: of Unit, and of THREADS of them */
};

template <typename Unit>
static __global__ __launch_bounds__(THREADS) void gather_descriptors(const gather_plan gather)
{
    __shared__ const char *origins[WINDOWS];
    const cvg_gather_plan &plan = gather.descriptors;
    const int first = blockIdx.x / gather.pieces * WINDOWS;
    const int unit = blockIdx.x % gather.pieces * THREADS + threadIdx.x;
    const int block_units = plan.hog.values * sizeof(float) / sizeof(Unit);
    const size_t offset =
        cvg_descriptor_offset(&plan, unit / block_units) + unit % block_units * sizeof(Unit);
    await_earlier_work();
    if (threadIdx.x < WINDOWS)
        origins[threadIdx.x] =
            cvg_descriptor_origin(&plan, min(first + threadIdx.x, plan.out.rows - 1));
    __syncthreads();
    if (unit >= gather.units)
        return;
    Unit values[WINDOWS];
#pragma unroll
    for (int i = 0; i < WINDOWS; i++)
        values[i] = __ldg((const Unit *)(origins[i] + offset));
#pragma unroll
    for (int i = 0, window = first; i < WINDOWS; i++, window++)
        if (window < plan.out.rows)
            ((Unit *)((char *)plan.out.data + window * plan.out.step))[unit] = values[i];
}

int cvg_launch_hog_descriptors(const cvg_gather_plan *plan, void *stream)
{
    const bool quads = plan->hog.values % 4 == 0 && rows_aligned(plan->blocks, sizeof(float4)) &&
                       rows_aligned(plan->out, sizeof(float4));
    const int units = plan->out.cols / (quads ? 4 : 1);
    const gather_plan gather = {*plan, units, cvg_ceil_div(units, THREADS)};
    const size_t groups = cvg_ceil_div(plan->out.rows, WINDOWS);
    return launch(quads ? gather_descriptors<float4> : gather_descriptors<float>,
                  groups * gather.pieces, THREADS, 0, gather, stream);
}
