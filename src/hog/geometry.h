/* From the caller's parameters to the geometry that the paths work with. */
#ifndef CVG_HOG_GEOMETRY_H
#define CVG_HOG_GEOMETRY_H

#include <cvgpu/hog.h>

#include "hog/blocks.h"

struct cvg_hog {
    cvg_hog_params params; /* with the sigma and the window stride filled in */
    cvg_hog_job job;       /* all but the mats and places */
};

/* Checks the parameters, which may be null. It leaves the device as the caller gave it. */
cvg_status cvg_hog_describe(const cvg_hog_params *given, cvg_hog *hog);

/* Fails unless the window fits the blocks. */
cvg_status cvg_hog_check_window(const cvg_hog *hog);
int cvg_hog_descriptor_values(const cvg_hog_geometry *hog);

/* A level for the frame itself or for a resized copy: its size, and its windows. */
void cvg_hog_set_windows(const cvg_hog_geometry *hog, cvg_level *level);
cvg_level cvg_hog_level_of_frame(const cvg_hog_geometry *hog, cvg_size frame);

/* Checks a grid from cvg_hog_blocks, and gives the smallest frame that has it. */
cvg_status cvg_hog_check_blocks(const cvg_hog_geometry *hog, const cvg_mat *blocks,
                                cvg_size *frame);

/* Checks a frame, and gives its shape. */
cvg_status cvg_hog_check_frame(const cvg_hog *hog, const cvg_mat *frame, cvg_hog_shape *shape);

bool cvg_hog_is_usual(const cvg_hog_geometry *hog);

/* How far into a ROI's parent the gradients read. */
cvg_size cvg_hog_reach(const cvg_hog *hog);

/* Runs the job on the call's device: for these levels of its frame, or if null for its places. */
struct cvg_call;
cvg_status cvg_hog_make_blocks(const struct cvg_call *call, const cvg_hog_job *job,
                               const cvg_pyramid_batch *batch);

/* All blocks of the job's frame. */
cvg_status cvg_hog_make_grid(const struct cvg_call *call, const cvg_hog_job *job,
                             const cvg_mat *blocks);

/* Stages the frame with as much of its parent as the padding reaches, and makes the job's own. */
cvg_status cvg_hog_begin_job(struct cvg_call *call, const cvg_hog *hog, const cvg_mat *frame,
                             const cvg_mat *output, cvg_hog_job *job);

#endif
