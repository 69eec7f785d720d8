// imgproc's resize and cvtColor.
#include "image.hpp"

#include "image/colour.h"
#include "image/type.h"
#include "map_frames.hpp"
#include "opencv/colour_codes.hpp"

using cv::Mat;
using cv::Size;

namespace
{

cvg_resize_params resize_params(Size wanted, double fx, double fy)
{
    const Size size = wanted.empty() && fx > 0 ? Size() : wanted;
    cvg_resize_params params = cvg_resize_defaults(size.width, size.height);
    params.factor_x = fx;
    params.factor_y = fy;
    return params;
}

// Of a single thread. An area that is not whole is summed in floats, a value at a time.
double resize_nanoseconds(const cvg::Frames &input, const cvg::Frames &output, int interpolation)
{
    const int channels = input.mats[0].channels;
    if (interpolation != CVG_AREA || output.pixels() > input.pixels())
        return output.pixels() * channels * (interpolation == CVG_NEAREST ? 0.4 : 0.8);
    const bool halves = input.size() == output.size() * 2;
    return input.pixels() * channels * (halves ? 0.1 : 1);
}

double bytes_of(const cvg::Frames &frames)
{
    return frames.pixels() * CV_ELEM_SIZE(frames.type());
}

struct Formats {
    cvg_pixel_format from, to;
};

std::optional<Formats> named_formats(int code)
{
    using namespace cv::cvgpu;
    constexpr int extra[][4] = {
        {COLOR_BGR2YUV_NV12, COLOR_RGB2YUV_NV12, COLOR_BGRA2YUV_NV12, COLOR_RGBA2YUV_NV12},
        {COLOR_BGR2YUV_NV21, COLOR_RGB2YUV_NV21, COLOR_BGRA2YUV_NV21, COLOR_RGBA2YUV_NV21},
        {cvg::no_code, cvg::no_code, cvg::no_code, cvg::no_code},
        {COLOR_BGR2YUV_YUYV, COLOR_RGB2YUV_YUYV, COLOR_BGRA2YUV_YUYV, COLOR_RGBA2YUV_YUYV}};
    for (int from = 0; from <= CVG_YUYV && code != cvg::no_code; from++)
        for (int to = 0; to <= CVG_YUYV; to++) {
            const Formats formats = {static_cast<cvg_pixel_format>(from),
                                     static_cast<cvg_pixel_format>(to)};
            const bool encodes = to >= CVG_NV12 && from >= CVG_BGR && from <= CVG_RGBA;
            if (cvg::colour_code(formats.from, formats.to) == code ||
                (encodes && extra[to - CVG_NV12][from - CVG_BGR] == code))
                return formats;
        }
    return std::nullopt;
}

// In imgproc, a code gives only the order of colours: the frame and dstCn say if there is alpha.
cvg_pixel_format with_channels(cvg_pixel_format format, int channels)
{
    if (cvg_format_channels(format) < 3 || (channels != 3 && channels != 4))
        return format;
    return static_cast<cvg_pixel_format>((channels == 3 ? CVG_BGR : CVG_BGRA) +
                                         cvg_has_red_first(format));
}

std::optional<Formats> formats_of(int code, int src_channels, int dst_channels)
{
    std::optional<Formats> formats = named_formats(code);
    if (!formats)
        return formats;
    const bool reorders =
        cvg_format_channels(formats->from) >= 3 && cvg_format_channels(formats->to) >= 3;
    return Formats{reorders && src_channels == 1 ? CVG_GREY
                                                 : with_channels(formats->from, src_channels),
                   with_channels(formats->to, dst_channels)};
}

[[noreturn]] void refuse_code(int code)
{
    CV_Error_(cv::Error::StsBadArg,
              ("the colour conversion is %d, which is not one among grey, BGR, RGB, their alpha "
               "forms, NV12, NV21, I420 and YUYV: give a host frame and no stream",
               code));
}

cvg_mat shape_of(const cvg_mat &frame, Formats formats)
{
    cvg_mat shape;
    CVG_CHECK(cvg_converted_shape(&frame, formats.from, formats.to, &shape));
    return shape;
}

// Bytes of the larger frame, where the work is more than a copy.
cvg_host_work colour_work(const cvg::Frames &input, const cvg::Frames &output, Formats formats)
{
    const double nanoseconds = formats.from >= CVG_NV12 || formats.to >= CVG_NV12 ? 0.3 : 0.1;
    return {nanoseconds * std::max(bytes_of(input), bytes_of(output)),
            bytes_of(input) + bytes_of(output)};
}

} // namespace

Size cvg::resized_size(Size frame, Size wanted, double fx, double fy)
{
    const cvg_resize_params params = resize_params(wanted, fx, fy);
    cvg_size size;
    CVG_CHECK(cvg_resized_size(&params, {frame.width, frame.height}, &size));
    return {size.width, size.height};
}

