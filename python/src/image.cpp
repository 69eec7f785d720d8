// The rank filters, resizing and colour.
#include "src/image.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>

#include "casts.hpp"

namespace nb = nanobind;
namespace cvgpu = cv::cvgpu;
using cv::Point;
using cv::Size;

namespace
{

using In = const cvg::View &;

const nb::call_guard<nb::gil_scoped_release> released;

void bind_rank_filters(nb::module_ &module)
{
    module.def("getStructuringElement", [](int shape, Size ksize, Point anchor) {
        const cv::Mat element = cvgpu::getStructuringElement(shape, ksize, anchor);
        return nb::ndarray<nb::numpy, uint8_t>(element.data, {static_cast<size_t>(element.rows),
                                                              static_cast<size_t>(element.cols)})
            .cast(nb::rv_policy::copy);
    });
    module.def(
        "morphologyEx",
        [](In src, In dst, unsigned mask, int op, In kernel, Point anchor, int iterations,
           int border, const std::array<double, 4> &value) {
            cvgpu::morphologyChannels(src.array(), dst.array(), mask, op, kernel.array(), anchor,
                                      iterations, border, {value[0], value[1], value[2], value[3]},
                                      stream_of(src, dst));
        },
        released);
    module.def(
        "medianBlur",
        [](In src, In dst, unsigned mask, int ksize) {
            cvgpu::medianChannels(src.array(), dst.array(), mask, ksize, stream_of(src, dst));
        },
        released);
}

cv::_InputOutputArray array_or_none(const std::optional<const cvg::View *> &view)
{
    return view ? (*view)->array() : cv::noArray();
}

void bind_yuv(nb::module_ &module)
{
    using Maybe = std::optional<const cvg::View *>;
    module.def(
        "yuvToBGR",
        [](In y, In u, Maybe v, In dst, int matrix, bool full_range, int bits) {
            cvgpu::yuvToBGR(y.array(), u.array(), array_or_none(v), dst.array(), matrix, full_range,
                            bits, stream_of(y, dst));
        },
        released);
    module.def(
        "bgrToYUV",
        [](In src, In y, In u, Maybe v, int matrix, bool full_range, int bits, int subsampling) {
            cvgpu::bgrToYUV(src.array(), y.array(), u.array(), array_or_none(v), matrix, full_range,
                            bits, subsampling, stream_of(src, y));
        },
        released);
}

} // namespace

void cvg::bind_image(nb::module_ &module)
{
    bind_rank_filters(module);
    bind_yuv(module);
    module.def("resized_shape", [](In src, Size dsize, double fx, double fy, int) {
        if (src.size.empty())
            CV_Error(cv::Error::StsBadArg, "src is empty");
        return std::pair(resized_size(src.size, dsize, fx, fy), src.channels);
    });
    module.def(
        "resize",
        [](In src, In dst, Size dsize, double fx, double fy, int interpolation) {
            cvgpu::resize(src.array(), dst.array(), dsize, fx, fy, interpolation,
                          stream_of(src, dst));
        },
        released);
    module.def("converted_shape", [](In src, int code, int channels) {
        return src.count() ? converted_shape(src.frame(0), code, channels)
                           : std::pair(src.size, src.channels);
    });
    module.def(
        "cvtColor",
        [](In src, In dst, int code, int channels) {
            cvgpu::cvtColor(src.array(), dst.array(), code, channels, stream_of(src, dst));
        },
        released);
    module.def(
        "cvtColorTwoPlane",
        [](In luma, In chroma, In dst, int code) {
            cvgpu::cvtColorTwoPlane(luma.array(), chroma.array(), dst.array(), code,
                                    stream_of(luma, dst));
        },
        released);
}
