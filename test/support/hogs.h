/* HOG geometries and detectors for tests. */
#ifndef CVG_TEST_HOGS_H
#define CVG_TEST_HOGS_H

#include "support/mats.h"

CVG_BEGIN_C

/* The defaults, on the test's device. */
cvg_hog_params hog_params(void);
cvg_hog *make_hog(cvg_hog_params params);

/* Any geometry, or Dalal and Triggs' with any window, stride and padding. OpenCV can run it. */
cvg_hog_params random_hog_params(bool dalal_triggs);

/* A real area that holds a few windows, in a parent. */
cvg_mat random_hog_frame(const cvg_hog_params *params);

/* Compares raw and grouped boxes, at a threshold from scan.threshold up that no window is near.
 * Returns the number of raw ones. */
size_t assert_hog_detects_like_opencv(const cvg_hog_params *params, const cvg_mat *coefficients,
                                      cvg_hog_scan_params scan, const cvg_mat *frame);

CVG_END_C

#endif
