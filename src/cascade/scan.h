/* Scanning with a cascade: its compiled form, and the arithmetic that the kernel and the CPU path
 * share.
 *
 * Both scan a level in tiles, 32 windows wide. A tile's integral image has a fixed pitch, so each
 * corner of each rectangle is compiled to one offset from the window. There are two such programs,
 * for the levels with a step of one pixel and of two.
 *
 * OpenCV adds a stage's leaves in double, in order. Here they are added as scaled integers, in any
 * order, and only a sum too near the threshold to trust is done again OpenCV's way. */
#ifndef CVG_CASCADE_SCAN_H
#define CVG_CASCADE_SCAN_H

#include <math.h>

#include <cvgpu/haar_node.h>

#include "detect/hits.h"
#include "detect/pyramid.h"

CVG_BEGIN_C

enum {
    CVG_TILE_COLS = 32, /* windows */
    CVG_TILE_MAX_ROWS = 32,
    CVG_TILE_MAX_BYTES = 55 * 1024 /* with the kernel's own arrays, the 64 KiB of sm_75 */
};

/* A tile holds planes of 32-bit sums: the upright integral, the tilted one if the cascade needs it,
 * and for each row of windows the integral, along x, of the squares in their inner rows. With a
 * step of two, even columns come before odd ones, so that neighbouring windows are adjacent. */
typedef struct cvg_tile_shape {
    int step;
    int window_rows;
    int cols, rows; /* of an integral; cols is a multiple of 8 */
    int pitch;
    int tilted_row; /* where that plane starts; 0 without it */
    int squares_row;
} cvg_tile_shape;

CVG_INLINE int cvg_tile_offset(const cvg_tile_shape *shape, int x, int y)
{
    return y * shape->pitch + (shape->step == 1 ? x : (x >> 1) + (x & 1) * (shape->cols >> 1));
}

CVG_INLINE size_t cvg_tile_bytes(const cvg_tile_shape *shape)
{
    return sizeof(uint32_t) * (size_t)(shape->squares_row + shape->window_rows) *
           (size_t)shape->pitch;
}

/* Corners are byte offsets from the window, and a rectangle's sum is c0 - c1 - c2 + c3. */
typedef struct __attribute__((aligned(16))) cvg_compiled_node {
    uint16_t corners[2][4];
    float weights[2];
    float threshold;
    /* What going left adds to the scaled sum. It is odd if the node has a third rectangle. */
    int32_t vote;
} cvg_compiled_node;

typedef struct __attribute__((aligned(16))) cvg_third_rect {
    uint16_t corners[4];
    float weight;
} cvg_third_rect;

typedef struct __attribute__((aligned(16))) cvg_compiled_stage {
    int32_t first_root, root_count;
    int32_t fail_below, pass_from; /* sums of votes; those between need the exact sum */
    float threshold;
    double base, unit; /* the stage's sum is base + unit * votes */
} cvg_compiled_stage;

/* Nodes and third rectangles have the indices of the NCV nodes. */
typedef struct cvg_program {
    cvg_tile_shape tile;
    cvg_size window;
    const cvg_compiled_node *nodes;
    const cvg_third_rect *thirds;
    const cvg_haar_node *records;
    const cvg_compiled_stage *stages;
    int stage_count;
    bool has_trees;
} cvg_program;

/* One of the two sweeps that make the tilted integral from the upright one. A tilted sum is the
 * row sums added along a rising diagonal, less those along a falling one. Starting at the tile's
 * edge shifts each diagonal by a constant, which cancels in every rectangle. There are
 * cols + rows - 1 diagonals, and all rising ones come first. */
CVG_INLINE void cvg_tile_sweep_diagonal(const cvg_tile_shape *shape, uint32_t *tile, int diagonal,
                                        bool rising)
{
    const int last = shape->cols - 1;
    int y = cvg_max(diagonal - last, 0);
    uint32_t sum = 0;
    for (const int first = y; y <= diagonal && y < shape->rows; y++) {
        const int x = rising ? diagonal - y : last - (diagonal - y);
        if (y > first) {
            const uint32_t *const below = tile + cvg_tile_offset(shape, rising ? x : x - 1, y);
            sum += below[0] - below[-shape->pitch];
        }
        uint32_t *const tilted = tile + cvg_tile_offset(shape, x, shape->tilted_row + y);
        *tilted = rising ? sum : *tilted - sum;
    }
}

CVG_INLINE const uint32_t *cvg_tile_window(const cvg_tile_shape *shape, const uint32_t *tile,
                                           int col, int row)
{
    const int offset = row * shape->step * shape->pitch + col;
    return tile + offset;
}

