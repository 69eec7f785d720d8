#ifndef CVG_DETECT_GROUP_H
#define CVG_DETECT_GROUP_H

#include "core/buffer.h"
#include "detect/detections.h"

/* Replaces windows by the boxes of cv::groupRectangles with eps 0.2. There is at least one window,
 * and they come scale by scale from the smallest, each scale row by row. */
cvg_status cvg_group_boxes(cvg_box *boxes, size_t *count, const cvg_box_rules *rules,
                           cvg_buffer *scratch);

#endif
