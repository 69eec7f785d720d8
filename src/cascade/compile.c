/* From NCV records to the programs that program.h describes. */
#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "cascade/model.h"
#include "core/status.h"

/* What a subtree can add to its stage. Going right all the way is its default, and a node's vote
 * is how much going left changes that. */
typedef struct subtree {
    double default_leaf, largest;
    int depth;
    int stage;
} subtree;

static void *take(char *memory, size_t *used, size_t count, size_t size)
{
    const size_t start = *used;
    *used = cvg_align(start + count * size, 16);
    return memory ? memory + start : nullptr;
}

/* Points the model's arrays into `memory`, which may be null, and returns the bytes they take. */
static size_t lay_out_arrays(cvg_model *model, char *memory)
{
    cvg_haar_records *const records = &model->records;
    size_t used = 0;
    records->stages = take(memory, &used, records->stage_count, sizeof(cvg_haar_stage));
    records->nodes = take(memory, &used, records->node_count, sizeof(cvg_haar_node));
    records->features = take(memory, &used, records->feature_count, sizeof(cvg_haar_feature));
    if (model->subsets)
        model->subsets =
            take(memory, &used, records->node_count, sizeof(uint32_t[CVG_SUBSET_WORDS]));
    const cvg_compiled_stage *const stages =
        take(memory, &used, records->stage_count, sizeof *stages);
    for (cvg_program *program = model->programs; program < model->programs + 2; program++) {
        program->stages = stages;
        program->records = records->nodes;
        program->subsets = model->subsets;
        program->corners = take(memory, &used, records->node_count, sizeof(cvg_corners));
        program->tests = take(memory, &used, records->node_count, sizeof(cvg_node_test));
        program->thirds = take(memory, &used, records->node_count, sizeof(cvg_third_rect));
    }
    return used;
}

size_t cvg_model_bytes(const cvg_model *model)
{
    cvg_model copy = *model;
    return lay_out_arrays(&copy, nullptr);
}

cvg_model cvg_model_moved(const cvg_model *model, void *copy)
{
    cvg_model moved = *model;
    lay_out_arrays(&moved, copy);
    return moved;
}

/* False if the window is too large. */
static bool choose_tile(cvg_size window, int step, bool tilted, cvg_tile_shape *shape)
{
    shape->step = step;
    shape->cols = 8 * cvg_ceil_div((CVG_TILE_COLS - 1) * step + window.width + 1, 8);
    shape->pitch = shape->cols + 1; /* odd, so that a column spreads over the banks */
    for (shape->window_rows = CVG_TILE_MAX_ROWS; shape->window_rows; shape->window_rows--) {
        shape->rows = (shape->window_rows - 1) * step + window.height + 1;
        shape->tilted_row = tilted ? shape->rows : 0;
        shape->squares_row = shape->tilted_row + shape->rows;
        if (cvg_tile_bytes(shape) <= CVG_TILE_MAX_BYTES &&
            (shape->window_rows % 8 == 0 || shape->window_rows < 32))
            return true;
    }
    return false;
}

static uint16_t byte_offset(const cvg_tile_shape *shape, int x, int y)
{
    return (uint16_t)(sizeof(uint32_t) * cvg_tile_offset(shape, x, y));
}

/* Any of a rectangle's four edges can come first; for two of them the sum changes sign. Returns the
 * weight to go with it. */
static float compile_rect(const cvg_tile_shape *shape, cvg_haar_feature rect, bool tilted, int edge,
                          uint16_t corners[4])
{
    static const int orders[4][4] = {{0, 1, 2, 3}, {0, 2, 1, 3}, {2, 3, 0, 1}, {1, 3, 0, 2}};
    for (int i = 0; i < 4; i++) {
        const cvg_point corner = cvg_haar_corner(rect, tilted, orders[edge][i]);
        corners[i] = byte_offset(shape, corner.x, corner.y + (tilted ? shape->tilted_row : 0));
    }
    return edge < 2 ? rect.weight : -rect.weight;
}

