#include "../../src/opencv/colour_codes.hpp"
#include "oracle/convert.hpp"

void oracle_resize(const cvg_resize_params *params, const cvg_mat *src, cvg_mat *dst)
{
    Mat result = dst->data ? toMat(*dst) : Mat();
    cv::resize(toMat(*src), result, {params->size.width, params->size.height}, params->factor_x,
               params->factor_y, params->interpolation);
    deliver(result, dst);
}

namespace
{

using namespace cv;

// By way of BGRA, or of I420, so that the library's own table of codes is not repeated.
Mat as_bgra(const Mat &src, cvg_pixel_format from)
{
    constexpr int codes[] = {
        COLOR_GRAY2BGRA,    COLOR_BGR2BGRA,      COLOR_RGB2BGRA,      -1,
        COLOR_RGBA2BGRA,    COLOR_YUV2BGRA_NV12, COLOR_YUV2BGRA_NV21, COLOR_YUV2BGRA_I420,
        COLOR_YUV2BGRA_YUYV};
    Mat bgra = src.clone();
    if (from != CVG_BGRA)
        cvtColor(src, bgra, codes[from]);
    return bgra;
}

void interleave_chroma(Mat &frame, bool v_first)
{
    Mat chroma = frame.rowRange(frame.rows / 3 * 2, frame.rows).reshape(1, 2);
    if (v_first)
        flip(chroma, chroma, 0);
    Mat(chroma.t()).reshape(1, 2).copyTo(chroma);
}

} // namespace

bool oracle_convert_colour(const cvg_mat *src, cvg_pixel_format from, cvg_mat *dst,
                           cvg_pixel_format to)
{
    constexpr int codes[] = {
        COLOR_BGRA2GRAY,    COLOR_BGRA2BGR,      COLOR_BGRA2RGB,      -1,
        COLOR_BGRA2RGBA,    COLOR_BGRA2YUV_I420, COLOR_BGRA2YUV_I420, COLOR_BGRA2YUV_I420,
#if CV_VERSION_MAJOR > 4 || CV_VERSION_MINOR >= 9
        COLOR_BGRA2YUV_YUYV
#endif
    };
    if (to >= std::ssize(codes))
        return false;
    Mat result = dst->data ? toMat(*dst) : Mat();
    // The perf suite times the one call that a program would make, where there is one.
    if (dst->data && cvg::colour_code(from, to) != cvg::no_code)
        cvtColor(toMat(*src), result, cvg::colour_code(from, to));
    else if (to == CVG_GREY && from >= CVG_NV12)
        cvtColor(toMat(*src), result, from == CVG_YUYV ? COLOR_YUV2GRAY_YUYV : COLOR_YUV2GRAY_420);
    else if (from == to || to == CVG_BGRA)
        result = from == to ? toMat(*src).clone() : as_bgra(toMat(*src), from);
    else
        cvtColor(as_bgra(toMat(*src), from), result, codes[to]);
    if (to == CVG_NV12 || to == CVG_NV21)
        interleave_chroma(result, to == CVG_NV21);
    deliver(result, dst);
    return true;
}
