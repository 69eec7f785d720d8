/* The cascade scan on the CPU. A task takes one row of tiles from left to right. In a tile, stage 0
 * follows OpenCV's walk; each later stage runs one tree at a time over the windows still alive. */
#include "cascade/scan.h"
#include "core/status.h"
#include "opencv/seam.h"

enum { TILE_WINDOWS = CVG_TILE_COLS * CVG_TILE_MAX_ROWS, MAX_TILE_WIDTH = 2 * CVG_TILE_COLS + 264 };

typedef struct job {
    const cvg_scan_plan *plan;
    const cvg_pyramid_batch *batch;
} job;

typedef struct candidate {
    const uint32_t *window;
    float norm;
    int32_t votes;
    uint32_t number;
} candidate;

static int band_count(const cvg_scan_plan *plan, const cvg_level *level)
{
    return cvg_ceil_div(level->rows, plan->programs[level->step - 1].tile.window_rows);
}

static void store_running_sums(const cvg_tile_shape *shape, const uint32_t *columns, uint32_t *row)
{
    const ptrdiff_t odd = cvg_tile_offset(shape, 1, 0);
    const ptrdiff_t next_pair = cvg_tile_offset(shape, 2, 0);
    uint32_t sum = 0;
    for (int x = 0; x < shape->cols; x += 2, row += next_pair) {
        row[0] = sum;
        row[odd] = sum + columns[x];
        sum += columns[x] + columns[x + 1];
    }
}

static void build_tile(const cvg_program *program, const uint8_t *pixels, ptrdiff_t pitch,
                       int width, int window_rows, uint32_t *tile)
{
    const cvg_tile_shape *const shape = &program->tile;
    const int inner = program->window.height - 2;
    const int height = (window_rows - 1) * shape->step + program->window.height;
    uint32_t sums[MAX_TILE_WIDTH] = {0};
    uint32_t squares[MAX_TILE_WIDTH] = {0}; /* of the `inner` rows above y */
    for (int y = 0; y < shape->rows; y++) {
        store_running_sums(shape, sums, tile + cvg_tile_offset(shape, 0, y));
        if (y >= height)
            continue;
        const int top = y - inner - 1;
        if (top >= 0 && top % shape->step == 0)
            store_running_sums(
                shape, squares,
                tile + cvg_tile_offset(shape, 0, shape->squares_row + top / shape->step));
        const uint8_t *const row = pixels + y * pitch;
        for (int x = 0; x < width; x++) {
            sums[x] += row[x];
            squares[x] += row[x] * row[x];
        }
        if (y >= inner)
            for (int x = 0; x < width; x++)
                squares[x] -= row[x - inner * pitch] * row[x - inner * pitch];
    }
    if (shape->tilted_row)
        for (int rising = 1; rising >= 0; rising--)
            for (int diagonal = 0; diagonal < shape->cols + shape->rows - 1; diagonal++)
                cvg_tile_sweep_diagonal(shape, tile, diagonal, rising);
}

/* Keeps the candidates that pass, and counts them. */
static int run_stage(const cvg_program *program, const cvg_compiled_stage *stage,
                     candidate *candidates, int count)
{
    candidate *const end = candidates + count;
    for (candidate *one = candidates; one < end; one++)
        one->votes = 0;
    for (int root = stage->first_root; root < stage->first_root + stage->root_count; root++) {
        if (program->has_trees)
            for (candidate *one = candidates; one < end; one++)
                one->votes += cvg_walk_tree(program, root, one->window, one->norm, false).votes;
        else
            for (candidate *one = candidates; one < end; one++)
                one->votes += cvg_walk_tree(program, root, one->window, one->norm, true).votes;
    }
    int kept = 0;
    for (const candidate *one = candidates; one < end; one++) {
        candidates[kept] = *one;
        kept += cvg_stage_passes(program, stage, one->votes, one->window, one->norm);
    }
    return kept;
}

/* OpenCV steps over the window after one that fails stage 0. So the tile goes column by column,
 * and `skip` says for each row whether its next window is such a one. */
static int run_first_stage(const cvg_program *program, const uint32_t *tile, cvg_size windows,
                           const uint32_t *row_numbers, bool *skip, candidate *candidates)
{
    int count = 0;
    for (int col = 0; col < windows.width; col++) {
        candidate *const column = candidates + count;
        int rows[CVG_TILE_MAX_ROWS] = {0};
        int tried = 0;
        for (int row = 0; row < windows.height; row++) {
            rows[tried] = row;
            tried += !skip[row];
            skip[row] = false;
        }
        int lively = 0;
        for (int i = 0; i < tried; i++) {
            const int row = rows[i];
            const float norm = cvg_window_norm(program, tile, col, row);
            column[lively] =
                (candidate){cvg_tile_window(&program->tile, tile, col, row), norm, 0, row};
            skip[row] = norm > 0;
            lively += norm > 0;
        }
        const int passed = run_stage(program, program->stages, column, lively);
        for (int i = 0; i < passed; i++) {
            skip[column[i].number] = false;
            column[i].number = row_numbers[column[i].number] + col;
        }
        count += passed;
    }
    return count;
}

static void scan_band(void *context, int band)
{
    const job *const all = context;
    const cvg_level *level = all->batch->levels;
    for (; band >= band_count(all->plan, level); level++)
        band -= band_count(all->plan, level);
    const cvg_program *const program = &all->plan->programs[level->step - 1];
    const int first_row = band * program->tile.window_rows;
    const int rows = cvg_min(program->tile.window_rows, level->rows - first_row);
    const cvg_mat image = cvg_level_image(level, &all->plan->grey, all->batch->pixels);
    const ptrdiff_t pitch = (ptrdiff_t)image.step;
    const uint8_t *const pixels = cvg_mat_at(&image, 0, first_row * level->step);

    uint32_t tile[CVG_TILE_MAX_BYTES / sizeof(uint32_t)];
    candidate candidates[TILE_WINDOWS];
    bool skip[CVG_TILE_MAX_ROWS] = {0};
    for (int col = 0; col < level->cols; col += CVG_TILE_COLS) {
        const int x = col * level->step;
        build_tile(program, pixels + x, pitch, cvg_min(program->tile.cols, level->width - x), rows,
                   tile);
        uint32_t row_numbers[CVG_TILE_MAX_ROWS];
        for (int row = 0; row < rows; row++)
            row_numbers[row] = 32 * cvg_level_word(level, first_row + row, col / CVG_TILE_COLS);
        const cvg_size windows = {cvg_min(CVG_TILE_COLS, level->cols - col), rows};
        int count = run_first_stage(program, tile, windows, row_numbers, skip, candidates);
        for (int stage = 1; stage < program->stage_count && count; stage++)
            count = run_stage(program, &program->stages[stage], candidates, count);

        const cvg_compiled_stage *const last = &program->stages[program->stage_count - 1];
        for (int i = 0; i < count; i++)
            cvg_add_hit(all->plan->hits, (cvg_hit){candidates[i].number,
                                                   cvg_stage_score(last, candidates[i].votes)});
    }
}

cvg_status cvg_scan_on_cpu(const cvg_scan_plan *plan, const cvg_pyramid_batch *batch)
{
    job all = {plan, batch};
    int bands = 0;
    for (int i = 0; i < batch->count; i++)
        bands += band_count(plan, &batch->levels[i]);
    return cvg_from_opencv(cvg_opencv_parallel(bands, scan_band, &all), "scanning");
}
