/* From windows to boxes. */
#ifndef CVG_DETECT_GROUP_H
#define CVG_DETECT_GROUP_H

#include "core/buffer.h"
#include "detect/detections.h"
#include "detect/links.h"

/* Replaces windows by the boxes of their groups, nested ones too. There is at least one window, and
 * they come scale by scale from the smallest, each scale row by row. */
cvg_status cvg_group_boxes(cvg_box *boxes, size_t *count, const cvg_box_rules *rules,
                           cvg_buffer *scratch);

/* By mean shift instead, from `*count` hits in that order. */
cvg_status cvg_find_peaks(const cvg_raw_boxes *raw, double least_height, cvg_box *boxes,
                          size_t *count, cvg_buffer *scratch);

static inline void cvg_add_to_group(cvg_group_sum *sum, const cvg_box *box)
{
    sum->x += box->rect.x;
    sum->y += box->rect.y;
    sum->width += box->rect.width;
    sum->height += box->rect.height;
    sum->count++;
    sum->score = box->score > sum->score ? box->score : sum->score;
}

/* Writes a box for each group that is large enough, and counts them. */
size_t cvg_average_groups(const cvg_group_sum *sums, int count, const cvg_box_rules *rules,
                          cvg_box *boxes);

#endif
