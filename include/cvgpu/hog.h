/* HOG: the block histograms of a frame, and window descriptors made from them.
 *
 *   frames  8UC1, 8UC3, 8UC4 (the fourth channel is ignored)
 *   blocks  32FC1: a row for each row of blocks, holding its blocks from left to right
 *
 * Value (cell_x * cells down + cell_y) * bins + b of a block is bin b of that cell. Bin b is
 * centred on a gradient of (b + 0.5) * 180 / bins degrees (360 if signed), turning from +x (right)
 * to +y (down). A ROI's gradients read its parent's pixels. docs/hog.md has a picture, and the
 * limits. */
#ifndef CVGPU_HOG_H
#define CVGPU_HOG_H

#include <stdbool.h>

#include "mat.h"

CVG_BEGIN_C

typedef struct cvg_hog_params {
    size_t struct_size;
    unsigned stamp;
    int device;
    cvg_size block, block_stride, cell;
    int bins;
    int max_levels; /* of a detection's pyramid */
    bool signed_gradients;
    bool gamma;          /* take gradients of the pixels' square roots */
    bool normalize;      /* false gives the histograms before L2-Hys */
    double window_sigma; /* of the Gaussian weight over a block; 0 for (width + height) / 8 */
    double clip;         /* the L2-Hys threshold */
    cvg_size padding;    /* reflected pixels round the frame, rounded up as OpenCV does */
    cvg_size window;     /* only descriptors and detectors need it to fit the blocks */
    /* 0x0 for the block stride. Blocks lie at the greatest common divisor of the two strides. */
    cvg_size window_stride;
} cvg_hog_params;

/* The values of cv::HOGDescriptor's constructor without arguments. */
CVG_API cvg_status cvg_hog_params_init(cvg_hog_params *params, size_t size);

static inline cvg_hog_params cvg_hog_defaults(void)
{
    cvg_hog_params params;
    cvg_hog_params_init(&params, sizeof params);
    return params;
}

typedef struct cvg_hog_shape {
    size_t struct_size;
    int rows, cols;   /* of blocks */
    int values;       /* in one block; the mat of blocks has cols * values columns */
    cvg_size pitch;   /* pixels from one block to the next */
    cvg_point origin; /* of the first block and the first window: minus the padding */
    /* These are 0 if the window does not fit the blocks. */
    int window_rows, window_cols;
    int descriptor_values;
} cvg_hog_shape;

/* Of the blocks in a descriptor. */
typedef enum cvg_hog_order {
    CVG_HOG_BY_COLUMNS, /* as cv::HOGDescriptor, and its detectors, have them */
    CVG_HOG_BY_ROWS
} cvg_hog_order;

/* Immutable: threads and streams may share it. */
typedef struct cvg_hog cvg_hog;

/* Null `params` means the defaults. */
CVG_API cvg_status cvg_hog_create(const cvg_hog_params *params, cvg_hog **hog);

/* A frame too small for a block, or for a window, has none of them. */
CVG_API cvg_status cvg_hog_query_shape(const cvg_hog *hog, cvg_size frame, cvg_hog_shape *shape);

static inline cvg_status cvg_hog_get_shape(const cvg_hog *hog, cvg_size frame, cvg_hog_shape *shape)
{
    if (shape)
        shape->struct_size = sizeof *shape;
    return cvg_hog_query_shape(hog, frame, shape);
}

/* The frame must hold a block. */
CVG_API cvg_status cvg_hog_blocks(const cvg_hog *hog, const cvg_mat *frame, cvg_mat *blocks,
                                  cvg_stream *stream);

/* The same for `count` frames of any sizes and types, each with its own mat of blocks. */
CVG_API cvg_status cvg_hog_blocks_batch(const cvg_hog *hog, const cvg_mat *frames, cvg_mat *blocks,
                                        int count, cvg_stream *stream);

/* `descriptors` is 32FC1, with a row for each window; without windows it stays empty. Null
 * `locations` means all windows, row by row. Otherwise it is a host array of `count` top left
 * corners in the frame's pixels, whose windows lie inside the padded frame. */
CVG_API cvg_status cvg_hog_descriptors(const cvg_hog *hog, const cvg_mat *frame,
                                       const cvg_point *locations, int count, cvg_hog_order order,
                                       cvg_mat *descriptors, cvg_stream *stream);

/* All windows of `count` frames or crops, one frame's rows after another's. `descriptors` is one
 * mat, and may not overlap a frame. */
CVG_API cvg_status cvg_hog_descriptors_batch(const cvg_hog *hog, const cvg_mat *frames, int count,
                                             cvg_hog_order order, cvg_mat *descriptors,
                                             cvg_stream *stream);

/* cvg_hog_descriptors, from the result of cvg_hog_blocks. Each location is a block's corner. */
CVG_API cvg_status cvg_hog_descriptors_from_blocks(const cvg_hog *hog, const cvg_mat *blocks,
                                                   const cvg_point *locations, int count,
                                                   cvg_hog_order order, cvg_mat *descriptors,
                                                   cvg_stream *stream);

CVG_API int cvg_hog_device(const cvg_hog *hog);

/* Does not wait, and work that is queued still runs. Takes NULL. */
CVG_API void cvg_hog_destroy(cvg_hog *hog);

CVG_END_C

#endif
