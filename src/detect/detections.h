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
    cvg_box_rules rules;
    cvg_size frame;
    const cvg_scales *scales;
} cvg_scan_layout;

/* A detector does this first, so that a failed call cannot leave an earlier frame's boxes. It
 * refuses a null, and a result that comes twice. */
cvg_status cvg_detections_forget(cvg_detections *const *detections, int count,
                                 const cvg_stream *stream);

/* Whether the scan can begin without cvg_detections_reserve. */
bool cvg_detections_fit(const cvg_detections *detections, const cvg_task *task,
                        const cvg_scan_layout *layout);
cvg_status cvg_detections_reserve(cvg_detections *detections, const cvg_task *task,
                                  const cvg_scan_layout *layout);

/* Gives an empty list with room for every window. */
cvg_status cvg_detections_begin(cvg_detections *detections, const cvg_task *task,
                                const cvg_scan_layout *layout, cvg_hit_list **list);

/* After the scan is queued: makes the result fetchable. */
cvg_status cvg_detections_end(cvg_detections *detections, const cvg_task *task);

#endif
