/* Which windows cv::CascadeClassifier scans. */
#ifndef CVG_CASCADE_SCALES_H
#define CVG_CASCADE_SCALES_H

#include <cvgpu/cascade.h>

#include "detect/scales.h"

cvg_scan_level cvg_level_of_every_window(float scale, cvg_size window, cvg_size frame);

cvg_status cvg_plan_scales(const cvg_scan_params *params, cvg_size window, cvg_size frame,
                           cvg_scales *scales);

#endif
