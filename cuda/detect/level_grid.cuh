/* One launch for a batch of levels, each with its own run of thread blocks. */
#ifndef CVG_CUDA_DETECT_LEVEL_GRID_CUH
#define CVG_CUDA_DETECT_LEVEL_GRID_CUH

#include "core/kernel.cuh"
#include "detect/pyramid.h"

/* A launch is quicker with a small argument, so a single frame has a grid of one. */
template <int CAPACITY>
struct level_grid {
    cvg_level levels[CAPACITY];
    uint32_t first_block[CAPACITY];
    int count;
    uint8_t *pixels;
};

/* The levels whose blocks take longest should start first. */
enum level_order { LARGEST_FIRST, SMALLEST_FIRST };

/* Returns the number of blocks. */
template <int CAPACITY, typename BlocksOfLevel>
static size_t fill_level_grid(level_grid<CAPACITY> &grid, const cvg_pyramid_batch &batch,
                              level_order order, BlocksOfLevel blocks_of_level)
{
    size_t blocks = 0;
    grid.count = batch.count;
    grid.pixels = batch.pixels;
    for (int i = 0; i < batch.count && i < CAPACITY; i++) {
        grid.levels[i] = batch.levels[order == LARGEST_FIRST ? i : batch.count - 1 - i];
        grid.first_block[i] = (uint32_t)blocks;
        blocks += blocks_of_level(grid.levels[i]);
    }
    return blocks;
}

/* This thread block's level, and its number among that level's blocks. */
template <int CAPACITY>
static __device__ __forceinline__ cvg_level find_level(const level_grid<CAPACITY> &grid, int &block)
{
    int index = 0;
#pragma unroll
    for (int half = 32; half; half /= 2)
        if (half < CAPACITY && index + half < grid.count &&
            blockIdx.x >= grid.first_block[index + half])
            index += half;
    block = blockIdx.x - grid.first_block[index];
    return grid.levels[index];
}

#endif
