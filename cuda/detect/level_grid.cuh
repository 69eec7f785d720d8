/* One launch for a batch of levels. */
#ifndef CVG_CUDA_DETECT_LEVEL_GRID_CUH
#define CVG_CUDA_DETECT_LEVEL_GRID_CUH

#include "core/grid.cuh"
#include "detect/pyramid.h"

/* The levels whose blocks take longest should start first. */
enum level_order { LARGEST_FIRST, SMALLEST_FIRST };

struct level_grid : item_grid<cvg_level, CVG_LEVELS_PER_BATCH> {
    uint8_t *pixels;

    level_grid(const cvg_pyramid_batch &batch, level_order order) : pixels(batch.pixels)
    {
        for (count = 0; count < batch.count && count < CVG_LEVELS_PER_BATCH; count++)
            items[count] = batch.levels[order == LARGEST_FIRST ? count : batch.count - 1 - count];
    }
};

#endif
