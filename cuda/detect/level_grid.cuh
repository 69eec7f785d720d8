/* One launch for a batch of levels, each with its own run of thread blocks. */
#ifndef CVG_CUDA_DETECT_LEVEL_GRID_CUH
#define CVG_CUDA_DETECT_LEVEL_GRID_CUH

#include "core/kernel.cuh"
#include "detect/pyramid.h"

/* The smallest level comes first. Its blocks are the slowest to finish, so they start soonest. */
struct level_grid {
    cvg_level levels[CVG_LEVELS_PER_BATCH];
    uint32_t first_block[CVG_LEVELS_PER_BATCH];
    int count;
    uint8_t *pixels;
};

/* Returns the number of blocks. */
template <typename BlocksOfLevel>
static size_t fill_level_grid(level_grid &grid, const cvg_pyramid_batch &batch,
                              BlocksOfLevel blocks_of_level)
{
    size_t blocks = 0;
    grid.count = batch.count;
    grid.pixels = batch.pixels;
    for (int i = 0; i < batch.count; i++) {
        grid.levels[i] = batch.levels[batch.count - 1 - i];
        grid.first_block[i] = (uint32_t)blocks;
        blocks += blocks_of_level(grid.levels[i]);
    }
    return blocks;
}

/* This thread block's level, and its number among that level's blocks. */
static __device__ __forceinline__ cvg_level find_level(const level_grid &grid, int &block)
{
    int index = grid.count - 1;
    while (blockIdx.x < grid.first_block[index])
        index--;
    block = blockIdx.x - grid.first_block[index];
    return grid.levels[index];
}

#endif
