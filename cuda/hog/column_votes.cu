/* Grids of blocks by column votes, cut into tiles. */
#include "core/grid.cuh"
#include "hog/column_votes.cuh"

template <int AREAS>
struct tile_plan {
    cvg_hog_job job;
    float tiles_a_row; /* of blocks */
    item_grid<cvg_hog_area, AREAS> grid;
};

static __host__ __device__ int tile_count(int rows, float tiles_a_row)
{
    return cvg_min(cvg_max((int)cvg_product(rows, tiles_a_row), 1), rows);
}

/* Of the first phase, which is the largest. */
static __host__ __device__ cvg_size phase_size(const cvg_hog_area &area)
{
    return cvg_hog_phase(area, 0).count;
}

template <int BYTES, int AREAS>
static __global__ __launch_bounds__(THREADS, 2) void hog_blocks(const tile_plan<AREAS> plan)
{
    int index;
    const cvg_hog_area &all_phases = plan.grid.find_item(index);
    const int phases = cvg_hog_phase_count(&plan.job.hog);
    const cvg_hog_area area = cvg_hog_phase(all_phases, index & (phases - 1));
    const cvg_size size = phase_size(all_phases);
    const int strips = cvg_ceil_div(size.width, STRIP_BLOCKS);
    const int tiles = tile_count(size.height, plan.tiles_a_row);
    index >>= 31 - __clz(phases);
    const int first_block = index % strips * STRIP_BLOCKS;
    const int block_cols = min(STRIP_BLOCKS, area.count.width - first_block);
    const int tile_index = index / strips;
    const int tile_rows = size.height / tiles;
    const int longer_tiles = size.height % tiles;
    const int first_row = tile_index * tile_rows + min(tile_index, longer_tiles);
    const int x = min(max((int)threadIdx.x - FIRST_VOTER, -1), (block_cols + 1) * CELL);
    const int team = threadIdx.x / TEAM;
    walk_tile<BYTES, true>(
        plan.job, area.image,
        {{area.origin.x + first_block * CELL + x, area.origin.y + first_row * CELL},
         min(tile_rows + (tile_index < longer_tiles), area.count.height - first_row),
         block_cols,
         team < block_cols
             ? area.out + first_row * area.row_step + (first_block + team) * area.col_step
             : nullptr,
         area.row_step});
}

template <int AREAS>
static int launch_areas(const cvg_hog_job &job, cvg_hog_areas areas, void *stream)
{
    const int phases = cvg_hog_phase_count(&job.hog);
    double strip_rows = 0;
    bool words = true;
    for (const cvg_hog_area *area = areas.items; area < areas.items + areas.count; area++) {
        const cvg_size size = phase_size(*area);
        strip_rows += (double)phases * cvg_ceil_div(size.width, STRIP_BLOCKS) * size.height;
        words &= area->image.channels == 4 && rows_aligned(area->image, 4);
    }
    /* A tile repeats one cell row of the next, so one frame has only as many as fill the GPU once.
     * Areas differ in length, and need a few rounds to even out. */
    const double slots = 2.0 * multiprocessor_count() / areas.concurrent_frames;
    const double rounds = AREAS == 1 ? 1 : fmin(ceil(strip_rows / slots / 12), 6);
    tile_plan<AREAS> plan;
    plan.job = job;
    plan.tiles_a_row = (float)(slots * rounds / strip_rows * 1.0001);
    plan.grid.fill(areas.items, areas.count);
    const size_t blocks = plan.grid.share_out([&](const cvg_hog_area &area) {
        const cvg_size size = phase_size(area);
        return (size_t)phases * cvg_ceil_div(size.width, STRIP_BLOCKS) *
               tile_count(size.height, plan.tiles_a_row);
    });
    return launch(areas.items->image.channels == 1 ? hog_blocks<1, AREAS>
                  : words                          ? hog_blocks<4, AREAS>
                                                   : hog_blocks<3, AREAS>,
                  blocks, THREADS, 0, plan, stream);
}

int cvg_launch_hog_column_votes(const cvg_hog_job *job, cvg_hog_areas areas, void *stream)
{
    return areas.count == 1 ? launch_areas<1>(*job, areas, stream)
                            : launch_areas<CVG_MOST_TOGETHER>(*job, areas, stream);
}
