/* Making and destroying filters. */
#include <stdlib.h>

#include "core/device.h"
#include "core/status.h"
#include "filter/handle.h"
#include "filter/taps.h"

static int tap_count(int width, int height, bool separable)
{
    return separable ? width + height : width * height;
}

static cvg_status begin_filter(const cvg_filter_params *given, int width, int height,
                               bool separable, cvg_filter **filter)
{
    cvg_filter_params params = cvg_filter_defaults();
    CVG_TRY(cvg_read_params(given, &params, sizeof params));
    if ((unsigned)params.border > CVG_BORDER_REFLECT_101)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "params.border is %d, not a cvg_border", params.border);
    const int limit = separable ? CVG_MAX_SEPARABLE_TAPS : CVG_MAX_2D_SIDE;
    if (width < 1 || height < 1 || width > limit || height > limit)
        return CVG_FAIL(width < 1 || height < 1 ? CVG_ERROR_ARGUMENT : CVG_ERROR_LIMIT,
                        "the kernel is %dx%d: its sides must be 1 to %d", width, height, limit);
    CVG_TRY(cvg_device_resolve(params.device, &params.device));

    cvg_filter *const made =
        calloc(1, sizeof *made + sizeof(float) * tap_count(width, height, separable));
    if (!made)
        return cvg_out_of_memory("a filter");
    made->params = params;
    made->cpu_kernel = (cvg_opencv_kernel){
        .width = width, .height = height, .taps = made->taps, .separable = separable};
    made->plan = (cvg_filter_plan){.width = width,
                                   .height = height,
                                   .separable = separable,
                                   .border = params.border,
                                   .channel_mask = params.channel_mask,
                                   .taps = made->taps};
    *filter = made;
    return CVG_OK;
}

static void free_filter(cvg_filter *filter)
{
    cvg_buffer_release(&filter->gpu_taps);
    free(filter);
}

/* `status` is the outcome of filling in the taps. */
static cvg_status finish_filter(cvg_filter *made, cvg_status status, cvg_filter **filter)
{
    cvg_filter_plan *const plan = &made->plan;
    if (status == CVG_OK && made->params.device != CVG_DEVICE_CPU)
        status = cvg_buffer_upload(&made->gpu_taps, made->params.device, made->taps,
                                   sizeof(float) *
                                       tap_count(plan->width, plan->height, plan->separable));
    plan->gpu_taps = made->gpu_taps.data;
    if (status == CVG_OK)
        *filter = made;
    else
        free_filter(made);
    return status;
}

cvg_status cvg_filter_create_gaussian(const cvg_filter_params *params, int width, int height,
                                      double sigma_x, double sigma_y, cvg_filter **filter)
{
    CVG_REQUIRE(filter);
    if (sigma_y == 0)
        sigma_y = sigma_x;
    CVG_TRY(cvg_gaussian_size("width", sigma_x, &width));
    CVG_TRY(cvg_gaussian_size("height", sigma_y, &height));
    cvg_filter *made;
    CVG_TRY(begin_filter(params, width, height, true, &made));
    made->cpu_kernel.gaussian = true;
    made->cpu_kernel.sigma_x = sigma_x;
    made->cpu_kernel.sigma_y = sigma_y;
    cvg_filter_plan *const plan = &made->plan;
    plan->fixed_point = true;
    cvg_status status = cvg_gaussian_taps(width, sigma_x, made->taps, &plan->width);
    if (status == CVG_OK)
        status = cvg_gaussian_taps(height, sigma_y, made->taps + plan->width, &plan->height);
    return finish_filter(made, status, filter);
}

cvg_status cvg_filter_create_separable(const cvg_filter_params *params, const double *row_taps,
                                       int width, const double *column_taps, int height,
                                       cvg_filter **filter)
{
    CVG_REQUIRE(filter);
    cvg_filter *made;
    CVG_TRY(begin_filter(params, width, height, true, &made));
    const bool normalize = made->params.normalize;
    cvg_status status = cvg_convert_taps("row_taps", row_taps, width, normalize, made->taps);
    if (status == CVG_OK)
        status =
            cvg_convert_taps("column_taps", column_taps, height, normalize, made->taps + width);
    return finish_filter(made, status, filter);
}

cvg_status cvg_filter_create_2d(const cvg_filter_params *params, const double *taps, int width,
                                int height, cvg_filter **filter)
{
    CVG_REQUIRE(filter);
    cvg_filter *made;
    CVG_TRY(begin_filter(params, width, height, false, &made));
    return finish_filter(
        made, cvg_convert_taps("taps", taps, width * height, made->params.normalize, made->taps),
        filter);
}

int cvg_filter_device(const cvg_filter *filter)
{
    return filter ? filter->params.device : CVG_DEVICE_AUTO;
}

void cvg_filter_destroy(cvg_filter *filter)
{
    if (!filter)
        return;
    cvg_device_wait(filter->params.device);
    free_filter(filter);
}