void cv::cvgpu::resize(InputArray src, OutputArray dst, Size dsize, double fx, double fy,
                       int interpolation, StreamRef stream)
{
    const cvg::Frames input(src);
    if (!cvg::has_frames(input, dst))
        return;
    const cvg_mat &first = input.mats[0];
    const bool is_ours = interpolation == CVG_NEAREST || interpolation == CVG_LINEAR ||
                         interpolation == CVG_AREA || interpolation == CVG_LINEAR_EXACT;
    const std::optional<int> device = cvg::required_device(input, dst, stream);
    if (!device && !(is_ours && cvg_is_image_type(first.depth, first.channels)))
        return cvg::use_imgproc(input, dst, [&](const Mat &from, Mat &to) {
            cv::resize(from, to, dsize, fx, fy, interpolation);
        });
    if (!is_ours)
        CV_Error_(Error::StsBadArg, ("the interpolation is %d: a device has NEAREST, LINEAR, AREA "
                                     "and LINEAR_EXACT",
                                     interpolation));
    CVG_CHECK(cvg_check_image_type("src", first.depth, first.channels));
    cvg_resize_params params = resize_params(dsize, fx, fy);
    params.interpolation = static_cast<cvg_interpolation>(interpolation);
    std::vector<Size> sizes(input.count());
    for (int i = 0; i < input.count(); i++)
        sizes[i] = cvg::resized_size(input.size(i), dsize, fx, fy);
    cvg::Frames output(dst, input.count(), input.type(), [&](int i) { return sizes[i]; });
    const cvg_host_work work = {resize_nanoseconds(input, output, interpolation),
                                bytes_of(input) + bytes_of(output)};
    const cvg::Call call(cvg::shared_pool(), device ? *device : cvg::device_for_host(work), stream);
    CVG_CHECK(cvg_resize_batch(&params, input.mats.data(), output.mats.data(), input.count(),
                               call.placing_stream()));
    call.wait_if_default_stream();
}

std::pair<Size, int> cvg::converted_shape(cv::InputArray frame, int code, int dst_channels)
{
    const Pixels input("src", frame);
    if (const auto formats = formats_of(code, input.mat.channels, dst_channels)) {
        const cvg_mat shape = shape_of(input.mat, *formats);
        return {{shape.cols, shape.rows}, shape.channels};
    }
    if (is_on_device(frame))
        refuse_code(code);
    // Every format's rows come in twos or threes.
    Mat sample;
    cv::cvtColor(Mat::zeros(6, 6, input.type()), sample, code, dst_channels);
    return {{input.mat.cols, static_cast<int>(int64_t{input.mat.rows} * sample.rows / 6)},
            sample.channels()};
}

void cv::cvgpu::cvtColor(InputArray src, OutputArray dst, int code, int dstCn, StreamRef stream)
{
    const cvg::Frames input(src);
    if (!cvg::has_frames(input, dst))
        return;
    const std::optional<Formats> formats = formats_of(code, input.mats[0].channels, dstCn);
    const std::optional<int> device = cvg::required_device(input, dst, stream);
    if (!formats && device)
        refuse_code(code);
    if (!formats)
        return cvg::use_imgproc(
            input, dst, [&](const Mat &from, Mat &to) { cv::cvtColor(from, to, code, dstCn); });
    std::vector<Size> sizes(input.count());
    for (int i = 0; i < input.count(); i++)
        sizes[i] = {input.mats[i].cols, shape_of(input.mats[i], *formats).rows};
    cvg::Frames output(dst, input.count(),
                       CV_MAKETYPE(input.mats[0].depth, cvg_format_channels(formats->to)),
                       [&](int i) { return sizes[i]; });
    const cvg::Call call(
        cvg::shared_pool(),
        device ? *device : cvg::device_for_host(colour_work(input, output, *formats)), stream);
    CVG_CHECK(cvg_convert_colour_batch(input.mats.data(), formats->from, output.mats.data(),
                                       formats->to, input.count(), call.placing_stream()));
    call.wait_if_default_stream();
}

void cv::cvgpu::cvtColorTwoPlane(InputArray src1, InputArray src2, OutputArray dst, int code,
                                 StreamRef stream)
{
    const cvg::Frames input(src1);
    input.require_one("src1");
    input.require_pixels("src1");
    const cvg::Pixels chroma("src2", src2);
    const std::optional<Formats> formats = named_formats(code);
    if (!formats || (formats->from != CVG_NV12 && formats->from != CVG_NV21))
        CV_Error_(Error::StsBadArg,
                  ("the colour conversion is %d, which is not from NV12 or NV21 to colour", code));
    cvg::Frames output(dst, input, CV_8UC(cvg_format_channels(formats->to)));
    const cvg::Call call(cvg::shared_pool(),
                         cvg::device_for(input, dst, stream, colour_work(input, output, *formats)),
                         stream);
    const cvg_mat planes[] = {input.mats[0], chroma.mat};
    CVG_CHECK(cvg_convert_planes(planes, formats->from, output.mats.data(), formats->to,
                                 call.placing_stream()));
    call.wait_if_default_stream();
}
