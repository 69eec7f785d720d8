/* Windows on a grid of blocks: their descriptors and their scores. */
#ifndef CVG_HOG_WINDOWS_H
#define CVG_HOG_WINDOWS_H

#include "detect/hits.h"
#include "hog/blocks.h"

CVG_BEGIN_C

typedef struct cvg_gather_plan {
    cvg_hog_geometry hog;
    cvg_mat blocks, out;
    const cvg_point *locations; /* in pixels; null for all windows */
    int window_cols;
    bool by_rows;
} cvg_gather_plan;

/* The first value of that descriptor's top left block. */
CVG_INLINE const char *cvg_descriptor_origin(const cvg_gather_plan *plan, int window)
{
    const cvg_hog_geometry *const hog = &plan->hog;
    const int col = plan->locations
                        ? (plan->locations[window].x + hog->padding.width) / hog->pitch.width
                        : window % plan->window_cols * hog->window_step.width;
    const int row = plan->locations
                        ? (plan->locations[window].y + hog->padding.height) / hog->pitch.height
                        : window / plan->window_cols * hog->window_step.height;
    return (const char *)plan->blocks.data + row * plan->blocks.step +
           sizeof(float) * col * hog->values;
}

/* Bytes from there to a descriptor's block number `block`. */
CVG_INLINE size_t cvg_descriptor_offset(const cvg_gather_plan *plan, int block)
{
    const cvg_hog_geometry *const hog = &plan->hog;
    const cvg_size count = hog->window_blocks;
    const size_t col = plan->by_rows ? block % count.width : block / count.height;
    const size_t row = plan->by_rows ? block / count.width : block % count.height;
    return row * hog->block_step.height * plan->blocks.step +
           sizeof(float) * col * hog->block_step.width * hog->values;
}

cvg_status cvg_hog_descriptors_on_cpu(const cvg_gather_plan *plan);
CVG_GPU_ONLY int cvg_launch_hog_descriptors(const cvg_gather_plan *plan, void *stream);

typedef struct cvg_score_plan {
    cvg_hog_geometry hog;
    cvg_hog_grids grids;
    const float *weights; /* in the order of a CVG_HOG_BY_ROWS descriptor */
    float bias;
    /* Scores go to the map of a single level, if there is one, or else hits go to the list. */
    cvg_mat map;
    cvg_hit_list *hits;
    double threshold;
} cvg_score_plan;

CVG_INLINE void cvg_report_score(const cvg_score_plan *plan, const cvg_scan_level *level, int col,
                                 int row, float sum)
{
    const cvg_hit hit = {32 * cvg_level_word(level, row, 0) + (uint32_t)col, sum + plan->bias};
    if (plan->map.data)
        ((float *)((char *)plan->map.data + row * plan->map.step))[col] = hit.score;
    else if (hit.score >= plan->threshold)
        cvg_add_hit(plan->hits, hit);
}

cvg_status cvg_hog_scores_on_cpu(const cvg_score_plan *plan, const cvg_level_group *group);
CVG_GPU_ONLY int cvg_launch_hog_scores(const cvg_score_plan *plan, const cvg_level_group *group,
                                       void *stream);

CVG_END_C

#endif
