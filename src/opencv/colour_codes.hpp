// cv::cvtColor's codes, by formats.
#ifndef CVG_OPENCV_COLOUR_CODES_HPP
#define CVG_OPENCV_COLOUR_CODES_HPP

#include <opencv2/imgproc.hpp>

#include <cvgpu/colour.h>

namespace cvg
{

constexpr int no_code = -1;

// There is none for a copy, or for what not every OpenCV has.
inline int colour_code(cvg_pixel_format from, cvg_pixel_format to)
{
    using namespace cv;
    // From each format, to grey, BGR, RGB, BGRA and RGBA, and then to I420.
    static constexpr int codes[][6] = {
        {no_code, COLOR_GRAY2BGR, COLOR_GRAY2RGB, COLOR_GRAY2BGRA, COLOR_GRAY2RGBA},
        {COLOR_BGR2GRAY, no_code, COLOR_BGR2RGB, COLOR_BGR2BGRA, COLOR_BGR2RGBA,
         COLOR_BGR2YUV_I420},
        {COLOR_RGB2GRAY, COLOR_RGB2BGR, no_code, COLOR_RGB2BGRA, COLOR_RGB2RGBA,
         COLOR_RGB2YUV_I420},
        {COLOR_BGRA2GRAY, COLOR_BGRA2BGR, COLOR_BGRA2RGB, no_code, COLOR_BGRA2RGBA,
         COLOR_BGRA2YUV_I420},
        {COLOR_RGBA2GRAY, COLOR_RGBA2BGR, COLOR_RGBA2RGB, COLOR_RGBA2BGRA, no_code,
         COLOR_RGBA2YUV_I420},
        {COLOR_YUV2GRAY_420, COLOR_YUV2BGR_NV12, COLOR_YUV2RGB_NV12, COLOR_YUV2BGRA_NV12,
         COLOR_YUV2RGBA_NV12},
        {COLOR_YUV2GRAY_420, COLOR_YUV2BGR_NV21, COLOR_YUV2RGB_NV21, COLOR_YUV2BGRA_NV21,
         COLOR_YUV2RGBA_NV21},
        {COLOR_YUV2GRAY_420, COLOR_YUV2BGR_I420, COLOR_YUV2RGB_I420, COLOR_YUV2BGRA_I420,
         COLOR_YUV2RGBA_I420},
        {COLOR_YUV2GRAY_YUYV, COLOR_YUV2BGR_YUYV, COLOR_YUV2RGB_YUYV, COLOR_YUV2BGRA_YUYV,
         COLOR_YUV2RGBA_YUYV}};
    if (to <= CVG_RGBA)
        return codes[from][to];
    return to == CVG_I420 && from >= CVG_BGR && from <= CVG_RGBA ? codes[from][5] : no_code;
}

} // namespace cvg

#endif
