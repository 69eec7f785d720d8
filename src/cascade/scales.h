/* Which windows cv::CascadeClassifier scans. */
#ifndef CVG_CASCADE_SCALES_H
#define CVG_CASCADE_SCALES_H

#include <cvgpu/cascade.h>

#include "detect/pyramid.h"

enum { CVG_MAX_SCALES = 1024 };

typedef struct cvg_scales {
    cvg_level levels[CVG_MAX_SCALES];
    int count;
    size_t windows, words; /* no fewer than are scanned, and the words of their bitmap */
    size_t batch_bytes;    /* the pixels of the largest batch */
} cvg_scales;

cvg_status cvg_plan_scales(const cvg_scan_params *params, cvg_size window, cvg_size frame,
                           cvg_scales *scales);

#endif
