/* HOG blocks of the usual geometry on the CPU. A task makes a patch of blocks small enough to stay
 * in the cache, one pixel row at a time. */
#include <string.h>

#include "core/status.h"
#include "hog/cells.h"
#include "opencv/seam.h"

enum {
    PATCH_COLS = 19, /* blocks */
    PATCH_ROWS = 24,
    COLUMNS = (PATCH_COLS + 1) * CVG_HOG_CELL
};

/* A vote's share in the four cells that its row feeds: the two of the block below, for which the
 * row is in the upper half, then the two of the block above. */
typedef float shares __attribute__((vector_size(4 * sizeof(float))));

typedef struct job {
    const cvg_hog_job *plan;
    cvg_hog_areas areas;
    float levels[256];
} job;

typedef struct patch {
    const job *job;
    cvg_hog_area area;
    int columns;                               /* of pixels */
    int offsets[COLUMNS + 2];                  /* in the parent's row, of pixel x - 1 */
    float rows[3][3][COLUMNS + 2];             /* [y modulo 3][channel][x + 1] */
    shares votes[COLUMNS][CVG_HOG_BINS + 2];   /* the last two bins are the first two again */
    shares above[PATCH_COLS][2][CVG_HOG_BINS]; /* the previous cell row's sums */
} patch;

/* Here and below, y counts from the patch's top. */
static void read_row(patch *work, int y)
{
    const cvg_mat *const image = &work->area.image;
    const float *const levels = work->job->levels;
    const uint8_t *const row =
        cvg_parent_origin(image) +
        cvg_parent_row(image, work->area.origin.y + y, CVG_BORDER_REFLECT_101) * image->step;
    for (int channel = 0; channel < cvg_min(image->channels, 3); channel++) {
        float *const out = work->rows[(y + 3) % 3][channel];
        for (int x = 0; x < work->columns + 2; x++)
            out[x] = levels[row[work->offsets[x] + channel]];
    }
}

static void vote_row(patch *work, int y)
{
    const cvg_hog_job *const plan = work->job->plan;
    const int columns = work->columns;
    float dx[COLUMNS];
    float dy[COLUMNS];
    float energy[COLUMNS];
    for (int x = 0; x < columns; x++) {
        dx[x] = dy[x] = 0;
        energy[x] = -1;
    }
    for (int channel = 0; channel < cvg_min(work->area.image.channels, 3); channel++) {
        const float *const up = work->rows[(y + 2) % 3][channel] + 1;
        const float *const here = work->rows[y % 3][channel] + 1;
        const float *const down = work->rows[(y + 1) % 3][channel] + 1;
        for (int x = 0; x < columns; x++) {
            const cvg_gradient best =
                cvg_hog_stronger((cvg_gradient){dx[x], dy[x], energy[x]},
                                 cvg_hog_gradient(here[x + 1] - here[x - 1], down[x] - up[x]));
            dx[x] = best.dx;
            dy[x] = best.dy;
            energy[x] = best.energy;
        }
    }

    int bin[COLUMNS];
    float lower[COLUMNS];
    float upper[COLUMNS];
    for (int x = 0; x < columns; x++) {
        const float direction =
            cvg_hog_direction((cvg_gradient){dx[x], dy[x], energy[x]}, CVG_HOG_BINS, false);
        const float magnitude = cvg_hog_sqrt(energy[x]);
        bin[x] = (int)direction;
        upper[x] = magnitude * (direction - (float)bin[x]);
        lower[x] = magnitude - upper[x];
    }

    const int row = y % CVG_HOG_CELL;
    const shares weight = {plan->weights[0][row], plan->weights[1][row],
                           plan->weights[0][row + CVG_HOG_CELL],
                           plan->weights[1][row + CVG_HOG_CELL]};
    for (int x = 0; x < columns; x++) {
        work->votes[x][bin[x]] += lower[x] * weight;
        work->votes[x][bin[x] + 1] += upper[x] * weight;
    }
}

/* Combines a cell row's columns. That ends a row of blocks, which goes to `out` unless it is null.
 */
static void end_cell_row(patch *work, float *out)
{
    const cvg_hog_job *const plan = work->job->plan;
    for (int x = 0; x < work->columns; x++) {
        work->votes[x][0] += work->votes[x][CVG_HOG_BINS];
        work->votes[x][1] += work->votes[x][CVG_HOG_BINS + 1];
    }
    for (int block = 0; block < work->columns / CVG_HOG_CELL - 1; block++) {
        float values[2][2][CVG_HOG_BINS];
        for (int cell = 0; cell < 2; cell++) {
            shares sums[CVG_HOG_BINS] = {0};
            for (int x = cell * CVG_HOG_CELL_START;
                 x < cell * CVG_HOG_CELL_START + CVG_HOG_CELL_SPAN; x++)
                for (int bin = 0; bin < CVG_HOG_BINS; bin++)
                    sums[bin] +=
                        plan->weights[cell][x] * work->votes[block * CVG_HOG_CELL + x][bin];
            shares *const above = work->above[block][cell];
            for (int bin = 0; bin < CVG_HOG_BINS; bin++) {
                values[cell][0][bin] = above[bin][0] + sums[bin][2];
                values[cell][1][bin] = above[bin][1] + sums[bin][3];
                above[bin] = sums[bin];
            }
        }
        if (out) {
            float *const histogram = out + block * work->area.col_step;
            memcpy(histogram, values, sizeof values);
            cvg_hog_normalise(&plan->hog, histogram);
        }
    }
    memset(work->votes, 0, sizeof work->votes);
}

static const cvg_hog_tile patch_size = {{PATCH_COLS, PATCH_ROWS}, 0, 0};

/* Counting each area's phases. */
static cvg_hog_area area_of(const job *all, int index)
{
    const int phases = cvg_hog_phase_count(&all->plan->hog);
    return cvg_hog_phase(all->areas.items[index / phases], index % phases);
}

static void make_patch(void *context, int index)
{
    const job *const all = context;
    cvg_hog_area area = area_of(all, 0);
    for (int next = 1; index >= cvg_hog_tile_count(patch_size, area.count);
         area = area_of(all, next++))
        index -= cvg_hog_tile_count(patch_size, area.count);
    area = cvg_hog_area_of_tile(area, patch_size, index);
    patch work = {.job = all, .area = area, .columns = (area.count.width + 1) * CVG_HOG_CELL};
    for (int x = 0; x < work.columns + 2; x++)
        work.offsets[x] =
            area.image.channels *
            cvg_parent_column(&area.image, area.origin.x + x - 1, CVG_BORDER_REFLECT_101);

    read_row(&work, -1);
    read_row(&work, 0);
    for (int row = -1, y = 0; row < area.count.height; row++) {
        for (const int end = y + CVG_HOG_CELL; y < end; y++) {
            read_row(&work, y + 1);
            vote_row(&work, y);
        }
        end_cell_row(&work, row < 0 ? NULL : area.out + row * area.row_step);
    }
}

cvg_status cvg_hog_usual_blocks_on_cpu(const cvg_hog_job *plan, cvg_hog_areas areas)
{
    job all = {.plan = plan, .areas = areas};
    for (int pixel = 0; pixel < 256; pixel++)
        all.levels[pixel] = cvg_hog_level(pixel, plan->hog.gamma);
    int patches = 0;
    for (int i = 0; i < areas.count * cvg_hog_phase_count(&plan->hog); i++)
        patches += cvg_hog_tile_count(patch_size, area_of(&all, i).count);
    return cvg_from_opencv(cvg_opencv_parallel(patches, make_patch, &all), "computing HOG blocks");
}
