/* From a scan's hits to boxes on the host. */
#include <stdlib.h>
#include <string.h>

#include "core/stream.h"
#include "detect/group.h"
#include "detect/nested.h"
#include "detect/result.h"
#include "detect/sort.h"

static bool makes_groups(const cvg_detections *detections, const double *least_height)
{
    return !least_height && detections->rules.min_neighbors > 0;
}

/* These three leave `*count` boxes in the result: windows, peaks or groups, all uncut. */

static cvg_status boxes_of_hits(cvg_detections *detections, cvg_hit *hits,
                                const double *least_height, size_t *count)
{
    CVG_TRY(cvg_buffer_reserve(&detections->boxes, (*count + 1) * sizeof(cvg_box)));
    if (!*count)
        return CVG_OK;
    cvg_box *const boxes = detections->boxes.data;
    const cvg_raw_boxes raw = cvg_detections_describe(detections, hits, &detections->scales);
    cvg_sort_hits(hits, (cvg_hit *)boxes, *count);
    for (uint32_t i = 0; i < *count; i++)
        boxes[i] = cvg_raw_uncut_box(&raw, i);
    if (makes_groups(detections, least_height))
        return cvg_group_boxes(boxes, count, &detections->rules, &detections->grouping);
    if (least_height)
        return cvg_find_peaks(&raw, *least_height, boxes, count, &detections->grouping);
    return CVG_OK;
}

static cvg_status boxes_from_gpu(cvg_detections *detections, const double *least_height,
                                 size_t *count)
{
    CVG_TRY(cvg_detections_complete(detections));
    *count = detections->early->count;
    if (*count <= CVG_EARLY_HITS)
        return boxes_of_hits(detections, CVG_HITS_OF(detections->early), least_height, count);
    cvg_stream *of_thread;
    CVG_TRY(cvg_stream_of_thread(detections->context.device, &of_thread));
    if (makes_groups(detections, least_height))
        return cvg_group_on_gpu(detections, of_thread->cuda, count);
    CVG_TRY(cvg_buffer_reserve(&detections->hits, *count * sizeof(cvg_hit)));
    CVG_TRY(cvg_read_from_gpu(cvg_detections_in_place(detections).hits, detections->hits.data,
                              *count * sizeof(cvg_hit), of_thread->cuda));
    return boxes_of_hits(detections, detections->hits.data, least_height, count);
}

static cvg_status make_boxes(cvg_detections *detections, const double *least_height, size_t *count)
{
    if (detections->context.device == CVG_DEVICE_CPU) {
        cvg_hit_list *const list = detections->list.data;
        *count = list->count;
        return boxes_of_hits(detections, CVG_HITS_OF(list), least_height, count);
    }
    bool entered;
    CVG_TRY(cvg_enter_context(&detections->context, "detections", &entered));
    const cvg_status status = boxes_from_gpu(detections, least_height, count);
    cvg_leave(entered);
    return status;
}

cvg_status cvg_detections_poll(const cvg_detections *detections, bool *ready)
{
    CVG_TRY(cvg_detections_check_result(detections));
    CVG_REQUIRE(ready);
    *ready = true;
    if (!detections->done)
        return CVG_OK;
    bool entered;
    CVG_TRY(cvg_enter_context(&detections->context, "detections", &entered));
    const int error = cvg_cuda_event_poll(detections->done, ready);
    cvg_leave(entered);
    return cvg_from_cuda(error, "polling a detection");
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
    CVG_TRY(cvg_buffer_reserve(scratch, *count * sizeof *boxes));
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

/* With a least height, by mean shift. */
static cvg_status fetch(cvg_detections *detections, const double *least_height,
                        const cvg_box **boxes, size_t *count)
{
    CVG_REQUIRE(boxes);
    CVG_REQUIRE(count);
    CVG_TRY(cvg_detections_check_result(detections));
    size_t found;
    CVG_TRY(make_boxes(detections, least_height, &found));
    cvg_box *const result = detections->boxes.data;
    const cvg_box_rules *const rules = &detections->rules;
    if (found && makes_groups(detections, least_height))
        CVG_TRY(cvg_drop_nested(result, &found, CVG_GROUP_EPS, result->rect.height,
                                &detections->grouping));
    const cvg_raw_boxes raw = cvg_detections_in_place(detections);
    *count = 0;
    for (size_t i = 0; i < found; i++) {
        const cvg_box box = cvg_raw_cut(&raw, result[i]);
        if (box.rect.width && box.rect.height)
            result[(*count)++] = box;
    }
    if (rules->largest_only)
        *count = keep_largest(result, *count);
    if (rules->max_count && *count > (size_t)rules->max_count)
        CVG_TRY(keep_best(result, count, rules->max_count, &detections->grouping));
    *boxes = result;
    return CVG_OK;
}

cvg_status cvg_detections_fetch(cvg_detections *detections, const cvg_box **boxes, size_t *count)
{
    return fetch(detections, nullptr, boxes, count);
}

cvg_status cvg_detections_fetch_peaks(cvg_detections *detections, double least_height,
                                      const cvg_box **boxes, size_t *count)
{
    return fetch(detections, &least_height, boxes, count);
}
