/* A detection's ungrouped boxes, read where they were found: by the caller's own kernel on a GPU.
 *
 *   for (uint32_t i = 0; i < *raw.count; i++)
 *       use(cvg_raw_box(&raw, i));
 *
 * They are the boxes that min_neighbors = 0 would fetch, but in no fixed order. */
#ifndef CVGPU_RAW_BOXES_H
#define CVGPU_RAW_BOXES_H

#include <math.h>
#include <stdint.h>

#include "detections.h"

CVG_BEGIN_C

typedef struct cvg_hit {
    uint32_t window; /* its number, which grows with the scale, the row and the column */
    float score;
} cvg_hit;

typedef struct cvg_raw_scale {
    double scale;
    uint32_t first_window, windows_a_row;
    cvg_size stride;
} cvg_raw_scale;

/* Pass it to a kernel by value. The pointers are to the memory of the device that scanned. */
typedef struct cvg_raw_boxes {
    size_t struct_size;
    const uint32_t *count;
    const cvg_hit *hits;
    const cvg_raw_scale *scales;
    int scale_count;
    bool in_doubles; /* OpenCV scales and averages HOG's boxes in double, a cascade's in float */
    cvg_size window, padding;
    cvg_size clip; /* the frame that boxes are cut to, or 0x0 */
} cvg_raw_boxes;

/* Describes the latest detection into `detections`, for work that is then queued on `stream`. The
 * first call makes room for every window, and may wait for the detection to do so; later ones wait
 * only if the stream is null. That work has to be done before `detections` is destroyed, and before
 * the next detection into it, which queueing both on one stream ensures. On a stream that only
 * plans or reserves, `raw` is left alone. */
CVG_API cvg_status cvg_detections_query_raw(cvg_detections *detections, cvg_raw_boxes *raw,
                                            cvg_stream *stream);

static inline cvg_status cvg_detections_raw(cvg_detections *detections, cvg_raw_boxes *raw,
                                            cvg_stream *stream)
{
    if (raw)
        raw->struct_size = sizeof *raw;
    return cvg_detections_query_raw(detections, raw, stream);
}

/* Queues a copy of them into mats, under the same rules. `boxes` is 32FC1, with `rows` rows of x,
 * y, width, height and score; those that no box fills are zero. `count` is one 32S value: the
 * number of boxes, which may be more than `rows`. Empty mats are allocated on the device that
 * scanned. */
CVG_API cvg_status cvg_detections_copy_raw(cvg_detections *detections, int rows, cvg_mat *boxes,
                                           cvg_mat *count, cvg_stream *stream);

CVG_INLINE int cvg_raw_scaled(const cvg_raw_boxes *raw, double scale, int pixels)
{
    return (int)(raw->in_doubles ? lrint(pixels * scale) : lrintf((float)pixels * (float)scale));
}

CVG_INLINE const cvg_raw_scale *cvg_raw_scale_of(const cvg_raw_boxes *raw, uint32_t window)
{
    const cvg_raw_scale *at = raw->scales;
    for (int left = raw->scale_count; left > 1; left -= left / 2)
        if (window >= at[left / 2].first_window)
            at += left / 2;
    return at;
}

/* Padding and rounding can leave it hanging over the frame's edges. */
CVG_INLINE cvg_box cvg_raw_uncut_box(const cvg_raw_boxes *raw, uint32_t index)
{
    const cvg_hit hit = raw->hits[index];
    const cvg_raw_scale *const at = cvg_raw_scale_of(raw, hit.window);
    const uint32_t in_scale = hit.window - at->first_window;
    const int x = (int)(in_scale % at->windows_a_row) * at->stride.width - raw->padding.width;
    const int y = (int)(in_scale / at->windows_a_row) * at->stride.height - raw->padding.height;
    const cvg_box box = {{cvg_raw_scaled(raw, at->scale, x), cvg_raw_scaled(raw, at->scale, y),
                          cvg_raw_scaled(raw, at->scale, raw->window.width),
                          cvg_raw_scaled(raw, at->scale, raw->window.height)},
                         1,
                         hit.score};
    return box;
}

CVG_INLINE void cvg_raw_cut_side(int *start, int *length, int room)
{
    const int end = *start + *length < room ? *start + *length : room;
    *start = *start < 0 ? 0 : *start;
    *length = end < *start ? 0 : end - *start;
}

CVG_INLINE cvg_box cvg_raw_cut(const cvg_raw_boxes *raw, cvg_box box)
{
    if (raw->clip.width) {
        cvg_raw_cut_side(&box.rect.x, &box.rect.width, raw->clip.width);
        cvg_raw_cut_side(&box.rect.y, &box.rect.height, raw->clip.height);
    }
    return box;
}

/* A window that lies wholly in the padding has a side of 0 here, and is not fetched. */
CVG_INLINE cvg_box cvg_raw_box(const cvg_raw_boxes *raw, uint32_t index)
{
    return cvg_raw_cut(raw, cvg_raw_uncut_box(raw, index));
}

CVG_END_C

#endif
