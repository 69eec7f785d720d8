/* The public conversions of a video's planes. */
#include "image/yuv.h"

#include "core/operation.h"
#include "core/sized_struct.h"

CVG_ENDS_WITH(cvg_yuv_params, planes);

cvg_status cvg_yuv_params_init(cvg_yuv_params *params, size_t size)
{
    const cvg_yuv_params ours = {.struct_size = sizeof ours,
                                 .stamp = CVG_STAMP('y', 'u', 'v', ' '),
                                 .matrix = CVG_BT709,
                                 .bits = 16,
                                 .planes = 3};
    return cvg_init_params("params", params, size, &ours);
}

typedef struct yuv_arguments {
    cvg_yuv_params params;
    bool to_bgr;
} yuv_arguments;

static cvg_size pixels_sharing_chroma(const cvg_yuv_params *params)
{
    return (cvg_size){params->subsampling == CVG_444 ? 1 : 2,
                      params->subsampling == CVG_420 ? 2 : 1};
}

cvg_mat cvg_yuv_plane_shape(const cvg_yuv_params *params, const cvg_mat *frame, int plane)
{
    const cvg_size shared = plane ? pixels_sharing_chroma(params) : (cvg_size){1, 1};
    return (cvg_mat){.rows = cvg_ceil_div(frame->rows, shared.height),
                     .cols = cvg_ceil_div(frame->cols, shared.width),
                     .depth = frame->depth,
                     .channels = plane && params->planes == 2 ? 2 : 1,
                     .memory = frame->memory};
}

static cvg_status check(const void *given, const cvg_mat *inputs)
{
    const yuv_arguments *const arguments = given;
    const cvg_yuv_params *const params = &arguments->params;
    const char *const name = arguments->to_bgr ? "planes[0]" : "src";
    const int channels = arguments->to_bgr ? 1 : 3;
    CVG_TRY(cvg_mat_check(name, inputs));
    if ((inputs->depth != CVG_8U && inputs->depth != CVG_16U) || inputs->channels != channels)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "%s is %sC%d, not C%d of 8U or 16U", name,
                        cvg_depth_name(inputs->depth), inputs->channels, channels);
    if (inputs->depth == CVG_16U && (params->bits < 9 || params->bits > 16))
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "bits is %d, not 9 to 16", params->bits);
    for (int i = 1; arguments->to_bgr && i < params->planes; i++) {
        const char *const plane = i == 1 ? "planes[1]" : "planes[2]";
        const cvg_mat shape = cvg_yuv_plane_shape(params, inputs, i);
        CVG_TRY(cvg_mat_check(plane, &inputs[i]));
        CVG_TRY(cvg_mat_check_output(plane, &inputs[i], &shape));
    }
    return CVG_OK;
}

static cvg_mat output_shape(const void *given, const cvg_mat *inputs, int output)
{
    const yuv_arguments *const arguments = given;
    cvg_mat shape = cvg_yuv_plane_shape(&arguments->params, inputs, output);
    if (arguments->to_bgr)
        shape.channels = 3;
    return shape;
}

/* As ITU-T H.273 defines it. Luma is a weighted mean of the colours; U and V are blue and red less
 * the luma, scaled to a span of 1. */
