/* HOG blocks on the CPU. A task makes a patch of blocks small enough to stay in the cache, one
 * pixel row at a time. */
#include <string.h>

#include "core/status.h"
#include "hog/plan.h"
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
    const cvg_hog_plan *plan;
    int patches_across;
    float levels[256];
} job;

typedef struct patch {
    const job *job;
    int x, columns;                            /* pixels */
    float rows[3][3][COLUMNS + 2];             /* [y modulo 3][channel][x + 1] */
    shares votes[COLUMNS][CVG_HOG_BINS + 2];   /* the last two bins are the first two again */
    shares above[PATCH_COLS][2][CVG_HOG_BINS]; /* the previous cell row's sums */
} patch;

static void read_row(patch *work, int y)
{
    const cvg_mat *const frame = &work->job->plan->frame;
    const float *const levels = work->job->levels;
    const cvg_border border = CVG_BORDER_REFLECT_101;
    const uint8_t *const row =
        cvg_parent_origin(frame) + cvg_parent_row(frame, y, border) * frame->step;
    const ptrdiff_t channels = frame->channels;
    const uint8_t *const before = row + cvg_parent_column(frame, work->x - 1, border) * channels;
    const uint8_t *const first = row + (frame->parent.left + work->x) * channels;
    const uint8_t *const after =
        row + cvg_parent_column(frame, work->x + work->columns, border) * channels;
    for (int channel = 0; channel < cvg_min(frame->channels, 3); channel++) {
        float *const out = work->rows[(y + 3) % 3][channel];
        out[0] = levels[before[channel]];
        for (int x = 0; x < work->columns; x++)
            out[x + 1] = levels[first[x * channels + channel]];
        out[work->columns + 1] = levels[after[channel]];
    }
}

static void vote_row(patch *work, int y)
{
    const cvg_hog_plan *const plan = work->job->plan;
    const int columns = work->columns;
    float dx[COLUMNS];
    float dy[COLUMNS];
    float energy[COLUMNS];
    for (int x = 0; x < columns; x++) {
        dx[x] = dy[x] = 0;
        energy[x] = -1;
    }
    for (int channel = 0; channel < cvg_min(plan->frame.channels, 3); channel++) {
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
        const float direction = cvg_hog_direction((cvg_gradient){dx[x], dy[x], energy[x]});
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

static float sum_of_squares(const float values[CVG_HOG_VALUES])
{
    float sums[4] = {0};
    for (int i = 0; i < CVG_HOG_VALUES; i += 4)
        for (int lane = 0; lane < 4; lane++)
            sums[lane] += values[i + lane] * values[i + lane];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

static void normalise(float values[CVG_HOG_VALUES], float clip)
{
    const float first = cvg_hog_first_scale(sum_of_squares(values));
    for (int i = 0; i < CVG_HOG_VALUES; i++)
        values[i] = values[i] * first < clip ? values[i] * first : clip;
    const float second = cvg_hog_second_scale(sum_of_squares(values));
    for (int i = 0; i < CVG_HOG_VALUES; i++)
        values[i] *= second;
}

/* Combines a cell row's columns. That ends a row of blocks, which goes to `out` unless it is null.
 */
static void end_cell_row(patch *work, float *out)
{
    const cvg_hog_plan *const plan = work->job->plan;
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
            float *const histogram = out + (ptrdiff_t)block * CVG_HOG_VALUES;
            memcpy(histogram, values, sizeof values);
            normalise(histogram, plan->clip);
        }
    }
    memset(work->votes, 0, sizeof work->votes);
}

static void make_patch(void *context, int index)
{
    const job *const all = context;
    const cvg_hog_plan *const plan = all->plan;
    const int first_col = index % all->patches_across * PATCH_COLS;
    const int first_row = index / all->patches_across * PATCH_ROWS;
    const int cols = cvg_min(PATCH_COLS, plan->block_cols - first_col);
    const int rows = cvg_min(PATCH_ROWS, plan->blocks.rows - first_row);
    patch work = {.job = all, .x = first_col * CVG_HOG_CELL, .columns = (cols + 1) * CVG_HOG_CELL};

    int y = first_row * CVG_HOG_CELL;
    read_row(&work, y - 1);
    read_row(&work, y);
    for (int row = -1; row < rows; row++) {
        for (const int end = y + CVG_HOG_CELL; y < end; y++) {
            read_row(&work, y + 1);
            vote_row(&work, y);
        }
        end_cell_row(&work, row < 0 ? NULL
                                    : cvg_mat_at(&plan->blocks, first_col * CVG_HOG_VALUES,
                                                 first_row + row));
    }
}

cvg_status cvg_hog_blocks_on_cpu(const cvg_hog_plan *plan)
{
    job all = {.plan = plan, .patches_across = cvg_ceil_div(plan->block_cols, PATCH_COLS)};
    for (int pixel = 0; pixel < 256; pixel++)
        all.levels[pixel] = cvg_hog_level(pixel, plan->gamma);
    const int patches = all.patches_across * cvg_ceil_div(plan->blocks.rows, PATCH_ROWS);
    return cvg_from_opencv(cvg_opencv_parallel(patches, make_patch, &all), "computing HOG blocks");
}
