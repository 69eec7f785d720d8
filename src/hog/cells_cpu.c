/* Blocks of any geometry on the CPU: a task is one tile. */
#include "core/status.h"
#include "hog/cells.h"
#include "opencv/seam.h"

typedef struct tiles {
    const cvg_hog_job *job;
    cvg_hog_areas areas;
    cvg_hog_tile tile;
    float levels[256];
    float gaussian[2 * CVG_HOG_MAX_BLOCK_SIDE];
} tiles;

static float sum_of_squares(const float *values, int count)
{
    float sums[4] = {0};
    int i = 0;
    for (; i + 4 <= count; i += 4)
        for (int lane = 0; lane < 4; lane++)
            sums[lane] += values[i + lane] * values[i + lane];
    for (; i < count; i++)
        sums[0] += values[i] * values[i];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

void cvg_hog_normalise(const cvg_hog_geometry *hog, float *values)
{
    const int count = hog->normalize ? hog->values : 0;
    const float clip = hog->clip;
    const float first = cvg_hog_first_scale(sum_of_squares(values, count), count);
    for (int i = 0; i < count; i++)
        values[i] = values[i] * first < clip ? values[i] * first : clip;
    const float second = cvg_hog_second_scale(sum_of_squares(values, count));
    for (int i = 0; i < count; i++)
        values[i] *= second;
}

static cvg_hog_area find_tile(const tiles *all, int index)
{
    const cvg_hog_job *const job = all->job;
    if (job->places) {
        const int per_place = cvg_hog_tile_count(all->tile, job->hog.window_blocks);
        return cvg_hog_area_of_tile(cvg_hog_area_of_place(job, index / per_place), all->tile,
                                    index % per_place);
    }
    const cvg_hog_area *area = all->areas.items;
    for (; index >= cvg_hog_tile_count(all->tile, area->count); area++)
        index -= cvg_hog_tile_count(all->tile, area->count);
    return cvg_hog_area_of_tile(*area, all->tile, index);
}

static void make_tile(void *context, int index)
{
    const tiles *const all = context;
    const cvg_hog_geometry *const hog = &all->job->hog;
    uint16_t stored_columns[CVG_HOG_MAX_BLOCK_SIDE];
    cvg_vote votes[CVG_HOG_MAX_TILE_VOTES];
    const cvg_hog_tile_view view = {
        hog, all->tile, find_tile(all, index), all->levels, all->gaussian, stored_columns, votes};
    cvg_hog_store_votes(&view, 0, 1);
    for (int row = 0; row < view.area.count.height; row++)
        for (int col = 0; col < view.area.count.width; col++) {
            float *const block =
                view.area.out + row * view.area.row_step + col * view.area.col_step;
            for (int cell = 0; cell < hog->values / hog->bins; cell++)
                cvg_hog_sum_cell(&view, col, row, cell, block + cell * hog->bins, 1);
            cvg_hog_normalise(hog, block);
        }
}

cvg_status cvg_hog_cells_on_cpu(const cvg_hog_job *job, cvg_hog_tile tile, cvg_hog_areas areas)
{
    const cvg_hog_geometry *const hog = &job->hog;
    tiles all = {.job = job, .areas = areas, .tile = tile};
    for (int pixel = 0; pixel < 256; pixel++)
        all.levels[pixel] = cvg_hog_level(pixel, hog->gamma);
    for (int i = 0; i < hog->block.width + hog->block.height; i++)
        all.gaussian[i] = cvg_hog_gaussian_entry(hog, i);
    int count = job->place_count * cvg_hog_tile_count(tile, hog->window_blocks);
    for (int i = 0; i < areas.count; i++)
        count += cvg_hog_tile_count(tile, areas.items[i].count);
    return cvg_from_opencv(cvg_opencv_parallel(count, make_tile, &all), "computing HOG blocks");
}
