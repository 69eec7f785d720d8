/* Scanning again after an overflow on a GPU: see result.h. */
#include <string.h>

#include "detect/result.h"

cvg_status cvg_detections_keep_frame(cvg_detections *detections, const cvg_task *task,
                                     const cvg_scan_layout *layout)
{
    if (layout->scales->windows <= detections->room)
        return CVG_OK;
    cvg_rescan *const rescan = &detections->rescan;
    cvg_constants_retain(layout->detector->model);
    cvg_constants_release(rescan->detector.model);
    rescan->detector = *layout->detector;
    if (rescan->detector.form == CVG_EQUALIZED_GREY)
        rescan->detector.form = CVG_ONLY_GREY;
    memcpy(rescan->arguments, layout->detector->arguments, layout->detector->argument_bytes);

    cvg_hit_list *const list = detections->list.data;
    rescan->frame = cvg_mat_laid_out(layout->frame, CVG_HITS_OF(list));
    rescan->frame.step = cvg_mat_row_bytes(layout->frame);
    return cvg_from_cuda(cvg_launch_keep_frame(list, layout->frame, &rescan->frame, task->cuda),
                         "keeping a frame");
}

/* On a stream of its own, which follows no other work. */
static cvg_status scan_into(cvg_detections *fresh, const cvg_rescan *rescan)
{
    cvg_detector detector = rescan->detector;
    detector.arguments = rescan->arguments;
    void *cuda;
    CVG_TRY(cvg_from_cuda(cvg_cuda_side_stream_create(0, &cuda), "creating a stream"));
    cvg_stream *stream = nullptr;
    cvg_status status = cvg_stream_wrap(detector.device, cuda, &stream);
    if (status == CVG_OK)
        status = cvg_detect(&detector, &rescan->frame, &fresh, 1, stream);
    if (status == CVG_OK)
        status = cvg_stream_wait(stream);
    cvg_stream_destroy(stream);
    cvg_cuda_stream_destroy(cuda);
    return status;
}

cvg_status cvg_detections_complete(cvg_detections *detections)
{
    CVG_TRY(cvg_detections_wait(detections));
    if (!detections->has_result || !cvg_detections_ask_for_room(detections, detections->early))
        return CVG_OK;
    cvg_detections *fresh;
    CVG_TRY(cvg_detections_create(&fresh));
    fresh->least_room = detections->least_room;
    const cvg_status status = scan_into(fresh, &detections->rescan);
    if (status == CVG_OK) {
        const cvg_detections overflowed = *detections;
        *detections = *fresh;
        *fresh = overflowed;
        detections->most_windows = overflowed.most_windows;
    }
    cvg_detections_destroy(fresh);
    return status;
}
