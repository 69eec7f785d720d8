// What the bindings generated from shadow_cvgpu.hpp call.
#include <opencv2/cvgpu.hpp>

typedef std::vector<cv::cuda::GpuMat> vector_cuda_GpuMat;

// The generator names a phantom method's function after its namespaces and class.
#define CVG_PASS_STREAM(Class, method)                                                             \
    template <typename Input, typename Output>                                                     \
    static void cv_cvgpu_##Class##_##method(const cv::Ptr<cv::cvgpu::Class> &self,                 \
                                            const Input &input, Output &output,                    \
                                            const cv::Ptr<cv::cuda::Stream> &stream)               \
    {                                                                                              \
        self->method(input, output, stream.get());                                                 \
    }

CVG_PASS_STREAM(Filter, apply)
CVG_PASS_STREAM(HOG, compute)
CVG_PASS_STREAM(HOG, computeBlocks)
CVG_PASS_STREAM(HOG, detectMultiScaleAsync)
CVG_PASS_STREAM(CascadeClassifier, detectMultiScale)
CVG_PASS_STREAM(CascadeClassifier, detectMultiScaleAsync)

namespace cv
{
namespace cvgpu
{

template <typename Plane>
static void split(const Plane &src, std::vector<Plane> &dst, const Ptr<cuda::Stream> &stream)
{
    cvgpu::split(_InputArray(src), dst, stream.get());
}

template <typename Plane>
static void merge(const std::vector<Plane> &src, Plane &dst, const Ptr<cuda::Stream> &stream)
{
    cvgpu::merge(src, _OutputArray(dst), stream.get());
}

} // namespace cvgpu
} // namespace cv
