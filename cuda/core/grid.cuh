/* One launch for several frames or levels, each with its own run of thread blocks. */
#ifndef CVG_CUDA_CORE_GRID_CUH
#define CVG_CUDA_CORE_GRID_CUH

#include "core/kernel.cuh"

/* The items whose blocks take longest should start first. */
enum item_order { FIRST_TO_LAST, LAST_TO_FIRST };

/* A launch is quicker with a small argument, so a single frame has a grid of one. */
template <typename Item, int CAPACITY>
struct item_grid {
    static_assert(CAPACITY <= 64, "find_item halves a range of 64");
    Item items[CAPACITY];
    uint32_t first_block[CAPACITY];
    int count;

    /* Once the items and their count are set. Returns the number of blocks. */
    template <typename BlocksOfItem>
    size_t share_out(BlocksOfItem blocks_of_item)
    {
        size_t blocks = 0;
        for (int i = 0; i < count; i++) {
            first_block[i] = (uint32_t)blocks;
            blocks += blocks_of_item(items[i]);
        }
        return blocks;
    }

    void fill(const Item *given, int given_count, item_order order = FIRST_TO_LAST)
    {
        for (count = 0; count < given_count && count < CAPACITY; count++)
            items[count] = given[order == FIRST_TO_LAST ? count : given_count - 1 - count];
    }

    /* This thread block's item, and its number among that item's blocks. */
    __device__ __forceinline__ const Item &find_item(int &block) const
    {
        int index = 0;
#pragma unroll
        for (int half = 32; half; half /= 2)
            if (half < CAPACITY && index + half < count && blockIdx.x >= first_block[index + half])
                index += half;
        block = CAPACITY == 1 ? blockIdx.x : blockIdx.x - first_block[index];
        return items[index];
    }
};

#endif
