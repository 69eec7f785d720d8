/* Which windows cv::CascadeClassifier scans. */
#ifndef CVG_CASCADE_SCALES_H
#define CVG_CASCADE_SCALES_H

#include <cvgpu/cascade.h>

#include "detect/pyramid.h"

cvg_status cvg_plan_scales(const cvg_scan_params *params, cvg_size window, cvg_size frame,
                           cvg_scales *scales);

#endif
