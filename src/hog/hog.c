/* The HOG handle, and blocks. */
#include <stdlib.h>

#include "core/batch.h"
#include "core/device.h"
#include "core/mat.h"
#include "core/status.h"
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
    /* Large blocks or windows at a small stride would take hours. */
    const double votes =
        (double)grid.width * grid.height * geometry->block.width * geometry->block.height;
    const double values = (double)level.cols * level.rows * cvg_hog_descriptor_values(geometry);
    if (fmax(votes, values) > 0x1p39)
        return CVG_FAIL(
            CVG_ERROR_LIMIT,
            "the %s of a %dx%d frame hold more than 2^39 %s in all: use a larger stride",
            votes > values ? "blocks" : "windows", frame.width, frame.height,
            votes > values ? "pixels" : "values");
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

cvg_status cvg_hog_check_frame(const cvg_hog *hog, const cvg_mat *frame, cvg_hog_shape *shape)
{
    CVG_TRY(cvg_mat_check_frame("frame", frame));
    return cvg_hog_get_shape(hog, (cvg_size){frame->cols, frame->rows}, shape);
}

static bool is_square(cvg_size size, int side)
{
    return size.width == side && size.height == side;
}

/* A pitch of 4 or 8 never reaches the columns in which OpenCV breaks ties the other way. */
bool cvg_hog_is_usual(const cvg_hog_geometry *hog)
{
    return is_square(hog->block, CVG_HOG_BLOCK) && is_square(hog->cell, CVG_HOG_CELL) &&
           hog->bins == CVG_HOG_BINS && !hog->signed_gradients &&
           (hog->pitch.width == 4 || hog->pitch.width == 8) &&
           (hog->pitch.height == 4 || hog->pitch.height == 8);
}

static cvg_status make_areas(const cvg_call *call, const cvg_hog_job *job,
                             const cvg_hog_area *items, int count)
{
    const cvg_hog_areas areas = {items, count, call->sharers};
    const bool usual = !job->places && cvg_hog_is_usual(&job->hog);
    if (!call->on_gpu)
        return usual ? cvg_hog_usual_blocks_on_cpu(job, areas) : cvg_hog_cells_on_cpu(job, areas);
    void *const stream = call->stream->cuda;
    return cvg_from_cuda(usual ? cvg_launch_hog_usual_blocks(job, areas, stream)
                               : cvg_launch_hog_cells(job, areas, stream),
                         "computing HOG blocks");
}

static cvg_hog_area area_of_image(const cvg_hog_geometry *hog, cvg_mat image, cvg_hog_grids out)
{
    const cvg_size count = cvg_hog_grid_size(hog, image.cols, image.rows);
    return (cvg_hog_area){image,
                          {-hog->padding.width, -hog->padding.height},
                          count,
                          hog->pitch,
                          out.values,
                          (size_t)hog->values,
                          cvg_hog_grid_step(hog, out, count.width)};
}

cvg_status cvg_hog_make_blocks(const cvg_call *call, const cvg_hog_job *job,
                               const cvg_pyramid_batch *batch)
{
    if (!batch)
        return make_areas(call, job, NULL, 0);
    cvg_hog_area areas[CVG_LEVELS_PER_BATCH];
    for (int i = 0; i < batch->count; i++) {
        const cvg_level *const level = &batch->levels[i];
        areas[i] = area_of_image(&job->hog, cvg_level_image(level, &job->frame, batch->pixels),
                                 (cvg_hog_grids){job->out.values + level->grid_offset, 0});
    }
    return make_areas(call, job, areas, batch->count);
}

cvg_status cvg_hog_make_grid(const cvg_call *call, const cvg_hog_job *job, const cvg_mat *blocks)
{
    const cvg_hog_area area = area_of_image(&job->hog, job->frame, cvg_hog_grids_of(blocks));
    return make_areas(call, job, &area, 1);
}

cvg_size cvg_hog_reach(const cvg_hog *hog)
{
    return (cvg_size){hog->job.hog.padding.width + 1, hog->job.hog.padding.height + 1};
}

cvg_status cvg_hog_begin_job(cvg_call *call, const cvg_hog *hog, const cvg_mat *frame,
                             const cvg_mat *output, cvg_hog_job *job)
{
    *job = hog->job;
    return cvg_call_input(call, CVG_SLOT_INPUT, frame, cvg_hog_reach(hog), output, &job->frame);
}

static cvg_status check_frame(const void *job, const cvg_mat *frame, cvg_mat *shape)
{
    const cvg_hog *const hog = job;
    cvg_hog_shape grid;
    CVG_TRY(cvg_hog_check_frame(hog, frame, &grid));
    if (!grid.rows)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "frame is %dx%d, smaller than one block of %dx%d",
                        frame->cols, frame->rows, hog->params.block.width,
                        hog->params.block.height);
    *shape = cvg_float_shape(grid.rows, grid.cols * grid.values, frame);
    return CVG_OK;
}

static cvg_status compute_one(cvg_call *call, const cvg_batch *batch, int index)
{
    const cvg_mat *const blocks = &batch->outputs[index];
    cvg_hog_job job;
    cvg_mat out;
    CVG_TRY(cvg_hog_begin_job(call, batch->job, &batch->frames[index], blocks, &job));
    CVG_TRY(cvg_call_output(call, CVG_SLOT_OUTPUT, blocks, &out));
    CVG_TRY(cvg_hog_make_grid(call, &job, &out));
    return cvg_call_deliver(call, &out, blocks);
}

/* One launch for the grey frames, and one for the others. */
static cvg_status compute_together(cvg_call *call, const cvg_batch *batch, int first, int count)
{
    const cvg_hog_job *const job = &((const cvg_hog *)batch->job)->job;
    for (int grey = 0; grey < 2; grey++) {
        cvg_hog_area areas[CVG_MOST_TOGETHER];
        int found = 0;
        for (int i = first; i < first + count; i++)
            if ((batch->frames[i].channels == 1) == grey)
                areas[found++] = area_of_image(&job->hog, batch->frames[i],
                                               cvg_hog_grids_of(&batch->outputs[i]));
        if (found)
            CVG_TRY(make_areas(call, job, areas, found));
    }
    return CVG_OK;
}

cvg_status cvg_hog_blocks_batch(const cvg_hog *hog, const cvg_mat *frames, cvg_mat *blocks,
                                int count, cvg_stream *stream)
{
    static const cvg_batch_steps steps = {"frame", "blocks", check_frame, compute_one,
                                          compute_together};
    CVG_REQUIRE(hog);
    return cvg_run_batch(&(cvg_batch){&steps, hog, frames, blocks, count, cvg_hog_reach(hog)},
                         hog->params.device, stream);
}

cvg_status cvg_hog_blocks(const cvg_hog *hog, const cvg_mat *frame, cvg_mat *blocks,
                          cvg_stream *stream)
{
    return cvg_hog_blocks_batch(hog, frame, blocks, 1, stream);
}

int cvg_hog_device(const cvg_hog *hog)
{
    return hog ? hog->params.device : CVG_DEVICE_AUTO;
}

void cvg_hog_destroy(cvg_hog *hog)
{
    free(hog);
}
