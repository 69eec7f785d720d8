/* HOG blocks of any geometry. A thread block takes one tile and a thread one cell, with
 * neighbouring threads on neighbouring blocks. A warp then normalises each block where it lies. */
#include "detect/level_grid.cuh"
#include "hog/cells.h"

enum { THREADS = 256 };

struct cells_plan {
    cvg_hog_job job;
    cvg_hog_tile tile;
    int vote_count;
    level_grid<CVG_LEVELS_PER_BATCH> grid;
};

static __device__ float warp_sum_of_squares(const float *values, int count)
{
    float sum = 0;
    for (int i = threadIdx.x % WARP; i < count; i += WARP)
        sum = fmaf(values[i], values[i], sum);
    for (int distance = WARP / 2; distance; distance /= 2)
        sum += __shfl_xor_sync(ALL_LANES, sum, distance);
    return sum;
}

static __device__ void normalise(const cvg_hog_geometry &hog, float *values)
{
    const float first = cvg_hog_first_scale(warp_sum_of_squares(values, hog.values), hog.values);
    for (int i = threadIdx.x % WARP; i < hog.values; i += WARP)
        values[i] = fminf(values[i] * first, hog.clip);
    const float second = cvg_hog_second_scale(warp_sum_of_squares(values, hog.values));
    for (int i = threadIdx.x % WARP; i < hog.values; i += WARP)
        values[i] *= second;
}

static __device__ __forceinline__ cvg_hog_area find_tile(const cells_plan &plan)
{
    const cvg_hog_job &job = plan.job;
    if (job.places) {
        const int per_place = cvg_hog_tile_count(plan.tile, job.hog.window_blocks);
        return cvg_hog_area_of_tile(cvg_hog_area_of_place(&job, blockIdx.x / per_place), plan.tile,
                                    blockIdx.x % per_place);
    }
    int index;
    const cvg_level level = find_level(plan.grid, index);
    return cvg_hog_area_of_tile(cvg_hog_area_of_level(&job, &level, plan.grid.pixels), plan.tile,
                                index);
}

/* With few bins a cell's histogram is in shared memory, and otherwise in the output. */
template <bool SHARED_BINS>
static __global__ __launch_bounds__(THREADS) void hog_cells(const cells_plan plan)
{
    extern __shared__ cvg_vote votes[];
    __shared__ float levels[256];
    const cvg_hog_geometry hog = plan.job.hog;
    float *const gaussian = (float *)(votes + plan.vote_count);
    float *const own_bins = gaussian + hog.block.width + hog.block.height + threadIdx.x;
    levels[threadIdx.x] = cvg_hog_level(threadIdx.x, hog.gamma);
    for (int i = threadIdx.x; i < hog.block.width + hog.block.height; i += THREADS)
        gaussian[i] = cvg_hog_gaussian_entry(&hog, i);
    await_earlier_work();
    const cvg_hog_tile_view view = {&hog, plan.tile, find_tile(plan), levels, gaussian, votes};
    const cvg_hog_area &area = view.area;
    __syncthreads();
    cvg_hog_store_votes(&view, threadIdx.x, THREADS);
    __syncthreads();

    const int blocks = area.count.width * area.count.height;
    const auto values_of = [&](int block) {
        return area.out + block % area.count.width * area.col_step +
               block / area.count.width * area.row_step;
    };
    for (int task = threadIdx.x; task < blocks * (hog.values / hog.bins); task += THREADS) {
        const int block = task % blocks;
        const int cell = task / blocks;
        float *const out = values_of(block) + cell * hog.bins;
        cvg_hog_sum_cell(&view, block % area.count.width, block / area.count.width, cell,
                         SHARED_BINS ? own_bins : out, SHARED_BINS ? THREADS : 1);
        for (int bin = 0; SHARED_BINS && bin < hog.bins; bin++)
            out[bin] = own_bins[bin * THREADS];
    }
    __syncthreads();
    for (int block = threadIdx.x / WARP; hog.normalize && block < blocks; block += THREADS / WARP)
        normalise(hog, values_of(block));
}

int cvg_launch_hog_cells(const cvg_hog_job *job, cvg_hog_tile tile, const cvg_pyramid_batch *batch,
                         void *stream)
{
    const cvg_hog_geometry &hog = job->hog;
    const int pitch = hog.pitch.height * (batch ? 1 : hog.block_step.height);
    cells_plan plan;
    plan.job = *job;
    plan.tile = tile;
    plan.vote_count = tile.row_votes * ((tile.blocks.height - 1) * pitch + hog.block.height);
    const size_t blocks =
        batch ? fill_level_grid(plan.grid, *batch, LARGEST_FIRST,
                                [&](const cvg_level &level) {
                                    return cvg_hog_tile_count(
                                        tile, cvg_hog_grid_size(&hog, level.width, level.height));
                                })
              : (size_t)job->place_count * cvg_hog_tile_count(tile, hog.window_blocks);
    const size_t bytes =
        plan.vote_count * sizeof(cvg_vote) + (hog.block.width + hog.block.height) * sizeof(float);
    const size_t with_bins = bytes + sizeof(float) * hog.bins * THREADS;
    if (with_bins + sizeof(float[256]) <= MOST_SHARED_BYTES)
        return launch(hog_cells<true>, blocks, THREADS, with_bins, plan, stream);
    return launch(hog_cells<false>, blocks, THREADS, bytes, plan, stream);
}
