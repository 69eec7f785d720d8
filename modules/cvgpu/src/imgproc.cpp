// imgproc's functions.
#include <cfloat>

#include <opencv2/imgproc.hpp>

#include "kernel.hpp"
#include "map_frames.hpp"
#include "recent.hpp"

using cv::InputArray;
using cv::Mat;
using cv::OutputArray;
using cv::cvgpu::Kernel;
using cv::cvgpu::StreamRef;
using cvg::ImgprocCall;

namespace
{

struct Job {
    int ddepth, border;
    const cvg_kernel *kernels;
    int count = 1;
    cv::Scalar border_value = cv::Scalar::all(0);
    unsigned channel_mask = CVG_ALL_CHANNELS;
};

std::shared_ptr<cvg_filter> filter_for(cvg_filter_params params, const Job &job, int device)
{
    params.device = device;
    cvg::Key key('f');
    key.add(device, params.depth, params.out_depth, params.channels, params.channel_mask,
            job.border, params.border_value);
    for (const cvg_kernel *kernel = job.kernels; kernel < job.kernels + job.count; kernel++) {
        key.add(kernel->kind, kernel->width, kernel->height, kernel->anchor_x, kernel->anchor_y,
                kernel->normalize, kernel->scale, kernel->delta, kernel->sigma_x, kernel->sigma_y,
                kernel->dx, kernel->dy);
        const size_t rows = kernel->kind == CVG_KERNEL_2D ? kernel->height : 1;
        if (kernel->taps)
            key.add_all(kernel->taps, rows * kernel->width);
        if (kernel->column_taps)
            key.add_all(kernel->column_taps, kernel->height);
    }
    return cvg::recent(key, [&] {
        return cvg::own(cvg_filter_destroy, cvg_filter_create, &params, job.kernels, job.count);
    });
}

bool is_past_limits(const Job &job, int channels)
{
    const cvg_kernel &kernel = *job.kernels;
    const int most = kernel.kind == CVG_KERNEL_2D ? CVG_MAX_2D_SIDE : CVG_MAX_SEPARABLE_TAPS;
    return channels > 4 || std::max(kernel.width, kernel.height) > most;
}

void filter(const cvg::Frames &input, OutputArray dst, const Job &job, StreamRef stream,
            const ImgprocCall &imgproc)
{
    if (!cvg::has_frames(input, dst))
        return;
    cvg_filter_params params =
        cvg::filter_params(input.type(), job.ddepth, job.border, job.border_value);
    params.channel_mask = job.channel_mask;
    const int type = CV_MAKETYPE(params.out_depth, params.channels);
    const std::optional<int> device = cvg::required_device(input, dst, stream);
    if (!device && imgproc && is_past_limits(job, params.channels))
        return cvg::use_imgproc(input, dst, imgproc);
    cvg::apply_filter(input, dst, type, device, stream,
                      [&](int on) { return filter_for(params, job, on); });
}

void filter(InputArray src, OutputArray dst, int ddepth, const Kernel &kernel, int border,
            StreamRef stream, const ImgprocCall &imgproc)
{
    filter(cvg::Frames(src), dst, {ddepth, border, &kernel.description}, stream, imgproc);
}

} // namespace

void cv::cvgpu::GaussianBlur(InputArray src, OutputArray dst, Size ksize, double sigmaX,
                             double sigmaY, int borderType, StreamRef stream)
{
    const cvg::Frames input(src);
    cvg_kernel kernel = Kernel::gaussian(ksize, sigmaX, sigmaY).description;
    // OpenCV has no fixed point for a ROI that reads its parent, and we have none with a delta.
    if (input.is_roi() && !(borderType & BORDER_ISOLATED) && input.mats[0].depth <= CVG_16U)
        kernel.delta = DBL_MIN;
    filter(input, dst, {-1, borderType, &kernel}, stream, [&](const Mat &from, Mat &to) {
        cv::GaussianBlur(from, to, ksize, sigmaX, sigmaY, borderType);
    });
}

void cv::cvgpu::blur(InputArray src, OutputArray dst, Size ksize, Point anchor, int borderType,
                     StreamRef stream)
{
    cvgpu::boxFilter(src, dst, -1, ksize, anchor, true, borderType, stream);
}

