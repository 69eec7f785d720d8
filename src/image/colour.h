/* Changing an 8-bit colour frame's form. */
#ifndef CVG_IMAGE_COLOUR_H
#define CVG_IMAGE_COLOUR_H

#include "core/cuda_seam.h"

CVG_BEGIN_C

struct cvg_task;

/* Into one channel, with the bits of cv::cvtColor; or on a GPU into four, the last of them 0. */
cvg_status cvg_convert_colour(const struct cvg_task *task, const cvg_mat *colour,
                              const cvg_mat *converted);
CVG_GPU_ONLY int cvg_launch_convert(const cvg_mat *colour, const cvg_mat *converted, void *stream);

CVG_END_C

#endif
