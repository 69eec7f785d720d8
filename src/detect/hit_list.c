/* A result's list on a GPU: its memory, and the order of the work on it. */
#include "core/pinned.h"
#include "detect/result.h"

cvg_status cvg_detections_wait(const cvg_detections *detections)
{
    if (!detections->done)
        return CVG_OK;
    return cvg_from_cuda(cvg_cuda_event_wait(detections->done), "waiting for a detection");
}

int cvg_detections_store_scales(const cvg_detections *detections, void *cuda)
{
    return cvg_cuda_store(detections->scales.data, detections->gpu_scales.data,
                          detections->scale_count * sizeof(cvg_raw_scale), cuda);
}

cvg_status cvg_read_from_gpu(const void *from, void *to, size_t bytes, void *cuda)
{
    const int error = cvg_cuda_copy_bytes(from, to, bytes, cuda);
    return cvg_from_cuda(error ? error : cvg_cuda_stream_wait(cuda), "copying detections");
}

void cvg_detections_free_list(cvg_detections *detections)
{
    bool entered;
    if (detections->done && cvg_try_to_enter(&detections->context, &entered)) {
        cvg_detections_wait(detections);
        cvg_cuda_event_destroy(detections->done);
        cvg_leave(entered);
    }
    cvg_pinned_give_back(&detections->context, CVG_EARLY_BYTES, detections->early);
    cvg_buffer_release(&detections->list);
    cvg_buffer_release(&detections->gpu_scales);
    cvg_buffer_release(&detections->gpu_grouping);
    detections->done = nullptr;
    detections->early = nullptr;
    detections->room = 0;
    detections->has_result = detections->frozen = false;
}

/* Also on the same handle, which may by now be another thread's stream or a new one. A capture
 * cannot follow an event from outside it, so there the order is the caller's care. */
cvg_status cvg_detections_follow(cvg_detections *detections, const cvg_task *task)
{
    detections->frozen |= cvg_task_is_captured(task);
    if (cvg_task_is_captured(task))
        return CVG_OK;
    return cvg_from_cuda(cvg_cuda_stream_follow(task->cuda, detections->done),
                         "following a detection");
}

cvg_status cvg_detections_mark_done(const cvg_detections *detections, const cvg_task *task)
{
    return cvg_from_cuda(cvg_task_is_captured(task)
                             ? cvg_cuda_event_record_in_replays(detections->done, task->cuda)
                             : cvg_cuda_event_record(detections->done, task->cuda),
                         "recording an event");
}

static cvg_status provide_fixed_parts(cvg_detections *detections)
{
    if (!detections->done)
        CVG_TRY(cvg_from_cuda(cvg_cuda_event_create(&detections->done), "creating an event"));
    if (detections->early)
        return CVG_OK;
    void *block;
    CVG_TRY(cvg_pinned_take(&detections->context, CVG_EARLY_BYTES, &block));
    detections->early = block;
    *detections->early = (cvg_hit_list){};
    return CVG_OK;
}

static int fill_list(cvg_hit_list *list, cvg_hit_list header, const cvg_hit_list *old, void *cuda)
{
    const int error = header.count ? cvg_cuda_copy_bytes(CVG_HITS_OF(old), CVG_HITS_OF(list),
                                                         header.count * sizeof(cvg_hit), cuda)
                                   : 0;
    return error ? error : cvg_cuda_store(&header, list, sizeof header, cuda);
}

/* If there is no memory for the new list, the old one stays. */
static cvg_status replace_list(cvg_detections *detections, cvg_hit_list header, void *cuda)
{
    if (!detections->gpu_scales.data)
        CVG_TRY(cvg_buffer_renew_on_gpu(&detections->gpu_scales,
                                        sizeof(cvg_raw_scale[CVG_MAX_SCALES]), cuda));
    cvg_buffer list = {};
    CVG_TRY(cvg_buffer_renew_on_gpu(&list, sizeof header + header.room * sizeof(cvg_hit), cuda));
    cvg_status status = cvg_from_cuda(fill_list(list.data, header, detections->list.data, cuda),
                                      "clearing detections");
    if (status == CVG_OK)
        status = cvg_buffer_renew_on_gpu(&detections->list, 0, cuda);
    if (status != CVG_OK) {
        cvg_buffer_release(&list);
        return status;
    }
    detections->list = list;
    detections->room = header.room;
    return CVG_OK;
}

cvg_status cvg_detections_grow_in_turn(cvg_detections *detections, const cvg_task *task,
                                       size_t room)
{
    CVG_TRY(provide_fixed_parts(detections));
    CVG_TRY(cvg_detections_follow(detections, task));
    CVG_TRY(replace_list(detections, (cvg_hit_list){0, (uint32_t)room}, task->cuda));
    detections->has_result = false;
    return cvg_detections_mark_done(detections, task);
}

cvg_status cvg_detections_grow_now(cvg_detections *detections, size_t room)
{
    CVG_TRY(provide_fixed_parts(detections));
    CVG_TRY(cvg_detections_wait(detections));
    const bool keeps = detections->has_result && detections->early->count <= detections->room;
    const cvg_hit_list header = {keeps ? detections->early->count : 0, (uint32_t)room};
    void *cuda;
    CVG_TRY(cvg_from_cuda(cvg_cuda_side_stream_create(0, &cuda), "creating a stream"));
    const cvg_status status = replace_list(detections, header, cuda);
    const int error = cvg_cuda_stream_wait(cuda);
    cvg_cuda_stream_destroy(cuda);
    CVG_TRY(status);
    *detections->early = header;
    return cvg_from_cuda(error, "moving detections");
}