void cv::cvgpu::boxFilter(InputArray src, OutputArray dst, int ddepth, Size ksize, Point anchor,
                          bool normalize, int borderType, StreamRef stream)
{
    const cvg::Frames input(src);
    // OpenCV does not average across an isolated row or column.
    if (normalize && borderType & BORDER_ISOLATED && !input.listed)
        ksize = {std::min(ksize.width, input.size().width == 1 ? 1 : INT_MAX),
                 std::min(ksize.height, input.size().height == 1 ? 1 : INT_MAX)};
    const Kernel kernel = Kernel::box(ksize, anchor, normalize);
    filter(input, dst, {ddepth, borderType, &kernel.description}, stream,
           [&](const Mat &from, Mat &to) {
               cv::boxFilter(from, to, ddepth, ksize, anchor, normalize, borderType);
           });
}

void cv::cvgpu::sepFilter2D(InputArray src, OutputArray dst, int ddepth, InputArray kernelX,
                            InputArray kernelY, Point anchor, double delta, int borderType,
                            StreamRef stream)
{
    for (const Size size : {kernelX.size(), kernelY.size()})
        if (size.width > 1 && size.height > 1)
            CV_Error_(Error::StsBadArg,
                      ("a kernel is %dx%d, not one row or column", size.width, size.height));
    filter(src, dst, ddepth, Kernel::separable(kernelX, kernelY, anchor, delta), borderType, stream,
           [&](const Mat &from, Mat &to) {
               cv::sepFilter2D(from, to, ddepth, kernelX, kernelY, anchor, delta, borderType);
           });
}

void cv::cvgpu::filter2D(InputArray src, OutputArray dst, int ddepth, InputArray kernel,
                         Point anchor, double delta, int borderType, StreamRef stream)
{
    filter(src, dst, ddepth, Kernel::dense(kernel, anchor, delta), borderType, stream,
           [&](const Mat &from, Mat &to) {
               cv::filter2D(from, to, ddepth, kernel, anchor, delta, borderType);
           });
}

void cv::cvgpu::Sobel(InputArray src, OutputArray dst, int ddepth, int dx, int dy, int ksize,
                      double scale, double delta, int borderType, StreamRef stream)
{
    filter(src, dst, ddepth, Kernel::sobel(dx, dy, ksize, scale, delta), borderType, stream,
           [&](const Mat &from, Mat &to) {
               cv::Sobel(from, to, ddepth, dx, dy, ksize, scale, delta, borderType);
           });
}

void cv::cvgpu::Scharr(InputArray src, OutputArray dst, int ddepth, int dx, int dy, double scale,
                       double delta, int borderType, StreamRef stream)
{
    cvgpu::Sobel(src, dst, ddepth, dx, dy, CVG_SCHARR, scale, delta, borderType, stream);
}

void cv::cvgpu::Laplacian(InputArray src, OutputArray dst, int ddepth, int ksize, double scale,
                          double delta, int borderType, StreamRef stream)
{
    filter(src, dst, ddepth, Kernel::laplacian(ksize, scale, delta), borderType, stream,
           [&](const Mat &from, Mat &to) {
               cv::Laplacian(from, to, ddepth, ksize, scale, delta, borderType);
           });
}

void cv::cvgpu::filterChannels(InputArray src, OutputArray dst, int ddepth,
                               const std::vector<Kernel> &kernels, int borderType,
                               const Scalar &borderValue, StreamRef stream)
{
    if (kernels.empty() || kernels.size() > 4)
        CV_Error_(Error::StsBadArg, ("there are %zu kernels, not 1 to 4", kernels.size()));
    cvg_kernel described[4];
    Job job = {ddepth, borderType, described, static_cast<int>(kernels.size()), borderValue, 0};
    for (int i = 0; i < job.count; i++) {
        described[i] = kernels[i].description;
        job.channel_mask |= static_cast<unsigned>(described[i].struct_size != 0) << i;
    }
    if (job.count == 1 && job.channel_mask)
        job.channel_mask = CVG_ALL_CHANNELS;
    filter(cvg::Frames(src), dst, job, stream, nullptr);
}

void cv::cvgpu::equalizeHist(InputArray src, OutputArray dst, StreamRef stream)
{
    const cvg::Frames input(src);
    input.require_same_form(dst);
    if (!input.listed && !input.mats[0].data)
        return;
    input.require_pixels("src");
    for (const cvg_mat &mat : input.mats)
        CV_CheckTypeEQ(CV_MAKETYPE(mat.depth, mat.channels), CV_8UC1,
                       "equalizeHist takes grey bytes");
    const int device = cvg::device_for(input, dst, stream, {input.pixels(), 2 * input.pixels()});
    cvg::Frames output(dst, input, CV_8UC1);
    const cvg::Call call(cvg::shared_pool(), device, stream);
    for (int i = 0; i < input.count(); i++)
        CVG_CHECK(cvg_equalize_histogram(&input.mats[i], &output.mats[i], call.placing_stream()));
    call.wait_if_default_stream();
}
