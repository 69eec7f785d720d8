/* Which windows cv::CascadeClassifier scans. */
#ifndef CVG_CASCADE_SCALES_H
#define CVG_CASCADE_SCALES_H

#include <cvgpu/cascade.h>

#include "detect/pyramid.h"

/* One level, with a window at every pixel. */
void cvg_plan_one_scale(float scale, cvg_size window, cvg_size frame, cvg_scales *scales);

cvg_status cvg_plan_scales(const cvg_scan_params *params, cvg_size window, cvg_size frame,
                           cvg_scales *scales);

#endif
