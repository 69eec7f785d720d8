/* A frame's resized copies, with the bits of INTER_LINEAR_EXACT. */
#include "core/grid.cuh"
#include "image/patches.cuh"
#include "image/pyramid.h"

/* A sample and its neighbour's weight in 256ths. A frame that is resized is at least 2x2. */
struct __align__(8) resize_tap {
    int index, weight;
};

static __device__ resize_tap find_tap(int target, double ratio, int length)
{
    const double position = cvg_product64(ratio, target + 0.5) - 0.5;
    const int index = __double2int_rd(position);
    if (index < 0)
        return {0, 0};
    if (index >= length - 1)
        return {length - 2, 256};
    return {index, __double2int_rn(256 * (position - index))};
}

struct resize_plan {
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
static __global__ __launch_bounds__(THREADS) void resize_levels(const resize_plan plan)
{
    __shared__ row_tap row_taps[BLOCK_ROWS];
    const cvg_mat &frame = plan.frame;
    int patch;
    const cvg_level level = plan.grid.find_item(patch);
    const int2 origin = patch_origin(patch, level.width);
    const int x = origin.x + threadIdx.x;
    if (threadIdx.x < BLOCK_ROWS) {
        const resize_tap down = find_tap(origin.y + threadIdx.x, level.ratio_y, frame.rows);
        row_taps[threadIdx.x] = {down.index * frame.step, 256U - down.weight,
                                 (uint32_t)down.weight};
    }
    const resize_tap across = find_tap(x, level.ratio_x, frame.cols);
    __syncthreads();
    await_earlier_work();
    if (x >= level.width)
        return;

    const char *const upper = (const char *)((const Pixel *)frame.data + across.index);
    const char *const lower = upper + frame.step;
    const cvg_mat image = cvg_level_image(&level, &frame, plan.pixels);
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

int cvg_launch_resize(const cvg_pyramid *pyramid, void *stream)
{
    resize_plan plan;
    plan.frame = pyramid->frame;
    plan.pixels = pyramid->pixels;
    plan.grid.fill(pyramid->levels, pyramid->count, LAST_TO_FIRST);
    const size_t blocks = plan.grid.share_out(
        [](const cvg_level &level) { return patch_count(level.width, level.height); });
    return launch(plan.frame.channels == 1 ? resize_levels<uint8_t> : resize_levels<uint32_t>,
                  blocks, THREADS, 0, plan, stream);
}
