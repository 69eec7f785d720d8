/* Crops: frames of one window each. On a GPU, the descriptors of a run of them are one launch. */
#ifndef CVG_HOG_CROPS_H
#define CVG_HOG_CROPS_H

#include "core/operation.h"
#include "hog/geometry.h"

constexpr int CVG_CROPS_A_STORE = 2044; /* what one launch carries to the GPU */

typedef struct cvg_crop_table {
    cvg_hog_crop *on_gpu; /* with room for the longest run */
    cvg_hog_crop part[CVG_CROPS_A_STORE];
} cvg_crop_table;

int64_t cvg_hog_count_windows(const cvg_hog *hog, const cvg_mat *frame);

/* How many of the frames, from the first on, can share a launch. */
int cvg_hog_run_of_crops(const cvg_hog *hog, const cvg_mat *frames, int count);

/* Queues the table of such a run, and describes it. */
cvg_status cvg_hog_list_crops(const cvg_task *task, const cvg_hog *hog, const cvg_mat *frames,
                              int count, cvg_crop_table *table, cvg_hog_crops *crops);

#endif
