/* The HOG handle, and blocks. */
#include <stdlib.h>

#include "core/device.h"
#include "core/operation.h"
#include "core/sized_struct.h"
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

static cvg_status find_shape(const cvg_hog *hog, cvg_size frame, cvg_hog_shape *shape)
{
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
    const cvg_scan_level level = cvg_hog_level_of_frame(geometry, frame);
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
    *shape = (cvg_hog_shape){
        sizeof *shape,    grid.height,     grid.width,
        geometry->values, geometry->pitch, {-geometry->padding.width, -geometry->padding.height},
        level.rows,       level.cols,      cvg_hog_descriptor_values(geometry)};
    return CVG_OK;
}

CVG_ENDS_WITH(cvg_hog_shape, descriptor_values);

cvg_status cvg_hog_query_shape(const cvg_hog *hog, cvg_size frame, cvg_hog_shape *shape)
{
    CVG_REQUIRE(hog);
    cvg_hog_shape ours;
    CVG_TRY(find_shape(hog, frame, &ours));
    return cvg_fill_struct("shape", shape, &ours);
}

cvg_status cvg_hog_check_frame(const cvg_hog *hog, const cvg_mat *frame)
{
    CVG_TRY(cvg_mat_check_frame("frame", frame));
    cvg_hog_shape within_limits;
    return find_shape(hog, (cvg_size){frame->cols, frame->rows}, &within_limits);
}

static cvg_mat output_shape(const void *hog, const cvg_mat *frame, int)
{
    return cvg_hog_blocks_shape(&((const cvg_hog *)hog)->job.hog, frame);
}

static cvg_status check(const void *given, const cvg_mat *frame)
{
    const cvg_hog *const hog = given;
    CVG_TRY(cvg_hog_check_frame(hog, frame));
    const cvg_size padding = hog->job.hog.padding;
    const cvg_size block = hog->params.block;
    if (frame->cols + 2 * padding.width < block.width ||
        frame->rows + 2 * padding.height < block.height)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "frame is %dx%d, smaller than one block of %dx%d",
                        frame->cols, frame->rows, block.width, block.height);
    return CVG_OK;
}

static cvg_status plan_blocks(cvg_task *task)
{
    const cvg_hog *const hog = task->arguments;
    return cvg_choose_engine(task, cvg_hog_engines, &(cvg_hog_block_plan){.job = &hog->job});
}

/* One launch for the grey frames, and one for the others. */
static cvg_status run(const cvg_task *task)
{
    const cvg_hog_job *const job = &((const cvg_hog *)task->arguments)->job;
    for (int grey = 0; grey < 2; grey++) {
        cvg_hog_area areas[CVG_MOST_TOGETHER];
        cvg_hog_block_plan plan = {job, .areas = {areas, 0, task->concurrent_frames}};
        for (int i = 0; i < task->count; i++)
            if ((task->inputs[i].channels == 1) == grey)
                areas[plan.areas.count++] = cvg_hog_area_of_image(
                    &job->hog, task->inputs[i], cvg_hog_grids_of(&task->outputs[i]));
        if (plan.areas.count)
            CVG_TRY(cvg_run_engine(task, task->engine, &plan));
    }
    return CVG_OK;
}

cvg_status cvg_hog_blocks_batch(const cvg_hog *hog, const cvg_mat *frames, cvg_mat *blocks,
                                int count, cvg_stream *stream)
{
    static const cvg_operation operation = {.input_name = "frame",
                                            .output_name = "blocks",
                                            .shares_launches = true,
                                            .check = check,
                                            .output_shape = output_shape,
                                            .plan = plan_blocks,
                                            .run = run};
    CVG_REQUIRE(hog);
    return cvg_run(&(cvg_request){&operation, hog, hog->params.device, count, .inputs_each = 1,
                                  .outputs_each = 1, .inputs = frames, .outputs = blocks,
                                  .reach = cvg_hog_reach(hog)},
                   stream);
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
