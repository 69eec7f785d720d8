/* Linear filters on chosen channels of an interleaved frame, in one pass.
 *
 *   frames     8UC1, 8UC2, 8UC3, 8UC4; the output has the same type
 *   separable  1 to 1023 taps each way, Gaussian too
 *   2D         1x1 to 127x127
 *
 * As in imgproc, a filter correlates (the kernel is not flipped), its anchor is tap size / 2, and
 * results are rounded and saturated. */
#ifndef CVGPU_FILTER_H
#define CVGPU_FILTER_H

#include <stdbool.h>

#include "mat.h"

CVG_BEGIN_C

#define CVG_ALL_CHANNELS (~0U)

enum { CVG_MAX_SEPARABLE_TAPS = 1023, CVG_MAX_2D_SIDE = 127 };

/* The numbers are those of cv::BorderTypes. */
typedef enum cvg_border {
    CVG_BORDER_CONSTANT,   /* 000|abcd */
    CVG_BORDER_REPLICATE,  /* aaa|abcd */
    CVG_BORDER_REFLECT,    /* cba|abcd */
    CVG_BORDER_WRAP,       /* bcd|abcd */
    CVG_BORDER_REFLECT_101 /* dcb|abcd */
} cvg_border;

typedef struct cvg_filter_params {
    size_t struct_size;
    int device;
    unsigned channel_mask; /* bit c filters channel c; the others keep the input's values */
    cvg_border border;     /* applies at the edge of a ROI's parent */
    bool isolated;         /* treat a ROI as a whole image */
    bool normalize;        /* divide by the kernel's sum, which may not be zero */
} cvg_filter_params;

static inline cvg_filter_params cvg_filter_defaults(void)
{
    const cvg_filter_params params = {sizeof params,          CVG_DEVICE_AUTO, CVG_ALL_CHANNELS,
                                      CVG_BORDER_REFLECT_101, false,           false};
    return params;
}

/* Immutable: threads and streams may share it. */
typedef struct cvg_filter cvg_filter;

/* In the three calls that create a filter, null `params` means the defaults. Taps are copied. */

/* The bits of cv::GaussianBlur. Sizes are odd, or 0 to follow from sigma. A sigma_y of 0 copies
 * sigma_x, and a sigma that is then 0 follows from the size. */
CVG_API cvg_status cvg_filter_create_gaussian(const cvg_filter_params *params, int width,
                                              int height, double sigma_x, double sigma_y,
                                              cvg_filter **filter);

CVG_API cvg_status cvg_filter_create_separable(const cvg_filter_params *params,
                                               const double *row_taps, int width,
                                               const double *column_taps, int height,
                                               cvg_filter **filter);

/* `taps` holds `height` rows of `width` values. */
CVG_API cvg_status cvg_filter_create_2d(const cvg_filter_params *params, const double *taps,
                                        int width, int height, cvg_filter **filter);

/* `dst` may be `src` or overlap it, at the cost of a copy. */
CVG_API cvg_status cvg_filter_apply(const cvg_filter *filter, const cvg_mat *src, cvg_mat *dst,
                                    cvg_stream *stream);

CVG_API int cvg_filter_device(const cvg_filter *filter);

/* Waits for the filter's GPU first. Takes NULL. */
CVG_API void cvg_filter_destroy(cvg_filter *filter);

CVG_END_C

#endif
