/* The HOG handle, and blocks. */
#include <stdlib.h>

#include "core/call.h"
#include "core/device.h"
#include "core/mat.h"
#include "core/status.h"
#include "hog/cells.h"
#include "hog/geometry.h"

cvg_status cvg_hog_create(const cvg_hog_params *params, cvg_hog **hog)
{
    CVG_REQUIRE(hog);
    cvg_hog described;
    CVG_TRY(cvg_hog_describe(params, &described));
    CVG_TRY(cvg_device_resolve(described.params.device, &described.params.device));
    cvg_hog *const made = malloc(sizeof *made);
    if (!made)
        return cvg_out_of_memory("a HOG");
    *made = described;
    *hog = made;
    return CVG_OK;
}

cvg_status cvg_hog_get_shape(const cvg_hog *hog, cvg_size frame, cvg_hog_shape *shape)
{
    CVG_REQUIRE(hog);
    CVG_REQUIRE(shape);
    const cvg_hog_geometry *const geometry = &hog->job.hog;
    if (frame.width < 1 || frame.height < 1 || frame.width > 1 << 30 || frame.height > 1 << 30)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "frame is %dx%d: its sides must be 1 to 2^30",
                        frame.width, frame.height);
    cvg_size grid = cvg_hog_grid_size(geometry, frame.width, frame.height);
    if (!grid.width || !grid.height)
        grid = (cvg_size){0, 0};
    if (grid.width > INT32_MAX / geometry->values || (int64_t)grid.width * grid.height > INT32_MAX)
        return CVG_FAIL(CVG_ERROR_LIMIT, "a %dx%d frame has more blocks than a mat holds",
                        frame.width, frame.height);
    const cvg_level level = cvg_hog_level_of_frame(geometry, frame);
    *shape = (cvg_hog_shape){grid.height,
                             grid.width,
                             geometry->values,
                             geometry->pitch,
                             {-geometry->padding.width, -geometry->padding.height},
                             level.rows,
                             level.cols,
                             cvg_hog_descriptor_values(geometry)};
    return CVG_OK;
}

static bool is_square(cvg_size size, int side)
{
    return size.width == side && size.height == side;
}

/* A pitch of 4 or 8 never reaches the columns in which OpenCV breaks ties the other way. */
static bool is_usual(const cvg_hog_geometry *hog)
{
    return is_square(hog->block, CVG_HOG_BLOCK) && is_square(hog->cell, CVG_HOG_CELL) &&
           hog->bins == CVG_HOG_BINS && !hog->signed_gradients &&
           (hog->pitch.width == 4 || hog->pitch.width == 8) &&
           (hog->pitch.height == 4 || hog->pitch.height == 8);
}

/* About 256 cells, or as many blocks as have room for their votes. */
static cvg_hog_tile choose_tile(const cvg_hog_job *job)
{
    const cvg_hog_geometry *const hog = &job->hog;
    const cvg_size step = job->places ? hog->block_step : (cvg_size){1, 1};
    const cvg_size pitch = {hog->pitch.width * step.width, hog->pitch.height * step.height};
    const int wanted = cvg_max(256 / (hog->values / hog->bins), 1);
    const int across = cvg_min(cvg_min(wanted, 16), job->places ? hog->window_blocks.width : 16);
    const cvg_size full = {across, wanted / across};
    for (cvg_size blocks = full; blocks.width;) {
        const int group = blocks.width + (hog->block.width - 1) / pitch.width;
        const int64_t rows = (int64_t)(blocks.height - 1) * pitch.height + hog->block.height;
        if (rows * group * pitch.width <= CVG_HOG_MAX_TILE_VOTES)
            return (cvg_hog_tile){blocks, group, group * pitch.width};
        if (2 * blocks.height > blocks.width && blocks.height > 1)
            blocks.height--;
        else
            blocks.width /= 2;
    }
    return (cvg_hog_tile){full, 0, 0};
}

cvg_status cvg_hog_make_blocks(const cvg_call *call, const cvg_hog_job *job,
                               const cvg_pyramid_batch *batch)
{
    const bool usual = batch && is_usual(&job->hog);
    if (!call->on_gpu)
        return usual ? cvg_hog_usual_blocks_on_cpu(job, batch)
                     : cvg_hog_cells_on_cpu(job, choose_tile(job), batch);
    void *const stream = call->stream->cuda;
    return cvg_from_cuda(usual ? cvg_launch_hog_usual_blocks(job, batch, stream)
                               : cvg_launch_hog_cells(job, choose_tile(job), batch, stream),
                         "computing HOG blocks");
}

cvg_status cvg_hog_begin_job(cvg_call *call, const cvg_hog *hog, const cvg_mat *frame,
                             const cvg_mat *output, cvg_hog_job *job)
{
    *job = hog->job;
    const cvg_size reach = {job->hog.padding.width + 1, job->hog.padding.height + 1};
    return cvg_call_input(call, CVG_SLOT_INPUT, frame, reach, output, &job->frame);
}

static cvg_status compute_blocks(cvg_call *call, const cvg_hog *hog, const cvg_mat *frame,
                                 cvg_mat *blocks, const cvg_mat *shape)
{
    CVG_TRY(cvg_call_check_memory(call, "frame", frame));
    CVG_TRY(cvg_call_check_memory(call, "blocks", blocks));
    CVG_TRY(cvg_mat_provide(blocks, shape));

    cvg_hog_job job;
    cvg_mat out;
    CVG_TRY(cvg_hog_begin_job(call, hog, frame, blocks, &job));
    CVG_TRY(cvg_call_output(call, CVG_SLOT_OUTPUT, blocks, &out));
    job.out = (cvg_hog_grids){out.data, out.step / sizeof(float)};
    const cvg_level level = cvg_hog_level_of_frame(&job.hog, (cvg_size){frame->cols, frame->rows});
    CVG_TRY(cvg_hog_make_blocks(call, &job, &(cvg_pyramid_batch){&level, 1, NULL}));
    return cvg_call_deliver(call, &out, blocks);
}

cvg_status cvg_hog_blocks(const cvg_hog *hog, const cvg_mat *frame, cvg_mat *blocks,
                          cvg_stream *stream)
{
    CVG_TRY(cvg_mat_check_frame("frame", frame));
    cvg_hog_shape grid;
    CVG_TRY(cvg_hog_get_shape(hog, (cvg_size){frame->cols, frame->rows}, &grid));
    if (!grid.rows)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "frame is %dx%d, smaller than one block of %dx%d",
                        frame->cols, frame->rows, hog->params.block.width,
                        hog->params.block.height);
    const cvg_mat shape = cvg_float_shape(grid.rows, grid.cols * grid.values, frame);
    CVG_TRY(cvg_mat_check_output("blocks", blocks, &shape));

    cvg_call call;
    CVG_TRY(cvg_call_begin(&call, hog->params.device, stream));
    return cvg_call_end(&call, compute_blocks(&call, hog, frame, blocks, &shape));
}

int cvg_hog_device(const cvg_hog *hog)
{
    return hog ? hog->params.device : CVG_DEVICE_AUTO;
}

void cvg_hog_destroy(cvg_hog *hog)
{
    if (!hog)
        return;
    cvg_device_wait(hog->params.device);
    free(hog);
}
