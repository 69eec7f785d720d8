#include "cli/kept_mat.h"

#include <stdint.h>

cvg_mat *result_for(kept_mat *kept, const cvg_mat *input)
{
    const cvg_mat *const last = &kept->made_from;
    if (input->rows != last->rows || input->cols != last->cols || input->depth != last->depth ||
        input->channels != last->channels || input->memory != last->memory)
        cvg_mat_release(&kept->mat);
    kept->made_from = *input;
    return &kept->mat;
}

cvg_status bring_to_device(cvg_mat *mat, cvg_stream *stream, kept_mat *copy)
{
    if (cvg_stream_device(stream) == CVG_DEVICE_CPU || mat->memory == CVG_MEMORY_DEVICE)
        return CVG_OK;
    const cvg_status status = cvg_mat_upload(mat, result_for(copy, mat), stream);
    *mat = copy->mat;
    return status;
}

cvg_status in_colour(const cvg_mat **mat, kept_mat *copy)
{
    const cvg_mat *const given = *mat;
    if (given->channels > 1)
        return CVG_OK;
    *mat = &copy->mat;
    return cvg_reorder_channels(given, (int[3]){}, 3, 0, result_for(copy, given), nullptr);
}

double white_of(cvg_depth depth)
{
    return depth == CVG_8U    ? UINT8_MAX
           : depth == CVG_16U ? UINT16_MAX
           : depth == CVG_16S ? INT16_MAX
           : depth == CVG_32S ? INT32_MAX
                              : 1;
}

cvg_pixel_format format_of(const cvg_mat *mat)
{
    return mat->channels == 1 ? CVG_GREY : mat->channels == 3 ? CVG_BGR : CVG_BGRA;
}

cvg_status in_bytes(const cvg_mat **mat, int device, narrowing *state)
{
    const cvg_mat *const given = *mat;
    if (given->depth == CVG_8U)
        return CVG_OK;
    cvg_mat *const result = result_for(&state->result, given);
    *mat = result;
    cvg_status status = CVG_OK;
    if (!result->data) {
        cvg_filter_params params = cvg_filter_defaults(given->depth, given->channels);
        params.device = device;
        params.out_depth = CVG_8U;
        const double factor = UINT8_MAX / white_of(given->depth);
        const cvg_kernel kernel = cvg_kernel_2d(&factor, 1, 1);
        g_clear_pointer(&state->filter, cvg_filter_destroy);
        status = cvg_filter_create(&params, &kernel, 1, &state->filter);
    }
    return status == CVG_OK ? cvg_filter_apply(state->filter, given, result, nullptr) : status;
}

void narrowing_release(narrowing *state)
{
    cvg_filter_destroy(state->filter);
    cvg_mat_release(&state->result.mat);
}