static void compile_node(const cvg_haar_records *records, const cvg_program *program,
                         uint32_t index, int32_t vote)
{
    const cvg_tile_shape *const shape = &program->tile;
    const cvg_haar_feature_desc desc = records->nodes[index].feature_desc;
    const bool tilted = cvg_haar_is_tilted(desc);
    cvg_haar_feature rects[CVG_MAX_RECTS] = {};
    memcpy(rects, records->features + cvg_haar_first_feature(desc),
           cvg_haar_feature_count(desc) * sizeof *rects);
    cvg_corners *const at = (cvg_corners *)&program->corners[index];
    cvg_node_test *const test = (cvg_node_test *)&program->tests[index];
    cvg_third_rect *const third = (cvg_third_rect *)&program->thirds[index];
    test->threshold = records->nodes[index].threshold;
    test->vote = vote & ~CVG_VOTE_FLAGS;
    if (program->subsets) {
        for (int i = 0; i < 4; i++) {
            at->offsets[0][i] = byte_offset(shape, rects->x + i * rects->width, 0);
            at->offsets[1][i] = byte_offset(shape, 0, rects->y + i * rects->height);
        }
        return;
    }
    for (int edge = 0; edge < 4 && !(test->vote & CVG_SHARES_AN_EDGE); edge++) {
        for (int i = 0; i < 2; i++)
            test->weights[i].real = compile_rect(shape, rects[i], tilted, edge, at->offsets[i]);
        if (at->offsets[0][0] == at->offsets[1][0] && at->offsets[0][1] == at->offsets[1][1])
            test->vote |= CVG_SHARES_AN_EDGE;
    }
    third->weight.real = compile_rect(shape, rects[2], tilted, 0, third->at.offsets);
    if (third->weight.real != 0)
        test->vote |= CVG_HAS_THIRD_RECT;
}

static subtree side_of(const cvg_haar_node *node, bool left, const subtree *subtrees)
{
    cvg_haar_node_desc side;
    if (cvg_haar_take_side(node, left, &side))
        return (subtree){side.leaf_value, fabsf(side.leaf_value), 0, 0};
    return subtrees[side.next_node];
}

static int32_t clamp_votes(double votes)
{
    return (int32_t)fmax(INT32_MIN, fmin(votes, INT32_MAX));
}

static cvg_compiled_stage compile_stage(cvg_haar_stage record, const subtree *roots)
{
    cvg_compiled_stage stage = {.first_root = record.first_root,
                                .root_count = record.root_count,
                                .threshold = cvg_haar_stage_bar(&record)};
    double range = 0;
    double doubt = 1; /* each vote on the way is within 3.5 units: rounding, and the flags */
    for (int tree = 0; tree < record.root_count; tree++) {
        stage.base += roots[tree].default_leaf;
        range += 2 * roots[tree].largest;
        doubt += 3.5 * roots[tree].depth;
    }
    int exponent;
    frexp(range, &exponent);
    stage.unit = ldexp(1, exponent - 30);
    const double needed = (stage.threshold - stage.base) / stage.unit;
    stage.fail_below = clamp_votes(floor(needed - doubt));
    stage.pass_from = clamp_votes(ceil(needed + doubt));
    return stage;
}

static void compile_votes(const cvg_model *model, subtree *subtrees)
{
    const cvg_haar_records *const records = &model->records;
    for (uint32_t index = records->node_count; index--;) {
        const subtree left = side_of(&records->nodes[index], true, subtrees);
        const subtree right = side_of(&records->nodes[index], false, subtrees);
        subtrees[index] = (subtree){right.default_leaf, fmax(left.largest, right.largest),
                                    1 + cvg_max(left.depth, right.depth), 0};
    }
    cvg_compiled_stage *const stages = (cvg_compiled_stage *)model->programs[0].stages;
    for (uint32_t stage = 0; stage < records->stage_count; stage++) {
        subtree *const roots = subtrees + records->stages[stage].first_root;
        stages[stage] = compile_stage(records->stages[stage], roots);
        for (int tree = 0; tree < stages[stage].root_count; tree++)
            roots[tree].stage = (int)stage;
    }
    for (uint32_t index = 0; index < records->node_count; index++) {
        const cvg_haar_node *const node = &records->nodes[index];
        const int stage = subtrees[index].stage;
        if (!cvg_haar_left_is_leaf(node->feature_desc))
            subtrees[node->left.next_node].stage = stage;
        if (!cvg_haar_right_is_leaf(node->feature_desc))
            subtrees[node->right.next_node].stage = stage;
        const double gain =
            side_of(node, true, subtrees).default_leaf - subtrees[index].default_leaf;
        for (int step = 0; step < 2; step++)
            compile_node(records, &model->programs[step], index,
                         (int32_t)lrint(gain / stages[stage].unit));
    }
}

