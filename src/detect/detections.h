/* A detector's side of cvg_detections. */
#ifndef CVG_DETECT_DETECTIONS_H
#define CVG_DETECT_DETECTIONS_H

#include <cvgpu/detections.h>

#include "core/operation.h"
#include "detect/hits.h"
#include "detect/scales.h"

/* How a detector's hits become boxes. */
typedef struct cvg_box_rules {
    cvg_size window, stride, padding;
    bool cut_to_frame;
    bool in_doubles; /* as in cvg_raw_boxes */
    int min_neighbors;
    bool largest_only;
    int max_count; /* or 0 */
} cvg_box_rules;

typedef struct cvg_scan_layout {
    const struct cvg_detector *detector;
    const cvg_mat *frame; /* in the detector's form */
    const cvg_scales *scales;
} cvg_scan_layout;

/* Refuses a null, and a result that comes twice. */
cvg_status cvg_detections_check_list(cvg_detections *const *detections, int count);

/* Whether any result's list has room for all these windows. */
bool cvg_detections_cannot_overflow(const cvg_scales *scales);

/* Says in the task whether the scan needs cvg_detections_reserve, or refuses it. */
cvg_status cvg_detections_plan(const cvg_detections *detections, cvg_task *task,
                               const cvg_scan_layout *layout);
cvg_status cvg_detections_reserve(cvg_detections *detections, const cvg_task *task,
                                  const cvg_scan_layout *layout);

/* Forgets the earlier result, and gives its list. On a GPU, that has yet to be cleared. */
cvg_status cvg_detections_begin(cvg_detections *detections, const cvg_task *task,
                                const cvg_scan_layout *layout, cvg_hit_list **list);

/* Returns whether the list, or its copy on the host, has overflowed. If so, the next reserving
 * makes enough room. */
bool cvg_detections_ask_for_room(cvg_detections *detections, const cvg_hit_list *list);

/* After a scan is queued on a GPU: prepares for its overflow. */
cvg_status cvg_detections_keep_frame(cvg_detections *detections, const cvg_task *task,
                                     const cvg_scan_layout *layout);

/* Makes up to CVG_JOINED_FRAMES results fetchable. */
cvg_status cvg_detections_end(cvg_detections *const *detections, int count, const cvg_task *task);

#endif
