/* A detector's side of cvg_detections. */
#ifndef CVG_DETECT_DETECTIONS_H
#define CVG_DETECT_DETECTIONS_H

#include <cvgpu/detections.h>

#include "core/call.h"
#include "detect/hits.h"
#include "detect/pyramid.h"

/* What it takes to turn hits into boxes. */
typedef struct cvg_scan_layout {
    const cvg_level *levels;
    int level_count;
    size_t window_count; /* no fewer than are scanned */
    cvg_size window, stride, padding;
    cvg_size clip;   /* the frame that boxes are cut to, or 0x0 */
    bool in_doubles; /* as in cvg_raw_boxes */
    int min_neighbors;
    bool largest_only;
    int max_count; /* or 0 */
} cvg_scan_layout;

/* A detector does this first, so that a failed call cannot leave an earlier frame's boxes. It
 * refuses a null, and a result that comes twice. */
cvg_status cvg_detections_forget(cvg_detections *const *detections, int count);

/* Gives an empty list with room for every window. */
cvg_status cvg_detections_begin(cvg_detections *detections, const cvg_call *call,
                                const cvg_scan_layout *layout, cvg_hit_list **list);

/* After the scan is queued: makes the result fetchable. */
cvg_status cvg_detections_end(cvg_detections *detections, const cvg_call *call);

#endif
