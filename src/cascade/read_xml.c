/* New-format XML, as opencv_traincascade writes it, into NCV records. A tree lists its nodes as
 * (left, right, feature, threshold). A child above 0 is a node of that tree, any other is leaf
 * number -child. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "cascade/model.h"
#include "core/status.h"
#include "detect/document.h"

enum { NODE_FIELDS = 4 };

typedef struct builder {
    const cvg_element *features_xml;
    cvg_haar_node *nodes;
    cvg_haar_feature *rects;
    uint32_t next_root, next_inner, next_rect;
    bool stumps_only;
} builder;

static cvg_status read_rect(const cvg_element *xml, cvg_haar_feature *rect)
{
    if (xml->count != 5)
        return CVG_FAIL(CVG_ERROR_FORMAT, "a rectangle has %zu numbers, not 5", xml->count);
    int sides[4];
    for (int i = 0; i < 4; i++)
        CVG_TRY(
            cvg_read_int(&xml->items[i], "a rectangle's place or size", 0, UINT8_MAX, &sides[i]));
    cvg_haar_feature_set_rect(rect, sides[0], sides[1], sides[2], sides[3]);
    rect->weight = (float)xml->items[4].number;
    return CVG_OK;
}

static cvg_status read_side(const builder *build, const cvg_element *tree, int child,
                            cvg_haar_node_desc *side)
{
    const cvg_element *const leaves = cvg_child(tree, "leafValues");
    if (child > 0) {
        *side = cvg_haar_link(build->next_inner + child - 1);
        return CVG_OK;
    }
    if ((size_t)-child >= leaves->count)
        return CVG_FAIL(CVG_ERROR_FORMAT, "leaf %d is past the tree's %zu leaves", -child,
                        leaves->count);
    *side = cvg_haar_leaf((float)leaves->items[-child].number);
    return CVG_OK;
}

static cvg_status read_node(builder *build, const cvg_element *tree, int index, int node_count)
{
    const cvg_element *const fields =
        cvg_child(tree, "internalNodes")->items + (ptrdiff_t)index * NODE_FIELDS;
    cvg_haar_node *const node =
        &build->nodes[index ? build->next_inner + index - 1 : build->next_root];
    int children[2];
    for (int side = 0; side < 2; side++) {
        CVG_TRY(cvg_read_int(&fields[side], "a child", -INT_MAX, node_count - 1, &children[side]));
        CVG_TRY(read_side(build, tree, children[side], side ? &node->right : &node->left));
        if (build->stumps_only) /* OpenCV then takes the leaves in order, whatever the node says */
            CVG_TRY(read_side(build, tree, -side, side ? &node->right : &node->left));
    }
    int feature_index;
    CVG_TRY(cvg_read_int(&fields[2], "the feature", 0, (int)build->features_xml->count - 1,
                         &feature_index));
    node->threshold = (float)fields[3].number;

    const cvg_element *const feature = &build->features_xml->items[feature_index];
    const cvg_element *const rects = cvg_child(feature, "rects");
    if (rects->count > CVG_MAX_RECTS)
        return CVG_FAIL(CVG_ERROR_FORMAT, "feature %d has %zu rectangles, not 1 to %d",
                        feature_index, rects->count, CVG_MAX_RECTS);
    const double tilted = cvg_child(feature, "tilted")->number;
    cvg_haar_feature_desc_create(&node->feature_desc, !isnan(tilted) && tilted != 0,
                                 children[0] <= 0, children[1] <= 0, (uint32_t)rects->count,
                                 build->next_rect);
    for (size_t i = 0; i < rects->count; i++)
        CVG_TRY(read_rect(&rects->items[i], &build->rects[build->next_rect++]));
    return CVG_OK;
}

static int nodes_in_tree(const cvg_element *tree)
{
    return (int)(cvg_child(tree, "internalNodes")->count / NODE_FIELDS);
}

static cvg_status read_stage(builder *build, const cvg_element *xml, size_t number,
                             cvg_haar_stage *stage)
{
    const cvg_element *const trees = cvg_child(xml, "weakClassifiers");
    stage->threshold = (float)cvg_child(xml, "stageThreshold")->number;
    cvg_haar_stage_set_roots(stage, build->next_root, (uint32_t)trees->count);
    for (size_t tree = 0; tree < trees->count; tree++, build->next_root++) {
        const int node_count = nodes_in_tree(&trees->items[tree]);
        for (int node = 0; node < node_count; node++)
            if (read_node(build, &trees->items[tree], node, node_count) != CVG_OK)
                return CVG_FAIL(CVG_ERROR_FORMAT, "stage %zu, tree %zu, node %d: %s", number, tree,
                                node, cvg_last_error());
        build->next_inner += node_count - 1;
    }
    return CVG_OK;
}

