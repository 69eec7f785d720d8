/* Erosion, dilation and what is made of them, with the bits of cv::morphologyEx.
 *
 *   depths    8U, 16U, 16S, 32F; hit-or-miss takes 8U
 *   channels  1 to 4
 *
 * A NaN in a window makes its result NaN. Only the first pass reads a ROI's parent: each later one
 * has its border at the ROI's edge. */
#ifndef CVGPU_MORPHOLOGY_H
#define CVGPU_MORPHOLOGY_H

#include <float.h>

#include "filter.h"

CVG_BEGIN_C

/* The numbers are those of cv::MorphTypes. */
typedef enum cvg_morph_operation {
    CVG_ERODE,
    CVG_DILATE,
    CVG_OPEN,
    CVG_CLOSE,
    CVG_GRADIENT,
    CVG_TOP_HAT,
    CVG_BLACK_HAT,
    CVG_HIT_OR_MISS
} cvg_morph_operation;

/* The numbers are those of cv::MorphShapes. */
typedef enum cvg_element_shape {
    CVG_RECTANGLE,
    CVG_CROSS,
    CVG_ELLIPSE,
    CVG_DIAMOND
} cvg_element_shape;

/* Of an element's sides, of a full rectangle's after its iterations, and of the iterations. */
enum { CVG_MAX_ELEMENT_SIDE = 4095 };

/* As a border value: the depth's largest for an erosion, and its smallest for a dilation. */
#define CVG_NEUTRAL_BORDER DBL_MAX

typedef struct cvg_morphology_params {
    size_t struct_size;
    unsigned stamp;
    int device;
    cvg_depth depth;
    int channels;
    unsigned channel_mask; /* bit c filters channel c; the others keep the input's values */
    cvg_morph_operation operation;
    /* Row by row, or NULL for a full rectangle. A cell that is not 0 is in the window. For
     * hit-or-miss, 1 has to be foreground, -1 background, and any other may be either. */
    const signed char *element;
    int width, height;      /* both 0 for a full 3x3 */
    int anchor_x, anchor_y; /* -1 for the centre */
    int iterations;
    cvg_border border;
    bool isolated; /* do not read a ROI's parent */
    double border_value[4];
} cvg_morphology_params;

/* The automatic device, all channels, a full 3x3 once, and a constant neutral border. */
CVG_API cvg_status cvg_morphology_params_init(cvg_morphology_params *params, size_t size,
                                              cvg_morph_operation operation, cvg_depth depth,
                                              int channels);

static inline cvg_morphology_params cvg_morphology_defaults(cvg_morph_operation operation,
                                                            cvg_depth depth, int channels)
{
    cvg_morphology_params params;
    cvg_morphology_params_init(&params, sizeof params, operation, depth, channels);
    return params;
}

/* For cvg_filter_apply. The element is copied. */
CVG_API cvg_status cvg_filter_create_morphology(const cvg_morphology_params *params,
                                                cvg_filter **filter);

/* Writes the 0s and 1s of cv::getStructuringElement, row by row. Only a cross uses the anchor. */
CVG_API cvg_status cvg_structuring_element(cvg_element_shape shape, int width, int height,
                                           int anchor_x, int anchor_y, signed char *element);

CVG_END_C

#endif
