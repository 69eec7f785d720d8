/* Window descriptors, from a frame or from its blocks. */
#include "hog/descriptors.h"
#include "core/batch.h"
#include "core/cuda_runtime_seam.h"
#include "core/mat.h"
#include "core/status.h"
#include "hog/geometry.h"
#include "hog/windows.h"

typedef struct request {
    const cvg_hog *hog;
    const cvg_mat *input;
    bool from_blocks;
    cvg_size frame;
    const cvg_point *places;
    int count;
    cvg_hog_order order;
} request;

static cvg_status check_places(const request *job)
{
    const cvg_hog_geometry *const hog = &job->hog->job.hog;
    const cvg_size window = job->hog->params.window;
    const cvg_size pad = hog->padding;
    CVG_TRY(cvg_check_batch_count(job->count));
    if ((int64_t)job->count * hog->window_blocks.width * hog->window_blocks.height > INT32_MAX)
        return CVG_FAIL(CVG_ERROR_LIMIT, "%d places have more than 2^31 blocks", job->count);
    for (int i = 0; i < job->count; i++) {
        const cvg_point at = job->places[i];
        if (at.x < -pad.width || at.x > job->frame.width + pad.width - window.width ||
            at.y < -pad.height || at.y > job->frame.height + pad.height - window.height)
            return CVG_FAIL(CVG_ERROR_ARGUMENT,
                            "places[%d] is (%d, %d): its %dx%d window leaves the %s", i, at.x, at.y,
                            window.width, window.height,
                            job->from_blocks ? "blocks" : "padded frame");
        if (job->from_blocks &&
            ((at.x + pad.width) % hog->pitch.width || (at.y + pad.height) % hog->pitch.height))
            return CVG_FAIL(
                CVG_ERROR_ARGUMENT,
                "places[%d] is (%d, %d), off the blocks' %dx%d lattice: give the frame instead", i,
                at.x, at.y, hog->pitch.width, hog->pitch.height);
    }
    return CVG_OK;
}

static cvg_status stage_places(cvg_call *call, const request *job, const cvg_point **places)
{
    *places = job->places;
    if (!job->places || !call->on_gpu)
        return CVG_OK;
    const size_t bytes = job->count * sizeof **places;
    void *copy;
    CVG_TRY(cvg_stream_scratch(call->stream, CVG_SLOT_WORK, bytes, &copy));
    *places = copy;
    return cvg_from_cuda(cvg_cuda_store(job->places, copy, bytes, call->stream->cuda),
                         "copying places");
}

/* From a frame, each place's blocks are made where they belong, and all windows share one grid. */
static cvg_status describe(cvg_call *call, const request *job, const cvg_mat *out)
{
    const cvg_hog_geometry *const hog = &job->hog->job.hog;
    const cvg_level level = cvg_hog_level_of_frame(hog, job->frame);
    cvg_descriptor_plan plan = {*hog, *job->input, *out,
                                NULL, level.cols,  job->order == CVG_HOG_BY_ROWS};
    CVG_TRY(stage_places(call, job, &plan.places));
    if (job->from_blocks) {
        CVG_TRY(
            cvg_call_input(call, CVG_SLOT_INPUT, job->input, (cvg_size){0, 0}, out, &plan.blocks));
    } else {
        cvg_hog_job blocks;
        CVG_TRY(cvg_hog_begin_job(call, job->hog, job->input, out, &blocks));
        if (plan.places) {
            blocks.out = cvg_hog_grids_of(out);
            blocks.places = plan.places;
            blocks.place_count = job->count;
            blocks.by_rows = plan.by_rows;
            return cvg_hog_make_blocks(call, &blocks, NULL);
        }
        const cvg_size grid = cvg_hog_grid_size(hog, level.width, level.height);
        const cvg_mat shape = cvg_float_shape(grid.height, grid.width * hog->values, out);
        CVG_TRY(cvg_call_scratch_like(call, CVG_SLOT_WORK, &shape, &plan.blocks));
        CVG_TRY(cvg_hog_make_grid(call, &blocks, &plan.blocks));
    }
    return call->on_gpu ? cvg_from_cuda(cvg_launch_hog_descriptors(&plan, call->stream->cuda),
                                        "gathering descriptors")
                        : cvg_hog_descriptors_on_cpu(&plan);
}

cvg_status cvg_hog_describe_frame(cvg_call *call, const cvg_hog *hog, const cvg_mat *frame,
                                  cvg_hog_order order, const cvg_mat *out)
{
    return describe(call, &(request){hog, frame, false, {frame->cols, frame->rows}, NULL, 0, order},
                    out);
}

cvg_status cvg_hog_check_order(const cvg_hog *hog, cvg_hog_order order)
{
    if ((unsigned)order > CVG_HOG_BY_ROWS)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "order is %d, not a cvg_hog_order", order);
    return cvg_hog_check_window(hog);
}

static cvg_status perform(cvg_call *call, const request *job, cvg_mat *descriptors,
                          const cvg_mat *shape)
{
    CVG_TRY(cvg_call_check_memory(call, job->from_blocks ? "blocks" : "frame", job->input));
    CVG_TRY(cvg_call_check_memory(call, "descriptors", descriptors));
    if (!shape->rows)
        return CVG_OK;
    cvg_mat out;
    CVG_TRY(cvg_mat_provide(descriptors, shape));
    CVG_TRY(cvg_call_output(call, CVG_SLOT_OUTPUT, descriptors, &out));
    CVG_TRY(describe(call, job, &out));
    return cvg_call_deliver(call, &out, descriptors);
}

static cvg_status run(const request *job, cvg_mat *descriptors, cvg_stream *stream)
{
    const cvg_hog_geometry *const hog = &job->hog->job.hog;
    CVG_TRY(cvg_hog_check_order(job->hog, job->order));
    if (job->places)
        CVG_TRY(check_places(job));
    const cvg_level level = cvg_hog_level_of_frame(hog, job->frame);
    const cvg_mat shape = cvg_float_shape(job->places ? job->count : level.rows * level.cols,
                                          cvg_hog_descriptor_values(hog), job->input);
    CVG_TRY(cvg_mat_check_output("descriptors", descriptors, &shape));

    cvg_call call;
    CVG_TRY(cvg_call_begin(&call, job->hog->params.device, stream));
    return cvg_call_end(&call, perform(&call, job, descriptors, &shape));
}

cvg_status cvg_hog_descriptors(const cvg_hog *hog, const cvg_mat *frame, const cvg_point *places,
                               int count, cvg_hog_order order, cvg_mat *descriptors,
                               cvg_stream *stream)
{
    cvg_hog_shape within_limits;
    CVG_TRY(cvg_hog_check_frame(hog, frame, &within_limits));
    const request job = {hog, frame, false, {frame->cols, frame->rows}, places, count, order};
    return run(&job, descriptors, stream);
}

cvg_status cvg_hog_descriptors_from_blocks(const cvg_hog *hog, const cvg_mat *blocks,
                                           const cvg_point *places, int count, cvg_hog_order order,
                                           cvg_mat *descriptors, cvg_stream *stream)
{
    CVG_REQUIRE(hog);
    request job = {hog, blocks, true, {0, 0}, places, count, order};
    CVG_TRY(cvg_hog_check_blocks(&hog->job.hog, blocks, &job.frame));
    return run(&job, descriptors, stream);
}
