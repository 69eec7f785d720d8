/* What the launcher of cv::resize's methods is given. */
#ifndef CVG_IMAGE_RESIZE_H
#define CVG_IMAGE_RESIZE_H

#include <cvgpu/resize.h>

#include "core/cuda_seam.h"

CVG_BEGIN_C

/* What OpenCV really does, which depends on the factors too. */
typedef enum cvg_resize_method {
    CVG_PICK,
    CVG_BLEND,       /* 8-bit frames with 11-bit weights, the others in floats */
    CVG_BLEND_EDGES, /* the same, with the weights of INTER_AREA where it enlarges */
    CVG_BLEND_EXACTLY,
    CVG_AVERAGE_CELLS, /* by whole factors */
    CVG_AVERAGE_AREAS
} cvg_resize_method;

typedef struct cvg_resize_axis {
    double factor, ratio; /* result pixels to one of the source, and the inverse */
} cvg_resize_axis;

typedef struct cvg_resizing {
    cvg_mat src, dst; /* they do not overlap */
    cvg_resize_axis x, y;
    cvg_resize_method method;
} cvg_resizing;

/* Up to CVG_MOST_TOGETHER frames, of any types. */
CVG_GPU_ONLY int cvg_launch_resize(const cvg_resizing *frames, int count, void *stream);

CVG_END_C

#endif
