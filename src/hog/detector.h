#ifndef CVG_HOG_DETECTOR_H
#define CVG_HOG_DETECTOR_H

#include <cvgpu/hog_detector.h>

#include "detect/detections.h"
#include "hog/geometry.h"
#include "hog/windows.h"

struct cvg_hog_detector {
    cvg_hog hog;
    cvg_score_plan plan; /* all but the grids and the outputs */
    cvg_buffer weights;  /* on the detector's device */
};

/* Checks a model's coefficients against its window, and counts them. */
cvg_status cvg_hog_check_coefficients(const cvg_hog *hog, const cvg_mat *coefficients, int *count);
float cvg_hog_coefficient(const cvg_mat *coefficients, int index);

cvg_status cvg_hog_score_levels(const cvg_call *call, const cvg_score_plan *plan,
                                const cvg_pyramid_batch *batch);

/* For hits that are neither grouped nor clipped. */
cvg_scan_layout cvg_hog_layout(const cvg_hog *hog, const cvg_scales *scales);

#endif
