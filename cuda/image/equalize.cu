/* cv::equalizeHist: one kernel counts, and in the next every block makes the table and applies it.
 */
#include <cub/block/block_scan.cuh>

#include "core/kernel.cuh"
#include "image/equalize.h"

enum { THREADS = 256, BLOCK_ROWS = 32 };

/* Calls visit(x, y) for this thread's column of the block's patch. */
template <typename Visit>
static __device__ __forceinline__ void walk_patch(const cvg_mat &mat, Visit visit)
{
    const int across = cvg_ceil_div(mat.cols, THREADS);
    const int x = blockIdx.x % across * THREADS + threadIdx.x;
    const int top = blockIdx.x / across * BLOCK_ROWS;
    const int bottom = x < mat.cols ? min(top + BLOCK_ROWS, mat.rows) : top;
#pragma unroll 8
    for (int y = top; y < bottom; y++)
        visit(x, y);
}

static __device__ __forceinline__ uint8_t &pixel(const cvg_mat &mat, int x, int y)
{
    return ((uint8_t *)mat.data)[y * mat.step + x];
}

static __global__ __launch_bounds__(THREADS) void count_levels(const cvg_equalize_plan plan)
{
    __shared__ uint32_t counts[256];
    counts[threadIdx.x] = 0;
    __syncthreads();
    await_earlier_work();
    walk_patch(plan.src,
               [&](int x, int y) { atomicAdd(&counts[__ldg(&pixel(plan.src, x, y))], 1); });
    __syncthreads();
    if (counts[threadIdx.x])
        atomicAdd(&plan.histogram[threadIdx.x], counts[threadIdx.x]);
}

static __global__ __launch_bounds__(THREADS) void spread_levels(const cvg_equalize_plan plan)
{
    typedef cub::BlockScan<unsigned long long, THREADS> scan;
    __shared__ scan::TempStorage storage;
    __shared__ unsigned long long darkest;
    __shared__ uint8_t table[256];
    await_earlier_work();
    const unsigned long long own = plan.histogram[threadIdx.x];
    unsigned long long up_to, total;
    scan(storage).InclusiveSum(own, up_to, total);
    if (own && own == up_to)
        darkest = own;
    __syncthreads();
    const float scale = __fdiv_rn(255, total - darkest);
    table[threadIdx.x] = darkest == total
                             ? threadIdx.x
                             : min(__float2int_rn(cvg_product(up_to - darkest, scale)), 255);
    __syncthreads();
    walk_patch(plan.src,
               [&](int x, int y) { pixel(plan.dst, x, y) = table[pixel(plan.src, x, y)]; });
}

int cvg_launch_equalize(const cvg_equalize_plan *plan, void *stream)
{
    const size_t blocks =
        (size_t)cvg_ceil_div(plan->src.cols, THREADS) * cvg_ceil_div(plan->src.rows, BLOCK_ROWS);
    int error = cudaMemsetAsync(plan->histogram, 0, CVG_HISTOGRAM_BYTES, (cudaStream_t)stream);
    if (!error)
        error = launch(count_levels, blocks, THREADS, 0, *plan, stream);
    return error ? error : launch(spread_levels, blocks, THREADS, 0, *plan, stream);
}
