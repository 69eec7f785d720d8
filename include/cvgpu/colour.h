/* Converting colour, with the bits of cv::cvtColor.
 *
 *   from                 to                      depths
 *   grey or colour       grey or colour          8U, 16U, 32F
 *   YUV                  grey or colour          8U
 *   colour               YUV                     8U
 *
 * These run on the stream's device. With a null stream they run on the GPU that holds any of the
 * mats, or else on the CPU. */
#ifndef CVGPU_COLOUR_H
#define CVGPU_COLOUR_H

#include "mat.h"

CVG_BEGIN_C

/* YUV is BT.601 with luma from 16 to 235, in an even number of columns. The first three have an
 * even number of rows too, and are one mat of one channel: the luma, then half as many rows of
 * chroma. */
typedef enum cvg_pixel_format {
    CVG_GREY,
    CVG_BGR,
    CVG_RGB,
    CVG_BGRA, /* a new alpha is opaque: 255, 65535 or 1 */
    CVG_RGBA,
    CVG_NV12, /* U and V in turn */
    CVG_NV21, /* V and U in turn */
    CVG_I420, /* all of U, then all of V */
    CVG_YUYV  /* two channels: luma, and U and V in turn */
} cvg_pixel_format;

/* `dst` may be `src` or overlap it, at the cost of a copy. */
CVG_API cvg_status cvg_convert_colour(const cvg_mat *src, cvg_pixel_format from, cvg_mat *dst,
                                      cvg_pixel_format to, cvg_stream *stream);

/* The same for `count` frames of any sizes. */
CVG_API cvg_status cvg_convert_colour_batch(const cvg_mat *src, cvg_pixel_format from, cvg_mat *dst,
                                            cvg_pixel_format to, int count, cvg_stream *stream);

/* From NV12 or NV21 in two mats: the luma, and two channels of half its size. */
CVG_API cvg_status cvg_convert_planes(const cvg_mat planes[2], cvg_pixel_format from, cvg_mat *dst,
                                      cvg_pixel_format to, cvg_stream *stream);

/* The two planes of an NV12 or NV21 surface, as views that hold no reference. The first is the grey
 * frame that detectors take. A decoder may pad the luma, as to 1088 rows: `height` is the
 * picture's, or 0 for all of them. */
CVG_API cvg_status cvg_surface_planes(const cvg_mat *surface, int height, cvg_mat planes[2]);

CVG_END_C

#endif
