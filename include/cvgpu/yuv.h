/* A video's planes to BGR and back, by the matrix, range and depth that the video states.
 *
 *   planes  luma, U and V; or luma, and two channels of U and V. All 8U or all 16U.
 *   BGR     three channels of the planes' depth, from 0 to 255 or 65535
 *
 * A frame may have any size: a chroma plane's is rounded up. A chroma sample serves all of its
 * pixels, and is made from their mean. These run on the stream's device. With a null stream they
 * run on the GPU that holds any of the mats, or else on the CPU. */
#ifndef CVGPU_YUV_H
#define CVGPU_YUV_H

#include "mat.h"

CVG_BEGIN_C

typedef enum cvg_yuv_matrix { CVG_BT601, CVG_BT709, CVG_BT2020 } cvg_yuv_matrix;

/* Chroma is halved both ways, across, or not at all. */
typedef enum cvg_subsampling { CVG_420, CVG_422, CVG_444 } cvg_subsampling;

typedef struct cvg_yuv_params {
    size_t struct_size;
    unsigned stamp;
    cvg_yuv_matrix matrix;
    cvg_subsampling subsampling;
    bool full_range; /* luma is from 0 to 255, not from 16 to 235, and so for more bits */
    int bits;        /* the low ones of 16U that are used, 9 to 16; P010 counts as 16 */
    int planes;      /* 3, or 2 */
} cvg_yuv_params;

/* BT.709, 4:2:0, limited range, 16 bits and 3 planes. */
CVG_API cvg_status cvg_yuv_params_init(cvg_yuv_params *params, size_t size);

static inline cvg_yuv_params cvg_yuv_defaults(void)
{
    cvg_yuv_params params;
    cvg_yuv_params_init(&params, sizeof params);
    return params;
}

/* Null `params` means the defaults. */
CVG_API cvg_status cvg_yuv_to_bgr(const cvg_yuv_params *params, const cvg_mat *planes, cvg_mat *dst,
                                  cvg_stream *stream);
CVG_API cvg_status cvg_bgr_to_yuv(const cvg_yuv_params *params, const cvg_mat *src, cvg_mat *planes,
                                  cvg_stream *stream);

CVG_END_C

#endif
