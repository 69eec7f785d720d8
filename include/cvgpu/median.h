/* The median of each square window, with the bits of cv::medianBlur.
 *
 *   depths    8U, 16U, 16S, 32F, at every size
 *   channels  1 to 4
 *
 * As in OpenCV, the border is replicated and a ROI is a whole image. A NaN in a window makes its
 * result NaN. */
#ifndef CVGPU_MEDIAN_H
#define CVGPU_MEDIAN_H

#include "filter.h"

CVG_BEGIN_C

enum { CVG_MAX_MEDIAN_SIZE = 1023 };

typedef struct cvg_median_params {
    size_t struct_size;
    unsigned stamp;
    int device;
    cvg_depth depth;
    int channels;
    unsigned channel_mask; /* bit c filters channel c; the others keep the input's values */
    int size;              /* the window's side: odd */
} cvg_median_params;

/* The automatic device, all channels and a size of 3. */
CVG_API cvg_status cvg_median_params_init(cvg_median_params *params, size_t size, cvg_depth depth,
                                          int channels);

static inline cvg_median_params cvg_median_defaults(cvg_depth depth, int channels)
{
    cvg_median_params params;
    cvg_median_params_init(&params, sizeof params, depth, channels);
    return params;
}

/* For cvg_filter_apply. */
CVG_API cvg_status cvg_filter_create_median(const cvg_median_params *params, cvg_filter **filter);

CVG_END_C

#endif
