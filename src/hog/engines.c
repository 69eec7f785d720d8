/* The ways to make HOG blocks, for every operation that makes them. */
#include "core/status.h"
#include "hog/column_bins.h"
#include "hog/geometry.h"

static bool is_square(cvg_size size, int side)
{
    return size.width == side && size.height == side;
}

static bool is_dalal_triggs_grid(const void *plan)
{
    const cvg_hog_job *const job = ((const cvg_hog_block_plan *)plan)->job;
    const cvg_hog_geometry *const hog = &job->hog;
    return !job->locations && is_square(hog->block, CVG_HOG_BLOCK) &&
           is_square(hog->cell, CVG_HOG_CELL) && hog->bins == CVG_HOG_BINS &&
           !hog->signed_gradients && CVG_HOG_CELL % hog->pitch.width == 0 &&
           CVG_HOG_CELL % hog->pitch.height == 0;
}

/* In a colour row's last few columns, OpenCV breaks ties between channels the other way, which the
 * column votes do not. Blocks that are 4 or 8 pixels apart never reach them. */
static bool may_reach_last_columns(const cvg_hog_block_plan *plan)
{
    return plan->job->hog.pitch.width < 4;
}

static cvg_hog_areas part_of_areas(const cvg_hog_block_plan *plan, bool last_columns,
                                   cvg_hog_area *parts)
{
    const cvg_hog_geometry *const hog = &plan->job->hog;
    cvg_hog_areas areas = {parts, 0, plan->areas.concurrent_frames};
    for (int i = 0; i < plan->areas.count; i++) {
        cvg_hog_area area = plan->areas.items[i];
        const int room = cvg_hog_first_backwards(hog, &area.image) - area.origin.x;
        const int before =
            area.image.channels == 1
                ? area.count.width
                : cvg_min(cvg_hog_fitting(room, CVG_HOG_BLOCK, area.pitch.width), area.count.width);
        area.count.width = last_columns ? area.count.width - before : before;
        area.origin.x += last_columns ? before * area.pitch.width : 0;
        area.out += last_columns ? before * area.col_step : 0;
        if (area.count.width)
            parts[areas.count++] = area;
    }
    return areas;
}

static int vote_columns_on_gpu(const void *given, void *stream)
{
    const cvg_hog_block_plan *const plan = given;
    if (!may_reach_last_columns(plan))
        return cvg_launch_hog_column_votes(plan->job, plan->areas, stream);
    cvg_hog_area parts[CVG_MOST_TOGETHER];
    cvg_hog_areas areas = part_of_areas(plan, false, parts);
    const int error = areas.count ? cvg_launch_hog_column_votes(plan->job, areas, stream) : 0;
    areas = part_of_areas(plan, true, parts);
    return error ? error : cvg_launch_hog_column_bins(plan->job, (cvg_hog_crops){}, areas, stream);
}

static cvg_status vote_columns_on_cpu(const void *given)
{
    const cvg_hog_block_plan *const plan = given;
    cvg_hog_area parts[CVG_MOST_TOGETHER];
    CVG_TRY(cvg_hog_column_votes_on_cpu(plan->job, part_of_areas(plan, false, parts)));
    const cvg_hog_areas rest = part_of_areas(plan, true, parts);
    return rest.count ? cvg_hog_cells_on_cpu(plan->job, rest) : CVG_OK;
}

static bool has_narrow_crops(const void *given)
{
    const cvg_hog_block_plan *const plan = given;
    const cvg_hog_geometry *const hog = &plan->job->hog;
    return plan->crops.count && is_dalal_triggs_grid(plan) && is_square(hog->padding, 0) &&
           hog->pitch.width % 4 == 0 && is_square(cvg_hog_block_stride(hog), CVG_HOG_CELL) &&
           hog->window_blocks.width <= CVG_HOG_STRIP_BLOCKS;
}

/* A batch may have larger frames between its crops. */
static int vote_crops_on_gpu(const void *given, void *stream)
{
    const cvg_hog_block_plan *const plan = given;
    return plan->crops.count ? cvg_launch_hog_crops(plan->job, plan->crops, stream)
                             : vote_columns_on_gpu(plan, stream);
}

static bool block_fits_shared_memory(const void *plan)
{
    const cvg_hog_geometry *const hog = &((const cvg_hog_block_plan *)plan)->job->hog;
    return cvg_hog_lay_out_bins(hog, hog->pitch, (cvg_size){1, 1}).floats <=
           CVG_HOG_MOST_BIN_FLOATS;
}

static int bin_columns_on_gpu(const void *given, void *stream)
{
    const cvg_hog_block_plan *const plan = given;
    return cvg_launch_hog_column_bins(plan->job, plan->crops, plan->areas, stream);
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
    {"column-bins", block_fits_shared_memory, .on_gpu = bin_columns_on_gpu},
    {"cell-sums", .on_gpu = sum_cells_on_gpu, .on_cpu = sum_cells_on_cpu},
    {}};

bool cvg_hog_takes_crops(const cvg_engine *engine, const cvg_hog_geometry *hog)
{
    return is_square(hog->padding, 0) &&
           (engine->on_gpu == vote_crops_on_gpu || engine->on_gpu == bin_columns_on_gpu);
}
