/* The arithmetic of colour, and what its launcher is given. It has the bits of cv::cvtColor on x86:
 * OpenCV's libraries for ARM round otherwise. */
#ifndef CVG_IMAGE_COLOUR_H
#define CVG_IMAGE_COLOUR_H

#include <cvgpu/colour.h>

#include "core/arithmetic.h"
#include "core/cuda_seam.h"
#include "image/frame_pair.h"

CVG_BEGIN_C

/* For 8 or 16 bits. */
CVG_INLINE uint32_t cvg_grey_of(uint32_t blue, uint32_t green, uint32_t red)
{
    return (3735 * blue + 19235 * green + 9798 * red + (1 << 14)) >> 15;
}

typedef struct cvg_bgr {
    int blue, green, red;
} cvg_bgr;

typedef struct cvg_chroma {
    int u, v;
} cvg_chroma;

CVG_INLINE int cvg_byte_of_fixed(int value)
{
    return cvg_max(cvg_min((value + (1 << 19)) >> 20, UINT8_MAX), 0);
}

CVG_INLINE cvg_bgr cvg_bgr_of_yuv(int luma, cvg_chroma chroma)
{
    const int y = 1220542 * cvg_max(luma - 16, 0), u = chroma.u - 128, v = chroma.v - 128;
    const cvg_bgr colour = {cvg_byte_of_fixed(y + 2116026 * u),
                            cvg_byte_of_fixed(y - (409993 * u + 852492 * v)),
                            cvg_byte_of_fixed(y + 1673527 * v)};
    return colour;
}

/* None of the next four can leave a byte's range. In 4:2:0, chroma is the top left pixel's. */
CVG_INLINE int cvg_luma_420(cvg_bgr c)
{
    return (102760 * c.blue + 528482 * c.green + 269484 * c.red + (33 << 19)) >> 20;
}

CVG_INLINE cvg_chroma cvg_chroma_420(cvg_bgr c)
{
    const cvg_chroma chroma = {
        (460324 * c.blue - 305135 * c.green - 155188 * c.red + (257 << 19)) >> 20,
        (460324 * c.red - 385875 * c.green - 74448 * c.blue + (257 << 19)) >> 20};
    return chroma;
}

CVG_INLINE int cvg_luma_422(cvg_bgr c)
{
    return (1606 * c.blue + 8258 * c.green + 4211 * c.red + (33 << 13)) >> 14;
}

CVG_INLINE cvg_chroma cvg_chroma_422(cvg_bgr left, cvg_bgr right)
{
    const int blue = left.blue + right.blue, green = left.green + right.green,
              red = left.red + right.red;
    const cvg_chroma chroma = {(3596 * blue - 2384 * green - 1212 * red + (257 << 13)) >> 14,
                               (3596 * red - 3015 * green - 582 * blue + (257 << 13)) >> 14};
    return chroma;
}

CVG_INLINE bool cvg_is_420(cvg_pixel_format format)
{
    return format >= CVG_NV12 && format <= CVG_I420;
}

CVG_INLINE bool cvg_has_red_first(cvg_pixel_format format)
{
    return format == CVG_RGB || format == CVG_RGBA;
}

/* Of the format's mat. */
CVG_INLINE int cvg_format_channels(cvg_pixel_format format)
{
    return format == CVG_YUYV                         ? 2
           : format == CVG_BGR || format == CVG_RGB   ? 3
           : format == CVG_BGRA || format == CVG_RGBA ? 4
                                                      : 1;
}

/* All frames have one depth. A 4:2:0 mat is cut to its luma, and its chroma follows that. */
typedef struct cvg_conversion {
    cvg_pixel_format from, to;
    cvg_mat chroma; /* of a single input, if it lies apart; else empty */
} cvg_conversion;

/* The shape of the result, which lives where `src` does. The formats and the frame are checked. */
cvg_status cvg_converted_shape(const cvg_mat *src, cvg_pixel_format from, cvg_pixel_format to,
                               cvg_mat *shape);

CVG_GPU_ONLY int cvg_launch_conversion(const cvg_conversion *conversion, cvg_frame_pairs frames,
                                       void *stream);
cvg_status cvg_convert_on_cpu(const cvg_conversion *conversion, const cvg_frame_pair *frame);

/* For a detector: BGR or BGRA into one channel, or on a GPU into four. */
struct cvg_task;
cvg_status cvg_convert_frame(const struct cvg_task *task, const cvg_mat *colour,
                             const cvg_mat *converted);

CVG_END_C

#endif
