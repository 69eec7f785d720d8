/* The public conversions of colour. */
#include "image/colour.h"

#include "core/operation.h"

static const char *const format_names[] = {"grey", "BGR",  "RGB",  "BGRA", "RGBA",
                                           "NV12", "NV21", "I420", "YUYV"};

typedef struct colour_arguments {
    cvg_pixel_format from, to;
    bool in_two_planes;
} colour_arguments;

typedef struct colour_plan {
    cvg_conversion conversion;
    int count;
    cvg_frame_pair frames[CVG_MOST_TOGETHER];
} colour_plan;

static cvg_status check_formats(cvg_pixel_format from, cvg_pixel_format to)
{
    if ((unsigned)from > CVG_YUYV || (unsigned)to > CVG_YUYV)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "from is %d and to %d: each must be a cvg_pixel_format",
                        from, to);
    if (to >= CVG_NV12 && cvg_format_channels(from) < 3)
        return CVG_FAIL(CVG_ERROR_ARGUMENT,
                        "there is no conversion from %s to %s: YUV is made from BGR, RGB, BGRA or "
                        "RGBA",
                        format_names[from], format_names[to]);
    return CVG_OK;
}

static cvg_status check_frame(const cvg_mat *src, cvg_pixel_format from, cvg_pixel_format to)
{
    CVG_TRY(cvg_mat_check("src", src));
    const bool has_yuv = from >= CVG_NV12 || to >= CVG_NV12;
    if (src->channels != cvg_format_channels(from) ||
        (src->depth != CVG_8U && (has_yuv || (src->depth != CVG_16U && src->depth != CVG_32F))))
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "src is %sC%d, but %s to %s takes C%d of %s",
                        cvg_depth_name(src->depth), src->channels, format_names[from],
                        format_names[to], cvg_format_channels(from),
                        has_yuv ? "8U" : "8U, 16U or 32F");
    const int row_unit = cvg_is_420(from) ? 3 : cvg_is_420(to) ? 2 : 1;
    if ((has_yuv && src->cols % 2) || src->rows % row_unit)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "src is %dx%d, but %s to %s takes an even width%s",
                        src->cols, src->rows, format_names[from], format_names[to],
                        row_unit == 3   ? ", and rows in a multiple of 3"
                        : row_unit == 2 ? " and height"
                                        : "");
    return CVG_OK;
}

static cvg_mat output_shape(const void *given, const cvg_mat *src, int)
{
    const colour_arguments *const arguments = given;
    cvg_mat shape = *src;
    shape.channels = cvg_format_channels(arguments->to);
    if (cvg_is_420(arguments->from) && !arguments->in_two_planes)
        shape.rows = src->rows / 3 * 2;
    if (cvg_is_420(arguments->to))
        shape.rows = src->rows / 2 * 3;
    return shape;
}

cvg_status cvg_converted_shape(const cvg_mat *src, cvg_pixel_format from, cvg_pixel_format to,
                               cvg_mat *shape)
{
    CVG_TRY(check_formats(from, to));
    CVG_TRY(check_frame(src, from, to));
    *shape = output_shape(&(colour_arguments){from, to, false}, src, 0);
    shape->parent = (cvg_margins){};
    return cvg_mat_check_shape("the result", shape);
}

static cvg_status check_one_plane(const void *given, const cvg_mat *src)
{
    const colour_arguments *const arguments = given;
    return cvg_converted_shape(src, arguments->from, arguments->to, &(cvg_mat){});
}

static cvg_status check_two_planes(const void *, const cvg_mat *planes)
{
    const cvg_mat *const luma = &planes[0];
    const cvg_mat *const chroma = &planes[1];
    CVG_TRY(cvg_mat_check("planes[0]", luma));
    CVG_TRY(cvg_mat_check("planes[1]", chroma));
    if (luma->depth != CVG_8U || luma->channels != 1 || chroma->depth != CVG_8U ||
        chroma->channels != 2 || luma->cols != 2 * chroma->cols || luma->rows != 2LL * chroma->rows)
        return CVG_FAIL(CVG_ERROR_ARGUMENT,
                        "the planes are %dx%d %sC%d and %dx%d %sC%d, not 8UC1 and 8UC2 of half its "
                        "size",
                        luma->cols, luma->rows, cvg_depth_name(luma->depth), luma->channels,
                        chroma->cols, chroma->rows, cvg_depth_name(chroma->depth),
                        chroma->channels);
    return CVG_OK;
}

static int launch(const void *given, void *stream)
{
    const colour_plan *const plan = given;
    return cvg_launch_conversion(&plan->conversion, (cvg_frame_pairs){plan->frames, plan->count},
                                 stream);
}

