/* The public resizing. */
#include "image/resize.h"

#include <float.h>
#include <math.h>

#include "core/arithmetic.h"
#include "core/operation.h"
#include "core/sized_struct.h"
#include "image/type.h"

CVG_ENDS_WITH(cvg_resize_params, factor_y);

cvg_status cvg_resize_params_init(cvg_resize_params *params, size_t size, int width, int height)
{
    const cvg_resize_params ours = {.struct_size = sizeof ours,
                                    .stamp = CVG_STAMP('s', 'i', 'z', 'e'),
                                    .interpolation = CVG_LINEAR,
                                    .size = {width, height}};
    return cvg_init_params("params", params, size, &ours);
}

static bool has_size(const cvg_resize_params *params)
{
    return params->size.width || params->size.height;
}

static cvg_status read_params(const cvg_resize_params *given, cvg_resize_params *params)
{
    *params = cvg_resize_defaults(0, 0);
    CVG_TRY(cvg_read_params("params", given, params));
    const cvg_interpolation how = params->interpolation;
    if (how != CVG_NEAREST && how != CVG_LINEAR && how != CVG_AREA && how != CVG_LINEAR_EXACT)
        return CVG_FAIL(CVG_ERROR_ARGUMENT,
                        "the interpolation is %d, not nearest (0), linear (1), area (3) or "
                        "linear-exact (5)",
                        how);
    if (has_size(params) ? params->size.width < 1 || params->size.height < 1
                         : !(params->factor_x > 0 && params->factor_y > 0))
        return CVG_FAIL(CVG_ERROR_ARGUMENT,
                        "the size is %dx%d and the factors are %g and %g: give a positive size, or "
                        "0x0 and positive factors",
                        params->size.width, params->size.height, params->factor_x,
                        params->factor_y);
    return CVG_OK;
}

static cvg_status size_of_result(const cvg_resize_params *params, cvg_size frame, cvg_size *result)
{
    const double width =
        has_size(params) ? params->size.width : rint(frame.width * params->factor_x);
    const double height =
        has_size(params) ? params->size.height : rint(frame.height * params->factor_y);
    if (!(fmin(width, height) >= 1 && fmax(width, height) <= INT32_MAX))
        return CVG_FAIL(fmin(width, height) >= 1 ? CVG_ERROR_LIMIT : CVG_ERROR_ARGUMENT,
                        "factors of %g and %g take %dx%d to %gx%g, which is no frame's size",
                        params->factor_x, params->factor_y, frame.width, frame.height, width,
                        height);
    *result = (cvg_size){(int)width, (int)height};
    return CVG_OK;
}

cvg_status cvg_resized_size(const cvg_resize_params *params, cvg_size frame, cvg_size *result)
{
    CVG_REQUIRE(params);
    CVG_REQUIRE(result);
    cvg_resize_params read;
    CVG_TRY(read_params(params, &read));
    return size_of_result(&read, frame, result);
}

static cvg_mat output_shape(const void *params, const cvg_mat *src, int)
{
    cvg_size size = {};
    size_of_result(params, (cvg_size){src->cols, src->rows}, &size);
    return (cvg_mat){.rows = size.height, size.width, src->depth, src->channels, src->memory};
}

static cvg_status check(const void *params, const cvg_mat *src)
{
    CVG_TRY(cvg_mat_check("src", src));
    CVG_TRY(cvg_check_image_type("src", src->depth, src->channels));
    CVG_TRY(size_of_result(params, (cvg_size){src->cols, src->rows}, &(cvg_size){}));
    const cvg_mat shape = output_shape(params, src, 0);
    return cvg_mat_check_shape("the result", &shape);
}

typedef struct resize_plan {
    const cvg_resize_params *params;
    int count;
    cvg_resizing frames[CVG_MOST_TOGETHER];
} resize_plan;

static bool is_whole(double ratio)
{
    return fabs(ratio - rint(ratio)) < DBL_EPSILON;
}

