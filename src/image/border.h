/* Finding the pixel that stands for one beyond an edge, on the CPU path and in kernels. */
#ifndef CVG_IMAGE_BORDER_H
#define CVG_IMAGE_BORDER_H

#include <cvgpu/border.h>

#include "core/arithmetic.h"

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
