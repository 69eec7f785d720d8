/* Describing a result's hits to the caller's own kernel, and copying them into mats. */
#include "core/sized_struct.h"
#include "detect/raw_rows.h"
#include "detect/result.h"

CVG_ENDS_WITH(cvg_raw_boxes, clip);

typedef struct raw_arguments {
    cvg_detections *detections;
    int rows; /* of a copy */
} raw_arguments;

static cvg_detections *detections_of(const cvg_task *task)
{
    return ((const raw_arguments *)task->arguments)->detections;
}

static cvg_status plan(cvg_task *task)
{
    const cvg_detections *const detections = detections_of(task);
    if (cvg_task_context(task)->id != detections->context.id)
        return CVG_FAIL(CVG_ERROR_DEVICE, "stream is in another CUDA context than the detection");
    task->needs_reserving =
        task->on_gpu && detections->least_room != SIZE_MAX && !detections->frozen;
    return CVG_OK;
}

static cvg_status make_room_for_every_window(const cvg_task *task)
{
    cvg_detections *const detections = detections_of(task);
    if (detections->room < detections->most_windows)
        CVG_TRY(cvg_detections_complete(detections));
    if (detections->room < detections->most_windows)
        CVG_TRY(cvg_detections_grow_now(detections, detections->most_windows));
    detections->least_room = SIZE_MAX;
    return CVG_OK;
}

static cvg_status write_rows(const cvg_task *task)
{
    const cvg_raw_rows rows = {cvg_detections_in_place(detections_of(task)), task->outputs[0],
                               task->outputs[1]};
    if (task->on_gpu)
        return cvg_from_cuda(cvg_launch_raw_rows(&rows, task->cuda), "copying raw boxes");
    for (int row = 0; row < rows.rows.rows; row++)
        cvg_write_raw_row(&rows, row);
    return CVG_OK;
}

static cvg_status run(const cvg_task *task)
{
    cvg_detections *const detections = detections_of(task);
    if (task->on_gpu) {
        CVG_TRY(cvg_detections_follow(detections, task));
        CVG_TRY(cvg_from_cuda(cvg_detections_store_scales(detections, task->cuda),
                              "describing raw boxes"));
    }
    if (((const raw_arguments *)task->arguments)->rows)
        CVG_TRY(write_rows(task));
    return task->on_gpu ? cvg_detections_mark_done(detections, task) : CVG_OK;
}

static cvg_mat output_shape(const void *given, const cvg_mat *, int output)
{
    const raw_arguments *const arguments = given;
    const bool on_cpu = arguments->detections->context.device == CVG_DEVICE_CPU;
    return (cvg_mat){.rows = output ? 1 : arguments->rows,
                     .cols = output ? 1 : 5,
                     .depth = output ? CVG_32S : CVG_32F,
                     .channels = 1,
                     .memory = on_cpu ? CVG_MEMORY_HOST : CVG_MEMORY_DEVICE};
}

static cvg_status run_on_result(raw_arguments arguments, cvg_mat *outputs, cvg_stream *stream)
{
    static const cvg_operation operation = {.output_name = "output",
                                            .output_shape = output_shape,
                                            .plan = plan,
                                            .reserve = make_room_for_every_window,
                                            .run = run};
    const cvg_detections *const detections = arguments.detections;
    CVG_REQUIRE(detections);
    if (cvg_mode_of(stream) == CVG_STREAM_RUN)
        CVG_TRY(cvg_detections_check_result(detections));
    else if (cvg_mode_of(stream) == CVG_STREAM_PLAN ||
             !detections->list.data) /* nothing to reserve */
        return CVG_OK;
    bool entered;
    CVG_TRY(cvg_enter_context(&detections->context, "detections", &entered));
    const cvg_status status =
        cvg_run(&(cvg_request){&operation, &arguments, detections->context.device, .count = 1,
                               .outputs_each = outputs ? 2 : 0, .outputs = outputs},
                stream);
    cvg_leave(entered);
    return status;
}

cvg_status cvg_detections_query_raw(cvg_detections *detections, cvg_raw_boxes *raw,
                                    cvg_stream *stream)
{
    CVG_REQUIRE(raw);
    CVG_TRY(run_on_result((raw_arguments){detections, 0}, nullptr, stream));
    if (cvg_mode_of(stream) != CVG_STREAM_RUN)
        return CVG_OK;
    const cvg_raw_boxes ours = cvg_detections_in_place(detections);
    return cvg_fill_struct("raw", raw, &ours);
}

cvg_status cvg_detections_copy_raw(cvg_detections *detections, int rows, cvg_mat *boxes,
                                   cvg_mat *count, cvg_stream *stream)
{
    CVG_REQUIRE(boxes);
    CVG_REQUIRE(count);
    if (rows < 1)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "rows is %d, not 1 or more", rows);
    cvg_mat outputs[] = {*boxes, *count};
    const cvg_status status = run_on_result((raw_arguments){detections, rows}, outputs, stream);
    *boxes = outputs[0];
    *count = outputs[1];
    return status;
}
