/* Making and destroying filters, and choosing their precision. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "core/device.h"
#include "core/mat.h"
#include "core/sized_struct.h"
#include "core/status.h"
#include "filter/handle.h"

static bool is_filtered_depth(cvg_depth depth)
{
    return (unsigned)depth <= CVG_64F && depth != CVG_8S;
}

cvg_status cvg_read_filter_params(const cvg_filter_params *given, cvg_filter_params *params)
{
    *params = cvg_filter_defaults(CVG_8U, 0);
    CVG_TRY(cvg_read_params("params", given, params));
    if (!is_filtered_depth(params->depth) || !is_filtered_depth(params->out_depth))
        return CVG_FAIL(
            CVG_ERROR_ARGUMENT,
            "params.depth is %d and out_depth %d: filters take 8U, 16U, 16S, 32S, 32F and 64F",
            params->depth, params->out_depth);
    if (params->channels < 1 || params->channels > 4)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "params.channels is %d, not 1 to 4", params->channels);
    if (params->channel_mask != CVG_ALL_CHANNELS && params->channel_mask >> params->channels)
        return CVG_FAIL(CVG_ERROR_ARGUMENT,
                        "the filter is for channel %d, but the frame's last channel is %d",
                        31 - __builtin_clz(params->channel_mask), params->channels - 1);
    if ((unsigned)params->border_x > CVG_BORDER_REFLECT_101 ||
        (unsigned)params->border_y > CVG_BORDER_REFLECT_101)
        return CVG_FAIL(CVG_ERROR_ARGUMENT,
                        "params.border_x is %d and border_y %d: each must be a cvg_border",
                        params->border_x, params->border_y);
    params->channel_mask &= (1U << params->channels) - 1;
    for (int channel = 0; channel < 4; channel++)
        params->border_value[channel] = cvg_saturate(params->border_value[channel], params->depth);
    return cvg_device_resolve(params->device, &params->device);
}

/* The caller's struct may be shorter than ours. Kernels before the first filtered one may be all
 * zero, so the first word that is not is some kernel's struct_size. */
static size_t stride_of(const cvg_kernel *kernels, int first_filtered)
{
    const size_t *word = (const size_t *)kernels;
    while (!*word && word < &kernels[first_filtered].struct_size)
        word++;
    return *word && *word < sizeof *kernels ? *word : sizeof *kernels;
}

static cvg_status read_kernels(const cvg_kernel *kernels, int count, cvg_filter_spec *spec)
{
    const cvg_filter_params *const params = &spec->params;
    if (count != 1 && count != params->channels)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "count is %d, not 1 or the %d channels", count,
                        params->channels);
    const int first = params->channel_mask ? __builtin_ctz(params->channel_mask) : 0;
    const size_t stride = count > 1 ? stride_of(kernels, first) : 0;
    spec->lead = first;
    spec->uniform = true;
    for (int channel = 0; channel < params->channels; channel++) {
        cvg_kernel kernel = cvg_kernel_box(1, 1, false);
        const bool filtered = params->channel_mask >> channel & 1;
        cvg_status status = CVG_OK;
        if (filtered)
            status = cvg_read_params("kernel", (const char *)kernels + channel * stride, &kernel);
        if (status == CVG_OK)
            status = cvg_taps_make(&kernel, params, &spec->taps[channel]);
        if (status != CVG_OK)
            return count > 1 ? CVG_FAIL(status, "kernels[%d]: %s", channel, cvg_last_error())
                             : status;
        if (filtered && !cvg_taps_equal(&spec->taps[channel], &spec->taps[first]))
            spec->uniform = false;
    }
    return CVG_OK;
}

/* Floats where they keep the promised accuracy, as imgproc's do, and doubles where they might not.
 */
static void choose_precision(cvg_filter_spec *spec)
{
    const cvg_depth in = spec->params.depth;
    const cvg_depth out = spec->params.out_depth;
    const double float_integers = 1 << 24;
    spec->wide = in == CVG_32S || in == CVG_64F || out == CVG_32S || out == CVG_64F;
    for (int channel = 0; channel < spec->params.channels;
         channel++) { /* a border that no float holds */
        const double value = spec->params.border_value[channel];
        spec->wide |= isfinite(value) && fabs(value) > FLT_MAX;
    }
    for (const cvg_taps *taps = spec->taps; taps < spec->taps + spec->params.channels; taps++) {
        const double gain = taps->gain;
        const double sum = gain * cvg_saturate(INFINITY, in == CVG_16S ? CVG_16U : in);
        const double result = sum * fabs(taps->scale) + fabs(taps->delta);
        const int terms = taps->separable ? taps->width + taps->height : taps->width * taps->height;
        spec->largest = fmax(spec->largest, fmax(sum, result));
        spec->wide |= gain > 1e20 || (gain > 0 && gain < 1e-20) || fabs(taps->scale) > 1e20 ||
                      (taps->scale != 0 && fabs(taps->scale) < 1e-20);
        if (in >= CVG_32F || out >= CVG_32F)
            continue;
        if (taps->integers && (taps->fixed_point || taps->mean || taps->scale == rint(taps->scale)))
            spec->wide |= fmax(sum, result) >= float_integers;
        else
            spec->wide |= result * (terms + 2) > float_integers / 2;
    }
}

