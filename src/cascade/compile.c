/* From NCV records to the programs that scan.h describes. */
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
    return memory ? memory + start : NULL;
}

/* Points the model's arrays into `memory`, which may be null, and returns the bytes they take. */
static size_t place_arrays(cvg_model *model, char *memory)
{
    cvg_haar_records *const records = &model->records;
    size_t used = 0;
    records->stages = take(memory, &used, records->stage_count, sizeof(cvg_haar_stage));
    records->nodes = take(memory, &used, records->node_count, sizeof(cvg_haar_node));
    records->features = take(memory, &used, records->feature_count, sizeof(cvg_haar_feature));
    const cvg_compiled_stage *const stages =
        take(memory, &used, records->stage_count, sizeof *stages);
    for (cvg_program *program = model->programs; program < model->programs + 2; program++) {
        program->stages = stages;
        program->records = records->nodes;
        program->nodes = take(memory, &used, records->node_count, sizeof(cvg_compiled_node));
        program->thirds = take(memory, &used, records->node_count, sizeof(cvg_third_rect));
    }
    return used;
}

size_t cvg_model_bytes(const cvg_haar_records *records)
{
    cvg_model model = {.records = *records};
    return place_arrays(&model, NULL);
}

cvg_model cvg_model_moved(const cvg_model *model, void *copy)
{
    cvg_model moved = *model;
    place_arrays(&moved, copy);
    return moved;
}

static cvg_status choose_tile(cvg_size window, int step, bool tilted, cvg_tile_shape *shape)
{
    shape->step = step;
    shape->cols = 8 * cvg_ceil_div((CVG_TILE_COLS - 1) * step + window.width + 1, 8);
    shape->pitch = shape->cols + 1; /* odd, so that a column spreads over the banks */
    for (shape->window_rows = CVG_TILE_MAX_ROWS; shape->window_rows; shape->window_rows--) {
        shape->rows = (shape->window_rows - 1) * step + window.height + 1;
        shape->tilted_row = tilted ? shape->rows : 0;
        shape->squares_row = shape->tilted_row + shape->rows;
        if (cvg_tile_bytes(shape) <= CVG_TILE_MAX_BYTES)
            return CVG_OK;
    }
    return CVG_FAIL(CVG_ERROR_LIMIT,
                    "the %dx%d window is too large: the limit for a square one is 85x85, or 56x56 "
                    "with tilted features",
                    window.width, window.height);
}

static void compile_rect(const cvg_tile_shape *shape, cvg_haar_feature rect, bool tilted,
                         uint16_t corners[4])
{
    const int width = rect.width;
    const int height = rect.height;
    const int upright_corners[4][2] = {{0, 0}, {width, 0}, {0, height}, {width, height}};
    const int tilted_corners[4][2] = {
        {0, 0}, {-height, height}, {width, width}, {width - height, width + height}};
    const int top = rect.y + (tilted ? shape->tilted_row : 0);
    for (int i = 0; i < 4; i++) {
        const int *const corner = tilted ? tilted_corners[i] : upright_corners[i];
        corners[i] = (uint16_t)(sizeof(uint32_t) *
                                cvg_tile_offset(shape, rect.x + corner[0], top + corner[1]));
    }
}

static void compile_node(const cvg_haar_records *records, const cvg_program *program,
                         uint32_t index, int32_t vote)
{
    const cvg_haar_feature_desc desc = records->nodes[index].feature_desc;
    const cvg_haar_feature *const rects = records->features + cvg_haar_first_feature(desc);
    cvg_compiled_node node = {.threshold = records->nodes[index].threshold, .vote = vote & ~1};
    cvg_third_rect third = {0};
    for (uint32_t i = 0; i < cvg_haar_feature_count(desc); i++) {
        compile_rect(&program->tile, rects[i], cvg_haar_is_tilted(desc),
                     i < 2 ? node.corners[i] : third.corners);
        *(i < 2 ? &node.weights[i] : &third.weight) = rects[i].weight;
    }
    node.vote |= third.weight != 0;
    ((cvg_compiled_node *)program->nodes)[index] = node;
    ((cvg_third_rect *)program->thirds)[index] = third;
}

static subtree side_of(const cvg_haar_node *node, bool left, const subtree *subtrees)
{
    const cvg_haar_node_desc side = left ? node->left : node->right;
    if (left ? cvg_haar_left_is_leaf(node->feature_desc)
             : cvg_haar_right_is_leaf(node->feature_desc))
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
                                .threshold = record.threshold - 1e-5F};
    double range = 0;
    double doubt = 1; /* each vote on the way is within 1.5 units: rounding, and the odd bit */
    for (int tree = 0; tree < record.root_count; tree++) {
        stage.base += roots[tree].default_leaf;
        range += 2 * roots[tree].largest;
        doubt += 1.5 * roots[tree].depth;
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

cvg_status cvg_model_compile(const cvg_haar_records *records, void *memory, cvg_model *model)
{
    *model = (cvg_model){.records = *records};
    memset(memory, 0, place_arrays(model, memory));
    memcpy((void *)model->records.stages, records->stages,
           records->stage_count * sizeof *records->stages);
    memcpy((void *)model->records.nodes, records->nodes,
           records->node_count * sizeof *records->nodes);
    memcpy((void *)model->records.features, records->features,
           records->feature_count * sizeof *records->features);

    bool tilted = false;
    for (uint32_t index = 0; index < records->node_count; index++)
        tilted |= cvg_haar_is_tilted(records->nodes[index].feature_desc);
    for (int step = 1; step <= 2; step++) {
        cvg_program *const program = &model->programs[step - 1];
        program->window = (cvg_size){(int)records->window_width, (int)records->window_height};
        program->stage_count = (int)records->stage_count;
        program->has_trees = records->node_count > records->root_count;
        CVG_TRY(choose_tile(program->window, step, tilted, &program->tile));
    }

    subtree *const subtrees = calloc(records->node_count + 1, sizeof *subtrees);
    if (!subtrees)
        return cvg_out_of_memory("compiling a cascade");
    compile_votes(model, subtrees);
    free(subtrees);
    return CVG_OK;
}
