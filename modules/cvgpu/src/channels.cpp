// split and merge.
#include "stream_pool.hpp"

using cv::cuda::GpuMat;
using cv::cuda::Stream;

namespace
{

// Makes the C call `move` on the current GPU, or on the CPU if nothing asks for a GPU.
template <typename Move>
void run(const cvg_mat &frame, const cvg_mat &plane, Stream *stream, Move move)
{
    const int on_device = (frame.memory == CVG_MEMORY_DEVICE) + (plane.memory == CVG_MEMORY_DEVICE);
    const bool queued = stream && stream->cudaPtr();
    if (!queued && (!on_device || !cvg_get_build_info().opencv_has_cuda)) {
        CVG_CHECK(move(nullptr));
        return;
    }
    // Moves within the device need no scratch, so a pool that lasts holds none of an allocator's
    // memory. It is never destroyed, since CUDA may shut down before it.
    static auto *const lasting = new cvg::StreamPool;
    cvg::StreamPool passing;
    const cvg::Call call(on_device == 2 ? *lasting : passing, cv::cuda::getDevice(), stream);
    CVG_CHECK(move(call.stream()));
    call.wait_if_default_stream();
}

template <typename Plane>
void split_into(const cvg::Pixels &frame, Plane *dst, Stream *stream)
{
    const int count = frame.mat.channels;
    cv::AutoBuffer<cvg_mat, 4> planes(count);
    for (int i = 0; i < count; i++) {
        cvg::create(dst[i], frame.size(), frame.mat.depth);
        planes[i] = cv::cvgpu::view(dst[i]);
    }
    if (count == 1 && planes[0].data == frame.mat.data && planes[0].step == frame.mat.step)
        return;
    run(frame.mat, planes[0], stream,
        [&](cvg_stream *on) { return cvg_split(&frame.mat, planes.data(), count, on); });
}

template <typename Plane>
void split_into_vector(cv::InputArray src, std::vector<Plane> &dst, Stream *stream)
{
    const cvg::Pixels frame("src", src);
    dst.resize(frame.mat.channels);
    split_into(frame, dst.data(), stream);
}

// `src` is a copy, since `dst` may be one of the caller's planes.
template <typename Plane>
void merge_from(const std::vector<Plane> src, // NOLINT(performance-unnecessary-value-param)
                cv::OutputArray dst, Stream *stream)
{
    const int count = cv::saturate_cast<int>(src.size());
    CV_Check(count, count >= 1 && count <= CV_CN_MAX, "merge takes 1 to CV_CN_MAX planes");
    cv::AutoBuffer<cvg_mat, 4> planes(count);
    for (int i = 0; i < count; i++) {
        if (src[i].empty() || src[i].size() != src[0].size() || src[i].type() != src[0].depth())
            CV_Error_(cv::Error::StsBadArg,
                      ("src[%d] is not a plane of one channel with src[0]'s size and depth", i));
        planes[i] = cv::cvgpu::view(src[i]);
    }
    cvg::Pixels frame(dst, src[0].size(), CV_MAKETYPE(src[0].depth(), count));
    if (count == 1 && planes[0].data == frame.mat.data && planes[0].step == frame.mat.step)
        return;
    run(frame.mat, planes[0], stream,
        [&](cvg_stream *on) { return cvg_merge(planes.data(), count, &frame.mat, on); });
}

} // namespace

void cv::cvgpu::split(InputArray src, GpuMat *dst, Stream *stream)
{
    CV_Assert(dst);
    split_into(cvg::Pixels("src", src), dst, stream);
}

void cv::cvgpu::split(InputArray src, std::vector<GpuMat> &dst, Stream *stream)
{
    split_into_vector(src, dst, stream);
}

void cv::cvgpu::split(InputArray src, std::vector<Mat> &dst, Stream *stream)
{
    split_into_vector(src, dst, stream);
}

void cv::cvgpu::merge(const GpuMat *src, size_t n, OutputArray dst, Stream *stream)
{
    CV_Assert(src);
    merge_from(std::vector<GpuMat>(src, src + n), dst, stream);
}

void cv::cvgpu::merge(const std::vector<GpuMat> &src, OutputArray dst, Stream *stream)
{
    merge_from(src, dst, stream);
}

void cv::cvgpu::merge(const std::vector<Mat> &src, OutputArray dst, Stream *stream)
{
    merge_from(src, dst, stream);
}
