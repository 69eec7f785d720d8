/* Block-only HOG: the normalised block histograms of a frame, with no window descriptors.
 *
 *   frames    8UC1, 8UC3, 8UC4 (the fourth channel is ignored), at least 16x16
 *   geometry  cv::HOGDescriptor's default: 16x16 blocks every 8 pixels, 8x8 cells, 9 bins
 *   output    32FC1: a row for each row of blocks, holding its blocks from left to right
 *
 * Value (2 * cell_x + cell_y) * 9 + b of a block is bin b of that cell. Bin b is centred on a
 * gradient of 10 + 20 b degrees, modulo 180, turning from +x (right) to +y (down). A ROI's
 * gradients read its parent's pixels. */
#ifndef CVGPU_HOG_H
#define CVGPU_HOG_H

#include <stdbool.h>

#include "mat.h"

CVG_BEGIN_C

typedef struct cvg_hog_params {
    size_t struct_size;
    int device;
    bool gamma;          /* take gradients of the pixels' square roots */
    double window_sigma; /* of the Gaussian weight over a block; 0 for (width + height) / 8 */
    double clip;         /* the L2-Hys threshold */
} cvg_hog_params;

/* The values of cv::HOGDescriptor's constructor without arguments. */
static inline cvg_hog_params cvg_hog_defaults(void)
{
    const cvg_hog_params params = {sizeof params, CVG_DEVICE_AUTO, true, 0, 0.2};
    return params;
}

typedef struct cvg_hog_shape {
    int rows, cols; /* of blocks */
    int values;     /* in one block; the output mat has cols * values columns */
} cvg_hog_shape;

/* Immutable: threads and streams may share it. */
typedef struct cvg_hog cvg_hog;

/* Null `params` means the defaults. */
CVG_API cvg_status cvg_hog_create(const cvg_hog_params *params, cvg_hog **hog);

CVG_API cvg_status cvg_hog_get_shape(const cvg_hog *hog, cvg_size frame, cvg_hog_shape *shape);

CVG_API cvg_status cvg_hog_blocks(const cvg_hog *hog, const cvg_mat *frame, cvg_mat *blocks,
                                  cvg_stream *stream);

CVG_API int cvg_hog_device(const cvg_hog *hog);

/* Waits for the handle's GPU first. Takes NULL. */
CVG_API void cvg_hog_destroy(cvg_hog *hog);

CVG_END_C

#endif
