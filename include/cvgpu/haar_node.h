/* The records of an NCV Haar cascade, with the bits of the structs in OpenCV's cudalegacy module.
 * This header needs no library, and its functions work in C, in C++ and inside a CUDA kernel.
 *
 * A stage is a run of root nodes, one for each tree. A node compares the weighted sum of its
 * rectangles with its threshold and goes left if the sum is smaller. Each side is a leaf value or
 * the index of another node; the node's feature descriptor says which.
 *
 * A function that returns bool returns false, and changes nothing, if a value does not fit. */
#ifndef CVGPU_HAAR_NODE_H
#define CVGPU_HAAR_NODE_H

#include <stdbool.h>
#include <stdint.h>

#include "api.h"

CVG_BEGIN_C

/* HaarFeature64: one weighted rectangle. */
typedef struct __attribute__((aligned(8))) cvg_haar_feature {
    uint8_t x, y, width, height;
    float weight;
} cvg_haar_feature;

/* HaarFeatureDescriptor32: which rectangles a node adds up, and which of its sides are leaves. */
typedef struct cvg_haar_feature_desc {
    uint32_t bits;
} cvg_haar_feature_desc;

/* HaarClassifierNodeDescriptor32: one side of a node. */
typedef union cvg_haar_node_desc {
    uint32_t next_node;
    float leaf_value;
} cvg_haar_node_desc;

/* HaarClassifierNode128 */
typedef struct __attribute__((aligned(16))) cvg_haar_node {
    cvg_haar_feature_desc feature_desc;
    float threshold;
    cvg_haar_node_desc left, right;
} cvg_haar_node;

/* HaarStage64 */
typedef struct __attribute__((aligned(8))) cvg_haar_stage {
    float threshold;
    uint16_t root_count, first_root;
} cvg_haar_stage;

/* A whole cascade. All roots come first in `nodes`. Values are the model file's, unscaled. */
typedef struct cvg_haar_records {
    const cvg_haar_stage *stages;
    const cvg_haar_node *nodes;
    const cvg_haar_feature *features;
    uint32_t stage_count, root_count, node_count, feature_count;
    uint32_t window_width, window_height;
} cvg_haar_records;

CVG_INLINE bool cvg_haar_feature_set_rect(cvg_haar_feature *feature, uint32_t x, uint32_t y,
                                          uint32_t width, uint32_t height)
{
    if ((x | y | width | height) > UINT8_MAX)
        return false;
    feature->x = (uint8_t)x;
    feature->y = (uint8_t)y;
    feature->width = (uint8_t)width;
    feature->height = (uint8_t)height;
    return true;
}

CVG_INLINE bool cvg_haar_feature_desc_create(cvg_haar_feature_desc *desc, bool tilted,
                                             bool left_is_leaf, bool right_is_leaf,
                                             uint32_t feature_count, uint32_t first_feature)
{
    if (feature_count > 0x1F || first_feature > 0xFFFFFF)
        return false;
    desc->bits = (uint32_t)tilted << 31 | (uint32_t)left_is_leaf << 30 |
                 (uint32_t)right_is_leaf << 29 | feature_count << 24 | first_feature;
    return true;
}

CVG_INLINE bool cvg_haar_is_tilted(cvg_haar_feature_desc desc)
{
    return desc.bits >> 31;
}

CVG_INLINE bool cvg_haar_left_is_leaf(cvg_haar_feature_desc desc)
{
    return desc.bits >> 30 & 1;
}

CVG_INLINE bool cvg_haar_right_is_leaf(cvg_haar_feature_desc desc)
{
    return desc.bits >> 29 & 1;
}

CVG_INLINE uint32_t cvg_haar_feature_count(cvg_haar_feature_desc desc)
{
    return desc.bits >> 24 & 0x1F;
}

CVG_INLINE uint32_t cvg_haar_first_feature(cvg_haar_feature_desc desc)
{
    return desc.bits & 0xFFFFFF;
}

CVG_INLINE cvg_haar_node_desc cvg_haar_leaf(float value)
{
    cvg_haar_node_desc desc;
    desc.leaf_value = value;
    return desc;
}

CVG_INLINE cvg_haar_node_desc cvg_haar_link(uint32_t next_node)
{
    const cvg_haar_node_desc desc = {next_node};
    return desc;
}

CVG_INLINE void cvg_haar_node_set_feature_desc(cvg_haar_node *node, cvg_haar_feature_desc desc)
{
    node->feature_desc = desc;
}

CVG_INLINE void cvg_haar_node_set_threshold(cvg_haar_node *node, float threshold)
{
    node->threshold = threshold;
}

CVG_INLINE void cvg_haar_node_set_left_node_desc(cvg_haar_node *node, cvg_haar_node_desc left)
{
    node->left = left;
}

CVG_INLINE void cvg_haar_node_set_right_node_desc(cvg_haar_node *node, cvg_haar_node_desc right)
{
    node->right = right;
}

CVG_INLINE cvg_haar_feature_desc cvg_haar_node_get_feature_desc(const cvg_haar_node *node)
{
    return node->feature_desc;
}

CVG_INLINE float cvg_haar_node_get_threshold(const cvg_haar_node *node)
{
    return node->threshold;
}

CVG_INLINE cvg_haar_node_desc cvg_haar_node_get_left_node_desc(const cvg_haar_node *node)
{
    return node->left;
}

CVG_INLINE cvg_haar_node_desc cvg_haar_node_get_right_node_desc(const cvg_haar_node *node)
{
    return node->right;
}

CVG_INLINE bool cvg_haar_stage_set_roots(cvg_haar_stage *stage, uint32_t first_root,
                                         uint32_t root_count)
{
    if ((first_root | root_count) > UINT16_MAX)
        return false;
    stage->first_root = (uint16_t)first_root;
    stage->root_count = (uint16_t)root_count;
    return true;
}

CVG_END_C

#endif
