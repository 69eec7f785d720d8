/* A cascade as a detector: at all scales, and the mask at one. */
#include "cascade/handle.h"
#include "cascade/scales.h"
#include "core/sized_struct.h"
#include "detect/driver.h"

typedef struct scan_arguments {
    cvg_model model;
    cvg_scan_params params;
    float mask_scale;
} scan_arguments;

static_assert(sizeof(scan_arguments) <= CVG_MOST_ARGUMENT_BYTES);

CVG_ENDS_WITH(cvg_scan_params, max_count);

cvg_status cvg_scan_params_init(cvg_scan_params *params, size_t size)
{
    const cvg_scan_params ours = {sizeof ours, CVG_STAMP('s', 'c', 'a', 'n'), .min_neighbors = 3,
                                  .scale_factor = 1.1};
    return cvg_init_params("params", params, size, &ours);
}

static cvg_status check_params(const cvg_scan_params *params)
{
    if (!(params->scale_factor > 1) || !isfinite(params->scale_factor))
        return CVG_FAIL(CVG_ERROR_ARGUMENT,
                        "params.scale_factor is %g, not a finite number above 1",
                        params->scale_factor);
    if (params->min_neighbors < 0)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "params.min_neighbors is %d, not 0 or more",
                        params->min_neighbors);
    if (params->max_count < 0)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "params.max_count is %d, not 0 or more",
                        params->max_count);
    const cvg_size least = params->min_size;
    const cvg_size most = params->max_size;
    if (least.width < 0 || least.height < 0 || most.width < 0 || most.height < 0)
        return CVG_FAIL(CVG_ERROR_ARGUMENT,
                        "params.min_size is %dx%d and max_size %dx%d: no side may be negative",
                        least.width, least.height, most.width, most.height);
    return CVG_OK;
}

static cvg_status check_frame(const void *, const cvg_mat *frame)
{
    return cvg_mat_check_frame("frame", frame);
}

static cvg_status list_all_scales(const void *given, cvg_size frame, cvg_scales *scales)
{
    const scan_arguments *const arguments = given;
    return cvg_plan_scales(&arguments->params, arguments->model.programs->window, frame, scales);
}

static cvg_cascade_plan plan_of(const scan_arguments *arguments, const cvg_task *task,
                                const cvg_scan *scan)
{
    return (cvg_cascade_plan){&arguments->model,
                              scan->frame,
                              scan->group,
                              {scan->mask, scan->hits, scan->scratch},
                              task->engine_scratch};
}

static cvg_status plan_scan(const void *arguments, cvg_task *task, const cvg_scales *scales,
                            cvg_scan *scan)
{
    if (task->on_gpu && !scan->mask.data) /* the marks */
        scan->scratch = cvg_take_scratch(task, (scales->words + 1) * sizeof(uint32_t));
    cvg_cascade_plan plan = plan_of(arguments, task, scan);
    plan.group.levels = scales->levels;
    plan.group.count = scales->count;
    CVG_TRY(cvg_choose_engine(task, cvg_cascade_engines, &plan));
    task->may_join = task->engine == cvg_cascade_engines; /* that of tiles */
    if (!task->engine_scratch || !scales->windows)
        return CVG_OK;
    return cvg_check_integrals_size(scales->levels->image.width, scales->levels->image.height);
}

static cvg_status scan_group(const void *arguments, const cvg_task *task, const cvg_scan *scan)
{
    const cvg_cascade_plan plan = plan_of(arguments, task, scan);
    return cvg_run_engine(task, task->engine, &plan);
}

static cvg_status drop_skipped(const cvg_task *task, const cvg_scan *scan)
{
    if (!task->on_gpu)
        return CVG_OK;
    return cvg_from_cuda(cvg_launch_drop_skipped(&scan->hits, &scan->scratch, 1, task->cuda),
                         "scanning");
}

