/* HOG blocks of any geometry that fits shared memory. A thread block goes down a tile in steps of
 * some rows of blocks, and a step has three parts:
 *
 * 1. The votes of the new pixels join a ring of rows.
 * 2. A thread takes one pixel column of one cell, and adds its votes up in a histogram of its own.
 * 3. A team takes one block, and adds each cell's columns up.
 *
 * So there are no atomics, and the order of the sums depends on the geometry alone. */
#include "hog/any_blocks.cuh"
#include "hog/column_bins.h"

enum { MOST_THREADS = 256, RESIDENT_BLOCKS = 3, TEAM = CVG_HOG_TEAM };

template <int AREAS>
struct bins_plan {
    block_tiles<AREAS> tiles;
    cvg_hog_bin_layout layout;
};

/* Dividing integers takes twenty instructions. This is exact for numbers under 2^20. */
struct small_divisor {
    int divisor;
    float reciprocal;

    __device__ __forceinline__ explicit small_divisor(int by) : divisor(by), reciprocal(1.0F / by)
    {
    }

    /* The quotient is x, and the remainder y. */
    __device__ __forceinline__ int2 divide(int number) const
    {
        const int quotient = (int)((number + 0.5F) * reciprocal);
        return make_int2(quotient, number - quotient * divisor);
    }
};

/* Along one axis, each cell has room for the weights of twice its side in pixels. */
static __device__ __forceinline__ void fill_weights(int cell_side, int block_side, float falloff,
                                                    float *weights)
{
    for (int i = threadIdx.x; i < 2 * block_side; i += blockDim.x) {
        const int cell = i / (2 * cell_side);
        weights[i] = weight_at(cvg_hog_cell_begin(cell, cell_side) + i % (2 * cell_side), cell,
                               cell_side, block_side, falloff);
    }
}

struct tile_walk {
    const cvg_hog_geometry &hog;
    const cvg_hog_bin_layout &layout;
    const cvg_hog_area &area;
    float *shared;
    small_divisor width, ring_rows, cells_down; /* the width is the tile's, in pixels */

    __device__ __forceinline__ pixel_vote *ring() const
    {
        return (pixel_vote *)shared;
    }

    /* Rows count from the tile's top. */
    __device__ __forceinline__ void store_votes(const float *levels, int first_row,
                                                int end_row) const
    {
        const int tasks = width.divisor * cvg_ceil_div(end_row - first_row, VOTES_TOGETHER);
        for (int task = threadIdx.x; task < tasks; task += blockDim.x) {
            const auto [group, x] = width.divide(task);
            const int y = first_row + group * VOTES_TOGETHER;
            pixel_vote votes[VOTES_TOGETHER];
            find_votes(hog, area.image, levels, area.origin.x + x, area.origin.y + y, votes);
            int row = ring_rows.divide(y).y;
#pragma unroll
            for (int i = 0; i < VOTES_TOGETHER; i++) {
                if (y + i < end_row)
                    ring()[row * width.divisor + x] = votes[i];
                row = row + 1 == ring_rows.divisor ? 0 : row + 1;
            }
        }
    }

    /* For the block rows from pixel row `top` on. A thread's bins lie in one bank, whichever its
     * votes choose, and the last is followed by another that stands for the first. */
    __device__ __forceinline__ void sum_columns(int top, int block_rows) const
    {
        float *const own = shared + layout.own_bins + threadIdx.x;
        const int threads = blockDim.x;
        const int ring_votes = ring_rows.divisor * width.divisor;
        const int tasks = width.divisor * cells_down.divisor * block_rows;
        for (int task = threadIdx.x; task < tasks; task += threads) {
            const auto [cell_row, x] = width.divide(task);
            const auto [block_row, cell] = cells_down.divide(cell_row);
            const int begin = cvg_hog_cell_begin(cell, hog.cell.height);
            const int count = cvg_hog_cell_end(cell, hog.cell.height, hog.block.height) - begin;
            const float *const weights =
                shared + layout.weights + 2 * (hog.block.width + cell * hog.cell.height);
            for (int bin = 0; bin <= hog.bins; bin++)
                own[bin * threads] = 0;
            int at =
                ring_rows.divide(top + block_row * area.pitch.height + begin).y * width.divisor + x;
            pixel_vote next = ring()[at];
#pragma unroll 2
            for (int i = 0; i < count; i++) {
                const pixel_vote vote = next;
                at += width.divisor;
                at -= at >= ring_votes ? ring_votes : 0;
                next = ring()[at];
                const float amount = vote.magnitude * weights[i];
                const float upper = amount * vote.share();
                float *const bins = own + vote.bin() * threads;
                const float sums[] = {bins[0] + (amount - upper), bins[threads] + upper};
                bins[0] = sums[0];
                bins[threads] = sums[1];
            }
            own[0] += own[hog.bins * threads];
            float *const out =
                shared + layout.columns + cell_row * hog.bins * layout.column_pitch + x;
#pragma unroll 3
            for (int bin = 0; bin < hog.bins; bin++)
                out[bin * layout.column_pitch] = own[bin * threads];
        }
    }