static cvg_status count_nodes(const cvg_element *stages, cvg_haar_records *records)
{
    if (!stages->count)
        return CVG_FAIL(CVG_ERROR_FORMAT, "the cascade has no stages");
    records->stage_count = (uint32_t)stages->count;
    for (size_t stage = 0; stage < stages->count; stage++) {
        const cvg_element *const trees = cvg_child(&stages->items[stage], "weakClassifiers");
        if (!trees->count)
            return CVG_FAIL(CVG_ERROR_FORMAT, "stage %zu has no trees", stage);
        for (size_t tree = 0; tree < trees->count; tree++) {
            const size_t fields = cvg_child(&trees->items[tree], "internalNodes")->count;
            if (!fields || fields % NODE_FIELDS)
                return CVG_FAIL(CVG_ERROR_FORMAT,
                                "stage %zu, tree %zu: internalNodes has %zu numbers, not %d a node",
                                stage, tree, fields, NODE_FIELDS);
            records->node_count += nodes_in_tree(&trees->items[tree]);
            if (++records->root_count > CVG_MAX_TREES || records->node_count > CVG_MAX_NODES)
                return CVG_FAIL(CVG_ERROR_LIMIT, "the cascade has more than %d trees or %d nodes",
                                CVG_MAX_TREES, CVG_MAX_NODES);
        }
    }
    return CVG_OK;
}

static cvg_status read_header(const cvg_element *cascade, cvg_haar_records *records)
{
    const char *const features = cvg_child(cascade, "featureType")->text;
    if (cvg_child(cascade, "size")->count && cvg_child(cascade, "stages")->count)
        return CVG_FAIL(CVG_ERROR_FORMAT,
                        "it is an old-format cascade; only the new format is read");
    if (strcmp(cvg_child(cascade, "stageType")->text, "BOOST") != 0)
        return CVG_FAIL(CVG_ERROR_FORMAT, "it is not a cascade: it has no stageType of BOOST");
    if (strcmp(features, "HAAR") != 0)
        return CVG_FAIL(CVG_ERROR_FORMAT, "its featureType is \"%.16s\"; only HAAR is read",
                        features);
    int width;
    int height;
    CVG_TRY(cvg_read_int(cvg_child(cascade, "width"), "width", 1, INT_MAX, &width));
    CVG_TRY(cvg_read_int(cvg_child(cascade, "height"), "height", 1, INT_MAX, &height));
    records->window_width = width;
    records->window_height = height;
    return CVG_OK;
}

static cvg_status read_cascade(void *context, const cvg_element *root)
{
    cvg_haar_records *const records = context;
    const cvg_element *const cascade = root->count ? &root->items[0] : root;
    const cvg_element *const stages_xml = cvg_child(cascade, "stages");
    CVG_TRY(read_header(cascade, records));
    CVG_TRY(count_nodes(stages_xml, records));

    cvg_haar_stage *const stages = calloc(records->stage_count, sizeof *stages);
    builder build = {.features_xml = cvg_child(cascade, "features"),
                     .nodes = calloc(records->node_count, sizeof(cvg_haar_node)),
                     .rects = calloc(records->node_count, CVG_MAX_RECTS * sizeof(cvg_haar_feature)),
                     .next_inner = records->root_count,
                     .stumps_only = records->node_count == records->root_count};
    records->stages = stages;
    records->nodes = build.nodes;
    records->features = build.rects;
    if (!stages || !build.nodes || !build.rects)
        return cvg_out_of_memory("a cascade");
    for (size_t stage = 0; stage < stages_xml->count; stage++)
        CVG_TRY(read_stage(&build, &stages_xml->items[stage], stage, &stages[stage]));
    records->feature_count = build.next_rect;
    return CVG_OK;
}

cvg_status cvg_read_xml_records(const char *text, size_t size, cvg_haar_records *records)
{
    *records = (cvg_haar_records){0};
    return cvg_read_document(text, size, read_cascade, records);
}
