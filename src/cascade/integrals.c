/* The integral images of an entire frame. */
#include <string.h>

#include "cascade/scan.h"
#include "core/operation.h"

cvg_status cvg_check_integrals_size(int cols, int rows)
{
    if (3 * ((int64_t)rows + 1) * (cols + 256) > INT32_MAX)
        return CVG_FAIL(CVG_ERROR_LIMIT,
                        "the integrals of a %dx%d frame have more than 2^31 values", cols, rows);
    return CVG_OK;
}

cvg_mat cvg_integrals_shape(const cvg_mat *grey)
{
    cvg_mat shape = cvg_float_shape(3 * (grey->rows + 1), grey->cols + 1, grey);
    shape.depth = CVG_32S;
    return shape;
}

static cvg_tile_shape tile_of(const cvg_integral_plan *plan)
{
    const int rows = plan->grey.rows + 1;
    return (cvg_tile_shape){.step = 1,
                            .cols = plan->grey.cols + 1,
                            .rows = rows,
                            .pitch = (int)(plan->integrals.step / sizeof(uint32_t)),
                            .tilted_row = plan->tilted ? rows : 0,
                            .squares_row = 2 * rows};
}

static void integrate(const cvg_mat *grey, const cvg_tile_shape *shape, uint32_t *planes)
{
    for (int squared = 0; squared < 2; squared++) {
        uint32_t *row = planes + cvg_tile_offset(shape, 0, squared ? shape->squares_row : 0);
        memset(row, 0, shape->cols * sizeof *row);
        for (int y = 0; y < grey->rows; y++) {
            const uint8_t *const pixels = cvg_mat_at(grey, 0, y);
            row += shape->pitch;
            uint32_t sum = row[0] = 0;
            for (int x = 0; x < grey->cols; x++) {
                sum += squared ? pixels[x] * pixels[x] : pixels[x];
                row[x + 1] = row[x + 1 - shape->pitch] + sum;
            }
        }
    }
    for (int rising = 1; rising >= 0; rising--)
        for (int diagonal = 0; diagonal < cvg_tile_diagonals(shape); diagonal++)
            cvg_tile_sweep_diagonal(shape, planes, diagonal, rising);
}

cvg_status cvg_integrate_on_cpu(const void *given)
{
    const cvg_integral_plan *const plan = given;
    const cvg_tile_shape shape = tile_of(plan);
    integrate(&plan->grey, &shape, plan->integrals.data);
    return CVG_OK;
}

int cvg_integrate_on_gpu(const void *given, void *stream)
{
    const cvg_integral_plan *const plan = given;
    const cvg_tile_shape shape = tile_of(plan);
    return cvg_launch_integrals(&plan->grey, &shape, plan->integrals.data, stream);
}

static const cvg_engine engines[] = {
    {"running-sums", .on_gpu = cvg_integrate_on_gpu, .on_cpu = cvg_integrate_on_cpu}, {}};

static cvg_status check(const void *, const cvg_mat *grey)
{
    CVG_TRY(cvg_mat_check("grey", grey));
    if (grey->depth != CVG_8U || grey->channels != 1)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "grey is %sC%d, not 8UC1", cvg_depth_name(grey->depth),
                        grey->channels);
    return cvg_check_integrals_size(grey->cols, grey->rows);
}

static cvg_mat output_shape(const void *, const cvg_mat *grey, int)
{
    return cvg_integrals_shape(grey);
}

static cvg_status plan_integrals(cvg_task *task)
{
    if (task->outputs->step / sizeof(uint32_t) * task->outputs->rows > INT32_MAX)
        return CVG_FAIL(CVG_ERROR_LIMIT, "integrals spans more than 2^31 values");
    *(cvg_integral_plan *)task->plan = (cvg_integral_plan){*task->inputs, *task->outputs, true};
    return cvg_choose_engine(task, engines, task->plan);
}

static cvg_status run(const cvg_task *task)
{
    return cvg_run_engine(task, task->engine, task->plan);
}

cvg_status cvg_haar_integrals(const cvg_mat *grey, cvg_mat *integrals, cvg_stream *stream)
{
    static const cvg_operation operation = {.input_name = "grey",
                                            .output_name = "integrals",
                                            .plan_bytes = sizeof(cvg_integral_plan),
                                            .check = check,
                                            .output_shape = output_shape,
                                            .plan = plan_integrals,
                                            .run = run};
    return cvg_run(&(cvg_request){&operation, nullptr, CVG_DEVICE_AUTO, .count = 1,
                                  .inputs_each = 1, .outputs_each = 1, .inputs = grey,
                                  .outputs = integrals},
                   stream);
}
