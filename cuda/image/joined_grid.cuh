/* One launch for the levels of several frames, each level with its own run of thread blocks. */
#ifndef CVG_CUDA_IMAGE_JOINED_GRID_CUH
#define CVG_CUDA_IMAGE_JOINED_GRID_CUH

#include <string.h>

#include <bit>

#include "core/kernel.cuh"
#include "image/pyramid.h"

template <typename Level>
struct joined_grid {
    cvg_pyramids pyramids;
    Level levels[CVG_JOINED_LEVELS];
    uint32_t first_block[CVG_JOINED_LEVELS];

    void fill(const cvg_pyramids &given, const Level *given_levels)
    {
        pyramids = given;
        memcpy(levels, given_levels, given.level_count * sizeof *levels);
    }

    /* Returns the number of blocks. */
    template <typename BlocksOfLevel>
    size_t share_out(BlocksOfLevel blocks_of_level)
    {
        size_t blocks = 0;
        for (int i = 0; i < pyramids.level_count; i++) {
            first_block[i] = (uint32_t)blocks;
            blocks += blocks_of_level(levels[i]);
        }
        return blocks;
    }

    /* This thread block's level, that level's frame, and its number among the level's blocks. */
    __device__ __forceinline__ const Level &find_level(int &frame, int &block) const
    {
        int index = 0;
#pragma unroll
        for (int half = LONGEST_STEP; half; half /= 2)
            if (index + half < pyramids.level_count && blockIdx.x >= first_block[index + half])
                index += half;
        frame = pyramids.frame_of[index];
        block = blockIdx.x - first_block[index];
        return levels[index];
    }

private:
    static constexpr int LONGEST_STEP = std::bit_floor<unsigned>(CVG_JOINED_LEVELS);
};

#endif
