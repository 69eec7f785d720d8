/* A cascade's compiled form, and the arithmetic that the kernel and the CPU path
 * share.
 *
 * Both scan a level in tiles, 32 windows wide. A tile's integral image has a fixed pitch, so each
 * corner of each rectangle is compiled to one offset from the window. There are two such programs,
 * for the levels with a step of one pixel and of two.
 *
 * OpenCV adds a stage's leaves in double, in order. Here they are added as scaled integers, in any
 * order, and only a sum too near the threshold to trust is done again OpenCV's way. */
#ifndef CVG_CASCADE_PROGRAM_H
#define CVG_CASCADE_PROGRAM_H

#include <cvgpu/haar_window.h>

#include "core/arithmetic.h"

CVG_BEGIN_C

enum {
    CVG_TILE_COLS = 32, /* windows */
    CVG_TILE_MAX_ROWS = 64,
    CVG_TILE_MAX_BYTES = 55 * 1024, /* four of them share an H100's multiprocessor */
    CVG_SUBSET_WORDS = 8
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

CVG_INLINE int cvg_tile_plane_words(const cvg_tile_shape *shape)
{
    return ((shape->squares_row + shape->window_rows) * shape->pitch + 1) / 2 * 2;
}

/* The kernel keeps two words for each window after the planes. */
CVG_INLINE size_t cvg_tile_bytes(const cvg_tile_shape *shape)
{
    return sizeof(uint32_t) *
           (size_t)(cvg_tile_plane_words(shape) + 2 * CVG_TILE_COLS * shape->window_rows);
}

/* Byte offsets from the window. For Haar they are two rectangles' corners, each with the sum
 * (c0 - c1) - (c2 - c3). For LBP they are the grid's four columns, then its four rows. */
typedef union __attribute__((aligned(16))) cvg_corners {
    uint16_t offsets[2][4];
    uint32_t edges[2][2]; /* the same in words, which a GPU does not have to repack */
} cvg_corners;

/* The low bits of a vote, where they cost no load and next to no accuracy. */
enum {
    CVG_HAS_THIRD_RECT = 1,
    CVG_SHARES_AN_EDGE = 2, /* the two rectangles have the same c0 and c1 */
    CVG_VOTE_FLAGS = 3
};

/* With small integer weights, as OpenCV trains them, a feature has no rounding in float, so
 * integers give the same value in fewer steps. Stumps with other weights run as trees. */
typedef enum cvg_cascade_form {
    CVG_INTEGER_STUMPS,
    CVG_LBP_STUMPS,
    CVG_HAAR_TREES,
    CVG_LBP_TREES
} cvg_cascade_form;

CVG_INLINE bool cvg_is_lbp(cvg_cascade_form form)
{
    return form == CVG_LBP_STUMPS || form == CVG_LBP_TREES;
}

CVG_INLINE bool cvg_has_trees(cvg_cascade_form form)
{
    return form == CVG_HAAR_TREES || form == CVG_LBP_TREES;
}

/* A weight, or a weighted sum. Integers are signed, and unsigned only so that they may wrap. */
typedef union cvg_amount {
    float real;
    uint32_t integer;
} cvg_amount;

typedef struct __attribute__((aligned(16))) cvg_node_test {
    cvg_amount weights[2];
    float threshold;
    int32_t vote; /* what going left adds to the scaled sum */
} cvg_node_test;

typedef struct __attribute__((aligned(16))) cvg_third_rect {
    union {
        uint16_t offsets[4];
        uint32_t edges[2];
    } at;
    cvg_amount weight;
} cvg_third_rect;

typedef struct __attribute__((aligned(16))) cvg_compiled_stage {
    int32_t first_root, root_count;
    int32_t fail_below, pass_from; /* sums of votes; those between need the exact sum */
    float threshold;
    double base, unit; /* the stage's sum is base + unit * votes */
} cvg_compiled_stage;

/* The arrays of nodes have the indices of the NCV nodes. */
typedef struct cvg_program {
    cvg_tile_shape tile;
    cvg_size window;
    const cvg_corners *corners;
    const cvg_node_test *tests;
    const cvg_third_rect *thirds;
    const uint32_t *subsets; /* null for Haar */
    const cvg_haar_node *records;
    const cvg_compiled_stage *stages;
    int stage_count;
    cvg_cascade_form form;
} cvg_program;

/* One of the two sweeps that make the tilted integral from the upright one. A tilted sum is the
 * row sums added along a rising diagonal, less those along a falling one. Starting at the tile's
 * edge shifts each diagonal by a constant, which cancels in every rectangle. All
 * rising diagonals come first. */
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

CVG_INLINE int cvg_tile_diagonals(const cvg_tile_shape *shape)
{
    return shape->tilted_row ? shape->cols + shape->rows - 1 : 0;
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
    if (program->subsets)
        return 1;
    const cvg_tile_shape *const shape = &program->tile;
    const int right = program->window.width - 1;
    const int bottom = program->window.height - 1;
    const uint32_t *const window = cvg_tile_window(shape, tile, col, row);
    const uint32_t sum =
        window[cvg_tile_offset(shape, 1, 1)] - window[cvg_tile_offset(shape, right, 1)] -
        window[cvg_tile_offset(shape, 1, bottom)] + window[cvg_tile_offset(shape, right, bottom)];
    const uint32_t squares = tile[col + cvg_tile_offset(shape, right, shape->squares_row + row)] -
                             tile[col + cvg_tile_offset(shape, 1, shape->squares_row + row)];
    return cvg_haar_norm((uint32_t)((right - 1) * (bottom - 1)), sum, squares);
}

/* From the 4x4 corners of an LBP feature's cells, row by row. */
CVG_INLINE bool cvg_lbp_goes_left(const uint32_t *subsets, uint32_t node,
                                  const uint32_t corners[16])
{
    int32_t cells[9];
    for (int i = 0; i < 9; i++) {
        const uint32_t *const top = corners + i / 3 * 4 + i % 3;
        cells[i] = (int32_t)((top[0] - top[1]) - (top[4] - top[5]));
    }
    /* The code's bits go clockwise from the top left cell: three choose a word, and five a bit. */
    const int32_t centre = cells[4];
    const uint32_t word =
        (cells[0] >= centre) << 2 | (cells[1] >= centre) << 1 | (cells[2] >= centre);
    const uint32_t bit = (cells[5] >= centre) << 4 | (cells[8] >= centre) << 3 |
                         (cells[7] >= centre) << 2 | (cells[6] >= centre) << 1 |
                         (cells[3] >= centre);
    return subsets[node * CVG_SUBSET_WORDS + word] >> bit & 1;
}

CVG_INLINE uint32_t cvg_corner_at(const uint32_t *window, uint32_t offset)
{
    return *(const uint32_t *)((const char *)window + offset);
}

CVG_INLINE uint32_t cvg_offset_in(uint32_t edge, int end)
{
    uint32_t second = edge >> 16;
#ifdef __CUDA_ARCH__
    /* A shift would be merged into an addition for each window, which the load does for free. */
    asm("prmt.b32 %0, %1, 0, 0x4432;" : "=r"(second) : "r"(edge));
#endif
    return end ? second : edge & UINT16_MAX;
}

CVG_INLINE uint32_t cvg_edge_at(const uint32_t *window, uint32_t edge)
{
    return cvg_corner_at(window, cvg_offset_in(edge, 0)) -
           cvg_corner_at(window, cvg_offset_in(edge, 1));
}

CVG_INLINE cvg_amount cvg_weigh(bool integers, uint32_t sum, cvg_amount weight)
{
    cvg_amount product;
    if (integers)
        product.integer = sum * weight.integer;
    else
        product.real = cvg_haar_weighted(sum, weight.real);
    return product;
}

CVG_INLINE void cvg_add_weighted(bool integers, cvg_amount *value, uint32_t sum, cvg_amount weight)
{
    if (integers)
        value->integer += cvg_weigh(true, sum, weight).integer;
    else
        value->real += cvg_weigh(false, sum, weight).real;
}

enum { CVG_MOST_TESTED = 8 };

/* The CPU reads a node in place, and a GPU points this at a copy in registers. */
typedef struct cvg_node_view {
    const cvg_corners *at;
    const cvg_node_test *test;
    uint32_t index;
} cvg_node_view;

CVG_INLINE cvg_node_view cvg_view_node(const cvg_program *program, uint32_t index)
{
    const cvg_node_view node = {&program->corners[index], &program->tests[index], index};
    return node;
}

/* Sets left[i] for each of `count` windows, and returns the node's vote. */
CVG_INLINE int32_t cvg_test_node(const cvg_program *program, cvg_cascade_form form,
                                 cvg_node_view node, int count, const uint32_t *const *windows,
                                 const float *norms, bool *left)
{
    const cvg_corners *const at = node.at;
    const cvg_node_test *const test = node.test;
    if (cvg_is_lbp(form)) {
        uint32_t columns[4], rows[4];
        for (int i = 0; i < 4; i++) {
            columns[i] = cvg_offset_in(at->edges[0][i / 2], i % 2);
            rows[i] = cvg_offset_in(at->edges[1][i / 2], i % 2);
        }
        for (int i = 0; i < count; i++) {
            uint32_t corners[16];
            for (int corner = 0; corner < 16; corner++)
                corners[corner] = cvg_corner_at(windows[i], columns[corner % 4] + rows[corner / 4]);
            left[i] = cvg_lbp_goes_left(program->subsets, node.index, corners);
        }
        return test->vote;
    }
    const bool integers = form == CVG_INTEGER_STUMPS;
    uint32_t edges[CVG_MOST_TESTED];
    cvg_amount values[CVG_MOST_TESTED];
    for (int i = 0; i < count; i++) {
        edges[i] = cvg_edge_at(windows[i], at->edges[0][0]);
        values[i] = cvg_weigh(integers, edges[i] - cvg_edge_at(windows[i], at->edges[0][1]),
                              test->weights[0]);
    }
    if (!(test->vote & CVG_SHARES_AN_EDGE)) {
        for (int i = 0; i < count; i++)
            edges[i] = cvg_edge_at(windows[i], at->edges[1][0]);
    }
    for (int i = 0; i < count; i++)
        cvg_add_weighted(integers, &values[i], edges[i] - cvg_edge_at(windows[i], at->edges[1][1]),
                         test->weights[1]);
    if (test->vote & CVG_HAS_THIRD_RECT) {
        const cvg_third_rect third = program->thirds[node.index];
        for (int i = 0; i < count; i++)
            cvg_add_weighted(integers, &values[i],
                             cvg_edge_at(windows[i], third.at.edges[0]) -
                                 cvg_edge_at(windows[i], third.at.edges[1]),
                             third.weight);
    }
    for (int i = 0; i < count; i++)
        left[i] = cvg_haar_is_below(integers ? (float)(int32_t)values[i].integer : values[i].real,
                                    norms[i], test->threshold);
    return test->vote;
}

typedef struct cvg_tree_result {
    int32_t votes;
    float leaf;
} cvg_tree_result;

CVG_INLINE cvg_tree_result cvg_walk_tree(const cvg_program *program, cvg_cascade_form form,
                                         uint32_t index, const uint32_t *window, float norm)
{
    cvg_tree_result result = {0, 0};
    cvg_haar_node_desc side = cvg_haar_link(index);
    for (bool at_leaf = false; !at_leaf;) {
        bool left;
        const cvg_haar_node record = program->records[side.next_node];
        const int32_t vote = cvg_test_node(program, form, cvg_view_node(program, side.next_node), 1,
                                           &window, &norm, &left);
        result.votes += left ? vote : 0;
        at_leaf = cvg_haar_take_side(&record, left, &side);
    }
    result.leaf = side.leaf_value;
    return result;
}

CVG_INLINE bool cvg_stage_passes(const cvg_program *program, cvg_cascade_form form,
                                 const cvg_compiled_stage *stage, int32_t votes,
                                 const uint32_t *window, float norm)
{
    if (__builtin_expect(votes < stage->fail_below || votes >= stage->pass_from, 1))
        return votes >= stage->pass_from;
    double sum = 0;
    for (int root = stage->first_root; root < stage->first_root + stage->root_count; root++)
        sum += cvg_walk_tree(program, form, (uint32_t)root, window, norm).leaf;
    return sum >= stage->threshold;
}

CVG_INLINE float cvg_stage_score(const cvg_compiled_stage *stage, int32_t votes)
{
    return (float)(stage->base + stage->unit * votes);
}

CVG_END_C

#endif
