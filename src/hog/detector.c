/* The detector handle. */
#include "hog/detector.h"

#include <stdlib.h>

#include "core/device.h"
#include "core/mat.h"
#include "core/status.h"

float cvg_hog_coefficient(const cvg_mat *coefficients, int index)
{
    const bool is_row = coefficients->rows == 1;
    return *(const float *)cvg_mat_at(coefficients, is_row ? index : 0, is_row ? 0 : index);
}

cvg_status cvg_hog_check_coefficients(const cvg_hog *hog, const cvg_mat *coefficients, int *count)
{
    CVG_TRY(cvg_hog_check_window(hog));
    CVG_TRY(cvg_mat_check("coefficients", coefficients));
    if (coefficients->depth != CVG_32F || coefficients->channels != 1 ||
        coefficients->memory == CVG_MEMORY_DEVICE ||
        (coefficients->rows > 1 && coefficients->cols > 1))
        return CVG_FAIL(CVG_ERROR_ARGUMENT,
                        "coefficients is not one row or column of 32FC1 on the host");
    const int values = cvg_hog_descriptor_values(&hog->job.hog);
    *count = coefficients->rows * coefficients->cols;
    if (*count != values && *count != values + 1)
        return CVG_FAIL(
            CVG_ERROR_ARGUMENT,
            "there are %d coefficients, but a %dx%d window takes %d, or one more for the bias",
            *count, hog->params.window.width, hog->params.window.height, values);
    for (int i = 0; i < *count; i++)
        if (!isfinite(cvg_hog_coefficient(coefficients, i)))
            return CVG_FAIL(CVG_ERROR_ARGUMENT, "coefficient %d is not a finite number", i);
    return CVG_OK;
}

static cvg_status prepare(cvg_hog_detector *detector, const cvg_hog_params *params,
                          const cvg_mat *coefficients)
{
    cvg_hog *const hog = &detector->hog;
    int count;
    CVG_TRY(cvg_hog_describe(params, hog));
    CVG_TRY(cvg_hog_check_coefficients(hog, coefficients, &count));
    CVG_TRY(cvg_device_resolve(hog->params.device, &hog->params.device));

    const cvg_hog_geometry *const geometry = &hog->job.hog;
    const cvg_size blocks = geometry->window_blocks;
    const int values = cvg_hog_descriptor_values(geometry);
    CVG_TRY(cvg_buffer_reserve(&detector->weights, values * sizeof(float)));
    float *const by_rows = detector->weights.data;
    for (int i = 0; i < values; i++) {
        const int block = i / geometry->values;
        const int by_columns = block % blocks.width * blocks.height + block / blocks.width;
        by_rows[i] =
            cvg_hog_coefficient(coefficients, by_columns * geometry->values + i % geometry->values);
    }
    if (hog->params.device != CVG_DEVICE_CPU)
        CVG_TRY(cvg_constants_upload(hog->params.device, by_rows, detector->weights.size,
                                     &detector->gpu_weights));
    detector->plan = (cvg_score_plan){
        .hog = *geometry,
        .weights = detector->gpu_weights ? cvg_constants_data(detector->gpu_weights) : by_rows,
        .bias = count > values ? cvg_hog_coefficient(coefficients, values) : 0};
    return CVG_OK;
}

cvg_status cvg_hog_detector_create(const cvg_hog_params *params, const cvg_mat *coefficients,
                                   cvg_hog_detector **detector)
{
    CVG_REQUIRE(detector);
    cvg_hog_detector *const made = calloc(1, sizeof *made);
    if (!made)
        return cvg_out_of_memory("a detector");
    const cvg_status status = prepare(made, params, coefficients);
    if (status == CVG_OK)
        *detector = made;
    else
        cvg_hog_detector_destroy(made);
    return status;
}

int cvg_hog_detector_device(const cvg_hog_detector *detector)
{
    return detector ? detector->hog.params.device : CVG_DEVICE_AUTO;
}

void cvg_hog_detector_destroy(cvg_hog_detector *detector)
{
    if (!detector)
        return;
    cvg_buffer_release(&detector->weights);
    cvg_constants_abandon(detector->gpu_weights);
    free(detector);
}

cvg_detector cvg_hog_as_detector(const cvg_hog_detector *detector, const cvg_detector_steps *steps,
                                 const void *arguments)
{
    const cvg_hog *const hog = &detector->hog;
    return (cvg_detector){.steps = steps,
                          .arguments = arguments,
                          .device = hog->params.device,
                          .model = detector->gpu_weights,
                          .rules = {.window = hog->params.window,
                                    .stride = hog->params.window_stride,
                                    .padding = hog->job.hog.padding,
                                    .in_doubles = true}};
}