static cvg_status scan_joined(const void *given, const cvg_task *task,
                              const cvg_joined_frames *frames)
{
    const scan_arguments *const arguments = given;
    int error = cvg_launch_joined_tile_scan(arguments->model.programs, frames, task->cuda);
    if (!error)
        error = cvg_launch_drop_skipped(frames->hits, frames->scratch, frames->pyramids.frame_count,
                                        task->cuda);
    return cvg_from_cuda(error, "scanning");
}

static cvg_detector detector_of(const cvg_cascade *cascade, const cvg_detector_steps *steps,
                                const scan_arguments *arguments)
{
    const cvg_scan_params *const params = &arguments->params;
    return (cvg_detector){.steps = steps,
                          .arguments = arguments,
                          .argument_bytes = sizeof *arguments,
                          .frame_name = "frame",
                          .device = cascade->device,
                          .model = cascade->gpu_memory,
                          .form = params->equalize ? CVG_EQUALIZED_GREY : CVG_ONLY_GREY,
                          .rules = {.window = cascade->on_host.programs->window,
                                    .stride = {1, 1},
                                    .cut_to_frame = true,
                                    .min_neighbors = params->min_neighbors,
                                    .largest_only = params->largest_only,
                                    .max_count = params->max_count}};
}

cvg_status cvg_cascade_detect_batch(const cvg_cascade *cascade, const cvg_scan_params *params,
                                    const cvg_mat *frames, cvg_detections *const *detections,
                                    int count, cvg_stream *stream)
{
    static const cvg_detector_steps steps = {.check_frame = check_frame,
                                             .list_scales = list_all_scales,
                                             .plan_scan = plan_scan,
                                             .scan_group = scan_group,
                                             .finish_scan = drop_skipped,
                                             .scan_joined = scan_joined};
    CVG_REQUIRE(cascade);
    scan_arguments arguments = {cascade->on_device, .params = cvg_scan_defaults()};
    CVG_TRY(cvg_read_params("params", params, &arguments.params));
    CVG_TRY(check_params(&arguments.params));
    const cvg_detector detector = detector_of(cascade, &steps, &arguments);
    return cvg_detect(&detector, frames, detections, count, stream);
}

cvg_status cvg_cascade_detect(const cvg_cascade *cascade, const cvg_scan_params *params,
                              const cvg_mat *frame, cvg_detections *detections, cvg_stream *stream)
{
    return cvg_cascade_detect_batch(cascade, params, frame, &detections, 1, stream);
}

static cvg_scan_level mask_level(const scan_arguments *arguments, cvg_size frame)
{
    return cvg_level_of_every_window(arguments->mask_scale, arguments->model.programs->window,
                                     frame);
}

static cvg_status list_mask_scale(const void *arguments, cvg_size frame, cvg_scales *scales)
{
    scales->levels[scales->count++] = mask_level(arguments, frame);
    return cvg_number_windows(scales, scales->levels, scales->levels->rows);
}

static cvg_mat mask_shape(const void *arguments, const cvg_mat *frame)
{
    const cvg_scan_level level = mask_level(arguments, (cvg_size){frame->cols, frame->rows});
    cvg_mat shape = cvg_float_shape(level.rows, level.cols, frame);
    shape.depth = CVG_8U;
    return shape;
}

cvg_status cvg_cascade_mask(const cvg_cascade *cascade, const cvg_mat *frame, double scale,
                            cvg_mat *mask, cvg_stream *stream)
{
    static const cvg_detector_steps steps = {.check_frame = check_frame,
                                             .list_scales = list_mask_scale,
                                             .plan_scan = plan_scan,
                                             .scan_group = scan_group,
                                             .mask_shape = mask_shape};
    CVG_REQUIRE(cascade);
    if (!(scale >= 1 && scale <= INT32_MAX))
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "scale is %.10g, not 1 to %d", scale, INT32_MAX);
    const scan_arguments arguments = {cascade->on_device, .mask_scale = (float)scale};
    const cvg_detector detector = detector_of(cascade, &steps, &arguments);
    return cvg_detect_mask(&detector, frame, mask, stream);
}
