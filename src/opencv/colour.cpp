// cv::cvtColor, by formats.
#include <opencv2/imgproc.hpp>

#include "opencv/guard.hpp"

namespace
{

using namespace cv;

constexpr int same = -1;

// From each format, to grey, BGR, RGB, BGRA and RGBA, and then to I420.
constexpr int codes[][6] = {
    {same, COLOR_GRAY2BGR, COLOR_GRAY2RGB, COLOR_GRAY2BGRA, COLOR_GRAY2RGBA},
    {COLOR_BGR2GRAY, same, COLOR_BGR2RGB, COLOR_BGR2BGRA, COLOR_BGR2RGBA, COLOR_BGR2YUV_I420},
    {COLOR_RGB2GRAY, COLOR_RGB2BGR, same, COLOR_RGB2BGRA, COLOR_RGB2RGBA, COLOR_RGB2YUV_I420},
    {COLOR_BGRA2GRAY, COLOR_BGRA2BGR, COLOR_BGRA2RGB, same, COLOR_BGRA2RGBA, COLOR_BGRA2YUV_I420},
    {COLOR_RGBA2GRAY, COLOR_RGBA2BGR, COLOR_RGBA2RGB, COLOR_RGBA2BGRA, same, COLOR_RGBA2YUV_I420},
    {same, COLOR_YUV2BGR_NV12, COLOR_YUV2RGB_NV12, COLOR_YUV2BGRA_NV12, COLOR_YUV2RGBA_NV12},
    {same, COLOR_YUV2BGR_NV21, COLOR_YUV2RGB_NV21, COLOR_YUV2BGRA_NV21, COLOR_YUV2RGBA_NV21},
    {same, COLOR_YUV2BGR_I420, COLOR_YUV2RGB_I420, COLOR_YUV2BGRA_I420, COLOR_YUV2RGBA_I420},
    {COLOR_YUV2GRAY_YUYV, COLOR_YUV2BGR_YUYV, COLOR_YUV2RGB_YUYV, COLOR_YUV2BGRA_YUYV,
     COLOR_YUV2RGBA_YUYV}};

Mat with_chroma(cvg_mat luma, cvg_pixel_format format)
{
    if (format >= CVG_NV12 && format <= CVG_I420)
        luma.rows += luma.rows / 2;
    return cvg::isolated(&luma);
}

} // namespace

cvg_status cvg_opencv_convert_colour(const cvg_mat *src, const cvg_mat *chroma,
                                     cvg_pixel_format from, const cvg_mat *dst, cvg_pixel_format to)
{
    return cvg::guard([&] {
        const int code = codes[from][to == CVG_I420 ? 5 : to];
        if (code == same)
            cvg::isolated(src).copyTo(cvg::isolated(dst));
        else if (chroma->data)
            cvtColorTwoPlane(cvg::isolated(src), cvg::isolated(chroma), cvg::isolated(dst), code);
        else
            cvtColor(with_chroma(*src, from), with_chroma(*dst, to), code);
    });
}
