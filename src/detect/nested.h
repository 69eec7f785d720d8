#ifndef CVG_DETECT_NESTED_H
#define CVG_DETECT_NESTED_H

#include <cvgpu/detections.h>

#include "core/buffer.h"

/* cv::groupRectangles' eps: the share of a box's size by which another's edges may differ. */
#define CVG_GROUP_EPS 0.2

/* Removes the grouped boxes that lie in a stronger one, and keeps the order of the others. */
cvg_status cvg_drop_nested(cvg_box *boxes, size_t *count, cvg_buffer *scratch);

#endif
