/* HOG blocks of any geometry. A thread block takes one tile and a thread one cell, with
 * neighbouring threads on neighbouring blocks.  */
#include "core/grid.cuh"
#include "hog/cells.cuh"

enum { THREADS = 256 };

struct cells_plan {
    cvg_hog_job job;
    cvg_hog_tile tile;
    int vote_count;
    item_grid<cvg_hog_area, CVG_MOST_TOGETHER> grid;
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
        const int per_place = cvg_hog_tile_count(plan.tile.blocks, job.hog.window_blocks);
        return cvg_hog_area_of_tile(cvg_hog_area_of_place(&job, blockIdx.x / per_place),
                                    plan.tile.blocks, blockIdx.x % per_place);
    }
    int index;
    const cvg_hog_area &area = plan.grid.find_item(index);
    return cvg_hog_area_of_tile(area, plan.tile.blocks, index);
}

/* With few bins and cells, histograms are in shared memory. Otherwise they are in the output, where
 * a warp normalises each block. */
template <bool SHARED_BINS>
static __global__ __launch_bounds__(THREADS, 3) void hog_cells(const cells_plan plan)
{
    extern __shared__ cvg_vote votes[];
    __shared__ float levels[256];
    __shared__ uint16_t stored_columns[CVG_HOG_MAX_BLOCK_SIDE];
    const cvg_hog_geometry hog = plan.job.hog;
    float *const gaussian = (float *)(votes + plan.vote_count);
    float *const own_bins = gaussian + hog.block.width + hog.block.height + threadIdx.x;
    levels[threadIdx.x] = cvg_hog_level(threadIdx.x, hog.gamma);
    for (int i = threadIdx.x; i < hog.block.width + hog.block.height; i += THREADS)
        gaussian[i] = cvg_hog_gaussian_entry(&hog, i);
    await_earlier_work();
    const cvg_hog_tile_view view = {&hog,           plan.tile, find_tile(plan), levels, gaussian,
                                    stored_columns, votes};
    const cvg_hog_area &area = view.area;
    __syncthreads();
    cvg_hog_store_votes(&view, threadIdx.x, THREADS);
    __syncthreads();

    const int blocks = area.count.width * area.count.height;
    const auto values_of = [&](int block) {
        return area.out + block % area.count.width * area.col_step +
               block / area.count.width * area.row_step;
    };
    const int cells = hog.values / hog.bins;
    for (int task = threadIdx.x; task < blocks * cells; task += THREADS) {
        const int block = task % blocks;
        const int cell = task / blocks;
        cvg_hog_sum_cell(&view, block % area.count.width, block / area.count.width, cell,
                         SHARED_BINS ? own_bins : values_of(block) + cell * hog.bins,
                         SHARED_BINS ? THREADS : 1);
    }
    __syncthreads();
    if (!SHARED_BINS) {
        for (int block = threadIdx.x / WARP; hog.normalize && block < blocks;
             block += THREADS / WARP)
            normalise(hog, values_of(block));
        return;
    }

    /* Each thread has one cell. The table of levels is free now, for the cells' sums of squares. */
    const bool has_cell = threadIdx.x < blocks * cells;
    const int block = threadIdx.x % blocks;
    float scale = 1;
    for (int round = 0; round < 2 && hog.normalize; round++) {
        float squares = 0;
        for (int bin = 0; has_cell && bin < hog.bins; bin++) {
            float &value = own_bins[bin * THREADS];
            value = round ? fminf(value * scale, hog.clip) : value;
            squares = fmaf(value, value, squares);
        }
        levels[threadIdx.x] = squares;
        __syncthreads();
        squares = 0;
        for (int cell = 0; cell < cells; cell++)
            squares += levels[cell * blocks + block];
        scale = round ? cvg_hog_second_scale(squares) : cvg_hog_first_scale(squares, hog.values);
        __syncthreads();
    }
    float *const out = values_of(block) + threadIdx.x / blocks * hog.bins;
    for (int bin = 0; has_cell && bin < hog.bins; bin++)
        out[bin] = own_bins[bin * THREADS] * scale;
}

/* About 256 cells, or as many blocks as have room for their votes. */
static cvg_hog_tile choose_tile(const cvg_hog_job *job)
{
    const cvg_hog_geometry *const hog = &job->hog;
    const cvg_size step = job->places ? hog->block_step : cvg_size{1, 1};
    const cvg_size pitch = {hog->pitch.width * step.width, hog->pitch.height * step.height};
    const int wanted = cvg_max(256 / (hog->values / hog->bins), 1);
    const int across = cvg_min(cvg_min(wanted, 16), job->places ? hog->window_blocks.width : 16);
    const cvg_size full = {across, wanted / across};
    for (cvg_size blocks = full; blocks.width;) {
        const int group = blocks.width + (hog->block.width - 1) / pitch.width;
        const int64_t rows = (int64_t)(blocks.height - 1) * pitch.height + hog->block.height;
        if (rows * group * pitch.width <= CVG_HOG_MAX_TILE_VOTES)
            return {blocks, group, group * pitch.width};
        if (2 * blocks.height > blocks.width && blocks.height > 1)
            blocks.height--;
        else
            blocks.width /= 2;
    }
    return {full, 0, 0};
}

int cvg_launch_hog_cells(const cvg_hog_job *job, cvg_hog_areas areas, void *stream)
{
    const cvg_hog_tile tile = choose_tile(job);
    const cvg_hog_geometry &hog = job->hog;
    const int pitch = hog.pitch.height * (job->places ? hog.block_step.height : 1);
    cells_plan plan;
    plan.job = *job;
    plan.tile = tile;
    plan.vote_count = tile.row_votes * ((tile.blocks.height - 1) * pitch + hog.block.height);
    plan.grid.fill(areas.items, areas.count);
    const size_t blocks =
        (size_t)job->place_count * cvg_hog_tile_count(tile.blocks, hog.window_blocks) +
        plan.grid.share_out(
            [&](const cvg_hog_area &area) { return cvg_hog_tile_count(tile.blocks, area.count); });
    const size_t bytes =
        plan.vote_count * sizeof(cvg_vote) + (hog.block.width + hog.block.height) * sizeof(float);
    const size_t with_bins = bytes + sizeof(float) * hog.bins * THREADS;
    const size_t tables = sizeof(float[256]) + sizeof(uint16_t[CVG_HOG_MAX_BLOCK_SIDE]);
    if (with_bins + tables <= MOST_SHARED_BYTES && hog.values / hog.bins <= THREADS)
        return launch(hog_cells<true>, blocks, THREADS, with_bins, plan, stream);
    return launch(hog_cells<false>, blocks, THREADS, bytes, plan, stream);
}