static cvg_resize_method method_for(cvg_interpolation asked, const cvg_resizing *frame)
{
    const cvg_mat *const src = &frame->src;
    const double x = frame->x.ratio;
    const double y = frame->y.ratio;
    const bool whole = is_whole(x) && is_whole(y);
    if (asked == CVG_NEAREST)
        return CVG_PICK;
    if (asked == CVG_LINEAR_EXACT && src->depth == CVG_32F)
        asked = CVG_LINEAR;
    if (whole && rint(x) == 2 && rint(y) == 2 &&
        (asked != CVG_LINEAR_EXACT || src->channels != 2)) {
        /* A blend is faster, and the same where it rounds alike and no cell is cut. */
        if (src->channels == 2 || src->cols % 2 || src->rows % 2)
            return CVG_AVERAGE_CELLS;
        return src->depth == CVG_32F ? CVG_BLEND : CVG_BLEND_EXACTLY;
    }
    if (asked != CVG_AREA)
        return asked == CVG_LINEAR ? CVG_BLEND : CVG_BLEND_EXACTLY;
    return x < 1 || y < 1 ? CVG_BLEND_EDGES : whole ? CVG_AVERAGE_CELLS : CVG_AVERAGE_AREAS;
}

static cvg_resizing plan_frame(const cvg_resize_params *params, cvg_mat src, cvg_mat dst)
{
    if (src.cols == dst.cols && src.rows == dst.rows)
        return (cvg_resizing){src, dst, {1, 1}, {1, 1}, CVG_PICK};
    const double x = has_size(params) ? (double)dst.cols / src.cols : params->factor_x;
    const double y = has_size(params) ? (double)dst.rows / src.rows : params->factor_y;
    cvg_resizing frame = {src, dst, {x, 1 / x}, .y = {y, 1 / y}};
    frame.method = method_for(params->interpolation, &frame);
    return frame;
}

static int launch(const void *given, void *stream)
{
    const resize_plan *const plan = given;
    return cvg_launch_resize(plan->frames, plan->count, stream);
}

static cvg_status resize_with_imgproc(const void *given)
{
    const resize_plan *const plan = given;
    return cvg_from_opencv(cvg_opencv_resize(plan->params, &plan->frames->src, &plan->frames->dst),
                           "resizing");
}

static const cvg_engine engines[] = {
    {"column-taps", .on_gpu = launch}, {"opencv", .on_cpu = resize_with_imgproc}, {}};

static cvg_status plan_frames(cvg_task *task)
{
    resize_plan *const plan = task->plan;
    plan->params = task->arguments;
    plan->count = task->count;
    for (int i = 0; i < task->count; i++)
        plan->frames[i] = plan_frame(plan->params, task->inputs[i], task->outputs[i]);
    return cvg_choose_engine(task, engines, plan);
}

static cvg_status run(const cvg_task *task)
{
    return cvg_run_engine(task, task->engine, task->plan);
}

cvg_status cvg_resize_batch(const cvg_resize_params *params, const cvg_mat *src, cvg_mat *dst,
                            int count, cvg_stream *stream)
{
    static const cvg_operation operation = {.input_name = "src",
                                            .output_name = "dst",
                                            .plan_bytes = sizeof(resize_plan),
                                            .shares_launches = true,
                                            .check = check,
                                            .output_shape = output_shape,
                                            .plan = plan_frames,
                                            .run = run};
    CVG_REQUIRE(params);
    cvg_resize_params read;
    CVG_TRY(read_params(params, &read));
    return cvg_run(&(cvg_request){&operation, &read, CVG_DEVICE_AUTO, count, .inputs_each = 1,
                                  .outputs_each = 1, .inputs = src, .outputs = dst},
                   stream);
}

cvg_status cvg_resize(const cvg_resize_params *params, const cvg_mat *src, cvg_mat *dst,
                      cvg_stream *stream)
{
    return cvg_resize_batch(params, src, dst, 1, stream);
}
