// imgproc's arguments as cvg_kernels.
#include "kernel.hpp"

#include <algorithm>

using cv::cvgpu::Kernel;

namespace
{

void set_anchor(cvg_kernel &kernel, cv::Point anchor)
{
    kernel.anchor_x = std::max(anchor.x, -1);
    kernel.anchor_y = std::max(anchor.y, -1);
}

Kernel scaled(const cvg_kernel &description, double scale, double delta)
{
    Kernel kernel;
    kernel.description = description;
    kernel.description.scale = scale;
    kernel.description.delta = delta;
    return kernel;
}

cv::Mat taps_of(cv::InputArray kernel)
{
    CV_CheckEQ(kernel.channels(), 1, "a kernel has one channel");
    CV_CheckLE(kernel.dims(), 2, "a kernel has rows and columns");
    cv::Mat taps;
    kernel.getMat().convertTo(taps, CV_64F);
    return taps;
}

int length_of(const cv::Mat &taps)
{
    return cv::saturate_cast<int>(taps.total());
}

} // namespace

// The range is checked here, since C++ does not let an enum hold any other value.
cvg_border cvg::border_of(int mode)
{
    const int border = mode & ~cv::BORDER_ISOLATED;
    if (border < 0 || border > cv::BORDER_REFLECT_101)
        CV_Error_(
            cv::Error::StsBadArg,
            ("the border mode is %d, not CONSTANT, REPLICATE, REFLECT, WRAP or REFLECT_101", mode));
    return static_cast<cvg_border>(border);
}

cvg_depth cvg::depth_of(int type)
{
    CV_CheckType(type, type >= 0 && CV_MAT_DEPTH(type) <= CV_64F, "filters have no such depth");
    return static_cast<cvg_depth>(CV_MAT_DEPTH(type));
}

cvg_filter_params cvg::filter_params(int src_type, int dst_type, int border,
                                     const cv::Scalar &border_value)
{
    cvg_filter_params params = cvg_filter_defaults(depth_of(src_type), CV_MAT_CN(src_type));
    params.out_depth = depth_of(dst_type < 0 ? src_type : dst_type);
    params.border_x = params.border_y = border_of(border);
    params.isolated = border & cv::BORDER_ISOLATED;
    std::copy_n(border_value.val, 4, params.border_value);
    return params;
}

Kernel Kernel::gaussian(Size ksize, double sigmaX, double sigmaY)
{
    // OpenCV takes any negative size or sigma for 0.
    return scaled(cvg_kernel_gaussian(std::max(ksize.width, 0), std::max(ksize.height, 0),
                                      std::max(sigmaX, 0.0), std::max(sigmaY, 0.0)),
                  1, 0);
}

Kernel Kernel::box(Size ksize, Point anchor, bool normalize)
{
    Kernel kernel = scaled(cvg_kernel_box(ksize.width, ksize.height, normalize), 1, 0);
    set_anchor(kernel.description, anchor);
    return kernel;
}

Kernel Kernel::separable(InputArray kernelX, InputArray kernelY, Point anchor, double delta)
{
    const Mat row = taps_of(kernelX);
    const Mat column = taps_of(kernelY);
    Kernel kernel = scaled(cvg_kernel_separable(row.ptr<double>(), length_of(row),
                                                column.ptr<double>(), length_of(column)),
                           1, delta);
    set_anchor(kernel.description, anchor);
    kernel.taps = row;
    kernel.columnTaps = column;
    return kernel;
}

Kernel Kernel::dense(InputArray kernel, Point anchor, double delta)
{
    const Mat values = taps_of(kernel);
    Kernel made = scaled(cvg_kernel_2d(values.ptr<double>(), values.cols, values.rows), 1, delta);
    set_anchor(made.description, anchor);
    made.taps = values;
    return made;
}

Kernel Kernel::sobel(int dx, int dy, int ksize, double scale, double delta)
{
    return scaled(cvg_kernel_sobel(dx, dy, ksize > 0 ? ksize : int{CVG_SCHARR}), scale, delta);
}

Kernel Kernel::laplacian(int ksize, double scale, double delta)
{
    return scaled(cvg_kernel_laplacian(ksize), scale, delta);
}
