/* From the caller's parameters to the geometry that the paths work with. */
#ifndef CVG_HOG_GEOMETRY_H
#define CVG_HOG_GEOMETRY_H

#include <cvgpu/hog.h>

#include "core/engine.h"
#include "hog/blocks.h"

struct cvg_hog {
    cvg_hog_params params; /* with the sigma and the window stride filled in */
    cvg_hog_job job;       /* all but the mats and locations */
};

/* Checks the parameters, which may be null. It leaves the device as the caller gave it. */
cvg_status cvg_hog_describe(const cvg_hog_params *given, cvg_hog *hog);

/* Fails unless the window fits the blocks. */
cvg_status cvg_hog_check_window(const cvg_hog *hog);
int cvg_hog_descriptor_values(const cvg_hog_geometry *hog);

/* A level for the frame itself or for a resized copy: its size, and its windows. */
void cvg_hog_set_windows(const cvg_hog_geometry *hog, cvg_scan_level *level);
cvg_scan_level cvg_hog_level_of_frame(const cvg_hog_geometry *hog, cvg_size frame);

/* For a grid from cvg_hog_blocks. The second gives the smallest frame with a grid of that size. */
cvg_status cvg_hog_check_blocks(const cvg_hog_geometry *hog, const cvg_mat *blocks);
cvg_size cvg_hog_frame_of_blocks(const cvg_hog_geometry *hog, cvg_size blocks);

cvg_status cvg_hog_check_frame(const cvg_hog *hog, const cvg_mat *frame);

/* Of the mat of a frame's blocks. */
cvg_mat cvg_hog_blocks_shape(const cvg_hog_geometry *hog, const cvg_mat *frame);

/* How far into a ROI's parent the gradients read. */
cvg_size cvg_hog_reach(const cvg_hog *hog);

/* All blocks of the image. */
cvg_hog_area cvg_hog_area_of_image(const cvg_hog_geometry *hog, cvg_mat image, cvg_hog_grids out);

/* The blocks to make are those of the job's locations, of the crops, or else of the areas. */
typedef struct cvg_hog_block_plan {
    const cvg_hog_job *job;
    cvg_hog_crops crops;
    cvg_hog_areas areas;
} cvg_hog_block_plan;

extern const cvg_engine cvg_hog_engines[];

bool cvg_hog_takes_crops(const cvg_engine *engine, const cvg_hog_geometry *hog);

#endif
