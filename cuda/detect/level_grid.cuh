/* One launch for a group of levels. */
#ifndef CVG_CUDA_DETECT_LEVEL_GRID_CUH
#define CVG_CUDA_DETECT_LEVEL_GRID_CUH

#include "core/grid.cuh"
#include "detect/scales.h"

struct level_grid : item_grid<cvg_scan_level, CVG_LEVELS_A_LAUNCH> {
    uint8_t *pixels;

    level_grid(const cvg_level_group &group, item_order order) : pixels(group.pixels)
    {
        fill(group.levels, group.count, order);
    }
};

#endif
