/* Inside cvg_detections.
 *
 * Room for every window of a cascade would be 17 bytes a pixel, nearly all of it never used. So a
 * list is short: it has the bytes of the frame. A scan that overflows it is made again, into a
 * longer list that then stays. On the CPU that happens at once. On a GPU the frame is put where the
 * hits were, and the fetch scans that. A graph's replay and a kernel that reads raw boxes cannot,
 * so their lists have room for every window. */
#ifndef CVG_DETECT_RESULT_H
#define CVG_DETECT_RESULT_H

#include "core/buffer.h"
#include "detect/driver.h"

/* This many hits come to the host with their count. If there are more, the fetch groups them on
 * the GPU, or makes a second copy. */
constexpr size_t CVG_EARLY_HITS = 4096;
constexpr size_t CVG_EARLY_BYTES = sizeof(cvg_hit_list) + CVG_EARLY_HITS * sizeof(cvg_hit);

/* What it takes to scan a frame again, after its handle and its mat have gone. */
typedef struct cvg_rescan {
    cvg_detector detector; /* with a reference to its model */
    cvg_mat frame;
    alignas(max_align_t) char arguments[CVG_MOST_ARGUMENT_BYTES];
} cvg_rescan;

struct cvg_detections {
    cvg_context context;
    bool has_result;
    bool listed; /* while a batch is searched for repeats */
    bool frozen; /* a captured graph holds the addresses of `list` and `early` */
    void *done;  /* an event after the latest work on it */

    size_t room;         /* for hits, in the list */
    size_t least_room;   /* that it keeps from now on, if there are as many windows */
    size_t most_windows; /* of the scans that it has been made ready for */
    size_t most_words;   /* in the bitmap of windows, of the scans that it has had */

    cvg_box_rules rules;
    cvg_size clip; /* as in cvg_raw_boxes */
    int scale_count;

    cvg_buffer list, gpu_scales, gpu_grouping;
    cvg_hit_list *early;                      /* a pinned block */
    cvg_buffer scales, hits, boxes, grouping; /* on the host */
    cvg_rescan rescan;
};

/* detections.c */

cvg_status cvg_detections_check_result(const cvg_detections *detections);
cvg_raw_boxes cvg_detections_describe(const cvg_detections *detections, const cvg_hit *hits,
                                      const cvg_buffer *scales);
/* In the memory of the device that scanned. A GPU's scales have to be stored first. */
cvg_raw_boxes cvg_detections_in_place(const cvg_detections *detections);

/* hit_list.c. All but the first are for a GPU, inside the result's context. */

void cvg_detections_free_list(cvg_detections *detections);
cvg_status cvg_detections_wait(const cvg_detections *detections);
int cvg_detections_store_scales(const cvg_detections *detections, void *cuda);
/* Waits. */
cvg_status cvg_read_from_gpu(const void *from, void *to, size_t bytes, void *cuda);

/* Before and after the task's work on the list. */
cvg_status cvg_detections_follow(cvg_detections *detections, const cvg_task *task);
cvg_status cvg_detections_mark_done(const cvg_detections *detections, const cvg_task *task);

/* The first loses the hits and does not wait. The second waits, and keeps those that were not lost
 * to an overflow. */
cvg_status cvg_detections_grow_in_turn(cvg_detections *detections, const cvg_task *task,
                                       size_t room);
cvg_status cvg_detections_grow_now(cvg_detections *detections, size_t room);

/* gpu_groups.c */

/* As cvg_group_boxes, from a complete scan into the result's boxes. */
cvg_status cvg_group_on_gpu(cvg_detections *detections, void *cuda, size_t *count);

/* rescan.c */

/* Waits for the latest scan, and makes it again if it overflowed. */
cvg_status cvg_detections_complete(cvg_detections *detections);

#endif