static cvg_status plan_pass(const cvg_filter_spec *spec, cvg_filter_pass *pass, bool *separable)
{
    const cvg_filter_params *const params = &spec->params;
    cvg_margins reach = {};
    *separable = true;
    for (int channel = 0; channel < params->channels && channel < 4; channel++) {
        const cvg_taps *const taps = &spec->taps[channel];
        reach.left = cvg_max(reach.left, taps->anchor_x);
        reach.top = cvg_max(reach.top, taps->anchor_y);
        reach.right = cvg_max(reach.right, taps->width - 1 - taps->anchor_x);
        reach.bottom = cvg_max(reach.bottom, taps->height - 1 - taps->anchor_y);
        *separable &= taps->separable;
        pass->half_up |= (unsigned)taps->fixed_point << channel;
        pass->float_means |= (unsigned)(taps->mean == CVG_MEAN_IN_FLOATS) << channel;
        pass->averages |= (unsigned)taps->averages << channel;
        pass->border_value[channel] = params->border_value[channel];
        pass->scale[channel] = taps->scale;
        pass->delta[channel] = taps->delta;
    }
    pass->footprint = (cvg_footprint){reach.left + 1 + reach.right, reach.top + 1 + reach.bottom,
                                      reach.left, reach.top};
    pass->border_x = params->border_x;
    pass->border_y = params->border_y;
    if (params->out_depth == params->depth)
        pass->kept_channels = ~params->channel_mask & ((1U << params->channels) - 1);

    for (int channel = 0; channel < params->channels && !*separable; channel++)
        if (cvg_max(spec->taps[channel].width, spec->taps[channel].height) > CVG_MAX_2D_SIDE)
            return CVG_FAIL(
                CVG_ERROR_LIMIT,
                "kernels[%d] is %dx%d: beside a 2D kernel, the limit of each side is %d", channel,
                spec->taps[channel].width, spec->taps[channel].height, CVG_MAX_2D_SIDE);
    return CVG_OK;
}

static cvg_status upload_taps(cvg_filter *filter)
{
    cvg_tensor_form *const separable = &filter->tensor_separable;
    cvg_tensor_form *const dense = &filter->tensor_dense;
    separable->pass = dense->pass = filter->pass;
    /* A separable kernel is quicker in floats than as a large dense one. */
    const bool may_be_dense =
        !filter->floats.separable || filter->pass.footprint.height <= CVG_SMALL_DENSE_ROWS;
    const size_t dense_at = cvg_make_separable_fragments(&filter->spec, separable, nullptr);
    const size_t floats_at =
        dense_at + (may_be_dense ? cvg_make_dense_fragments(&filter->spec, dense, nullptr) : 0);
    const size_t float_bytes = cvg_float_taps_bytes(filter);
    char *const host = calloc(floats_at + float_bytes, 1);
    if (!host)
        return cvg_out_of_memory("a filter's taps");
    cvg_make_separable_fragments(&filter->spec, separable, host);
    if (may_be_dense)
        cvg_make_dense_fragments(&filter->spec, dense, host + dense_at);
    cvg_write_float_taps(filter, host + floats_at);
    const cvg_status status = cvg_constants_upload(filter->spec.params.device, host,
                                                   floats_at + float_bytes, &filter->gpu_taps);
    free(host);
    CVG_TRY(status);

    char *const on_gpu = cvg_constants_data(filter->gpu_taps);
    separable->taps.fragments = dense_at ? on_gpu : nullptr;
    dense->taps.fragments = floats_at > dense_at ? on_gpu + dense_at : nullptr;
    cvg_use_float_taps(filter, on_gpu + floats_at);
    return CVG_OK;
}

typedef struct linear_arguments {
    const cvg_filter_params *params;
    const cvg_kernel *kernels;
    int count;
} linear_arguments;

static cvg_status prepare_linear(cvg_filter *filter, const void *given)
{
    const linear_arguments *const arguments = given;
    filter->engines = cvg_linear_engines;
    CVG_TRY(cvg_read_filter_params(arguments->params, &filter->spec.params));
    CVG_TRY(read_kernels(arguments->kernels, arguments->count, &filter->spec));
    choose_precision(&filter->spec);
    CVG_TRY(plan_pass(&filter->spec, &filter->pass, &filter->floats.separable));
    return filter->spec.params.device == CVG_DEVICE_CPU ? CVG_OK : upload_taps(filter);
}

cvg_status cvg_filter_create(const cvg_filter_params *params, const cvg_kernel *kernels, int count,
                             cvg_filter **filter)
{
    CVG_REQUIRE(params);
    CVG_REQUIRE(kernels);
    return cvg_filter_make(prepare_linear, &(linear_arguments){params, kernels, count}, filter);
}

cvg_status cvg_filter_make(cvg_status (*prepare)(cvg_filter *filter, const void *arguments),
                           const void *arguments, cvg_filter **filter)
{
    CVG_REQUIRE(filter);
    cvg_filter *const made = calloc(1, sizeof *made);
    if (!made)
        return cvg_out_of_memory("a filter");
    const cvg_status status = prepare(made, arguments);
    if (status == CVG_OK)
        *filter = made;
    else
        cvg_filter_destroy(made);
    return status;
}

int cvg_filter_device(const cvg_filter *filter)
{
    return filter ? filter->spec.params.device : CVG_DEVICE_AUTO;
}

void cvg_filter_destroy(cvg_filter *filter)
{
    if (!filter)
        return;
    for (int channel = 0; channel < 4; channel++)
        free(filter->spec.taps[channel].values);
    for (int i = 0; i < filter->rank.window_count; i++)
        free(filter->rank.windows[i].cells);
    cvg_constants_abandon(filter->gpu_taps);
    free(filter);
}
