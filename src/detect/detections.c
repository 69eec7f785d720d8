/* Results, and the scans into them. */
#include <stdlib.h>

#include "detect/result.h"

/* A list up to this size has room for every window, which saves a small frame a launch. */
constexpr size_t LEAST_SHORT_LIST_BYTES = 2 << 20;

cvg_status cvg_detections_create(cvg_detections **detections)
{
    CVG_REQUIRE(detections);
    cvg_detections *const made = calloc(1, sizeof *made);
    if (!made)
        return cvg_out_of_memory("detections");
    made->context = cvg_cpu_context;
    *detections = made;
    return CVG_OK;
}

void cvg_detections_destroy(cvg_detections *detections)
{
    if (!detections)
        return;
    cvg_detections_free_list(detections);
    cvg_constants_release(detections->rescan.detector.model);
    cvg_buffer_release(&detections->scales);
    cvg_buffer_release(&detections->hits);
    cvg_buffer_release(&detections->boxes);
    cvg_buffer_release(&detections->grouping);
    free(detections);
}

cvg_status cvg_detections_check_list(cvg_detections *const *detections, int count)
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
    const cvg_size stride = layout->detector->rules.stride;
    return (cvg_raw_scale){level->scale,
                           32 * cvg_level_word(level, 0, 0),
                           32 * (uint32_t)cvg_level_words_per_row(level),
                           {level->step * stride.width, level->step * stride.height}};
}

static cvg_size clip_of(const cvg_scan_layout *layout)
{
    return layout->detector->rules.cut_to_frame
               ? (cvg_size){layout->frame->cols, layout->frame->rows}
               : (cvg_size){};
}

bool cvg_detections_cannot_overflow(const cvg_scales *scales)
{
    return scales->windows <= LEAST_SHORT_LIST_BYTES / sizeof(cvg_hit);
}

static size_t room_wanted(const cvg_detections *detections, const cvg_task *task,
                          const cvg_scan_layout *layout)
{
    const size_t frame_bytes = cvg_mat_row_bytes(layout->frame) * layout->frame->rows;
    const size_t in_short_list =
        (cvg_max_size(frame_bytes, LEAST_SHORT_LIST_BYTES) - 1) / sizeof(cvg_hit) + 1;
    const size_t room = cvg_max_size(in_short_list, detections->least_room);
    const size_t windows = cvg_max_size(layout->scales->windows, CVG_EARLY_HITS);
    const bool is_short =
        room < windows && layout->detector->argument_bytes && !cvg_task_is_captured(task);
    return is_short ? room : windows;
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
                old->in_doubles == layout->detector->rules.in_doubles &&
                same_size(old->window, layout->detector->rules.window) &&
                same_size(old->padding, layout->detector->rules.padding) &&
                same_size(detections->clip, clip_of(layout));
    for (int i = 0; same && i < detections->scale_count; i++) {
        const cvg_raw_scale scale = scale_of(layout, i);
        same = scale.scale == scales[i].scale && scale.first_window == scales[i].first_window &&
               scale.windows_a_row == scales[i].windows_a_row &&
               same_size(scale.stride, scales[i].stride);
    }
    return same;
}

static bool is_in_context_of(const cvg_detections *detections, const cvg_task *task)
{
    return detections->context.id == cvg_task_context(task)->id;
}

cvg_status cvg_detections_plan(const cvg_detections *detections, cvg_task *task,
                               const cvg_scan_layout *layout)
{
    const bool fits = is_in_context_of(detections, task) &&
                      room_wanted(detections, task, layout) <= detections->room;
    /* A replay brings hits without a layout, so a fetch has to find the graph's. */
    if (detections->frozen && !(fits && keeps_windows(detections, layout)) &&
        !cvg_context_is_lost(&detections->context))
        return CVG_FAIL(CVG_ERROR_LIMIT, "capture into a CUDA graph freezes detections to that "
                                         "frame size and those scales: use another cvg_detections");
    task->needs_reserving = !fits || layout->scales->windows > detections->most_windows;
    return CVG_OK;
}

static cvg_status grow_on_cpu(cvg_detections *detections, size_t room)
{
    cvg_detections_free_list(detections);
    CVG_TRY(cvg_buffer_reserve(&detections->list, sizeof(cvg_hit_list) + room * sizeof(cvg_hit)));
    detections->room = room;
    return CVG_OK;
}

cvg_status cvg_detections_reserve(cvg_detections *detections, const cvg_task *task,
                                  const cvg_scan_layout *layout)
{
    CVG_TRY(cvg_buffer_reserve(&detections->scales, sizeof(cvg_raw_scale[CVG_MAX_SCALES])));
    if (!is_in_context_of(detections, task)) {
        cvg_detections_free_list(detections);
        detections->context = *cvg_task_context(task);
    }
    detections->most_windows = cvg_max_size(detections->most_windows, layout->scales->windows);
    const size_t room = room_wanted(detections, task, layout);
    if (room <= detections->room)
        return CVG_OK;
    if (!task->on_gpu)
        return grow_on_cpu(detections, room);
    return cvg_task_is_captured(task) ? cvg_detections_grow_now(detections, room)
                                      : cvg_detections_grow_in_turn(detections, task, room);
}

cvg_status cvg_detections_begin(cvg_detections *detections, const cvg_task *task,
                                const cvg_scan_layout *layout, cvg_hit_list **list)
{
    detections->has_result = false;
    detections->rules = layout->detector->rules;
    detections->clip = clip_of(layout);
    detections->most_words = cvg_max_size(detections->most_words, layout->scales->words);
    detections->scale_count = layout->scales->count;
    for (int i = 0; i < detections->scale_count; i++)
        ((cvg_raw_scale *)detections->scales.data)[i] = scale_of(layout, i);

    *list = detections->list.data;
    if (task->on_gpu)
        return cvg_detections_follow(detections, task);
    **list = (cvg_hit_list){0, (uint32_t)detections->room};
    return CVG_OK;
}

bool cvg_detections_ask_for_room(cvg_detections *detections, const cvg_hit_list *list)
{
    if (list->count <= list->room)
        return false;
    detections->least_room = cvg_max_size(detections->least_room, 2 * (size_t)list->count);
    return true;
}

static cvg_status copy_early_hits(cvg_detections *const *detections, int count, void *cuda)
{
    cvg_hit_list *lists[CVG_JOINED_FRAMES], *copies[CVG_JOINED_FRAMES];
    for (int i = 0; i < count; i++) {
        lists[i] = detections[i]->list.data;
        copies[i] = detections[i]->early;
    }
    return cvg_from_cuda(cvg_launch_copy_lists(lists, copies, count, CVG_EARLY_HITS, cuda),
                         "copying detections");
}

cvg_status cvg_detections_end(cvg_detections *const *detections, int count, const cvg_task *task)
{
    if (task->on_gpu)
        CVG_TRY(copy_early_hits(detections, count, task->cuda));
    for (int i = 0; i < count; i++) {
        if (task->on_gpu)
            CVG_TRY(cvg_detections_mark_done(detections[i], task));
        detections[i]->has_result = true;
    }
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

cvg_raw_boxes cvg_detections_in_place(const cvg_detections *detections)
{
    return cvg_detections_describe(detections, CVG_HITS_OF((cvg_hit_list *)detections->list.data),
                                   detections->context.device == CVG_DEVICE_CPU
                                       ? &detections->scales
                                       : &detections->gpu_scales);
}
