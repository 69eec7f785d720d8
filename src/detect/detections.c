/* A result's memory, and the scans into it. */
#include <stdlib.h>

#include "core/device.h"
#include "core/pinned.h"
#include "core/sized_struct.h"
#include "detect/result.h"

constexpr size_t EARLY_BYTES = sizeof(cvg_hit_list) + CVG_EARLY_HITS * sizeof(cvg_hit);
static_assert(EARLY_BYTES <= CVG_PINNED_BYTES);
constexpr size_t SCALES_BYTES = sizeof(cvg_raw_scale[CVG_MAX_SCALES]);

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

cvg_status cvg_detections_wait(const cvg_detections *detections)
{
    if (!detections->done)
        return CVG_OK;
    return cvg_from_cuda(cvg_cuda_event_wait(detections->done), "waiting for a detection");
}

static void free_device_memory(cvg_detections *detections)
{
    int previous;
    cvg_device_enter(detections->device, &previous);
    cvg_detections_wait(detections);
    if (detections->done)
        cvg_cuda_event_destroy(detections->done);
    cvg_pinned_give_back(detections->early);
    detections->done = detections->early = nullptr;
    cvg_buffer_release(&detections->list);
    cvg_buffer_release(&detections->gpu_scales);
    cvg_device_leave(previous);
}

void cvg_detections_destroy(cvg_detections *detections)
{
    if (!detections)
        return;
    free_device_memory(detections);
    cvg_buffer_release(&detections->scales);
    cvg_buffer_release(&detections->hits);
    cvg_buffer_release(&detections->boxes);
    cvg_buffer_release(&detections->grouping);
    free(detections);
}

cvg_status cvg_detections_forget(cvg_detections *const *detections, int count,
                                 const cvg_stream *stream)
{
    CVG_TRY(cvg_check_count(count));
    if (count)
        CVG_REQUIRE(detections);
    cvg_status status = CVG_OK;
    for (int i = 0; i < count; i++) {
        if (!detections[i] || detections[i]->listed) {
            cvg_set_error("detections is %s", detections[i] ? "an earlier frame's too" : "null");
            status = cvg_about_frame(CVG_ERROR_ARGUMENT, i, count);
            continue;
        }
        detections[i]->has_result &= !cvg_stream_runs(stream);
        detections[i]->listed = true;
    }
    for (int i = 0; i < count; i++)
        if (detections[i])
            detections[i]->listed = false;
    return status;
}

static cvg_raw_scale scale_of(const cvg_scan_layout *layout, int index)
{
    const cvg_scan_level *const level = &layout->scales->levels[index];
    const cvg_size stride = layout->rules.stride;
    return (cvg_raw_scale){level->scale,
                           32 * cvg_level_word(level, 0, 0),
                           32 * (uint32_t)cvg_level_words_per_row(level),
                           {level->step * stride.width, level->step * stride.height}};
}

static cvg_size clip_of(const cvg_scan_layout *layout)
{
    return layout->rules.cut_to_frame ? layout->frame : (cvg_size){};
}

static size_t list_bytes(const cvg_scan_layout *layout)
{
    return cvg_max_size(sizeof(cvg_hit_list) + layout->scales->windows * sizeof(cvg_hit),
                        EARLY_BYTES);
}

static bool same_size(cvg_size a, cvg_size b)
{
    return a.width == b.width && a.height == b.height;
}

/* Whether a hit of the new layout stands for the same box as now. */
static bool keeps_windows(const cvg_detections *detections, const cvg_scan_layout *layout)
{
    const cvg_box_rules *const old = &detections->rules;
    const cvg_raw_scale *const scales = detections->scales.data;
    bool same = detections->scale_count == layout->scales->count &&
                old->in_doubles == layout->rules.in_doubles &&
                same_size(old->window, layout->rules.window) &&
                same_size(old->padding, layout->rules.padding) &&
                same_size(detections->clip, clip_of(layout));
    for (int i = 0; same && i < detections->scale_count; i++) {
        const cvg_raw_scale scale = scale_of(layout, i);
        same = scale.scale == scales[i].scale && scale.first_window == scales[i].first_window &&
               scale.windows_a_row == scales[i].windows_a_row &&
               same_size(scale.stride, scales[i].stride);
    }
    return same;
}

bool cvg_detections_fit(const cvg_detections *detections, const cvg_task *task,
                        const cvg_scan_layout *layout)
{
    /* A replay brings hits without a layout, so a fetch has to find the graph's. */
    return detections->device == cvg_task_device(task) &&
           list_bytes(layout) <= detections->list.size &&
           (!detections->frozen || keeps_windows(detections, layout));
}

static cvg_status mark_done(cvg_detections *detections, const cvg_task *task)
{
    detections->stream = task->cuda;
    return cvg_from_cuda(cvg_task_is_captured(task)
                             ? cvg_cuda_event_record_in_replays(detections->done, task->cuda)
                             : cvg_cuda_event_record(detections->done, task->cuda),
                         "recording an event");
}

