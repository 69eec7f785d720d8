/* The CPU path of the filters and the channel operations, which is OpenCV's own functions. All mats
 * are on the host, allocated, and taken as whole images. */
#ifndef CVG_OPENCV_FILTER_H
#define CVG_OPENCV_FILTER_H

#include <stdint.h>

#include <cvgpu/channels.h>
#include <cvgpu/filter.h>

#include "opencv/seam.h"

CVG_BEGIN_C

typedef struct cvg_taps {
    int width, height, anchor_x, anchor_y;
    bool separable;
    double *values; /* 2D: all rows. Separable: the row's taps, then the column's. */
    double scale, delta;
    bool box;
    bool fixed_point; /* cv::GaussianBlur's whole taps for these sigmas; a half is rounded up */
    double sigma_x, sigma_y;
} cvg_taps;

typedef struct cvg_filter_spec {
    cvg_filter_params params;
    cvg_taps taps[4];
    int lead;       /* the first channel that is filtered */
    bool uniform;   /* the others have its taps */
    bool wide;      /* sums need doubles */
    double largest; /* no sum or result is larger; infinite for float input */
} cvg_filter_spec;

/* `dst` gets the area of the result that starts at (x, y). */
cvg_status cvg_opencv_filter(const cvg_filter_spec *spec, const cvg_mat *src, int x, int y,
                             const cvg_mat *dst);

cvg_status cvg_opencv_gaussian_taps(int count, double sigma, double *taps);

enum { CVG_KEPT_CHANNEL = -2 };

/* Each side is one mat or several planes, and at least one side is one mat. */
typedef struct cvg_channel_move {
    const cvg_mat *src, *dst;
    int src_count, dst_count;
    const int *order;  /* for each output channel: an input channel, constant or kept */
    uint64_t constant; /* its bits */
} cvg_channel_move;

cvg_status cvg_opencv_move_channels(const cvg_channel_move *move);

/* Writes one value of that depth. */
cvg_status cvg_opencv_scalar_bits(double value, cvg_depth depth, void *bits);

CVG_END_C

#endif
