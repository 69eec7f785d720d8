/* A frame's resized copies, with the bits of INTER_LINEAR_EXACT. The frame is at least 2x2. */
#include "core/grid.cuh"
#include "image/exact_taps.cuh"
#include "image/joined_grid.cuh"
#include "image/patches.cuh"
#include "image/pyramid.h"

struct pyramid_plan {
    cvg_mat frame;
    uint8_t *pixels;
    item_grid<cvg_level, CVG_LEVELS_A_LAUNCH> grid;
};

/* A row's sums in 256ths: one for grey, or blue and red in 16 bits each, and green. */
static __device__ __forceinline__ uint2 blend_across(const uint8_t *pixel, uint32_t left,
                                                     uint32_t right)
{
    return make_uint2(left * __ldg(pixel) + right * __ldg(pixel + 1), 0);
}

static __device__ __forceinline__ uint2 blend_across(const uint32_t *pixel, uint32_t left,
                                                     uint32_t right)
{
    const uint32_t first = __ldg(pixel), second = __ldg(pixel + 1);
    return make_uint2(left * (first & 0xFF00FF) + right * (second & 0xFF00FF),
                      left * __byte_perm(first, 0, 0x4441) +
                          right * __byte_perm(second, 0, 0x4441));
}

struct __align__(16) row_tap {
    size_t offset;
    uint32_t upper, lower;

    /* The result is byte 2. */
    __device__ __forceinline__ uint32_t blend(uint32_t above, uint32_t below) const
    {
        return upper * above + (lower * below + (1 << 15));
    }
};

template <typename Pixel>
static __device__ __forceinline__ void resize_patch(const cvg_mat &frame, const cvg_level level,
                                                    uint8_t *memory, int patch)
{
    __shared__ row_tap row_taps[BLOCK_ROWS];
    const int2 origin = patch_origin(patch, level.width);
    const int x = origin.x + threadIdx.x;
    if (threadIdx.x < BLOCK_ROWS) {
        const exact_tap down =
            find_exact_tap(origin.y + threadIdx.x, level.ratio_y, frame.rows, 256);
        row_taps[threadIdx.x] = {down.index * frame.step, 256U - down.weight,
                                 (uint32_t)down.weight};
    }
    const exact_tap across = find_exact_tap(x, level.ratio_x, frame.cols, 256);
    __syncthreads();
    await_earlier_work();
    if (x >= level.width)
        return;

    const char *const upper = (const char *)((const Pixel *)frame.data + across.index);
    const char *const lower = upper + frame.step;
    const cvg_mat image = cvg_level_image(&level, &frame, memory);
    char *const out = (char *)((Pixel *)image.data + x) + origin.y * image.step;
    const int rows = min(BLOCK_ROWS, level.height - origin.y);
    enum { BATCH = 8 };
#pragma unroll 1
    for (int first = 0; first < rows; first += BATCH) {
        uint32_t pixels[BATCH];
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            const row_tap down = row_taps[first + i];
            const uint2 above = blend_across((const Pixel *)(upper + down.offset),
                                             256 - across.weight, across.weight);
            const uint2 below = blend_across((const Pixel *)(lower + down.offset),
                                             256 - across.weight, across.weight);
            pixels[i] =
                sizeof(Pixel) == 1
                    ? down.blend(above.x, below.x) >> 16
                    : __byte_perm(__byte_perm(down.blend(above.x & 0xFFFF, below.x & 0xFFFF),
                                              down.blend(above.y, below.y), 0x62),
                                  down.blend(above.x >> 16, below.x >> 16), 0x7610);
        }
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            if (first + i < rows)
                *(Pixel *)(out + (size_t)(first + i) * (uint32_t)image.step) = pixels[i];
    }
}

template <typename Pixel>
static __global__ __launch_bounds__(THREADS) void resize_levels(const pyramid_plan plan)
{
    int patch;
    const cvg_level &level = plan.grid.find_item(patch);
    resize_patch<Pixel>(plan.frame, level, plan.pixels, patch);
}

static __global__ __launch_bounds__(THREADS) void resize_joined_levels(
    const __grid_constant__ joined_grid<cvg_level> grid)
{
    int frame, patch;
    const cvg_level &level = grid.find_level(frame, patch);
    resize_patch<uint8_t>(grid.pyramids.frames[frame], level, grid.pyramids.pixels[frame], patch);
}

static size_t patches_of(const cvg_level &level)
{
    return level.offset == CVG_FRAME_ITSELF ? 0 : patch_count(level.width, level.height);
}

int cvg_launch_pyramids(const cvg_pyramids *pyramids, const cvg_level *levels, void *stream)
{
    joined_grid<cvg_level> grid;
    grid.fill(*pyramids, levels);
    const size_t blocks = grid.share_out(patches_of);
    return launch(resize_joined_levels, blocks, THREADS, 0, grid, stream);
}

int cvg_launch_pyramid(const cvg_pyramid *pyramid, void *stream)
{
    pyramid_plan plan;
    plan.frame = pyramid->frame;
    plan.pixels = pyramid->pixels;
    plan.grid.fill(pyramid->levels, pyramid->count, LAST_TO_FIRST);
    const size_t blocks = plan.grid.share_out(patches_of);
    return launch(plan.frame.channels == 1 ? resize_levels<uint8_t> : resize_levels<uint32_t>,
                  blocks, THREADS, 0, plan, stream);
}
