#include "detect/detections.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/cuda_runtime_seam.h"
#include "core/device.h"
#include "core/status.h"
#include "detect/group.h"
#include "detect/sort.h"

/* This many hits come to the host with their count. More need a second copy, at the fetch. */
enum { EARLY_HITS = 4096 };

struct cvg_detections {
    int device;
    bool has_result;
    bool frozen;  /* a captured graph holds the addresses of `list` and `early` */
    void *stream; /* the CUDA stream of the latest scan: compared, never used */
    void *done;   /* an event after that scan */
    cvg_scan_layout layout;
    cvg_buffer list, early;
    cvg_buffer levels, hits, boxes, grouping; /* on the host */
};

static size_t list_bytes(size_t hits)
{
    return sizeof(cvg_hit_list) + hits * sizeof(cvg_hit);
}

cvg_status cvg_detections_create(cvg_detections **detections)
{
    CVG_REQUIRE(detections);
    cvg_detections *const made = calloc(1, sizeof *made);
    if (!made)
        return cvg_out_of_memory("detections");
    made->device = CVG_DEVICE_CPU;
    *detections = made;
    return CVG_OK;
}

static cvg_status wait_for_scan(const cvg_detections *detections)
{
    if (!detections->done)
        return CVG_OK;
    return cvg_from_cuda(cvg_cuda_event_wait(detections->done), "waiting for a detection");
}

static void leave_device(cvg_detections *detections)
{
    wait_for_scan(detections);
    if (detections->done)
        cvg_cuda_event_destroy(detections->done);
    detections->done = NULL;
    cvg_buffer_release(&detections->list);
    cvg_buffer_release(&detections->early);
}

static cvg_status reserve_list(cvg_detections *detections, const cvg_call *call, size_t windows)
{
    const cvg_stream *const stream = call->stream;
    const size_t bytes = list_bytes(windows > EARLY_HITS ? windows : EARLY_HITS);
    const bool renewing = detections->device != stream->device || bytes > detections->list.size;
    CVG_TRY(cvg_stream_check_growth(stream, &detections->frozen, renewing));
    if (renewing)
        leave_device(detections);
    else if (detections->stream != stream->cuda && !detections->frozen)
        CVG_TRY(wait_for_scan(detections));
    detections->device = stream->device;
    detections->stream = stream->cuda;
    if (!call->on_gpu)
        return cvg_buffer_reserve(&detections->list, bytes, CVG_MEMORY_HOST);

    if (!detections->done)
        CVG_TRY(cvg_from_cuda(cvg_cuda_event_create(&detections->done), "creating an event"));
    CVG_TRY(cvg_buffer_reserve(&detections->early, list_bytes(EARLY_HITS), CVG_MEMORY_PINNED));
    if (renewing) {
        CVG_TRY(cvg_buffer_reserve(&detections->list, bytes, CVG_MEMORY_DEVICE));
        /* The early copy takes more than a scan writes. */
        CVG_TRY(cvg_from_cuda(
            cvg_cuda_zero(detections->list.data, list_bytes(EARLY_HITS), stream->cuda),
            "clearing detections"));
    }
    return CVG_OK;
}

void cvg_detections_forget(cvg_detections *detections)
{
    detections->has_result = false;
}

cvg_status cvg_detections_begin(cvg_detections *detections, const cvg_call *call,
                                const cvg_scan_layout *layout, cvg_hit_list **list)
{
    CVG_TRY(reserve_list(detections, call, layout->window_count));
    const size_t level_bytes = (size_t)layout->level_count * sizeof(cvg_level);
    CVG_TRY(cvg_buffer_reserve(&detections->levels, level_bytes + 1, CVG_MEMORY_HOST));
    detections->layout = *layout;
    detections->layout.levels = memcpy(detections->levels.data, layout->levels, level_bytes);

    *list = detections->list.data;
    if (call->on_gpu)
        return cvg_from_cuda(cvg_cuda_zero(*list, sizeof **list, call->stream->cuda),
                             "clearing detections");
    (*list)->count = 0;
    return CVG_OK;
}

cvg_status cvg_detections_end(cvg_detections *detections, const cvg_call *call)
{
    if (call->on_gpu) {
        void *const stream = call->stream->cuda;
        CVG_TRY(cvg_from_cuda(cvg_cuda_copy_bytes(detections->list.data, detections->early.data,
                                                  list_bytes(EARLY_HITS), stream),
                              "copying detections"));
        CVG_TRY(
            cvg_from_cuda(cvg_cuda_event_record(detections->done, stream), "recording an event"));
    }
    detections->has_result = true;
    return CVG_OK;
}

static cvg_status download_hits(const cvg_detections *detections, cvg_hit *hits, size_t count)
{
    void *const stream = cvg_cuda_thread_stream();
    const cvg_hit_list *const list = detections->list.data;
    int previous;
    cvg_status status = cvg_device_enter(detections->device, &previous);
    if (status == CVG_OK) {
        const int error =
            cvg_cuda_copy_bytes(CVG_HITS_OF(list), hits, count * sizeof *hits, stream);
        status = cvg_from_cuda(error ? error : cvg_cuda_stream_wait(stream), "copying detections");
    }
    cvg_device_leave(previous);
    return status;
}

