/* HOG blocks too large for shared memory. A thread adds up one cell in the output, from the votes
 * of all pixels within its reach, and then a warp normalises each block. */
#include "hog/any_blocks.cuh"

enum { THREADS = 256 };

static __device__ __forceinline__ void sum_cell(const cvg_hog_geometry &hog, const cvg_mat &image,
                                                const float *levels, cvg_point block, int cell,
                                                float *bins)
{
    const cvg_size side = hog.cell;
    const int cell_x = cell / (hog.block.height / side.height);
    const int cell_y = cell % (hog.block.height / side.height);
    const int bottom = cvg_hog_cell_end(cell_y, side.height, hog.block.height);
    const int right = cvg_hog_cell_end(cell_x, side.width, hog.block.width);
    for (int bin = 0; bin < hog.bins; bin++)
        bins[bin] = 0;
    for (int y = cvg_hog_cell_begin(cell_y, side.height); y < bottom; y += VOTES_TOGETHER) {
        float down[VOTES_TOGETHER];
#pragma unroll
        for (int i = 0; i < VOTES_TOGETHER; i++)
            down[i] = y + i < bottom
                          ? weight_at(y + i, cell_y, side.height, hog.block.height, hog.falloff)
                          : 0;
        for (int x = cvg_hog_cell_begin(cell_x, side.width); x < right; x++) {
            const float across = weight_at(x, cell_x, side.width, hog.block.width, hog.falloff);
            pixel_vote votes[VOTES_TOGETHER];
            find_votes(hog, image, levels, block.x + x, block.y + y, votes);
#pragma unroll
            for (int i = 0; i < VOTES_TOGETHER; i++) {
                const float amount = votes[i].magnitude * across * down[i];
                const float upper = amount * votes[i].share();
                const int bin = votes[i].bin();
                bins[bin] += amount - upper;
                bins[bin + 1 == hog.bins ? 0 : bin + 1] += upper;
            }
        }
    }
}

static __global__ __launch_bounds__(THREADS,
                                    2) void hog_cells(const block_tiles<CVG_MOST_TOGETHER> tiles)
{
    __shared__ float levels[256];
    const cvg_hog_geometry &hog = tiles.job.hog;
    fill_levels(hog, levels);
    await_earlier_work();
    const cvg_hog_area area = tiles.find_tile();
    __syncthreads();

    const int cells = hog.values / hog.bins;
    for (int task = threadIdx.x; task < area.count.width * cells; task += THREADS) {
        const int block = task / cells;
        sum_cell(hog, area.image, levels, {area.origin.x + block * area.pitch.width, area.origin.y},
                 task % cells, area.out + block * area.col_step + task % cells * hog.bins);
    }
    __syncthreads();
    for (int block = threadIdx.x / WARP; block < area.count.width; block += THREADS / WARP) {
        float *const values = area.out + block * area.col_step;
        store_block<WARP>(hog, values, hog.values, values);
    }
}

int cvg_launch_hog_cells(const cvg_hog_job *job, cvg_hog_areas areas, void *stream)
{
    block_tiles<CVG_MOST_TOGETHER> tiles(*job, {}, areas);
    const size_t blocks =
        tiles.cut_into({cvg_max(THREADS / (job->hog.values / job->hog.bins), 1), 1});
    return launch(hog_cells, blocks, THREADS, 0, tiles, stream);
}
