/* Detection at all scales: for each batch of levels, resize, blocks, scores. */
#include "core/batch.h"
#include "core/mat.h"
#include "core/status.h"
#include "hog/detector.h"

/* Levels and their grids may take this much for each pixel of the frame at one time. That is all of
 * a grey frame's with the default parameters. */
enum { BATCH_BYTES_A_PIXEL = 36 };

static cvg_status check_params(const cvg_hog_scan_params *params)
{
    if (!(params->scale_factor >= 1) || !isfinite(params->scale_factor))
        return CVG_FAIL(CVG_ERROR_ARGUMENT,
                        "params.scale_factor is %g, not a finite number of 1 or more",
                        params->scale_factor);
    if (isnan(params->threshold))
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "params.threshold is not a number");
    if (params->min_neighbors < 0)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "params.min_neighbors is %d, not 0 or more",
                        params->min_neighbors);
    return CVG_OK;
}

/* As in OpenCV, the frame's own size is always scanned, and padding does not make room for more. */
static cvg_status plan_scales(const cvg_hog *hog, double factor, cvg_size frame, cvg_scales *scales)
{
    cvg_scales_clear(scales);
    for (double scale = 1; scales->count < (factor > 1 ? hog->params.max_levels : 1);) {
        const cvg_size size = {(int)lrint(frame.width / scale), (int)lrint(frame.height / scale)};
        const bool small =
            size.width < hog->params.window.width || size.height < hog->params.window.height;
        if (scales->count && (small || frame.width < 2 || frame.height < 2))
            break;
        if (scales->count == CVG_MAX_SCALES)
            return CVG_FAIL(CVG_ERROR_LIMIT,
                            "params.scale_factor is %.9g, which makes more than %d scales", factor,
                            CVG_MAX_SCALES);
        cvg_level *const level = &scales->levels[scales->count++];
        cvg_level_set_size(level, frame, size, scale);
        cvg_hog_set_windows(&hog->job.hog, level);
        CVG_TRY(cvg_number_windows(scales, level, level->rows));
        scale *= factor;
    }
    return CVG_OK;
}

/* Gives the level its place after `used` bytes of its batch, and returns the bytes after that. */
static size_t place_level(const cvg_hog_geometry *hog, const cvg_mat *frame, cvg_level *level,
                          size_t used)
{
    const cvg_size grid = cvg_hog_grid_size(hog, level->width, level->height);
    level->grid_offset = used / sizeof(float);
    used += cvg_align(sizeof(float) * grid.width * grid.height * hog->values, CVG_BUFFER_ALIGNMENT);
    return cvg_level_place_pixels(level, frame, used);
}

static cvg_status scan_levels(cvg_call *call, const cvg_hog *hog, cvg_score_plan *plan,
                              cvg_scales *scales, cvg_mat frame)
{
    cvg_hog_job job;
    frame.parent = (cvg_margins){0};
    CVG_TRY(cvg_hog_begin_job(call, hog, &frame, NULL, &job));
    CVG_TRY(cvg_prepare_for_resizing(call, &job.frame));

    size_t all = 0;
    size_t room = (size_t)BATCH_BYTES_A_PIXEL * frame.cols * frame.rows;
    for (int i = 0; i < scales->count; i++) {
        const size_t bytes = place_level(&job.hog, &job.frame, &scales->levels[i], 0);
        all += bytes;
        room = bytes > room ? bytes : room;
    }
    void *scratch;
    CVG_TRY(cvg_stream_scratch(call->stream, CVG_SLOT_WORK, all < room ? all : room, &scratch));
    job.out = plan->grids = (cvg_hog_grids){scratch, 0};

    for (int first = 0, end = 0; first < scales->count; first = end) {
        for (size_t used = 0; end < scales->count && end - first < CVG_LEVELS_PER_BATCH; end++) {
            used = place_level(&job.hog, &job.frame, &scales->levels[end], used);
            if (used > room)
                break;
        }
        const cvg_pyramid_batch batch = {scales->levels + first, end - first, scratch,
                                         call->sharers};
        CVG_TRY(cvg_make_levels(call, &job.frame, &batch));
        CVG_TRY(cvg_hog_make_blocks(call, &job, &batch));
        CVG_TRY(cvg_hog_score_levels(call, plan, &batch));
    }
    return CVG_OK;
}

typedef struct request {
    const cvg_hog_detector *detector;
    cvg_hog_scan_params params;
    cvg_detections *const *detections;
} request;

static cvg_status detect(cvg_call *call, const cvg_batch *batch, int index)
{
    const request *const job = batch->job;
    const cvg_hog_detector *const detector = job->detector;
    const cvg_hog_scan_params *const params = &job->params;
    const cvg_mat *const frame = &batch->frames[index];
    cvg_detections *const detections = job->detections[index];
    const cvg_size size = {frame->cols, frame->rows};
    cvg_scales scales;
    CVG_TRY(plan_scales(&detector->hog, params->scale_factor, size, &scales));

    cvg_scan_layout layout = cvg_hog_layout(&detector->hog, &scales);
    layout.clip = size;
    layout.min_neighbors = params->min_neighbors;
    cvg_score_plan plan = detector->plan;
    plan.threshold = params->threshold;
    CVG_TRY(cvg_detections_begin(detections, call, &layout, &plan.hits));
    if (scales.windows)
        CVG_TRY(scan_levels(call, &detector->hog, &plan, &scales, *frame));
    return cvg_detections_end(detections, call);
}

static cvg_status check_frame(const void *job, const cvg_mat *frame, cvg_mat *shape)
{
    (void)shape;
    cvg_hog_shape within_limits;
    return cvg_hog_check_frame(&((const request *)job)->detector->hog, frame, &within_limits);
}

cvg_status cvg_hog_detect_batch(const cvg_hog_detector *detector, const cvg_hog_scan_params *params,
                                const cvg_mat *frames, cvg_detections *const *detections, int count,
                                cvg_stream *stream)
{
    static const cvg_batch_steps steps = {"frame", NULL, check_frame, detect, NULL};
    CVG_TRY(cvg_detections_forget(detections, count));
    CVG_REQUIRE(detector);
    request job = {detector, cvg_hog_scan_defaults(), detections};
    CVG_TRY(cvg_read_params(params, &job.params, sizeof job.params));
    CVG_TRY(check_params(&job.params));
    return cvg_run_batch(&(cvg_batch){&steps, &job, frames, .count = count},
                         detector->hog.params.device, stream);
}

cvg_status cvg_hog_detect(const cvg_hog_detector *detector, const cvg_hog_scan_params *params,
                          const cvg_mat *frame, cvg_detections *detections, cvg_stream *stream)
{
    return cvg_hog_detect_batch(detector, params, frame, &detections, 1, stream);
}