static cvg_status hits_on_host(cvg_detections *detections, cvg_hit **hits, size_t *count)
{
    CVG_TRY(wait_for_scan(detections));
    const bool on_gpu = detections->device != CVG_DEVICE_CPU;
    cvg_hit_list *const list = on_gpu ? detections->early.data : detections->list.data;
    *count = list->count;
    *hits = CVG_HITS_OF(list);
    if (!on_gpu || *count <= EARLY_HITS)
        return CVG_OK;
    CVG_TRY(cvg_buffer_reserve(&detections->hits, *count * sizeof **hits, CVG_MEMORY_HOST));
    *hits = detections->hits.data;
    return download_hits(detections, *hits, *count);
}

static int scaled(const cvg_scan_layout *layout, const cvg_level *level, int pixels)
{
    return (int)(layout->in_doubles ? lrint(pixels * level->scale)
                                    : lrintf((float)pixels * (float)level->scale));
}

static void place_hits(const cvg_scan_layout *layout, const cvg_hit *sorted, size_t count,
                       cvg_box *boxes)
{
    const cvg_level *level = layout->levels;
    const cvg_level *const last = level + layout->level_count - 1;
    for (size_t i = 0; i < count; i++) {
        while (level < last && sorted[i].window / 32 >= level[1].first_word)
            level++;
        const int per_row = 32 * cvg_level_words_per_row(level);
        const int index = (int)(sorted[i].window - 32 * level->first_word);
        const int x =
            (index % per_row - 32) * level->step * layout->stride.width - layout->padding.width;
        const int y =
            index / per_row * level->step * layout->stride.height - layout->padding.height;
        const cvg_rect rect = {scaled(layout, level, x), scaled(layout, level, y),
                               scaled(layout, level, layout->window.width),
                               scaled(layout, level, layout->window.height)};
        boxes[i] = (cvg_box){rect, 1, sorted[i].score};
    }
}

/* Padding and rounding leave boxes hanging over the edges. */
static size_t clip_boxes(cvg_size frame, cvg_box *boxes, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        cvg_rect *const rect = &boxes[i].rect;
        const int x = cvg_max(rect->x, 0);
        const int y = cvg_max(rect->y, 0);
        *rect = (cvg_rect){x, y, cvg_min(rect->x + rect->width, frame.width) - x,
                           cvg_min(rect->y + rect->height, frame.height) - y};
        if (rect->width > 0 && rect->height > 0)
            boxes[kept++] = boxes[i];
    }
    return kept;
}

static size_t keep_largest(cvg_box *boxes, size_t count)
{
    for (const cvg_box *box = boxes; box < boxes + count; box++)
        if ((int64_t)box->rect.width * box->rect.height >
            (int64_t)boxes->rect.width * boxes->rect.height)
            *boxes = *box;
    return count > 0;
}

static int compare_merit(const void *first, const void *second)
{
    const cvg_box *const a = first;
    const cvg_box *const b = second;
    return a->neighbors != b->neighbors ? b->neighbors - a->neighbors
                                        : (a->score < b->score) - (a->score > b->score);
}

/* Keeps their order, and of equals the first. */
static cvg_status keep_best(cvg_box *boxes, size_t *count, int wanted, cvg_buffer *scratch)
{
    CVG_TRY(cvg_buffer_reserve(scratch, *count * sizeof *boxes, CVG_MEMORY_HOST));
    cvg_box *const ranked = memcpy(scratch->data, boxes, *count * sizeof *boxes);
    qsort(ranked, *count, sizeof *ranked, compare_merit);
    const cvg_box *const last = &ranked[wanted - 1];
    int equals = 0;
    for (int i = 0; i < wanted; i++)
        equals += compare_merit(&ranked[i], last) == 0;
    for (size_t i = 0, kept = 0; i < *count; i++) {
        const int merit = compare_merit(&boxes[i], last);
        if (merit < 0 || (merit == 0 && equals-- > 0))
            boxes[kept++] = boxes[i];
    }
    *count = (size_t)wanted;
    return CVG_OK;
}

cvg_status cvg_detections_fetch(cvg_detections *detections, const cvg_box **boxes, size_t *count)
{
    CVG_REQUIRE(detections);
    CVG_REQUIRE(boxes);
    CVG_REQUIRE(count);
    if (!detections->has_result)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "detections holds no result: no detection into it has "
                                            "been made, or the latest one failed");
    cvg_hit *hits;
    size_t found;
    CVG_TRY(hits_on_host(detections, &hits, &found));
    CVG_TRY(cvg_buffer_reserve(&detections->boxes, (found + 1) * sizeof(cvg_box), CVG_MEMORY_HOST));
    cvg_box *const result = detections->boxes.data;
    const cvg_scan_layout *const layout = &detections->layout;
    if (found) {
        cvg_sort_hits(hits, (cvg_hit *)result, found);
        place_hits(layout, hits, found, result);
        if (layout->min_neighbors > 0)
            CVG_TRY(cvg_group_boxes(result, &found, layout, &detections->grouping));
    }
    *count = layout->clip.width ? clip_boxes(layout->clip, result, found) : found;
    if (layout->largest_only)
        *count = keep_largest(result, *count);
    if (layout->max_count && *count > (size_t)layout->max_count)
        CVG_TRY(keep_best(result, count, layout->max_count, &detections->grouping));
    *boxes = result;
    return CVG_OK;
}

void cvg_detections_destroy(cvg_detections *detections)
{
    if (!detections)
        return;
    leave_device(detections);
    cvg_buffer_release(&detections->levels);
    cvg_buffer_release(&detections->hits);
    cvg_buffer_release(&detections->boxes);
    cvg_buffer_release(&detections->grouping);
    free(detections);
}
