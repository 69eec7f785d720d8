/* Linear filters on chosen channels of an interleaved frame, in one call.
 *
 *   depths    8U, 16U, 16S, 32S, 32F, 64F, from any to any
 *   channels  1 to 4
 *
 * Integer results are rounded and saturated. docs/filtering.md gives the accuracy. */
#ifndef CVGPU_FILTER_H
#define CVGPU_FILTER_H

#include "border.h"
#include "kernel.h"
#include "mat.h"

CVG_BEGIN_C

#define CVG_ALL_CHANNELS (~0U)

typedef struct cvg_filter_params {
    size_t struct_size;
    unsigned stamp;
    int device;
    cvg_depth depth, out_depth;
    int channels;
    unsigned channel_mask; /* bit c filters channel c; the others keep the input's values */
    cvg_border border_x;   /* at the left and right of a ROI's parent */
    cvg_border border_y;   /* at its top and bottom */
    bool isolated;         /* do not read a ROI's parent */
    double border_value[4];
} cvg_filter_params;

/* For frames of this type, in and out: the automatic device, all channels and REFLECT_101. */
CVG_API cvg_status cvg_filter_params_init(cvg_filter_params *params, size_t size, cvg_depth depth,
                                          int channels);

static inline cvg_filter_params cvg_filter_defaults(cvg_depth depth, int channels)
{
    cvg_filter_params params;
    cvg_filter_params_init(&params, sizeof params, depth, channels);
    return params;
}

/* Immutable: threads and streams may share it. */
typedef struct cvg_filter cvg_filter;

/* `count` is 1, for one kernel on all channels, or the number of channels. Taps are copied, and the
 * kernel of a channel outside the mask may be all zero. */
CVG_API cvg_status cvg_filter_create(const cvg_filter_params *params, const cvg_kernel *kernels,
                                     int count, cvg_filter **filter);

/* `dst` may be `src` or overlap it, at the cost of a copy. */
CVG_API cvg_status cvg_filter_apply(const cvg_filter *filter, const cvg_mat *src, cvg_mat *dst,
                                    cvg_stream *stream);

/* The same for `count` frames of any sizes, as if they were filtered in turn. */
CVG_API cvg_status cvg_filter_apply_batch(const cvg_filter *filter, const cvg_mat *src,
                                          cvg_mat *dst, int count, cvg_stream *stream);

CVG_API int cvg_filter_device(const cvg_filter *filter);

/* Does not wait, and work that is queued still runs. Takes NULL. */
CVG_API void cvg_filter_destroy(cvg_filter *filter);

CVG_END_C

#endif
