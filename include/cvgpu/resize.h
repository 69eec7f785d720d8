/* Resizing, as cv::resize does it. docs/images.md gives the accuracy.
 *
 *   depths    8U, 16U, 16S, 32F
 *   channels  1 to 4
 *
 * This runs on the stream's device. With a null stream it runs on the GPU that holds any of the
 * mats, or else on the CPU. A ROI is a whole image. */
#ifndef CVGPU_RESIZE_H
#define CVGPU_RESIZE_H

#include "mat.h"

CVG_BEGIN_C

/* The numbers are those of cv::InterpolationFlags. */
typedef enum cvg_interpolation {
    CVG_NEAREST = 0,
    CVG_LINEAR = 1,
    CVG_AREA = 3,
    CVG_LINEAR_EXACT = 5
} cvg_interpolation;

typedef struct cvg_resize_params {
    size_t struct_size;
    unsigned stamp;
    cvg_interpolation interpolation;
    cvg_size size; /* of the result; 0x0 to use the factors */
    double factor_x, factor_y;
} cvg_resize_params;

/* Linear, to that size, with factors of 0. */
CVG_API cvg_status cvg_resize_params_init(cvg_resize_params *params, size_t size, int width,
                                          int height);

static inline cvg_resize_params cvg_resize_defaults(int width, int height)
{
    cvg_resize_params params;
    cvg_resize_params_init(&params, sizeof params, width, height);
    return params;
}

/* The result's size for a frame of that size. */
CVG_API cvg_status cvg_resized_size(const cvg_resize_params *params, cvg_size frame,
                                    cvg_size *result);

/* `dst` may overlap `src`, at the cost of a copy. */
CVG_API cvg_status cvg_resize(const cvg_resize_params *params, const cvg_mat *src, cvg_mat *dst,
                              cvg_stream *stream);

/* The same for `count` frames of any sizes, such as the crops of a detection. */
CVG_API cvg_status cvg_resize_batch(const cvg_resize_params *params, const cvg_mat *src,
                                    cvg_mat *dst, int count, cvg_stream *stream);

CVG_END_C

#endif
