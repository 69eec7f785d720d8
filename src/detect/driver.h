/* The one way through a detection, for HOG and for cascades: the frame is brought into the
 * detector's form, its levels are made a group at a time, and the detector scans each group. */
#ifndef CVG_DETECT_DRIVER_H
#define CVG_DETECT_DRIVER_H

#include "core/operation.h"
#include "detect/detections.h"

/* What a detector scans, and where the windows that pass go. */
typedef struct cvg_scan {
    cvg_mat frame; /* without a parent */
    cvg_level_group group;
    void *scratch; /* the detector's own, for all groups */
    cvg_hit_list *hits;
    cvg_mat mask; /* zeroed; if it is not empty, it takes the list's role */
} cvg_scan;

/* Each function gets the detector's `arguments`. */
typedef struct cvg_detector_steps {
    cvg_status (*check_frame)(const void *arguments, const cvg_mat *frame);
    /* Adds to an empty list. The levels may depend on the frame's size alone. */
    cvg_status (*list_scales)(const void *arguments, cvg_size frame, cvg_scales *scales);
    /* What the scan keeps at a level's features_offset. May be null. */
    size_t (*feature_bytes)(const void *arguments, const cvg_scan_level *level);
    /* Chooses the engine, and sets scan->scratch if it needs any. */
    cvg_status (*plan_scan)(const void *arguments, cvg_task *task, const cvg_scales *scales,
                            cvg_scan *scan);
    cvg_status (*scan_group)(const void *arguments, const cvg_task *task, const cvg_scan *scan);
    /* After the last group. May be null. */
    cvg_status (*finish_scan)(const cvg_task *task, const cvg_scan *scan);
    /* Both of those steps for the frames whose plan_scan has set task->may_join. May be null. */
    cvg_status (*scan_joined)(const void *arguments, const cvg_task *task,
                              const cvg_joined_frames *frames);
    /* Only for cvg_detect_mask. */
    cvg_mat (*mask_shape)(const void *arguments, const cvg_mat *frame);
} cvg_detector_steps;

typedef enum cvg_frame_form {
    CVG_AS_GIVEN, /* it has one level, itself, and need not be a picture */
    CVG_GREY_OR_COLOUR,
    CVG_ONLY_GREY,
    CVG_EQUALIZED_GREY
} cvg_frame_form;

constexpr size_t CVG_MOST_ARGUMENT_BYTES = 1024;

typedef struct cvg_detector {
    const cvg_detector_steps *steps;
    const void *arguments;
    /* Not 0 if a copy of them, with the model, is enough to scan on a GPU once the handle is gone.
     */
    size_t argument_bytes;
    const char *frame_name;
    int device;
    cvg_constants *model;
    cvg_frame_form form;
    cvg_box_rules rules;
} cvg_detector;

cvg_status cvg_detect(const cvg_detector *detector, const cvg_mat *frames,
                      cvg_detections *const *detections, int count, cvg_stream *stream);

cvg_status cvg_detect_mask(const cvg_detector *detector, const cvg_mat *frame, cvg_mat *mask,
                           cvg_stream *stream);

#endif