/* The list comes last, since its size is what says that there is room. */
static cvg_status allocate_on_gpu(cvg_detections *detections, const cvg_task *task, size_t bytes)
{
    CVG_TRY(cvg_from_cuda(cvg_cuda_event_create(&detections->done), "creating an event"));
    CVG_TRY(cvg_pinned_take(&detections->early));
    CVG_TRY(cvg_buffer_renew_on_gpu(&detections->gpu_scales, SCALES_BYTES, task->cuda));
    CVG_TRY(mark_done(detections, task));
    CVG_TRY(cvg_buffer_renew_on_gpu(&detections->list, bytes, task->cuda));
    /* The early copy takes more than a scan writes. */
    CVG_TRY(cvg_from_cuda(cvg_cuda_zero(detections->list.data, EARLY_BYTES, task->cuda),
                          "clearing detections"));
    return mark_done(detections, task);
}

cvg_status cvg_detections_reserve(cvg_detections *detections, const cvg_task *task,
                                  const cvg_scan_layout *layout)
{
    if (detections->frozen)
        return CVG_FAIL(CVG_ERROR_LIMIT, "capture into a CUDA graph freezes detections to that "
                                         "frame size and those scales: use another cvg_detections");
    if (cvg_task_is_captured(task))
        return cvg_refuse_frozen("the list of detections");
    CVG_TRY(cvg_buffer_reserve(&detections->scales, SCALES_BYTES));
    free_device_memory(detections);
    detections->has_result = false;
    detections->device = cvg_task_device(task);
    return task->on_gpu ? allocate_on_gpu(detections, task, list_bytes(layout))
                        : cvg_buffer_reserve(&detections->list, list_bytes(layout));
}

/* A capture cannot follow an event from outside it, so there the order is the caller's care. */
static cvg_status follow_earlier_work(cvg_detections *detections, const cvg_task *task)
{
    detections->frozen |= cvg_task_is_captured(task);
    if (detections->stream == task->cuda || cvg_task_is_captured(task))
        return CVG_OK;
    return cvg_from_cuda(cvg_cuda_stream_follow(task->cuda, detections->done),
                         "following a detection");
}

cvg_status cvg_detections_begin(cvg_detections *detections, const cvg_task *task,
                                const cvg_scan_layout *layout, cvg_hit_list **list)
{
    detections->rules = layout->rules;
    detections->clip = clip_of(layout);
    detections->scale_count = layout->scales->count;
    for (int i = 0; i < detections->scale_count; i++)
        ((cvg_raw_scale *)detections->scales.data)[i] = scale_of(layout, i);

    *list = detections->list.data;
    if (!task->on_gpu) {
        (*list)->count = 0;
        return CVG_OK;
    }
    CVG_TRY(follow_earlier_work(detections, task));
    return cvg_from_cuda(cvg_cuda_zero(*list, sizeof **list, task->cuda), "clearing detections");
}

cvg_status cvg_detections_end(cvg_detections *detections, const cvg_task *task)
{
    if (task->on_gpu) {
        CVG_TRY(cvg_from_cuda(
            cvg_cuda_copy_bytes(detections->list.data, detections->early, EARLY_BYTES, task->cuda),
            "copying detections"));
        CVG_TRY(mark_done(detections, task));
    }
    detections->has_result = true;
    return CVG_OK;
}

cvg_status cvg_detections_check_result(const cvg_detections *detections)
{
    CVG_REQUIRE(detections);
    if (!detections->has_result)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "detections holds no result: no detection into it has "
                                            "been made, or the latest one failed");
    return CVG_OK;
}

CVG_ENDS_WITH(cvg_raw_boxes, clip);

cvg_raw_boxes cvg_detections_describe(const cvg_detections *detections, const cvg_hit *hits,
                                      const cvg_buffer *scales)
{
    const cvg_hit_list *const list = detections->list.data;
    return (cvg_raw_boxes){.struct_size = sizeof(cvg_raw_boxes),
                           .count = &list->count,
                           .hits = hits,
                           .scales = scales->data,
                           .scale_count = detections->scale_count,
                           .in_doubles = detections->rules.in_doubles,
                           .window = detections->rules.window,
                           .padding = detections->rules.padding,
                           .clip = detections->clip};
}

static cvg_status store_scales(const cvg_task *task)
{
    cvg_detections *const detections = *(cvg_detections *const *)task->arguments;
    if (!task->on_gpu)
        return CVG_OK;
    CVG_TRY(follow_earlier_work(detections, task));
    CVG_TRY(
        cvg_from_cuda(cvg_cuda_store(detections->scales.data, detections->gpu_scales.data,
                                     detections->scale_count * sizeof(cvg_raw_scale), task->cuda),
                      "describing raw boxes"));
    return mark_done(detections, task);
}

cvg_status cvg_detections_query_raw(cvg_detections *detections, cvg_raw_boxes *raw,
                                    cvg_stream *stream)
{
    static const cvg_operation operation = {.run = store_scales};
    CVG_REQUIRE(detections);
    CVG_REQUIRE(raw);
    if (!cvg_stream_runs(stream)) /* it needs no memory, and there may be no result yet */
        return CVG_OK;
    CVG_TRY(cvg_detections_check_result(detections));
    CVG_TRY(cvg_run(
        &(cvg_request){&operation, (const void *)&detections, detections->device, .count = 1},
        stream));
    const bool on_gpu = detections->device != CVG_DEVICE_CPU;
    const cvg_raw_boxes ours =
        cvg_detections_describe(detections, CVG_HITS_OF((cvg_hit_list *)detections->list.data),
                                on_gpu ? &detections->gpu_scales : &detections->scales);
    return cvg_fill_struct("raw", raw, &ours);
}
