/* The arithmetic of a video's colour, and what its launcher is given. It is in floats, whose
 * products are rounded alike on every device. */
#ifndef CVG_IMAGE_YUV_H
#define CVG_IMAGE_YUV_H

#include <cvgpu/yuv.h>

#include "image/colour.h"

CVG_BEGIN_C

/* Three outputs, each a weighted sum of three inputs. */
typedef struct cvg_colour_matrix {
    float weights[3][3];
    float offsets[3]; /* with the half that rounds */
    int largest;
} cvg_colour_matrix;

CVG_INLINE int cvg_clip_sum(const cvg_colour_matrix *matrix, float sum)
{
    return cvg_max(cvg_min((int)sum, matrix->largest), 0);
}

/* What a chroma sample adds to that colour, in each of its pixels. */
CVG_INLINE float cvg_chroma_term(const cvg_colour_matrix *matrix, int colour, int u, int v)
{
    const float *const weights = matrix->weights[colour];
    const float of_u = cvg_product(weights[1], (float)u), of_v = cvg_product(weights[2], (float)v);
    return matrix->offsets[colour] + (colour == 0 ? of_u : colour == 2 ? of_v : of_u + of_v);
}

CVG_INLINE int cvg_colour_by_matrix(const cvg_colour_matrix *matrix, int luma, float chroma_term)
{
    return cvg_clip_sum(matrix, cvg_product(matrix->weights[0][0], (float)luma) + chroma_term);
}

/* Luma (0) from a pixel, which cannot leave the range. U (1) or V (2) from the sum of four pixels,
 * some of which may be the same. */
CVG_INLINE int cvg_yuv_by_matrix(const cvg_colour_matrix *matrix, int output, cvg_bgr colour)
{
    const float *const weights = matrix->weights[output];
    const float sum = cvg_product(weights[0], (float)colour.blue) +
                      cvg_product(weights[1], (float)colour.green) +
                      cvg_product(weights[2], (float)colour.red) + matrix->offsets[output];
    return output ? cvg_clip_sum(matrix, sum) : (int)sum;
}

typedef struct cvg_yuv_plan {
    bool to_bgr;
    cvg_size shared; /* the pixels that have one chroma sample */
    cvg_colour_matrix matrix;
    cvg_mat bgr, luma, chroma[2]; /* the last is empty if U and V share a plane */
} cvg_yuv_plan;

/* Of plane 0, 1 or 2 of that frame, and where it lives. */
cvg_mat cvg_yuv_plane_shape(const cvg_yuv_params *params, const cvg_mat *frame, int plane);

CVG_GPU_ONLY int cvg_launch_yuv(const void *plan, void *stream);
cvg_status cvg_yuv_on_cpu(const void *given);

CVG_END_C

#endif
