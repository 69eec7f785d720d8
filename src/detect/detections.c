#include "detect/detections.h"

#include <stdlib.h>
#include <string.h>

#include "core/batch.h"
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
    bool listed;  /* while a batch is searched for repeats */
    bool frozen;  /* a captured graph holds the addresses of `list` and `early` */
    void *stream; /* the CUDA stream of the latest scan: compared, never used */
    void *done;   /* an event after that scan */
    cvg_scan_layout layout;
    cvg_buffer list, early, gpu_scales;
    cvg_buffer scales, hits, boxes, grouping; /* on the host */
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
    cvg_buffer_release(&detections->gpu_scales);
}

/* A capture cannot follow an event from outside it, so there the order is the caller's care. */
static cvg_status follow_scan(cvg_detections *detections, const cvg_stream *stream)
{
    bool capturing = false;
    const bool moved = detections->done && detections->stream != stream->cuda;
    detections->stream = stream->cuda;
    int error = moved ? cvg_cuda_stream_capturing(stream->cuda, &capturing) : 0;
    if (moved && !error && !capturing)
        error = cvg_cuda_stream_follow(stream->cuda, detections->done);
    return cvg_from_cuda(error, "following a detection");
}

static cvg_status allocate_on_gpu(cvg_detections *detections, size_t bytes, void *stream)
{
    CVG_TRY(cvg_from_cuda(cvg_cuda_event_create(&detections->done), "creating an event"));
    CVG_TRY(cvg_buffer_reserve(&detections->early, list_bytes(EARLY_HITS), CVG_MEMORY_PINNED));
    CVG_TRY(cvg_buffer_reserve(&detections->gpu_scales, sizeof(cvg_raw_scale[CVG_MAX_SCALES]),
                               CVG_MEMORY_DEVICE));
    CVG_TRY(cvg_buffer_reserve(&detections->list, bytes, CVG_MEMORY_DEVICE));
    /* The early copy takes more than a scan writes. */
    return cvg_from_cuda(cvg_cuda_zero(detections->list.data, list_bytes(EARLY_HITS), stream),
                         "clearing detections");
}

static cvg_status reserve_list(cvg_detections *detections, const cvg_call *call, size_t windows)
{
    const cvg_stream *const stream = call->stream;
    const size_t bytes = list_bytes(windows > EARLY_HITS ? windows : EARLY_HITS);
    const bool renewing = detections->device != stream->device || bytes > detections->list.size;
    CVG_TRY(cvg_stream_check_growth(stream, &detections->frozen, renewing));
    if (!renewing)
        return follow_scan(detections, stream);
    leave_device(detections);
    detections->device = stream->device;
    detections->stream = stream->cuda;
    return call->on_gpu ? allocate_on_gpu(detections, bytes, stream->cuda)
                        : cvg_buffer_reserve(&detections->list, bytes, CVG_MEMORY_HOST);
}

cvg_status cvg_detections_forget(cvg_detections *const *detections, int count)
{
    CVG_TRY(cvg_check_batch_count(count));
    if (count)
        CVG_REQUIRE(detections);
    cvg_status status = CVG_OK;
    for (int i = 0; i < count; i++) {
        if (!detections[i] || detections[i]->listed) {
            cvg_set_error("detections is %s", detections[i] ? "an earlier frame's too" : "null");
            status = cvg_about_frame(CVG_ERROR_ARGUMENT, i, count);
            continue;
        }
        detections[i]->has_result = false;
        detections[i]->listed = true;
    }
    for (int i = 0; i < count; i++)
        if (detections[i])
            detections[i]->listed = false;
    return status;
}

static cvg_raw_scale scale_of(const cvg_scan_layout *layout, int index)
{
    const cvg_level *const level = &layout->levels[index];
    return (cvg_raw_scale){
        level->scale,
        32 * cvg_level_word(level, 0, 0),
        32 * (uint32_t)cvg_level_words_per_row(level),
        {level->step * layout->stride.width, level->step * layout->stride.height}};
}

static bool same_size(cvg_size a, cvg_size b)
{
    return a.width == b.width && a.height == b.height;
}

/* Whether a hit of the new layout stands for the same box as now. */
static bool keeps_windows(const cvg_detections *detections, const cvg_scan_layout *layout)
{
    const cvg_scan_layout *const old = &detections->layout;
    const cvg_raw_scale *const scales = detections->scales.data;
    bool same = old->level_count == layout->level_count && old->in_doubles == layout->in_doubles &&
                same_size(old->window, layout->window) && same_size(old->clip, layout->clip) &&
                same_size(old->padding, layout->padding);
    for (int i = 0; same && i < layout->level_count; i++) {
        const cvg_raw_scale scale = scale_of(layout, i);
        same = scale.scale == scales[i].scale && scale.first_window == scales[i].first_window &&
               scale.windows_a_row == scales[i].windows_a_row &&
               same_size(scale.stride, scales[i].stride);
    }
    return same;
}

