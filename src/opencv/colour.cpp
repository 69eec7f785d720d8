// The conversions of colour that imgproc makes.
#include "opencv/colour_codes.hpp"
#include "opencv/guard.hpp"

namespace
{

cv::Mat with_chroma(cvg_mat luma, cvg_pixel_format format)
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
        const int code = cvg::colour_code(from, to);
        if (from == to)
            cvg::isolated(src).copyTo(cvg::isolated(dst));
        else if (chroma->data)
            cv::cvtColorTwoPlane(cvg::isolated(src), cvg::isolated(chroma), cvg::isolated(dst),
                                 code);
        else
            cv::cvtColor(with_chroma(*src, from), with_chroma(*dst, to), code);
    });
}
