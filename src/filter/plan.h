/* What the filter and channel launchers are given. */
#ifndef CVG_FILTER_PLAN_H
#define CVG_FILTER_PLAN_H

#include "core/common.h"

CVG_BEGIN_C

typedef struct cvg_filter_plan {
    cvg_mat src, dst; /* they do not overlap */
    int width, height;
    bool separable;
    /* An 8-bit Gaussian: taps are 256ths, so every sum is exact, and a half is rounded up. */
    bool fixed_point;
    cvg_border border;
    unsigned channel_mask;
    /* 2D: all rows. Separable: the row's taps, then the column's. */
    const float *taps, *gpu_taps;
} cvg_filter_plan;

int cvg_launch_filter(const cvg_filter_plan *plan, void *stream);

enum { CVG_PLANES_PER_LAUNCH = 4 };

/* Moves `count` channels of the frame, from `first` on, to or from as many planes. */
typedef struct cvg_channel_plan {
    cvg_mat frame, planes[CVG_PLANES_PER_LAUNCH];
    int first, count;
    bool merge;
} cvg_channel_plan;

int cvg_launch_channels(const cvg_channel_plan *plan, void *stream);

CVG_END_C

#endif
