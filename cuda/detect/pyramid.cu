/* The grey frame and its resized copies, with the bits of cv::cvtColor and INTER_LINEAR_EXACT. */
#include "detect/level_grid.cuh"

enum { THREADS = 128, BLOCK_ROWS = 32 };

/* Both kernels give a thread one column of a patch, and walk down it. */
static __host__ __device__ int patches_across(int width)
{
    return cvg_ceil_div(width, THREADS);
}

static size_t patch_count(int width, int height)
{
    return (size_t)patches_across(width) * cvg_ceil_div(height, BLOCK_ROWS);
}

static __device__ int2 patch_origin(int patch, int width)
{
    const int across = patches_across(width);
    return make_int2(patch % across * THREADS, patch / across * BLOCK_ROWS);
}

struct grey_plan {
    cvg_mat colour, grey;
};

static __global__ __launch_bounds__(THREADS) void make_grey(const grey_plan plan)
{
    const int2 origin = patch_origin(blockIdx.x, plan.grey.cols);
    const int x = origin.x + threadIdx.x;
    await_earlier_work();
    if (x >= plan.grey.cols)
        return;
    const uint8_t *__restrict__ in = (const uint8_t *)cvg_mat_at(&plan.colour, x, origin.y);
    uint8_t *__restrict__ out = (uint8_t *)cvg_mat_at(&plan.grey, x, origin.y);
    const int rows = min(BLOCK_ROWS, plan.grey.rows - origin.y);
#pragma unroll 8
    for (int row = 0; row < rows; row++, in += plan.colour.step, out += plan.grey.step)
        *out = (3735 * __ldg(in) + 19235 * __ldg(in + 1) + 9798 * __ldg(in + 2) + (1 << 14)) >> 15;
}

int cvg_launch_grey(const cvg_mat *colour, const cvg_mat *grey, void *stream)
{
    return launch(make_grey, patch_count(grey->cols, grey->rows), THREADS, 0,
                  grey_plan{*colour, *grey}, stream);
}

/* A sample and its neighbour's weight in 256ths. The neighbour always exists if length > 1. */
struct __align__(8) resize_tap
{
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
    cvg_mat grey;
    level_grid grid;
};

static __global__ __launch_bounds__(THREADS) void resize_levels(const resize_plan plan)
{
    __shared__ resize_tap row_taps[BLOCK_ROWS];
    int patch;
    const cvg_level level = find_level(plan.grid, patch);
    const int2 origin = patch_origin(patch, level.width);
    const int x = origin.x + threadIdx.x;
    if (threadIdx.x < BLOCK_ROWS)
        row_taps[threadIdx.x] = find_tap(origin.y + threadIdx.x, level.ratio_y, plan.grey.rows);
    const resize_tap across = find_tap(x, level.ratio_x, plan.grey.cols);
    __syncthreads();
    await_earlier_work();
    if (x >= level.width)
        return;

    const uint8_t *const column = (const uint8_t *)plan.grey.data + across.index;
    const int pitch = cvg_level_pitch(&level);
    uint8_t *out = plan.grid.pixels + level.offset + (size_t)origin.y * pitch + x;
    const int rows = min(BLOCK_ROWS, level.height - origin.y);
    const int left = 256 - across.weight;
#pragma unroll 8
    for (int row = 0; row < rows; row++, out += pitch) {
        const resize_tap down = row_taps[row];
        const uint8_t *const upper = column + down.index * plan.grey.step;
        const uint8_t *const lower = upper + plan.grey.step;
        const int above = left * __ldg(upper) + across.weight * __ldg(upper + 1);
        const int below = left * __ldg(lower) + across.weight * __ldg(lower + 1);
        *out = (256 * above + down.weight * (below - above) + (1 << 15)) >> 16;
    }
}

int cvg_launch_resize(const cvg_mat *grey, const cvg_pyramid_batch *batch, void *stream)
{
    resize_plan plan;
    plan.grey = *grey;
    const size_t blocks = fill_level_grid(plan.grid, *batch, [](const cvg_level &level) {
        return patch_count(level.width, level.height);
    });
    return launch(resize_levels, blocks, THREADS, 0, plan, stream);
}
