/* A tile's planes of sums, on the CPU. */
#include <string.h>

#include "cascade/scan.h"
#include "core/avx2.h"

enum { MAX_TILE_WIDTH = 2 * CVG_TILE_COLS + 264, MAX_TILE_HEIGHT = 2 * CVG_TILE_MAX_ROWS + 256 };

static void store_line(const cvg_tile_shape *shape, const uint32_t *restrict line,
                       uint32_t *restrict row)
{
    const ptrdiff_t half = shape->cols / 2;
    if (shape->step == 1)
        memcpy(row, line, 2 * half * sizeof *line);
    else
        for (ptrdiff_t x = 0; x < half; x++) {
            row[x] = line[2 * x];
            row[half + x] = line[2 * x + 1];
        }
}

/* For each row of windows, the integral along x of the squares in their inner rows. */
static void build_squares(const cvg_program *program, const uint8_t *pixels, ptrdiff_t pitch,
                          ptrdiff_t width, int window_rows, uint32_t *tile)
{
    const cvg_tile_shape *const shape = &program->tile;
    const int inner = program->window.height - 2;
    uint32_t columns[MAX_TILE_WIDTH] = {};
    uint32_t line[MAX_TILE_WIDTH + 1] = {};
    for (int y = 1, made = 0; made < window_rows; y++) {
        const uint8_t *const row = pixels + y * pitch;
        for (ptrdiff_t x = 0; x < width; x++)
            columns[x] += row[x] * row[x];
        for (ptrdiff_t x = 0; y > inner && x < width; x++)
            columns[x] -= row[x - inner * pitch] * row[x - inner * pitch];
        if (y < inner + made * shape->step)
            continue;
        uint32_t sum = 0;
#pragma GCC unroll 8
        for (ptrdiff_t x = 0; x < width; x++)
            line[x + 1] = sum += columns[x];
        store_line(shape, line, tile + cvg_tile_offset(shape, 0, shape->squares_row + made++));
    }
}

/* The upright integral adds up the rows' running sums, and the tilted one makes the sweeps of
 * cvg_tile_sweep_diagonal on them, for all diagonals at once. */
CVG_ALSO_AVX2 static void build_tile(const cvg_program *program, const uint8_t *pixels,
                                     ptrdiff_t pitch, int width, int window_rows, uint32_t *tile)
{
    const cvg_tile_shape shape = program->tile;
    const int height = (window_rows - 1) * shape.step + program->window.height;
    uint32_t rising[MAX_TILE_WIDTH + MAX_TILE_HEIGHT] = {};
    uint32_t falling[MAX_TILE_WIDTH + MAX_TILE_HEIGHT] = {};
    uint32_t before[MAX_TILE_WIDTH + 2] = {}; /* [x + 1] is the row's sum left of x */
    uint32_t upright[MAX_TILE_WIDTH] = {};
    uint32_t tilted[MAX_TILE_WIDTH];
    for (int y = 0; y <= height; y++) {
        const ptrdiff_t count = y > 0 ? width : 0;
        uint32_t sum = 0;
#pragma GCC unroll 8
        for (ptrdiff_t x = 0; x < count; x++)
            before[x + 2] = sum += pixels[(y - 1) * pitch + x];
        for (int x = 0; x < shape.cols; x++)
            upright[x] += before[x + 1];
        store_line(&shape, upright, tile + cvg_tile_offset(&shape, 0, y));
        if (!shape.tilted_row)
            continue;
        uint32_t *const up = rising + y;
        uint32_t *const down = falling + height - y;
        for (int x = 0; x < shape.cols; x++) {
            up[x] += before[x + 1];
            down[x] += before[x];
            tilted[x] = up[x] - down[x];
        }
        store_line(&shape, tilted, tile + cvg_tile_offset(&shape, 0, shape.tilted_row + y));
    }
    if (!program->subsets)
        build_squares(program, pixels, pitch, width, window_rows, tile);
}

void cvg_build_tile(const cvg_program *program, const uint8_t *pixels, ptrdiff_t pitch, int width,
                    int window_rows, uint32_t *tile)
{
    build_tile(program, pixels, pitch, width, window_rows, tile);
}