/* What a window's features are multiplied by, or 0 if it is too flat to be scanned. */
CVG_INLINE float cvg_window_norm(const cvg_program *program, const uint32_t *tile, int col, int row)
{
    const cvg_tile_shape *const shape = &program->tile;
    const int right = program->window.width - 1;
    const int bottom = program->window.height - 1;
    const uint32_t *const window = cvg_tile_window(shape, tile, col, row);
    const uint32_t sum =
        window[cvg_tile_offset(shape, 1, 1)] - window[cvg_tile_offset(shape, right, 1)] -
        window[cvg_tile_offset(shape, 1, bottom)] + window[cvg_tile_offset(shape, right, bottom)];
    const uint32_t squares = tile[col + cvg_tile_offset(shape, right, shape->squares_row + row)] -
                             tile[col + cvg_tile_offset(shape, 1, shape->squares_row + row)];
    const uint32_t area = (uint32_t)((right - 1) * (bottom - 1));
    const uint64_t variance = (uint64_t)area * squares - (uint64_t)sum * sum;
    if (variance < (uint64_t)area * area * 99) /* spares flat areas the root */
        return 0;
    const float norm = (float)(1 / sqrt((double)variance));
    return area * (double)norm < 0.1 ? norm : 0;
}

CVG_INLINE float cvg_rect_value(const uint32_t *window, const uint16_t corners[4], float weight)
{
    const char *const bytes = (const char *)window;
    const uint32_t sum =
        *(const uint32_t *)(bytes + corners[0]) - *(const uint32_t *)(bytes + corners[1]) -
        *(const uint32_t *)(bytes + corners[2]) + *(const uint32_t *)(bytes + corners[3]);
    return cvg_product(weight, (float)(int32_t)sum);
}

CVG_INLINE float cvg_two_rects_value(const cvg_compiled_node *node, const uint32_t *window)
{
    return cvg_rect_value(window, node->corners[0], node->weights[0]) +
           cvg_rect_value(window, node->corners[1], node->weights[1]);
}

CVG_INLINE bool cvg_value_goes_left(const cvg_compiled_node *node, float value, float norm)
{
    return cvg_product(value, norm) < node->threshold;
}

typedef struct cvg_tree_result {
    int32_t votes;
    float leaf;
} cvg_tree_result;

CVG_INLINE cvg_tree_result cvg_walk_tree(const cvg_program *program, uint32_t index,
                                         const uint32_t *window, float norm, bool stump)
{
    for (int32_t votes = 0;;) {
        const cvg_compiled_node node = program->nodes[index];
        float value = cvg_two_rects_value(&node, window);
        if (node.vote & 1) {
            const cvg_third_rect third = program->thirds[index];
            value += cvg_rect_value(window, third.corners, third.weight);
        }
        const bool left = cvg_value_goes_left(&node, value, norm);
        votes += node.vote & -(int32_t)left;
        const cvg_haar_node record = program->records[index];
        const cvg_haar_node_desc side = left ? record.left : record.right;
        if (stump || (left ? cvg_haar_left_is_leaf(record.feature_desc)
                           : cvg_haar_right_is_leaf(record.feature_desc))) {
            const cvg_tree_result result = {votes, side.leaf_value};
            return result;
        }
        index = side.next_node;
    }
}

CVG_INLINE bool cvg_stage_passes(const cvg_program *program, const cvg_compiled_stage *stage,
                                 int32_t votes, const uint32_t *window, float norm)
{
    if (votes < stage->fail_below || votes >= stage->pass_from)
        return votes >= stage->pass_from;
    double sum = 0;
    for (int root = stage->first_root; root < stage->first_root + stage->root_count; root++)
        sum += cvg_walk_tree(program, (uint32_t)root, window, norm, false).leaf;
    return sum >= stage->threshold;
}

CVG_INLINE float cvg_stage_score(const cvg_compiled_stage *stage, int32_t votes)
{
    return (float)(stage->base + stage->unit * votes);
}

typedef struct cvg_scan_plan {
    cvg_program programs[2]; /* [step - 1] */
    cvg_mat grey;
    cvg_hit_list *hits;
    uint32_t *marks; /* on a GPU: a bit for each window that fails stage 0 */
} cvg_scan_plan;

cvg_status cvg_scan_on_cpu(const cvg_scan_plan *plan, const cvg_pyramid_batch *batch);
int cvg_launch_scan(const cvg_scan_plan *plan, const cvg_pyramid_batch *batch, void *stream);
/* After the last batch: removes the hits that OpenCV's scan would have stepped over. */
int cvg_launch_drop_skipped(const cvg_scan_plan *plan, void *stream);

CVG_END_C

#endif
