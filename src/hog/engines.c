/* The ways to make HOG blocks, for every operation that makes them. */
#include "hog/geometry.h"

static bool is_square(cvg_size size, int side)
{
    return size.width == side && size.height == side;
}

/* A pitch of 4 or 8 never reaches the columns in which OpenCV breaks ties the other way. */
static bool is_dalal_triggs_grid(const void *plan)
{
    const cvg_hog_job *const job = ((const cvg_hog_block_plan *)plan)->job;
    const cvg_hog_geometry *const hog = &job->hog;
    return !job->locations && is_square(hog->block, CVG_HOG_BLOCK) &&
           is_square(hog->cell, CVG_HOG_CELL) && hog->bins == CVG_HOG_BINS &&
           !hog->signed_gradients && (hog->pitch.width == 4 || hog->pitch.width == 8) &&
           (hog->pitch.height == 4 || hog->pitch.height == 8);
}

static int vote_columns_on_gpu(const void *given, void *stream)
{
    const cvg_hog_block_plan *const plan = given;
    return cvg_launch_hog_column_votes(plan->job, plan->areas, stream);
}

static cvg_status vote_columns_on_cpu(const void *given)
{
    const cvg_hog_block_plan *const plan = given;
    return cvg_hog_column_votes_on_cpu(plan->job, plan->areas);
}

static bool has_narrow_crops(const void *given)
{
    const cvg_hog_block_plan *const plan = given;
    const cvg_hog_geometry *const hog = &plan->job->hog;
    const cvg_size block_stride = {hog->pitch.width * hog->block_step.width,
                                   hog->pitch.height * hog->block_step.height};
    return plan->crops.count && is_dalal_triggs_grid(plan) && is_square(hog->padding, 0) &&
           is_square(block_stride, CVG_HOG_CELL) &&
           hog->window_blocks.width <= CVG_HOG_STRIP_BLOCKS;
}

/* A batch may have larger frames between its crops. */
static int vote_crops_on_gpu(const void *given, void *stream)
{
    const cvg_hog_block_plan *const plan = given;
    return plan->crops.count ? cvg_launch_hog_crops(plan->job, plan->crops, stream)
                             : vote_columns_on_gpu(plan, stream);
}

static int sum_cells_on_gpu(const void *given, void *stream)
{
    const cvg_hog_block_plan *const plan = given;
    return cvg_launch_hog_cells(plan->job, plan->areas, stream);
}

static cvg_status sum_cells_on_cpu(const void *given)
{
    const cvg_hog_block_plan *const plan = given;
    return cvg_hog_cells_on_cpu(plan->job, plan->areas);
}

const cvg_engine cvg_hog_engines[] = {
    {"crop-column-votes", has_narrow_crops, .on_gpu = vote_crops_on_gpu},
    {"column-votes", is_dalal_triggs_grid, .on_gpu = vote_columns_on_gpu,
     .on_cpu = vote_columns_on_cpu},
    {"cell-sums", .on_gpu = sum_cells_on_gpu, .on_cpu = sum_cells_on_cpu},
    {}};

const cvg_engine *const cvg_hog_crop_engine = &cvg_hog_engines[0];
