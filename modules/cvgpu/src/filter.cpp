// cv::cuda's Filter.
#include "kernel.hpp"
#include "rank.hpp"
#include "stream_pool.hpp"

using cv::InputArray;
using cv::Mat;
using cv::Point;
using cv::Ptr;
using cv::cvgpu::Filter;
using cv::cvgpu::Kernel;

namespace
{

class HandleFilter final : public cvg::Unwritable<Filter>
{
public:
    HandleFilter(std::shared_ptr<cvg_filter> handle, int from, int to)
        : filter(std::move(handle)), src_type(from), dst_type(to)
    {
    }

    void apply(InputArray src, cv::OutputArray dst, cv::cuda::Stream *stream) override
    {
        const cvg::Pixels input("src", src);
        CV_CheckTypeEQ(input.type(), src_type, "the filter was made for another type");
        cvg::Pixels output(dst, input.size(), dst_type);
        const cvg::Call call(streams, cvg_filter_device(filter.get()), stream);
        CVG_CHECK(cvg_filter_apply(filter.get(), &input.mat, &output.mat, call.stream()));
        call.wait_if_default_stream();
    }

private:
    const std::shared_ptr<cvg_filter> filter;
    const int src_type, dst_type;
    cvg::StreamPool streams;
};

Ptr<Filter> make_filter(int src_type, int dst_type, const Kernel &kernel, int row_border,
                        int column_border, const cv::Scalar &border_value = cv::Scalar())
{
    cvg_filter_params params = cvg::filter_params(src_type, dst_type, row_border, border_value);
    params.device = cv::cvgpu::getDevice();
    params.border_y = cvg::border_of(column_border < 0 ? row_border : column_border);
    return cv::makePtr<HandleFilter>(
        cvg::own(cvg_filter_destroy, cvg_filter_create, &params, &kernel.description, 1),
        CV_MAKETYPE(params.depth, params.channels), CV_MAKETYPE(params.out_depth, params.channels));
}

Ptr<Filter> make_filter(int type, const cvg::Morphology &job)
{
    return cv::makePtr<HandleFilter>(job.filter_on(cv::cvgpu::getDevice()), type, type);
}

Ptr<Filter> make_box_extreme(int op, int type, cv::Size size, Point anchor, int border,
                             const cv::Scalar &border_value)
{
    const Mat element = cv::cvgpu::getStructuringElement(CVG_RECTANGLE, size);
    return make_filter(type, {type, op, element, anchor, 1, border, border_value});
}

Mat taps_or_identity(InputArray kernel, int &anchor)
{
    if (!kernel.empty())
        return kernel.getMat();
    anchor = 0;
    return Mat::ones(1, 1, CV_64F);
}

} // namespace

Ptr<Filter> cv::cvgpu::createBoxFilter(int srcType, int dstType, Size ksize, Point anchor,
                                       int borderMode, const Scalar &borderVal)
{
    return make_filter(srcType, dstType, Kernel::box(ksize, anchor), borderMode, -1, borderVal);
}

Ptr<Filter> cv::cvgpu::createLinearFilter(int srcType, int dstType, InputArray kernel, Point anchor,
                                          int borderMode, const Scalar &borderVal)
{
    return make_filter(srcType, dstType, Kernel::dense(kernel, anchor), borderMode, -1, borderVal);
}

Ptr<Filter> cv::cvgpu::createLaplacianFilter(int srcType, int dstType, int ksize, double scale,
                                             int borderMode, const Scalar &borderVal)
{
    return make_filter(srcType, dstType, Kernel::laplacian(ksize, scale), borderMode, -1,
                       borderVal);
}

Ptr<Filter> cv::cvgpu::createSeparableLinearFilter(int srcType, int dstType, InputArray rowKernel,
                                                   InputArray columnKernel, Point anchor,
                                                   int rowBorderMode, int columnBorderMode)
{
    const Mat row = taps_or_identity(rowKernel, anchor.x);
    const Mat column = taps_or_identity(columnKernel, anchor.y);
    return make_filter(srcType, dstType, Kernel::separable(row, column, anchor), rowBorderMode,
                       columnBorderMode);
}

Ptr<Filter> cv::cvgpu::createDerivFilter(int srcType, int dstType, int dx, int dy, int ksize,
                                         bool normalize, double scale, int rowBorderMode,
                                         int columnBorderMode)
{
    Kernel kernel = Kernel::sobel(dx, dy, ksize, scale);
    kernel.description.normalize = normalize;
    return make_filter(srcType, dstType, kernel, rowBorderMode, columnBorderMode);
}

Ptr<Filter> cv::cvgpu::createSobelFilter(int srcType, int dstType, int dx, int dy, int ksize,
                                         double scale, int rowBorderMode, int columnBorderMode)
{
    return createDerivFilter(srcType, dstType, dx, dy, ksize, false, scale, rowBorderMode,
                             columnBorderMode);
}

Ptr<Filter> cv::cvgpu::createScharrFilter(int srcType, int dstType, int dx, int dy, double scale,
                                          int rowBorderMode, int columnBorderMode)
{
    return createSobelFilter(srcType, dstType, dx, dy, CVG_SCHARR, scale, rowBorderMode,
                             columnBorderMode);
}

Ptr<Filter> cv::cvgpu::createGaussianFilter(int srcType, int dstType, Size ksize, double sigma1,
                                            double sigma2, int rowBorderMode, int columnBorderMode)
{
    return make_filter(srcType, dstType, Kernel::gaussian(ksize, sigma1, sigma2), rowBorderMode,
                       columnBorderMode);
}

Ptr<Filter> cv::cvgpu::createRowSumFilter(int srcType, int dstType, int ksize, int anchor,
                                          int borderMode, const Scalar &borderVal)
{
    return make_filter(srcType, dstType, Kernel::box({ksize, 1}, {anchor, 0}, false), borderMode,
                       -1, borderVal);
}

Ptr<Filter> cv::cvgpu::createColumnSumFilter(int srcType, int dstType, int ksize, int anchor,
                                             int borderMode, const Scalar &borderVal)
{
    return make_filter(srcType, dstType, Kernel::box({1, ksize}, {0, anchor}, false), borderMode,
                       -1, borderVal);
}

Ptr<Filter> cv::cvgpu::createMorphologyFilter(int op, int srcType, InputArray kernel, Point anchor,
                                              int iterations)
{
    return make_filter(srcType, {srcType, op, kernel, anchor, iterations});
}

Ptr<Filter> cv::cvgpu::createBoxMaxFilter(int srcType, Size ksize, Point anchor, int borderMode,
                                          const Scalar &borderVal)
{
    return make_box_extreme(CVG_DILATE, srcType, ksize, anchor, borderMode, borderVal);
}

Ptr<Filter> cv::cvgpu::createBoxMinFilter(int srcType, Size ksize, Point anchor, int borderMode,
                                          const Scalar &borderVal)
{
    return make_box_extreme(CVG_ERODE, srcType, ksize, anchor, borderMode, borderVal);
}

Ptr<Filter> cv::cvgpu::createMedianFilter(int srcType, int windowSize, int)
{
    return makePtr<HandleFilter>(cvg::median_on(getDevice(), srcType, windowSize), srcType,
                                 srcType);
}
