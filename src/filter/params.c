/* The defaults of a filter's parameters and of kernels. */
#include <cvgpu/filter.h>

#include "core/sized_struct.h"

CVG_ENDS_WITH(cvg_filter_params, border_value);

cvg_status cvg_filter_params_init(cvg_filter_params *params, size_t size, cvg_depth depth,
                                  int channels)
{
    const cvg_filter_params ours = {.struct_size = sizeof ours,
                                    .stamp = CVG_STAMP('f', 'i', 'l', 't'),
                                    .device = CVG_DEVICE_AUTO,
                                    .depth = depth,
                                    .out_depth = depth,
                                    .channels = channels,
                                    .channel_mask = CVG_ALL_CHANNELS,
                                    .border_x = CVG_BORDER_REFLECT_101,
                                    .border_y = CVG_BORDER_REFLECT_101};
    return cvg_init_params("params", params, size, &ours);
}

CVG_ENDS_WITH(cvg_kernel, dy);

static cvg_status init_kernel(cvg_kernel *kernel, size_t struct_size, cvg_kernel ours)
{
    ours.struct_size = sizeof ours;
    ours.stamp = CVG_STAMP('k', 'e', 'r', 'n');
    ours.anchor_x = ours.anchor_y = -1;
    ours.scale = 1;
    return cvg_init_params("kernel", kernel, struct_size, &ours);
}

cvg_status cvg_kernel_init(cvg_kernel *kernel, size_t struct_size, cvg_kernel_kind kind, int width,
                           int height)
{
    return init_kernel(kernel, struct_size, (cvg_kernel){.kind = kind, width, height});
}

cvg_status cvg_kernel_init_2d(cvg_kernel *kernel, size_t struct_size, const double *taps, int width,
                              int height)
{
    return init_kernel(kernel, struct_size,
                       (cvg_kernel){.kind = CVG_KERNEL_2D, width, height, .taps = taps});
}

cvg_status cvg_kernel_init_separable(cvg_kernel *kernel, size_t struct_size, const double *row_taps,
                                     int width, const double *column_taps, int height)
{
    return init_kernel(
        kernel, struct_size,
        (cvg_kernel){.kind = CVG_KERNEL_SEPARABLE, width, height, .taps = row_taps, column_taps});
}

cvg_status cvg_kernel_init_gaussian(cvg_kernel *kernel, size_t struct_size, int width, int height,
                                    double sigma_x, double sigma_y)
{
    return init_kernel(
        kernel, struct_size,
        (cvg_kernel){.kind = CVG_KERNEL_GAUSSIAN, width, height, .sigma_x = sigma_x, sigma_y});
}

cvg_status cvg_kernel_init_box(cvg_kernel *kernel, size_t struct_size, int width, int height,
                               bool normalize)
{
    return init_kernel(kernel, struct_size,
                       (cvg_kernel){.kind = CVG_KERNEL_BOX, width, height, .normalize = normalize});
}

cvg_status cvg_kernel_init_derivative(cvg_kernel *kernel, size_t struct_size, int dx, int dy,
                                      int size, bool normalize)
{
    return init_kernel(
        kernel, struct_size,
        (cvg_kernel){
            .kind = CVG_KERNEL_DERIVATIVE, size, size, .normalize = normalize, .dx = dx, dy});
}

cvg_status cvg_kernel_init_laplacian(cvg_kernel *kernel, size_t struct_size, int size)
{
    return cvg_kernel_init(kernel, struct_size, CVG_KERNEL_LAPLACIAN, size, size);
}
