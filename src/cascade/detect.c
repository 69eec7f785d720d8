/* Detection at all scales: grey frame, levels, scan. */
#include "cascade/handle.h"
#include "cascade/scales.h"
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
    const cvg_size least = params->min_size;
    const cvg_size most = params->max_size;
    if (least.width < 0 || least.height < 0 || most.width < 0 || most.height < 0)
        return CVG_FAIL(CVG_ERROR_ARGUMENT,
                        "params.min_size is %dx%d and max_size %dx%d: no side may be negative",
                        least.width, least.height, most.width, most.height);
    return CVG_OK;
}

static cvg_status scan_levels(cvg_call *call, cvg_scan_plan *plan, cvg_scales *scales,
                              const cvg_mat *frame)
{
    CVG_TRY(cvg_call_input(call, CVG_SLOT_INPUT, frame, (cvg_size){0, 0}, NULL, &plan->grey));
    CVG_TRY(cvg_make_grey(call, &plan->grey));
    size_t batch_bytes = 0;
    for (size_t i = 0, used = 0; i < (size_t)scales->count; i++) {
        used = cvg_level_place_pixels(&scales->levels[i], &plan->grey,
                                      i % CVG_LEVELS_PER_BATCH ? used : 0);
        batch_bytes = used > batch_bytes ? used : batch_bytes;
    }
    const size_t mark_bytes = cvg_align(scales->words * sizeof(uint32_t), CVG_BUFFER_ALIGNMENT);
    void *scratch;
    CVG_TRY(cvg_stream_scratch(call->stream, CVG_SLOT_WORK, mark_bytes + batch_bytes, &scratch));
    plan->marks = scratch;
    uint8_t *const pixels = (uint8_t *)scratch + mark_bytes;

    void *const stream = call->stream->cuda;
    for (int first = 0; first < scales->count; first += CVG_LEVELS_PER_BATCH) {
        const cvg_pyramid_batch batch = {
            scales->levels + first, cvg_min(scales->count - first, CVG_LEVELS_PER_BATCH), pixels};
        CVG_TRY(cvg_make_levels(call, &plan->grey, &batch));
        CVG_TRY(call->on_gpu ? cvg_from_cuda(cvg_launch_scan(plan, &batch, stream), "scanning")
                             : cvg_scan_on_cpu(plan, &batch));
    }
    return call->on_gpu ? cvg_from_cuda(cvg_launch_drop_skipped(plan, stream), "scanning") : CVG_OK;
}

static cvg_status detect(cvg_call *call, const cvg_cascade *cascade, const cvg_scan_params *params,
                         const cvg_mat *frame, cvg_detections *detections)
{
    CVG_TRY(cvg_call_check_memory(call, "frame", frame));
    const cvg_program *const programs = cascade->on_device.programs;
    const cvg_size size = {frame->cols, frame->rows};
    cvg_scales scales;
    CVG_TRY(cvg_plan_scales(params, programs->window, size, &scales));

    const cvg_scan_layout layout = {.levels = scales.levels,
                                    .level_count = scales.count,
                                    .window_count = scales.windows,
                                    .window = programs->window,
                                    .stride = {1, 1},
                                    .clip = size,
                                    .min_neighbors = params->min_neighbors};
    cvg_scan_plan plan = {.programs = {programs[0], programs[1]}};
    CVG_TRY(cvg_detections_begin(detections, call, &layout, &plan.hits));
    if (scales.windows)
        CVG_TRY(scan_levels(call, &plan, &scales, frame));
    return cvg_detections_end(detections, call);
}

cvg_status cvg_cascade_detect(const cvg_cascade *cascade, const cvg_scan_params *given,
                              const cvg_mat *frame, cvg_detections *detections, cvg_stream *stream)
{
    CVG_REQUIRE(detections);
    cvg_detections_forget(detections);
    CVG_REQUIRE(cascade);
    cvg_scan_params params = cvg_scan_defaults();
    CVG_TRY(cvg_read_params(given, &params, sizeof params));
    CVG_TRY(check_params(&params));
    CVG_TRY(cvg_mat_check_frame("frame", frame));

    cvg_call call;
    CVG_TRY(cvg_call_begin(&call, cascade->device, stream));
    return cvg_call_end(&call, detect(&call, cascade, &params, frame, detections));
}
