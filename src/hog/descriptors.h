/* What a batch of descriptors takes from a single frame's. */
#ifndef CVG_HOG_DESCRIPTORS_H
#define CVG_HOG_DESCRIPTORS_H

#include "core/call.h"
#include "hog/geometry.h"

/* Checks the order, and that the window fits the blocks. */
cvg_status cvg_hog_check_order(const cvg_hog *hog, cvg_hog_order order);

/* All windows of a checked frame, into a mat on the call's device. */
cvg_status cvg_hog_describe_frame(cvg_call *call, const cvg_hog *hog, const cvg_mat *frame,
                                  cvg_hog_order order, const cvg_mat *out);

#endif
