/* Descriptors of crops. Several stand side by side in one tile, a cell apart: that gap holds the
 * column beyond each side. */
#include "hog/column_votes.cuh"

struct crops_plan {
    cvg_hog_job job;
    cvg_hog_crops crops;
    int slot_cells, in_a_tile;
};

template <int BYTES>
static __global__ __launch_bounds__(THREADS, 2) void describe_crops(const crops_plan plan)
{
    const cvg_hog_job &job = plan.job;
    const cvg_size blocks = job.hog.window_blocks;
    const int first = blockIdx.x * plan.in_a_tile;
    const int count = min(plan.in_a_tile, plan.crops.count - first);
    const int team = threadIdx.x / TEAM;
    const int slot = min(team / plan.slot_cells, count - 1);
    const int block = team - slot * plan.slot_cells;
    const int width = (blocks.width + 1) * CELL;
    const int x = (int)threadIdx.x - slot * plan.slot_cells * CELL - FIRST_VOTER;

    await_earlier_work();
    const cvg_mat image =
        cvg_hog_image_of_crop(plan.crops, first + slot, {width, (blocks.height + 1) * CELL});
    float *const out = job.out.values + (first + slot) * job.out.step +
                       block * CVG_HOG_VALUES * (job.by_rows ? 1 : blocks.height);
    walk_tile<BYTES, false>(job, image,
                            {{min(max(x, -1), width), 0},
                             blocks.height,
                             count * plan.slot_cells - 2,
                             block < blocks.width ? out : nullptr,
                             (size_t)CVG_HOG_VALUES * (job.by_rows ? blocks.width : 1)});
}

int cvg_launch_hog_crops(const cvg_hog_job *job, cvg_hog_crops crops, void *stream)
{
    const int slot_cells = job->hog.window_blocks.width + 2;
    const crops_plan plan = {*job, crops, slot_cells, THREADS / CELL / slot_cells};
    return launch(crops.channels == 1 ? describe_crops<1>
                  : crops.in_words    ? describe_crops<4>
                                      : describe_crops<3>,
                  cvg_ceil_div(crops.count, plan.in_a_tile), THREADS, 0, plan, stream);
}