/* Whether every product and sum in the node's feature is an integer that a float holds. */
static bool has_integer_sums(const cvg_haar_records *records, cvg_haar_feature_desc desc)
{
    const cvg_haar_feature *const rects = records->features + cvg_haar_first_feature(desc);
    double reach = 0;
    for (const cvg_haar_feature *rect = rects; rect < rects + cvg_haar_feature_count(desc);
         rect++) {
        if (rect->weight != truncf(rect->weight))
            return false;
        reach += fabsf(rect->weight) * (1. + UINT8_MAX * rect->width * rect->height);
    }
    return reach * (cvg_haar_is_tilted(desc) ? 2 : 1) <= 1 << FLT_MANT_DIG;
}

static cvg_cascade_form form_of(const cvg_model *model)
{
    const cvg_haar_records *const records = &model->records;
    const bool trees = records->node_count > records->root_count;
    if (model->subsets)
        return trees ? CVG_LBP_TREES : CVG_LBP_STUMPS;
    for (uint32_t index = 0; index < records->node_count; index++)
        if (trees || !has_integer_sums(records, records->nodes[index].feature_desc))
            return CVG_HAAR_TREES;
    return CVG_INTEGER_STUMPS;
}

static void make_weights_integers(const cvg_program *program, uint32_t node_count)
{
    for (uint32_t index = 0; index < node_count; index++) {
        const cvg_amount *const weights[] = {&program->tests[index].weights[0],
                                             &program->tests[index].weights[1],
                                             &program->thirds[index].weight};
        for (int i = 0; i < CVG_MAX_RECTS; i++)
            ((cvg_amount *)weights[i])->integer = (uint32_t)(int32_t)weights[i]->real;
    }
}

cvg_status cvg_model_compile(const cvg_model *source, void *memory, cvg_model *model)
{
    const cvg_haar_records *const records = &source->records;
    *model = (cvg_model){.records = *records, .subsets = source->subsets, .tiled = true};
    memset(memory, 0, lay_out_arrays(model, memory));
    if (source->subsets)
        memcpy((void *)model->subsets, source->subsets,
               records->node_count * sizeof(uint32_t[CVG_SUBSET_WORDS]));
    memcpy((void *)model->records.stages, records->stages,
           records->stage_count * sizeof *records->stages);
    memcpy((void *)model->records.nodes, records->nodes,
           records->node_count * sizeof *records->nodes);
    memcpy((void *)model->records.features, records->features,
           records->feature_count * sizeof *records->features);

    for (uint32_t index = 0; index < records->node_count; index++)
        model->tilted |= cvg_haar_is_tilted(records->nodes[index].feature_desc);
    const cvg_cascade_form form = form_of(source);
    for (int step = 1; step <= 2; step++) {
        cvg_program *const program = &model->programs[step - 1];
        program->window = (cvg_size){(int)records->window_width, (int)records->window_height};
        program->stage_count = (int)records->stage_count;
        program->form = form;
        model->tiled &= choose_tile(program->window, step, model->tilted, &program->tile);
    }
    if (!model->tiled)
        return CVG_OK;

    subtree *const subtrees = calloc(records->node_count + 1, sizeof *subtrees);
    if (!subtrees)
        return cvg_out_of_memory("compiling a cascade");
    compile_votes(model, subtrees);
    free(subtrees);
    for (int step = 0; step < 2; step++) {
        cvg_spread_over_banks(&model->programs[step]);
        if (form == CVG_INTEGER_STUMPS)
            make_weights_integers(&model->programs[step], records->node_count);
    }
    return CVG_OK;
}
