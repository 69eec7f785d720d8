/* Small arithmetic for both the CPU path and the kernels. */
#ifndef CVG_CORE_COMMON_H
#define CVG_CORE_COMMON_H

#include <stdint.h>

#include <cvgpu/filter.h>
#include <cvgpu/haar_window.h>

/* The frames of a batch that share a launch. */
enum { CVG_MOST_TOGETHER = 64 };

CVG_INLINE int cvg_min(int a, int b)
{
    return a < b ? a : b;
}

CVG_INLINE int cvg_max(int a, int b)
{
    return a > b ? a : b;
}

CVG_INLINE int cvg_ceil_div(int count, int unit)
{
    return (count + unit - 1) / unit;
}

CVG_INLINE size_t cvg_align(size_t bytes, size_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

/* As cvg_product. The host compiler is told not to fuse. */
CVG_INLINE double cvg_product64(double a, double b)
{
#ifdef __CUDA_ARCH__
    return __dmul_rn(a, b);
#else
    return a * b;
#endif
}

/* The sample that stands for `index` on an axis of `length`, or -1 for the constant. */
CVG_INLINE int cvg_border_index(int index, int length, cvg_border border)
{
    if (index >= 0 && index < length)
        return index;
    if (border == CVG_BORDER_CONSTANT)
        return -1;
    if (border == CVG_BORDER_REPLICATE || length == 1)
        return index < 0 ? 0 : length - 1;
    if (border == CVG_BORDER_WRAP)
        return (index % length + length) % length;
    const int repeats_edge = border == CVG_BORDER_REFLECT;
    while (index < 0 || index >= length)
        index =
            index < 0 ? -index - repeats_edge : (length - 1) - (index - length + 1) + repeats_edge;
    return index;
}

/* The same for a ROI: the border lies at its parent's edge, and the result counts from there. */
CVG_INLINE int cvg_parent_column(const cvg_mat *mat, int x, cvg_border border)
{
    return cvg_border_index(x + mat->parent.left, mat->parent.left + mat->cols + mat->parent.right,
                            border);
}

CVG_INLINE int cvg_parent_row(const cvg_mat *mat, int y, cvg_border border)
{
    return cvg_border_index(y + mat->parent.top, mat->parent.top + mat->rows + mat->parent.bottom,
                            border);
}

/* The parent's first pixel, for a mat of bytes. */
CVG_INLINE const uint8_t *cvg_parent_origin(const cvg_mat *mat)
{
    return (const uint8_t *)mat->data - mat->parent.top * mat->step -
           (size_t)mat->parent.left * mat->channels;
}

#endif