static cvg_status convert_on_cpu(const void *given)
{
    const colour_plan *const plan = given;
    return cvg_convert_on_cpu(&plan->conversion, plan->frames);
}

static const cvg_engine engines[] = {{"pixel-runs", .on_gpu = launch, .on_cpu = convert_on_cpu},
                                     {}};

static cvg_status plan_frames(cvg_task *task)
{
    const colour_arguments *const arguments = task->arguments;
    colour_plan *const plan = task->plan;
    const bool takes_luma = cvg_is_420(arguments->from) && arguments->to == CVG_GREY;
    plan->conversion = (cvg_conversion){takes_luma ? CVG_GREY : arguments->from, arguments->to,
                                        arguments->in_two_planes ? task->inputs[1] : (cvg_mat){}};
    plan->count = task->count;
    for (int i = 0; i < task->count; i++) {
        cvg_frame_pair *const frame = &plan->frames[i];
        *frame = (cvg_frame_pair){task->inputs[i], task->outputs[i]};
        frame->src.rows = frame->dst.rows = cvg_min(frame->src.rows, frame->dst.rows);
    }
    return cvg_choose_engine(task, engines, plan);
}

static cvg_status run(const cvg_task *task)
{
    return cvg_run_engine(task, task->engine, task->plan);
}

static cvg_status convert(colour_arguments arguments, const cvg_mat *src, cvg_mat *dst, int count,
                          cvg_stream *stream)
{
    CVG_TRY(check_formats(arguments.from, arguments.to));
    /* One launch takes one depth. */
    bool alike = true;
    for (int i = 1; src && i < count; i++)
        alike &= src[i].depth == src->depth;
    const bool two = arguments.in_two_planes;
    const cvg_operation operation = {.input_name = two ? "plane" : "src",
                                     .output_name = "dst",
                                     .plan_bytes = sizeof(colour_plan),
                                     .shares_launches = alike,
                                     .check = two ? check_two_planes : check_one_plane,
                                     .output_shape = output_shape,
                                     .plan = plan_frames,
                                     .run = run};
    return cvg_run(&(cvg_request){&operation, &arguments, CVG_DEVICE_AUTO, count,
                                  .inputs_each = 1 + two, .outputs_each = 1, .inputs = src,
                                  .outputs = dst},
                   stream);
}

cvg_status cvg_convert_colour_batch(const cvg_mat *src, cvg_pixel_format from, cvg_mat *dst,
                                    cvg_pixel_format to, int count, cvg_stream *stream)
{
    return convert((colour_arguments){from, to, false}, src, dst, count, stream);
}

cvg_status cvg_convert_colour(const cvg_mat *src, cvg_pixel_format from, cvg_mat *dst,
                              cvg_pixel_format to, cvg_stream *stream)
{
    return cvg_convert_colour_batch(src, from, dst, to, 1, stream);
}

cvg_status cvg_convert_planes(const cvg_mat planes[2], cvg_pixel_format from, cvg_mat *dst,
                              cvg_pixel_format to, cvg_stream *stream)
{
    if (from != CVG_NV12 && from != CVG_NV21)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "from is %d, but two planes are NV12 or NV21", from);
    return convert((colour_arguments){from, to, true}, planes, dst, 1, stream);
}

cvg_status cvg_surface_planes(const cvg_mat *surface, int height, cvg_mat planes[2])
{
    CVG_REQUIRE(planes);
    CVG_TRY(check_frame(surface, CVG_NV12, CVG_GREY));
    const int rows = surface->rows / 3 * 2;
    if (height < 0 || height > rows || height % 2)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "height is %d, not an even number up to %d", height,
                        rows);
    const cvg_mat luma = {surface->data,
                          surface->step,
                          height ? height : rows,
                          surface->cols,
                          CVG_8U,
                          1,
                          .memory = surface->memory};
    planes[1] =
        (cvg_mat){cvg_mat_at(surface, 0, rows), luma.step, luma.rows / 2, luma.cols / 2, CVG_8U, 2,
                  .memory = luma.memory};
    planes[0] = luma;
    return CVG_OK;
}

cvg_status cvg_convert_frame(const cvg_task *task, const cvg_mat *colour, const cvg_mat *converted)
{
    const cvg_conversion conversion = {.from = colour->channels == 3 ? CVG_BGR : CVG_BGRA,
                                       .to = converted->channels == 1 ? CVG_GREY : CVG_BGRA};
    const cvg_frame_pair frame = {*colour, *converted};
    if (!task->on_gpu)
        return cvg_convert_on_cpu(&conversion, &frame);
    return cvg_from_cuda(
        cvg_launch_conversion(&conversion, (cvg_frame_pairs){&frame, 1}, task->cuda),
        "converting colour");
}
