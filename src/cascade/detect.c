/* Detection at all scales and the mask at one: grey frame, levels, scan. */
#include <string.h>

#include "cascade/handle.h"
#include "cascade/scales.h"
#include "cascade/scan.h"
#include "core/batch.h"
#include "core/cuda_runtime_seam.h"
#include "core/mat.h"
#include "core/status.h"
#include "detect/detections.h"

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

static cvg_status scan_batch(cvg_call *call, const cvg_model *model, const cvg_mat *grey,
                             const cvg_pyramid_batch *batch, const cvg_scan_output *out)
{
    CVG_TRY(cvg_make_levels(call, grey, batch));
    if (model->tiled) {
        const cvg_tile_scan scan = {{model->programs[0], model->programs[1]}, *grey, *out};
        return call->on_gpu ? cvg_from_cuda(cvg_launch_tile_scan(&scan, batch, call->stream->cuda),
                                            "scanning")
                            : cvg_scan_tiles_on_cpu(&scan, batch);
    }
    for (const cvg_level *level = batch->levels; level < batch->levels + batch->count; level++) {
        const cvg_mat image = cvg_level_image(level, grey, batch->pixels);
        cvg_plain_scan scan = {model->records, model->subsets, .level = *level, .out = *out};
        cvg_mat shape;
        CVG_TRY(cvg_integrals_shape(&image, &shape));
        CVG_TRY(cvg_call_scratch_like(call, CVG_SLOT_FIRST_PLANE, &shape, &scan.integrals));
        CVG_TRY(cvg_make_integrals(call, &image, &scan.integrals, model->tilted));
        CVG_TRY(cvg_scan_plain(call, &scan));
    }
    return CVG_OK;
}

static cvg_status scan_levels(cvg_call *call, const cvg_model *model, cvg_scales *scales,
                              const cvg_mat *grey, cvg_scan_output *out)
{
    size_t batch_bytes = 0;
    for (size_t i = 0, used = 0; i < (size_t)scales->count; i++) {
        used =
            cvg_level_place_pixels(&scales->levels[i], grey, i % CVG_LEVELS_PER_BATCH ? used : 0);
        batch_bytes = used > batch_bytes ? used : batch_bytes;
    }
    const size_t mark_bytes =
        cvg_align((scales->words + 1) * sizeof(uint32_t), CVG_BUFFER_ALIGNMENT);
    void *scratch;
    CVG_TRY(cvg_stream_scratch(call->stream, CVG_SLOT_WORK, mark_bytes + batch_bytes, &scratch));
    out->marks = scratch;
    for (int first = 0; first < scales->count; first += CVG_LEVELS_PER_BATCH) {
        const cvg_pyramid_batch batch = {scales->levels + first,
                                         cvg_min(scales->count - first, CVG_LEVELS_PER_BATCH),
                                         (uint8_t *)scratch + mark_bytes, call->sharers};
        CVG_TRY(scan_batch(call, model, grey, &batch, out));
    }
    return CVG_OK;
}

typedef struct request {
    const cvg_model *model;
    cvg_scan_params params;
    cvg_detections *const *detections;
} request;

static cvg_status detect(cvg_call *call, const cvg_batch *batch, int index)
{
    const request *const job = batch->job;
    const cvg_model *const model = job->model;
    const cvg_scan_params *const params = &job->params;
    const cvg_mat *const frame = &batch->frames[index];
    cvg_detections *const detections = job->detections[index];
    const cvg_size window = model->programs->window;
    const cvg_size size = {frame->cols, frame->rows};
    cvg_scales scales;
    CVG_TRY(cvg_plan_scales(params, window, size, &scales));

    const cvg_scan_layout layout = {.levels = scales.levels,
                                    .level_count = scales.count,
                                    .window_count = scales.windows,
                                    .window = window,
                                    .stride = {1, 1},
                                    .clip = size,
                                    .min_neighbors = params->min_neighbors,
                                    .largest_only = params->largest_only,
                                    .max_count = params->max_count};
    cvg_scan_output out = {0};
    CVG_TRY(cvg_detections_begin(detections, call, &layout, &out.hits));
    if (scales.windows) {
        cvg_mat grey;
        CVG_TRY(cvg_call_input(call, CVG_SLOT_INPUT, frame, (cvg_size){0, 0}, NULL, &grey));
        CVG_TRY(cvg_make_grey(call, &grey));
        if (params->equalize)
            CVG_TRY(cvg_equalize(call, &grey));
        CVG_TRY(scan_levels(call, model, &scales, &grey, &out));
        if (call->on_gpu)
            CVG_TRY(cvg_from_cuda(cvg_launch_drop_skipped(&out, call->stream->cuda), "scanning"));
    }
    return cvg_detections_end(detections, call);
}

