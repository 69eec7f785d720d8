/* Building a tile's planes in shared memory: one thread a column, then one thread a row. */
#ifndef CVG_CUDA_CASCADE_TILE_CUH
#define CVG_CUDA_CASCADE_TILE_CUH

#include "cascade/program.h"
#include "core/kernel.cuh"

static __device__ __forceinline__ void sum_column(const cvg_tile_shape &shape, const uint8_t *pixel,
                                                  size_t pitch, int height, uint32_t *out)
{
    uint32_t sum = 0;
    *out = 0;
#pragma unroll 16
    for (int y = 0; y < height; y++, pixel += pitch)
        *(out += shape.pitch) = sum += __ldg(pixel);
}

static __device__ __forceinline__ uint32_t square_at(const uint8_t *pixel)
{
    const uint32_t value = __ldg(pixel);
    return value * value;
}

template <int STEP>
static __device__ __forceinline__ void slide_squares(const cvg_program &program,
                                                     const uint8_t *pixel, size_t pitch,
                                                     int window_rows, uint32_t *out)
{
    const uint8_t *leaving = pixel + pitch;
    const uint8_t *entering = leaving;
    uint32_t sum = 0;
#pragma unroll 8
    for (int y = 2; y < program.window.height; y++, entering += pitch)
        sum += square_at(entering);
    *out = sum;
#pragma unroll 8
    for (int row = 1; row < window_rows; row++) {
#pragma unroll
        for (int y = 0; y < STEP; y++, entering += pitch, leaving += pitch)
            sum += square_at(entering) - square_at(leaving);
        *(out += program.tile.pitch) = sum;
    }
}

/* Replaces each value by the sum of those to its left. */
static __device__ __forceinline__ void sum_row(const cvg_tile_shape &shape, uint32_t *row)
{
    const int odd = cvg_tile_offset(&shape, 1, 0);
    const int pair = cvg_tile_offset(&shape, 2, 0);
    uint32_t sum = 0;
#pragma unroll 1
    for (int x = 0; x < shape.cols; x += 8, row += 4 * pair) {
        uint32_t values[8];
#pragma unroll
        for (int i = 0; i < 8; i++)
            values[i] = row[i / 2 * pair + i % 2 * odd];
#pragma unroll
        for (int i = 0; i < 8; i++) {
            row[i / 2 * pair + i % 2 * odd] = sum;
            sum += values[i];
        }
    }
}

/* What lies past `width` or the last row of windows is left undefined; no window reads it. */
static __device__ __forceinline__ void build_tile(const cvg_program &program, const uint8_t *pixels,
                                                  size_t pitch, int width, int window_rows,
                                                  uint32_t *tile)
{
    const cvg_tile_shape &shape = program.tile;
    const int height = (window_rows - 1) * shape.step + program.window.height;
    const int warp_columns = WARP * cvg_ceil_div(width, WARP);
    for (int task = threadIdx.x; task < (program.subsets ? 1 : 2) * warp_columns;
         task += blockDim.x) {
        const bool squares = task >= warp_columns;
        const int x = squares ? task - warp_columns : task;
        if (x >= width)
            continue;
        uint32_t *const out = tile + cvg_tile_offset(&shape, x, squares ? shape.squares_row : 0);
        if (!squares)
            sum_column(shape, pixels + x, pitch, height, out);
        else if (shape.step == 1)
            slide_squares<1>(program, pixels + x, pitch, window_rows, out);
        else
            slide_squares<2>(program, pixels + x, pitch, window_rows, out);
    }
    __syncthreads();
    for (int task = threadIdx.x; task < height + (program.subsets ? 0 : window_rows);
         task += blockDim.x)
        sum_row(shape, tile + shape.pitch *
                                  (task < height ? task + 1 : shape.squares_row + task - height));
    if (threadIdx.x == blockDim.x - 1 && width < shape.cols)
        tile[cvg_tile_offset(&shape, width, 0)] = 0;
    __syncthreads();
    if (!shape.tilted_row)
        return;
    for (int rising = 1; rising >= 0; rising--) {
        for (int diagonal = threadIdx.x; diagonal < cvg_tile_diagonals(&shape);
             diagonal += blockDim.x)
            cvg_tile_sweep_diagonal(&shape, tile, diagonal, rising);
        __syncthreads();
    }
}

#endif
