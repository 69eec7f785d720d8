/* Checking NCV records, wherever they came from. */
#include <stdlib.h>

#include "cascade/model.h"
#include "core/status.h"

typedef struct node_place {
    bool reached;
    uint32_t stage, tree;
} node_place;

void cvg_records_free(cvg_haar_records *records)
{
    free((void *)records->stages);
    free((void *)records->nodes);
    free((void *)records->features);
    *records = (cvg_haar_records){0};
}

static bool inside_window(const cvg_haar_records *records, cvg_haar_feature rect, bool tilted)
{
    const uint32_t right = rect.x + rect.width;
    const uint32_t bottom = rect.y + rect.height + (tilted ? rect.width : 0);
    return right <= records->window_width && bottom <= records->window_height &&
           (!tilted || rect.x >= rect.height);
}

static cvg_status check_rects(const cvg_haar_records *records, cvg_haar_feature_desc desc)
{
    const uint32_t first = cvg_haar_first_feature(desc);
    const uint32_t count = cvg_haar_feature_count(desc);
    if (count < 1 || count > CVG_MAX_RECTS || first + count > records->feature_count)
        return CVG_FAIL(CVG_ERROR_FORMAT,
                        "it has %u rectangles from number %u on, not 1 to %d of %u", count, first,
                        CVG_MAX_RECTS, records->feature_count);
    for (uint32_t i = 0; i < count; i++) {
        const cvg_haar_feature rect = records->features[first + i];
        if (!inside_window(records, rect, cvg_haar_is_tilted(desc)))
            return CVG_FAIL(CVG_ERROR_FORMAT, "its rectangle (%d %d %d %d) leaves the %ux%u window",
                            rect.x, rect.y, rect.width, rect.height, records->window_width,
                            records->window_height);
        if (!isfinite(rect.weight))
            return CVG_FAIL(CVG_ERROR_FORMAT, "a weight is not a finite float");
    }
    return CVG_OK;
}

static cvg_status check_side(const cvg_haar_records *records, uint32_t node,
                             cvg_haar_node_desc side, bool is_leaf)
{
    if (is_leaf)
        return isfinite(side.leaf_value)
                   ? CVG_OK
                   : CVG_FAIL(CVG_ERROR_FORMAT, "a leaf is not a finite float");
    if (side.next_node <= node || side.next_node < records->root_count ||
        side.next_node >= records->node_count)
        return CVG_FAIL(CVG_ERROR_FORMAT, "its link loops or leaves its tree");
    return CVG_OK;
}

static cvg_status check_node(const cvg_haar_records *records, uint32_t index)
{
    const cvg_haar_node *const node = &records->nodes[index];
    if (isnan(node->threshold))
        return CVG_FAIL(CVG_ERROR_FORMAT, "its threshold is not a number");
    CVG_TRY(check_rects(records, node->feature_desc));
    CVG_TRY(check_side(records, index, node->left, cvg_haar_left_is_leaf(node->feature_desc)));
    return check_side(records, index, node->right, cvg_haar_right_is_leaf(node->feature_desc));
}

/* Links only lead forward, so one pass hands each node's tree on to its children. */
static cvg_status check_trees(const cvg_haar_records *records, node_place *places)
{
    uint32_t root = 0;
    for (uint32_t stage = 0; stage < records->stage_count; stage++) {
        const cvg_haar_stage *const record = &records->stages[stage];
        if (record->first_root != root || record->root_count < 1 ||
            record->root_count > records->root_count - root)
            return CVG_FAIL(CVG_ERROR_FORMAT,
                            "stage %u: its trees are not the next of the %u roots", stage,
                            records->root_count);
        if (!isfinite(record->threshold))
            return CVG_FAIL(CVG_ERROR_FORMAT, "stage %u: its threshold is not a finite float",
                            stage);
        for (uint32_t tree = 0; tree < record->root_count; tree++)
            places[root++] = (node_place){true, stage, tree};
    }
    for (uint32_t index = 0; index < records->node_count; index++) {
        const node_place place = places[index];
        const cvg_haar_node *const node = &records->nodes[index];
        if (!place.reached)
            return CVG_FAIL(CVG_ERROR_FORMAT, "node %u belongs to no tree", index);
        if (check_node(records, index) != CVG_OK)
            return CVG_FAIL(CVG_ERROR_FORMAT, "stage %u, tree %u, node %u: %s", place.stage,
                            place.tree, index, cvg_last_error());
        const cvg_haar_node_desc sides[] = {node->left, node->right};
        const bool leaves[] = {cvg_haar_left_is_leaf(node->feature_desc),
                               cvg_haar_right_is_leaf(node->feature_desc)};
        for (int side = 0; side < 2; side++) {
            if (leaves[side])
                continue;
            if (places[sides[side].next_node].reached)
                return CVG_FAIL(CVG_ERROR_FORMAT, "stage %u, tree %u: node %u has two parents",
                                place.stage, place.tree, sides[side].next_node);
            places[sides[side].next_node] = place;
        }
    }
    return CVG_OK;
}

cvg_status cvg_records_check(const cvg_haar_records *records)
{
    if (records->stage_count < 1 || records->root_count > records->node_count ||
        records->node_count < 1)
        return CVG_FAIL(CVG_ERROR_FORMAT, "the cascade has %u stages, %u trees and %u nodes",
                        records->stage_count, records->root_count, records->node_count);
    if (records->window_width < 3 || records->window_height < 3 ||
        records->window_width > UINT8_MAX || records->window_height > UINT8_MAX)
        return CVG_FAIL(CVG_ERROR_LIMIT, "the window is %ux%u: its sides must be 3 to %d",
                        records->window_width, records->window_height, UINT8_MAX);
    node_place *const places = calloc(records->node_count, sizeof *places);
    if (!places)
        return cvg_out_of_memory("checking a cascade");
    const cvg_status status = check_trees(records, places);
    free(places);
    return status;
}