static cvg_colour_matrix matrix_of(const yuv_arguments *arguments, cvg_depth depth)
{
    const cvg_yuv_params *const params = &arguments->params;
    const double blue = (const double[]){0.114, 0.0722, 0.0593}[params->matrix];
    const double red = (const double[]){0.299, 0.2126, 0.2627}[params->matrix];
    const double green = 1 - blue - red;
    const int white = depth == CVG_8U ? UINT8_MAX : UINT16_MAX;
    const int unit = depth == CVG_8U ? 1 : 1 << (params->bits - 8);
    const int largest = 256 * unit - 1;
    const double luma = (params->full_range ? largest : 219.0 * unit) / white;
    const double chroma = (params->full_range ? largest : 224.0 * unit) / white;
    const double u = chroma / (2 - 2 * blue);
    const double v = chroma / (2 - 2 * red);
    const double zeros[] = {params->full_range ? 0 : 16 * unit, 128 * unit, 128 * unit};
    const double to_yuv[3][3] = {{luma * blue, luma * green, luma * red},
                                 {u * (1 - blue) / 4, -u * green / 4, -u * red / 4},
                                 {-v * blue / 4, -v * green / 4, v * (1 - red) / 4}};
    const double to_bgr[3][3] = {{1 / luma, 1 / u, 0},
                                 {1 / luma, -blue / green / u, -red / green / v},
                                 {1 / luma, 0, 1 / v}};
    cvg_colour_matrix matrix = {.largest = arguments->to_bgr ? white : largest};
    for (int output = 0; output < 3; output++) {
        const double *const row = arguments->to_bgr ? to_bgr[output] : to_yuv[output];
        double offset = arguments->to_bgr ? 0 : zeros[output];
        for (int input = 0; input < 3; input++) {
            matrix.weights[output][input] = (float)row[input];
            offset -= arguments->to_bgr ? row[input] * zeros[input] : 0;
        }
        matrix.offsets[output] = (float)(offset + 0.5);
    }
    return matrix;
}

static const cvg_engine engines[] = {
    {"matrix-runs", .on_gpu = cvg_launch_yuv, .on_cpu = cvg_yuv_on_cpu}, {}};

static cvg_status plan_frame(cvg_task *task)
{
    const yuv_arguments *const arguments = task->arguments;
    const cvg_mat *const planes = arguments->to_bgr ? task->inputs : task->outputs;
    cvg_yuv_plan *const plan = task->plan;
    *plan = (cvg_yuv_plan){arguments->to_bgr,
                           pixels_sharing_chroma(&arguments->params),
                           matrix_of(arguments, planes->depth),
                           .bgr = arguments->to_bgr ? *task->outputs : *task->inputs,
                           .luma = planes[0],
                           {planes[1], arguments->params.planes == 3 ? planes[2] : (cvg_mat){}}};
    return cvg_choose_engine(task, engines, plan);
}

static cvg_status run(const cvg_task *task)
{
    return cvg_run_engine(task, task->engine, task->plan);
}

static cvg_status convert(const cvg_yuv_params *given, bool to_bgr, const cvg_mat *inputs,
                          cvg_mat *outputs, cvg_stream *stream)
{
    yuv_arguments arguments = {cvg_yuv_defaults(), to_bgr};
    const cvg_yuv_params *const params = &arguments.params;
    CVG_TRY(cvg_read_params("params", given, &arguments.params));
    if ((unsigned)params->matrix > CVG_BT2020 || (unsigned)params->subsampling > CVG_444)
        return CVG_FAIL(CVG_ERROR_ARGUMENT,
                        "the matrix is %d and the subsampling %d: each must be 0, 1 or 2",
                        params->matrix, params->subsampling);
    if (params->planes != 2 && params->planes != 3)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "there are %d planes, not 2 or 3", params->planes);
    const cvg_operation operation = {.input_name = to_bgr ? "plane" : "src",
                                     .output_name = to_bgr ? "dst" : "plane",
                                     .plan_bytes = sizeof(cvg_yuv_plan),
                                     .check = check,
                                     .output_shape = output_shape,
                                     .plan = plan_frame,
                                     .run = run};
    return cvg_run(&(cvg_request){&operation, &arguments, CVG_DEVICE_AUTO, .count = 1,
                                  .inputs_each = to_bgr ? params->planes : 1,
                                  .outputs_each = to_bgr ? 1 : params->planes, .inputs = inputs,
                                  .outputs = outputs},
                   stream);
}

cvg_status cvg_yuv_to_bgr(const cvg_yuv_params *params, const cvg_mat *planes, cvg_mat *dst,
                          cvg_stream *stream)
{
    return convert(params, true, planes, dst, stream);
}

cvg_status cvg_bgr_to_yuv(const cvg_yuv_params *params, const cvg_mat *src, cvg_mat *planes,
                          cvg_stream *stream)
{
    return convert(params, false, src, planes, stream);
}
