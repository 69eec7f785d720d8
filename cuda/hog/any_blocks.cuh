/* What the two kernels for any geometry share: finding a tile of blocks, and the pixels' votes. */
#ifndef CVG_CUDA_HOG_ANY_BLOCKS_CUH
#define CVG_CUDA_HOG_ANY_BLOCKS_CUH

#include "core/grid.cuh"
#include "hog/blocks.h"

/* A thread block takes one tile of a location, a crop or an area. */
template <int AREAS>
struct block_tiles {
    cvg_hog_job job;
    cvg_hog_crops crops;
    cvg_size tile;
    item_grid<cvg_hog_area, AREAS> grid;

    block_tiles(const cvg_hog_job &of, cvg_hog_crops listed, cvg_hog_areas areas)
        : job(of), crops(listed)
    {
        grid.fill(areas.items, areas.count);
    }

    /* Returns the number of thread blocks. */
    size_t cut_into(cvg_size blocks)
    {
        tile = blocks;
        return ((size_t)job.location_count + crops.count) *
                   cvg_hog_tile_count(tile, job.hog.window_blocks) +
               grid.share_out(
                   [&](const cvg_hog_area &area) { return cvg_hog_tile_count(tile, area.count); });
    }

    /* After await_earlier_work. */
    __device__ __forceinline__ cvg_hog_area find_tile() const
    {
        int index;
        if (grid.count) {
            const cvg_hog_area &area = grid.find_item(index);
            return cvg_hog_area_of_tile(area, tile, index);
        }
        const int per_window = cvg_hog_tile_count(tile, job.hog.window_blocks);
        index = blockIdx.x / per_window;
        const cvg_size stride = cvg_hog_block_stride(&job.hog), blocks = job.hog.window_blocks;
        const cvg_size size = {(blocks.width - 1) * stride.width + job.hog.block.width,
                               (blocks.height - 1) * stride.height + job.hog.block.height};
        const cvg_hog_area window =
            crops.count ? cvg_hog_area_of_window(&job, cvg_hog_image_of_crop(crops, index, size),
                                                 {0, 0}, index)
                        : cvg_hog_area_of_location(&job, index);
        return cvg_hog_area_of_tile(window, tile, blockIdx.x % per_window);
    }
};

/* By a whole thread block. */
static __device__ __forceinline__ void fill_levels(const cvg_hog_geometry &hog,
                                                   float (&levels)[256])
{
    for (int i = threadIdx.x; i < 256; i += blockDim.x)
        levels[i] = cvg_hog_level(i, hog.gamma);
}

/* What a pixel's vote is multiplied by in a cell, along one axis. */
static __device__ __forceinline__ float weight_at(int pixel, int cell, int cell_side,
                                                  int block_side, float falloff)
{
    return cvg_hog_gaussian(pixel, block_side, falloff) *
           cvg_hog_share(pixel, cell, 1 / (float)cell_side);
}

struct __align__(8) pixel_vote {
    float magnitude;
    uint32_t direction; /* in bins, with a float's 23 bits after the point */

    __device__ __forceinline__ int bin() const
    {
        return direction >> 23;
    }

    /* What goes to the next bin. */
    __device__ __forceinline__ float share() const
    {
        return __uint_as_float((direction & 0x7FFFFF) | 0x3F800000) - 1;
    }
};

/* Loads are made for this many at a time, before stores that the compiler would not move them past.
 */
enum { VOTES_TOGETHER = 4 };

/* The votes of the pixels from (x, y) down. */
static __device__ __forceinline__ void find_votes(const cvg_hog_geometry &hog, const cvg_mat &image,
                                                  const float *levels, int x, int y,
                                                  pixel_vote (&votes)[VOTES_TOGETHER])
{
    const cvg_border border = CVG_BORDER_REFLECT_101;
    const uint8_t *rows[VOTES_TOGETHER + 2];
    int columns[3];
#pragma unroll
    for (int i = 0; i < VOTES_TOGETHER + 2; i++)
        rows[i] =
            cvg_parent_origin(&image) + cvg_parent_row(&image, y + i - 1, border) * image.step;
#pragma unroll
    for (int i = 0; i < 3; i++)
        columns[i] = cvg_parent_column(&image, x + i - 1, border) * image.channels;

    const bool backwards = x >= cvg_hog_first_backwards(&hog, &image);
    const int colours = min(image.channels, 3);
    cvg_gradient best[VOTES_TOGETHER] = {{0, 0, -1}, {0, 0, -1}, {0, 0, -1}, {0, 0, -1}};
#pragma unroll 1
    for (int turn = 0; turn < colours; turn++) {
        const int c = backwards ? colours - 1 - turn : turn;
        const auto level = [&](int row, int col) {
            return levels[__ldg(rows[row] + columns[col] + c)];
        };
#pragma unroll
        for (int i = 0; i < VOTES_TOGETHER; i++)
            best[i] = cvg_hog_stronger(best[i], cvg_hog_gradient(level(i + 1, 2) - level(i + 1, 0),
                                                                 level(i + 2, 1) - level(i, 1)));
    }
#pragma unroll
    for (int i = 0; i < VOTES_TOGETHER; i++) {
        const float direction = cvg_hog_direction(best[i], (float)hog.bins, hog.signed_gradients);
        votes[i] = {cvg_hog_sqrt(best[i].energy),
                    min((uint32_t)(direction * (1 << 23)), ((uint32_t)hog.bins << 23) - 1)};
    }
}

/* L2-Hys, by a team of neighbouring lanes. The whole warp calls it, and a team without a block has
 * no values. Each lane reads only those that are TEAM apart from its own number on. */
template <int TEAM>
static __device__ __forceinline__ void store_block(const cvg_hog_geometry &hog, float *values,
                                                   int count, float *out)
{
    float scale = 1;
    for (int round = 0; round < 2 && hog.normalize; round++) {
        float squares = 0;
        for (int i = threadIdx.x % TEAM; i < count; i += TEAM) {
            const float value = round ? values[i] = fminf(values[i] * scale, hog.clip) : values[i];
            squares = fmaf(value, value, squares);
        }
#pragma unroll
        for (int distance = TEAM / 2; distance; distance /= 2)
            squares += __shfl_xor_sync(ALL_LANES, squares, distance);
        scale = round ? cvg_hog_second_scale(squares) : cvg_hog_first_scale(squares, hog.values);
    }
    for (int i = threadIdx.x % TEAM; i < count; i += TEAM)
        out[i] = values[i] * scale;
}

#endif