static cvg_status check_frame(const void *job, const cvg_mat *frame, cvg_mat *shape)
{
    (void)job, (void)shape;
    return cvg_mat_check_frame("frame", frame);
}

cvg_status cvg_cascade_detect_batch(const cvg_cascade *cascade, const cvg_scan_params *params,
                                    const cvg_mat *frames, cvg_detections *const *detections,
                                    int count, cvg_stream *stream)
{
    static const cvg_batch_steps steps = {"frame", NULL, check_frame, detect, NULL};
    CVG_TRY(cvg_detections_forget(detections, count));
    CVG_REQUIRE(cascade);
    request job = {&cascade->on_device, cvg_scan_defaults(), detections};
    CVG_TRY(cvg_read_params(params, &job.params, sizeof job.params));
    CVG_TRY(check_params(&job.params));
    return cvg_run_batch(&(cvg_batch){&steps, &job, frames, .count = count}, cascade->device,
                         stream);
}

cvg_status cvg_cascade_detect(const cvg_cascade *cascade, const cvg_scan_params *params,
                              const cvg_mat *frame, cvg_detections *detections, cvg_stream *stream)
{
    return cvg_cascade_detect_batch(cascade, params, frame, &detections, 1, stream);
}

static cvg_status make_mask(cvg_call *call, const cvg_model *model, cvg_scales *scales,
                            const cvg_mat *frame, cvg_mat *mask, const cvg_mat *shape)
{
    CVG_TRY(cvg_call_check_memory(call, "frame", frame));
    CVG_TRY(cvg_call_check_memory(call, "mask", mask));
    if (!shape->rows)
        return CVG_OK;
    cvg_mat grey;
    cvg_scan_output out = {0};
    CVG_TRY(cvg_mat_provide(mask, shape));
    CVG_TRY(cvg_call_input(call, CVG_SLOT_INPUT, frame, (cvg_size){0, 0}, mask, &grey));
    CVG_TRY(cvg_make_grey(call, &grey));
    CVG_TRY(cvg_call_output(call, CVG_SLOT_OUTPUT, mask, &out.mask));
    if (call->on_gpu)
        CVG_TRY(
            cvg_from_cuda(cvg_cuda_zero_mat(&out.mask, call->stream->cuda), "clearing the mask"));
    for (int y = 0; y < shape->rows && !call->on_gpu; y++)
        memset(cvg_mat_at(&out.mask, 0, y), 0, shape->cols);
    CVG_TRY(scan_levels(call, model, scales, &grey, &out));
    return cvg_call_deliver(call, &out.mask, mask);
}

cvg_status cvg_cascade_mask(const cvg_cascade *cascade, const cvg_mat *frame, double scale,
                            cvg_mat *mask, cvg_stream *stream)
{
    CVG_REQUIRE(cascade);
    CVG_TRY(cvg_mat_check_frame("frame", frame));
    if (!(scale >= 1 && scale <= INT32_MAX))
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "scale is %.10g, not 1 to %d", scale, INT32_MAX);
    cvg_scales scales;
    cvg_plan_one_scale((float)scale, cascade->on_host.programs->window,
                       (cvg_size){frame->cols, frame->rows}, &scales);
    CVG_TRY(cvg_number_windows(&scales, scales.levels, scales.levels->rows));
    cvg_mat shape = cvg_float_shape(scales.levels->rows, scales.levels->cols, frame);
    shape.depth = CVG_8U;
    CVG_TRY(cvg_mat_check_output("mask", mask, &shape));

    cvg_call call;
    CVG_TRY(cvg_call_begin(&call, cascade->device, stream));
    return cvg_call_end(&call, make_mask(&call, &cascade->on_device, &scales, frame, mask, &shape));
}
