/* Descriptions of linear kernels, for cvg_filter_create. Start from one of the functions here, then
 * set the anchor, scale, delta or normalize field if wanted.
 *
 * As in imgproc, a filter correlates: the kernel is not flipped, and
 *
 *   out(x, y) = delta + scale * sum of tap(i, j) * in(x + i - anchor_x, y + j - anchor_y) */
#ifndef CVGPU_KERNEL_H
#define CVGPU_KERNEL_H

#include <stdbool.h>
#include <stddef.h>

#include "status.h"

CVG_BEGIN_C

enum {
    CVG_MAX_SEPARABLE_TAPS = 4095, /* each way, for a Gaussian and a box too */
    CVG_MAX_2D_SIDE = 127,
    CVG_MAX_DERIVATIVE_SIZE = 31,
    CVG_SCHARR = -1 /* as a derivative's size */
};

typedef enum cvg_kernel_kind {
    CVG_KERNEL_2D,
    CVG_KERNEL_SEPARABLE,
    CVG_KERNEL_GAUSSIAN,
    CVG_KERNEL_BOX,
    CVG_KERNEL_DERIVATIVE,
    CVG_KERNEL_LAPLACIAN
} cvg_kernel_kind;

typedef struct cvg_kernel {
    size_t struct_size;
    unsigned stamp;
    cvg_kernel_kind kind;
    int width, height;
    int anchor_x, anchor_y; /* -1 for size / 2 */
    /* Divide by the kernel's sum, which may not be zero. For a derivative, as in
     * cv::getDerivKernels, divide by the sum of its smoothing instead. */
    bool normalize;
    double scale, delta;
    const double *taps;        /* all rows of a 2D kernel, or the row of a separable one */
    const double *column_taps; /* of a separable one */
    double sigma_x, sigma_y;
    int dx, dy;
} cvg_kernel;

/* A centred anchor, a scale of 1, and 0 for the other fields. Those below add what a kind needs. */
CVG_API cvg_status cvg_kernel_init(cvg_kernel *kernel, size_t struct_size, cvg_kernel_kind kind,
                                   int width, int height);

/* `taps` holds `height` rows of `width` values. */
CVG_API cvg_status cvg_kernel_init_2d(cvg_kernel *kernel, size_t struct_size, const double *taps,
                                      int width, int height);

static inline cvg_kernel cvg_kernel_2d(const double *taps, int width, int height)
{
    cvg_kernel kernel;
    cvg_kernel_init_2d(&kernel, sizeof kernel, taps, width, height);
    return kernel;
}

CVG_API cvg_status cvg_kernel_init_separable(cvg_kernel *kernel, size_t struct_size,
                                             const double *row_taps, int width,
                                             const double *column_taps, int height);

static inline cvg_kernel cvg_kernel_separable(const double *row_taps, int width,
                                              const double *column_taps, int height)
{
    cvg_kernel kernel;
    cvg_kernel_init_separable(&kernel, sizeof kernel, row_taps, width, column_taps, height);
    return kernel;
}

/* Sizes are odd, or 0 to follow from sigma. A sigma_y of 0 copies sigma_x, and a sigma that is then
 * 0 follows from the size. */
CVG_API cvg_status cvg_kernel_init_gaussian(cvg_kernel *kernel, size_t struct_size, int width,
                                            int height, double sigma_x, double sigma_y);

static inline cvg_kernel cvg_kernel_gaussian(int width, int height, double sigma_x, double sigma_y)
{
    cvg_kernel kernel;
    cvg_kernel_init_gaussian(&kernel, sizeof kernel, width, height, sigma_x, sigma_y);
    return kernel;
}

CVG_API cvg_status cvg_kernel_init_box(cvg_kernel *kernel, size_t struct_size, int width,
                                       int height, bool normalize);

static inline cvg_kernel cvg_kernel_box(int width, int height, bool normalize)
{
    cvg_kernel kernel;
    cvg_kernel_init_box(&kernel, sizeof kernel, width, height, normalize);
    return kernel;
}

/* The kernels of cv::getDerivKernels. `size` is odd and above dx and dy, or 1 for three taps with
 * no smoothing, or CVG_SCHARR. */
CVG_API cvg_status cvg_kernel_init_derivative(cvg_kernel *kernel, size_t struct_size, int dx,
                                              int dy, int size, bool normalize);

static inline cvg_kernel cvg_kernel_derivative(int dx, int dy, int size, bool normalize)
{
    cvg_kernel kernel;
    cvg_kernel_init_derivative(&kernel, sizeof kernel, dx, dy, size, normalize);
    return kernel;
}

static inline cvg_kernel cvg_kernel_sobel(int dx, int dy, int size)
{
    return cvg_kernel_derivative(dx, dy, size, false);
}

static inline cvg_kernel cvg_kernel_scharr(int dx, int dy)
{
    return cvg_kernel_derivative(dx, dy, CVG_SCHARR, false);
}

/* `size` is odd. As in cv::Laplacian, 1 is the 3x3 cross. */
CVG_API cvg_status cvg_kernel_init_laplacian(cvg_kernel *kernel, size_t struct_size, int size);

static inline cvg_kernel cvg_kernel_laplacian(int size)
{
    cvg_kernel kernel;
    cvg_kernel_init_laplacian(&kernel, sizeof kernel, size);
    return kernel;
}

CVG_END_C

#endif