cvg_status cvg_detections_begin(cvg_detections *detections, const cvg_call *call,
                                const cvg_scan_layout *layout, cvg_hit_list **list)
{
    /* A replay brings hits without a layout, so a fetch has to find the graph's. */
    if (detections->frozen && !keeps_windows(detections, layout))
        return CVG_FAIL(CVG_ERROR_LIMIT, "capture into a CUDA graph freezes detections to that "
                                         "frame size and those scales: use another cvg_detections");
    CVG_TRY(cvg_buffer_reserve(&detections->scales, sizeof(cvg_raw_scale[CVG_MAX_SCALES]),
                               CVG_MEMORY_HOST));
    CVG_TRY(reserve_list(detections, call, layout->window_count));
    for (int i = 0; i < layout->level_count; i++)
        ((cvg_raw_scale *)detections->scales.data)[i] = scale_of(layout, i);
    detections->layout = *layout;
    detections->layout.levels = NULL;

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

static cvg_raw_boxes describe(const cvg_detections *detections, const cvg_hit *hits,
                              const cvg_buffer *scales)
{
    const cvg_scan_layout *const layout = &detections->layout;
    const cvg_hit_list *const list = detections->list.data;
    return (cvg_raw_boxes){
        &list->count,    hits,         scales->data,      layout->level_count, layout->window,
        layout->padding, layout->clip, layout->in_doubles};
}

static cvg_status check_result(const cvg_detections *detections)
{
    CVG_REQUIRE(detections);
    if (!detections->has_result)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "detections holds no result: no detection into it has "
                                            "been made, or the latest one failed");
    return CVG_OK;
}

cvg_status cvg_detections_poll(const cvg_detections *detections, bool *ready)
{
    CVG_TRY(check_result(detections));
    CVG_REQUIRE(ready);
    *ready = true;
    if (!detections->done)
        return CVG_OK;
    return cvg_from_cuda(cvg_cuda_event_poll(detections->done, ready), "polling a detection");
}

static cvg_status store_scales(cvg_detections *detections, const cvg_stream *stream)
{
    const size_t bytes = detections->layout.level_count * sizeof(cvg_raw_scale);
    CVG_TRY(cvg_stream_check_growth(stream, &detections->frozen, false));
    CVG_TRY(follow_scan(detections, stream));
    int error =
        cvg_cuda_store(detections->scales.data, detections->gpu_scales.data, bytes, stream->cuda);
    if (!error)
        error = cvg_cuda_event_record(detections->done, stream->cuda);
    return cvg_from_cuda(error, "describing raw boxes");
}

cvg_status cvg_detections_raw(cvg_detections *detections, cvg_raw_boxes *raw, cvg_stream *stream)
{
    CVG_TRY(check_result(detections));
    CVG_REQUIRE(raw);
    cvg_call call;
    CVG_TRY(cvg_call_begin(&call, detections->device, stream));
    CVG_TRY(cvg_call_end(&call, call.on_gpu ? store_scales(detections, call.stream) : CVG_OK));
    *raw = describe(detections, CVG_HITS_OF((cvg_hit_list *)detections->list.data),
                    call.on_gpu ? &detections->gpu_scales : &detections->scales);
    return CVG_OK;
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
    CVG_REQUIRE(boxes);
    CVG_REQUIRE(count);
    CVG_TRY(check_result(detections));
    cvg_hit *hits;
    size_t found;
    CVG_TRY(hits_on_host(detections, &hits, &found));
    CVG_TRY(cvg_buffer_reserve(&detections->boxes, (found + 1) * sizeof(cvg_box), CVG_MEMORY_HOST));
    cvg_box *const result = detections->boxes.data;
    const cvg_scan_layout *const layout = &detections->layout;
    const cvg_raw_boxes raw = describe(detections, hits, &detections->scales);
    if (found) {
        cvg_sort_hits(hits, (cvg_hit *)result, found);
        for (uint32_t i = 0; i < found; i++)
            result[i] = cvg_raw_uncut_box(&raw, i);
        if (layout->min_neighbors > 0)
            CVG_TRY(cvg_group_boxes(result, &found, layout, &detections->grouping));
    }
    *count = 0;
    for (size_t i = 0; i < found; i++) {
        const cvg_box box = cvg_raw_cut(&raw, result[i]);
        if (box.rect.width && box.rect.height)
            result[(*count)++] = box;
    }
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
    cvg_buffer_release(&detections->scales);
    cvg_buffer_release(&detections->hits);
    cvg_buffer_release(&detections->boxes);
    cvg_buffer_release(&detections->grouping);
    free(detections);
}
