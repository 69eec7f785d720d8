/* Grouping a scan's hits where they lie, on a GPU. */
#ifndef CVG_DETECT_GPU_GROUPS_H
#define CVG_DETECT_GPU_GROUPS_H

#include "core/cuda_seam.h"
#include "detect/links.h"

CVG_BEGIN_C

/* Of 32 windows, those that are hits. Each of them is a node, numbered from `first_node` on. */
typedef struct __attribute__((aligned(8))) cvg_hit_word {
    uint32_t bits, first_node;
} cvg_hit_word;

/* A cvg_group_sum that starts as zeros, and that atomics can add to. */
typedef struct cvg_node_sum {
    unsigned long long x, y, width, height;
    uint32_t count;
    uint32_t score;         /* as an integer of the same order */
    uint32_t inverse_first; /* ~ the lowest window */
} cvg_node_sum;

typedef struct cvg_found_group {
    cvg_box box;
    uint32_t first_window;
} cvg_found_group;

typedef struct cvg_grouping_counts {
    uint32_t nodes, groups;
} cvg_grouping_counts;

typedef struct cvg_grouping_plan {
    cvg_raw_boxes raw;
    uint32_t hit_count, word_count;
    int min_neighbors;
    /* These three are zeroed. */
    cvg_grouping_counts *counts;
    cvg_hit_word *words;
    cvg_node_sum *sums;
    uint32_t *parents;
    cvg_found_group *groups; /* those of more than min_neighbors windows, in no fixed order */
} cvg_grouping_plan;

CVG_GPU_ONLY int cvg_launch_grouping(const cvg_grouping_plan *plan, void *stream);

CVG_END_C

#endif
