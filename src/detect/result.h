/* Inside cvg_detections: detections.c fills it, and fetch.c reads it. */
#ifndef CVG_DETECT_RESULT_H
#define CVG_DETECT_RESULT_H

#include "core/buffer.h"
#include "detect/detections.h"

/* This many hits come to the host with their count. More need a second copy, at the fetch. */
constexpr size_t CVG_EARLY_HITS = 4096;

struct cvg_detections {
    int device;
    bool has_result;
    bool listed;  /* while a batch is searched for repeats */
    bool frozen;  /* a captured graph holds the addresses of `list` and `early` */
    void *stream; /* the CUDA stream of the latest work on it: compared, never used */
    void *done;   /* an event after that work */

    cvg_box_rules rules;
    cvg_size clip; /* as in cvg_raw_boxes */
    int scale_count;

    cvg_buffer list, gpu_scales;
    void *early;                              /* a pinned block */
    cvg_buffer scales, hits, boxes, grouping; /* on the host */
};

cvg_status cvg_detections_check_result(const cvg_detections *detections);
cvg_status cvg_detections_wait(const cvg_detections *detections);
cvg_raw_boxes cvg_detections_describe(const cvg_detections *detections, const cvg_hit *hits,
                                      const cvg_buffer *scales);

#endif
