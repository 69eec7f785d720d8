// cv::cuda at its best: BufferPool on, and every output and intermediate allocated once.
#include <fstream>

#include <opencv2/core/cuda_stream_accessor.hpp>
#include <opencv2/cudaarithm.hpp>
#include <opencv2/cudafilters.hpp>
#include <opencv2/cudaimgproc.hpp>
#include <opencv2/cudaobjdetect.hpp>
#include <opencv2/cudawarping.hpp>

#include <cvgpu/opencv.hpp>

#include "../src/opencv/colour_codes.hpp"
#include "perf.h"

using cv::cuda::GpuMat;
using cv::cvgpu::toGpuMat;

bool opencv_cuda_uses_pool = true;

namespace
{

struct Peer {
    cv::cuda::Stream stream;
    cv::Ptr<cv::cuda::Filter> filter;
    cv::Ptr<cv::cuda::HOG> hog;
    cv::Ptr<cv::cuda::CascadeClassifier> cascade;
    GpuMat output, planes[4], filtered[4];
};

cv::Ptr<cv::cuda::Filter> create_filter(const job &work)
{
    const int type = CV_MAKETYPE(work.depth, work.channels);
    if (work.kind == JOB_MEDIAN)
        return cv::cuda::createMedianFilter(type, work.taps);
    if (work.kind == JOB_MORPHOLOGY) {
        const cv::Mat element(work.taps, work.taps, CV_8U,
                              const_cast<signed char *>(morphology_of(&work, 0).element));
        return work.channels == 3 ? nullptr
                                  : cv::cuda::createMorphologyFilter(work.operation, type, element);
    }
    const cvg_kernel kernel = kernel_of(&work);
    const cvg_filter_params params = filter_params_of(&work, 0);
    const int channels = work.spares_alpha ? 1 : work.channels;
    const int in = CV_MAKETYPE(params.depth, channels);
    const int out = CV_MAKETYPE(params.out_depth, channels);
    double scale;
    cvg_mat made = oracle_taps(&kernel, &scale);
    const cv::Mat taps = cv::cvgpu::toMat(made) * scale;
    cvg_mat_release(&made);
    if (work.kernel == CVG_KERNEL_2D)
        return channels == 3
                   ? nullptr
                   : cv::cuda::createLinearFilter(in, out, taps, {-1, -1}, params.border_x);
    if (work.taps > 32) // its limit
        return nullptr;
    // Its Gaussian and Sobel are this filter, and its box filter is slower than this. The values do
    // not change the time.
    return cv::cuda::createSeparableLinearFilter(in, out, taps.row(0), taps.col(0).clone(),
                                                 {-1, -1}, params.border_x);
}

void *create(const job *work, cvg_stream *stream)
{
    static const bool pooled = [] {
        cv::cuda::setBufferPoolUsage(opencv_cuda_uses_pool);
        cv::cuda::setBufferPoolConfig(0, size_t{2} << 30, 3);
        return true;
    }();
    (void)pooled;
    // It reads Haar in the old format only, hangs on trees, and takes tilted features for upright.
    const std::string name = work->cascade ? work->cascade : "";
    const bool upright_stumps = name == "frontalface_default" || name == "frontalface_alt";
    const std::string model = upright_stumps ? cascade_path(("old/" + name).c_str()).text
                              : name == "lbp/frontalface" ? cascade_path(work->cascade).text
                                                          : "";
    if (work->kind == JOB_CASCADE && !std::ifstream(model))
        return nullptr;

    const bool is_hog = !moves_like_a_copy(work) && work->kind != JOB_CASCADE;
    if ((is_hog && (work->channels == 3 || work->window_stride || work->cell)) ||
        work->from >= CVG_NV12 || work->to >= CVG_NV12)
        return nullptr;

    auto *const peer = new Peer;
    peer->stream =
        cv::cuda::StreamAccessor::wrapStream(static_cast<cudaStream_t>(cvg_stream_cuda(stream)));
    if (has_filter(work)) {
        peer->filter = create_filter(*work);
        if (!peer->filter) {
            delete peer;
            return nullptr;
        }
    } else if (is_hog) {
        // A window of one block gives the blocks.
        const cv::Size window = work->kind == JOB_BLOCKS ? cv::Size(16, 16) : cv::Size(64, 128);
        peer->hog =
            cv::cuda::HOG::create(window, {16, 16}, {8, 8}, {8, 8}, hog_params_of(work, 0).bins);
        peer->hog->setWinStride({8, 8});
        if (work->kind == JOB_PEOPLE)
            peer->hog->setSVMDetector(peer->hog->getDefaultPeopleDetector());
    } else if (work->kind == JOB_CASCADE) {
        const cvg_scan_params params = cvg_scan_defaults();
        peer->cascade = cv::cuda::CascadeClassifier::create(model);
        peer->cascade->setScaleFactor(params.scale_factor);
        peer->cascade->setMinNeighbors(params.min_neighbors);
        peer->cascade->setMaxNumObjects(10000);
    }
    return peer;
}

void filter_three_planes(Peer &peer, const GpuMat &frame, GpuMat &result)
{
    cv::cuda::split(frame, peer.planes, peer.stream);
    for (int i = 0; i < 3; i++)
        peer.filter->apply(peer.planes[i], peer.filtered[i], peer.stream);
    peer.filtered[3] = peer.planes[3];
    cv::cuda::merge(peer.filtered, 4, result, peer.stream);
}

void run(void *state, const job *work, frame_set *mats)
{
    Peer &peer = *static_cast<Peer *>(state);
    const GpuMat frame = toGpuMat(mats->frame);
    GpuMat result = toGpuMat(mats->result);
    GpuMat planes[4];
    std::transform(mats->planes, mats->planes + 4, planes, toGpuMat);
    std::vector<cv::Rect> boxes;
    switch (work->kind) {
    case JOB_FILTER:
    case JOB_MORPHOLOGY:
    case JOB_MEDIAN:
        if (work->spares_alpha)
            filter_three_planes(peer, frame, result);
        else
            peer.filter->apply(frame, result, peer.stream);
        break;
    case JOB_RESIZE:
        cv::cuda::resize(frame, result, result.size(), 0, 0, work->interpolation, peer.stream);
        break;
    case JOB_COLOUR:
        cv::cuda::cvtColor(frame, result, cvg::colour_code(work->from, work->to), 0, peer.stream);
        break;
    case JOB_EQUALIZE:
        cv::cuda::equalizeHist(frame, result, peer.stream);
        break;
    case JOB_SPLIT:
        cv::cuda::split(frame, planes, peer.stream);
        break;
    case JOB_MERGE:
        cv::cuda::merge(planes, work->channels, result, peer.stream);
        break;
    case JOB_PEOPLE:
        peer.hog->detectMultiScale(frame, boxes);
        break;
    case JOB_BLOCKS:
    case JOB_DESCRIPTORS:
        peer.hog->compute(frame, peer.output, peer.stream);
        break;
    case JOB_CASCADE:
        peer.cascade->detectMultiScale(frame, peer.output);
        peer.cascade->convert(peer.output, boxes);
        break;
    }
    mats->box_count = boxes.size();
}

void destroy(void *state)
{
    delete static_cast<Peer *>(state);
}

} // namespace

const contender opencv_cuda = {create, run, destroy};