    /* The teams keep their values where the threads' own bins were. */
    __device__ __forceinline__ void finish_blocks(int first_block_row, int block_rows) const
    {
        const small_divisor blocks_across(area.count.width);
        const small_divisor column_values(cells_down.divisor * hog.bins);
        const int blocks = area.count.width * block_rows;
        const int team = threadIdx.x / TEAM;
        float *const values = shared + layout.own_bins + team * hog.values;
        for (int block = team; block - team % (WARP / TEAM) < blocks; block += blockDim.x / TEAM) {
            const auto [row, col] = blocks_across.divide(block);
            const int count = block < blocks ? hog.values : 0;
            for (int index = threadIdx.x % TEAM; index < count; index += TEAM) {
                const auto [cell, value] = column_values.divide(index);
                const int begin = cvg_hog_cell_begin(cell, hog.cell.width);
                const int span = cvg_hog_cell_end(cell, hog.cell.width, hog.block.width) - begin;
                const float *const weights = shared + layout.weights + 2 * cell * hog.cell.width;
                const float *const columns =
                    shared + layout.columns +
                    (row * column_values.divisor + value) * layout.column_pitch +
                    col * area.pitch.width + begin;
                float sum = 0;
#pragma unroll 3
                for (int i = 0; i < span; i++)
                    sum = fmaf(columns[i], weights[i], sum);
                values[index] = sum;
            }
            store_block<TEAM>(hog, values, count,
                              area.out + (first_block_row + row) * area.row_step +
                                  col * area.col_step);
        }
    }
};

template <int AREAS>
static __global__ __launch_bounds__(MOST_THREADS,
                                    blocks_an_sm(RESIDENT_BLOCKS,
                                                 2)) void bin_columns(const bins_plan<AREAS> plan)
{
    extern __shared__ __align__(8) float shared[];
    __shared__ float levels[256];
    __shared__ cvg_hog_area area; /* it would take twenty registers */
    const cvg_hog_geometry &hog = plan.tiles.job.hog;
    const cvg_hog_bin_layout &layout = plan.layout;
    fill_levels(hog, levels);
    fill_weights(hog.cell.width, hog.block.width, hog.falloff, shared + layout.weights);
    fill_weights(hog.cell.height, hog.block.height, hog.falloff,
                 shared + layout.weights + 2 * hog.block.width);
    await_earlier_work();
    if (threadIdx.x == 0)
        area = plan.tiles.find_tile();
    __syncthreads();

    const tile_walk walk = {
        hog,
        layout,
        area,
        shared,
        small_divisor((area.count.width - 1) * area.pitch.width + hog.block.width),
        small_divisor(layout.pixels.height),
        small_divisor(hog.block.height / hog.cell.height)};
    for (int row = 0, voted_rows = 0; row < area.count.height; row += layout.step.height) {
        const int rows = min(layout.step.height, area.count.height - row);
        const int top = row * area.pitch.height;
        const int bottom = top + (rows - 1) * area.pitch.height + hog.block.height;
        walk.store_votes(levels, max(top, voted_rows), bottom);
        voted_rows = bottom;
        __syncthreads();
        walk.sum_columns(top, rows);
        __syncthreads();
        walk.finish_blocks(row, rows);
    }
}

/* A column of a cell for each thread and at least eight new rows, as far as they fit. */
static cvg_hog_bin_layout choose_layout(const cvg_hog_geometry &hog, cvg_size pitch, cvg_size most)
{
    const int columns = cvg_hog_bin_threads(hog.bins) / (hog.block.height / hog.cell.height);
    cvg_size step = {cvg_min(cvg_hog_fitting(cvg_max(columns, 2 * hog.block.width), hog.block.width,
                                             pitch.width),
                             most.width),
                     1};
    if (pitch.height <= hog.block.height)
        step.height = cvg_min(cvg_max(columns / ((step.width - 1) * pitch.width + hog.block.width),
                                      cvg_ceil_div(8, pitch.height)),
                              most.height);
    for (;;) {
        const cvg_hog_bin_layout layout = cvg_hog_lay_out_bins(&hog, pitch, step);
        if (layout.floats <= CVG_HOG_MOST_BIN_FLOATS || step.width * step.height == 1)
            return layout;
        if (step.height > 1)
            step.height--;
        else
            step.width = step.width * 3 / 4;
    }
}

template <int AREAS>
static int launch_areas(const cvg_hog_job &job, cvg_hog_crops crops, cvg_hog_areas areas,
                        void *stream)
{
    enum { MOST_STEPS = 12 }; /* longer tiles would leave the GPU idle at the end */
    cvg_size most = areas.count ? cvg_size{1, 1} : job.hog.window_blocks;
    for (const cvg_hog_area *area = areas.items; area < areas.items + areas.count; area++)
        most = {cvg_max(most.width, area->count.width), cvg_max(most.height, area->count.height)};
    const cvg_size pitch = areas.count ? areas.items->pitch : cvg_hog_block_stride(&job.hog);
    bins_plan<AREAS> plan = {{job, crops, areas}, choose_layout(job.hog, pitch, most)};

    /* A tile votes again for the rows that it shares with the one above, so there are only as many
     * as fill the GPU once. */
    const cvg_size step = plan.layout.step;
    const size_t slots = RESIDENT_BLOCKS * MOST_THREADS / plan.layout.threads *
                         multiprocessor_count() / cvg_max(areas.concurrent_frames, 1);
    size_t blocks = plan.tiles.cut_into(step);
    for (int steps = 2; blocks > slots && steps <= MOST_STEPS; steps++)
        blocks = plan.tiles.cut_into({step.width, steps * step.height});
    return launch(bin_columns<AREAS>, blocks, plan.layout.threads,
                  plan.layout.floats * sizeof(float), plan, stream);
}

int cvg_launch_hog_column_bins(const cvg_hog_job *job, cvg_hog_crops crops, cvg_hog_areas areas,
                               void *stream)
{
    if (!areas.count && !crops.count && !job->location_count)
        return cudaSuccess;
    return areas.count > 1 ? launch_areas<CVG_MOST_TOGETHER>(*job, crops, areas, stream)
                           : launch_areas<1>(*job, crops, areas, stream);
}
