/* Copying a mat within a GPU. Unlike cudaMemcpy2DAsync, a kernel overlaps the ones around it. */
#include "core/cuda_seam.h"
#include "core/kernel.cuh"

constexpr int CHUNK = sizeof(uint4), ROWS = 4, WARPS = 4;

struct copy_plan {
    cvg_mat from, to;
    size_t row_bytes;
    int blocks_across;
};

/* A thread takes one chunk in each of a few rows. */
static __global__ __launch_bounds__(WARPS *WARP) void copy_chunks(const copy_plan plan)
{
    const size_t x = ((size_t)blockIdx.x % plan.blocks_across * WARP + threadIdx.x % WARP) * CHUNK;
    const int y = (blockIdx.x / plan.blocks_across * WARPS + threadIdx.x / WARP) * ROWS;
    const int rows = min(plan.from.rows - y, ROWS);
    await_earlier_work();
    if (x >= plan.row_bytes || rows <= 0)
        return;
    const char *const in = (const char *)plan.from.data + y * plan.from.step + x;
    char *const out = (char *)plan.to.data + y * plan.to.step + x;
    if (x + CHUNK > plan.row_bytes) {
        for (int row = 0; row < rows; row++)
            for (size_t i = 0; i < plan.row_bytes - x; i++)
                out[row * plan.to.step + i] = __ldg(in + row * plan.from.step + i);
        return;
    }
    uint4 chunks[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; row++)
        chunks[row] = __ldg((const uint4 *)(in + min(row, rows - 1) * plan.from.step));
#pragma unroll
    for (int row = 0; row < ROWS; row++)
        if (row < rows)
            *(uint4 *)(out + row * plan.to.step) = chunks[row];
}

int cvg_cuda_copy_within(const cvg_mat *src, const cvg_mat *dst, void *stream)
{
    if (!rows_aligned(*src, CHUNK) || !rows_aligned(*dst, CHUNK))
        return cvg_cuda_copy(src, dst, stream);
    const size_t row_bytes = cvg_mat_row_bytes(src);
    const copy_plan plan = {*src, *dst, row_bytes, (int)((row_bytes - 1) / (WARP * CHUNK) + 1)};
    return launch(copy_chunks, (size_t)plan.blocks_across * cvg_ceil_div(src->rows, WARPS * ROWS),
                  WARPS * WARP, 0, plan, stream);
}
