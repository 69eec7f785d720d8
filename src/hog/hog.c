/* The HOG handle and its public calls. */
#include <cvgpu/hog.h>

#include <stdlib.h>

#include "core/call.h"
#include "core/device.h"
#include "core/mat.h"
#include "core/status.h"
#include "hog/plan.h"

struct cvg_hog {
    int device;
    cvg_hog_plan plan; /* all but the mats and their size */
};

static void fill_weights(double sigma, float weights[2][CVG_HOG_BLOCK])
{
    for (int pixel = 0; pixel < CVG_HOG_BLOCK; pixel++) {
        /* OpenCV centres the Gaussian on a pixel, but measures cells between pixel centres. */
        const double distance = (pixel - CVG_HOG_BLOCK / 2.0) / sigma;
        const double position = (pixel + 0.5) / CVG_HOG_CELL - 0.5;
        for (int cell = 0; cell < 2; cell++)
            weights[cell][pixel] =
                (float)(exp(-distance * distance / 2) * fmax(0, 1 - fabs(position - cell)));
    }
}

cvg_status cvg_hog_create(const cvg_hog_params *given, cvg_hog **hog)
{
    CVG_REQUIRE(hog);
    cvg_hog_params params = cvg_hog_defaults();
    CVG_TRY(cvg_read_params(given, &params, sizeof params));
    if (!isfinite(params.window_sigma))
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "params.window_sigma is %g, not a finite number",
                        params.window_sigma);
    if (!(params.clip > 0))
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "params.clip is %g, not above 0", params.clip);
    CVG_TRY(cvg_device_resolve(params.device, &params.device));

    cvg_hog *const made = calloc(1, sizeof *made);
    if (!made)
        return cvg_out_of_memory("a HOG");
    made->device = params.device;
    made->plan.gamma = params.gamma;
    made->plan.clip = (float)fmin(params.clip, 1);
    fill_weights(params.window_sigma > 0 ? params.window_sigma : CVG_HOG_BLOCK / 4.0,
                 made->plan.weights);
    *hog = made;
    return CVG_OK;
}

cvg_status cvg_hog_get_shape(const cvg_hog *hog, cvg_size frame, cvg_hog_shape *shape)
{
    CVG_REQUIRE(hog);
    CVG_REQUIRE(shape);
    if (frame.width < CVG_HOG_BLOCK || frame.height < CVG_HOG_BLOCK)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "frame is %dx%d, smaller than one block of %dx%d",
                        frame.width, frame.height, CVG_HOG_BLOCK, CVG_HOG_BLOCK);
    if (frame.width / CVG_HOG_CELL > INT32_MAX / CVG_HOG_VALUES)
        return CVG_FAIL(CVG_ERROR_LIMIT, "frame is %d wide: its blocks do not fit a mat's row",
                        frame.width);
    *shape = (cvg_hog_shape){frame.height / CVG_HOG_CELL - 1, frame.width / CVG_HOG_CELL - 1,
                             CVG_HOG_VALUES};
    return CVG_OK;
}

static cvg_status compute_blocks(cvg_call *call, const cvg_hog *hog, const cvg_mat *frame,
                                 cvg_mat *blocks, const cvg_mat *shape)
{
    CVG_TRY(cvg_call_check_memory(call, "frame", frame));
    CVG_TRY(cvg_call_check_memory(call, "blocks", blocks));
    CVG_TRY(cvg_mat_provide(blocks, shape));

    cvg_hog_plan plan = hog->plan;
    plan.block_cols = blocks->cols / CVG_HOG_VALUES;
    CVG_TRY(cvg_call_input(call, CVG_SLOT_INPUT, frame, (cvg_size){1, 1}, blocks, &plan.frame));
    CVG_TRY(cvg_call_output(call, CVG_SLOT_OUTPUT, blocks, &plan.blocks));
    CVG_TRY(call->on_gpu ? cvg_from_cuda(cvg_launch_hog_blocks(&plan, call->stream->cuda),
                                         "computing HOG blocks")
                         : cvg_hog_blocks_on_cpu(&plan));
    return cvg_call_deliver(call, &plan.blocks, blocks);
}

cvg_status cvg_hog_blocks(const cvg_hog *hog, const cvg_mat *frame, cvg_mat *blocks,
                          cvg_stream *stream)
{
    CVG_TRY(cvg_mat_check_frame("frame", frame));
    cvg_hog_shape grid;
    CVG_TRY(cvg_hog_get_shape(hog, (cvg_size){frame->cols, frame->rows}, &grid));
    const cvg_mat shape = {.rows = grid.rows,
                           .cols = grid.cols * grid.values,
                           .depth = CVG_32F,
                           .channels = 1,
                           .memory = frame->memory};
    CVG_TRY(cvg_mat_check_output("blocks", blocks, &shape));

    cvg_call call;
    CVG_TRY(cvg_call_begin(&call, hog->device, stream));
    return cvg_call_end(&call, compute_blocks(&call, hog, frame, blocks, &shape));
}

int cvg_hog_device(const cvg_hog *hog)
{
    return hog ? hog->device : CVG_DEVICE_AUTO;
}

void cvg_hog_destroy(cvg_hog *hog)
{
    if (!hog)
        return;
    cvg_device_wait(hog->device);
    free(hog);
}
