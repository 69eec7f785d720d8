// What a call costs through the C API and through the C++ classes. interfaces.py adds Python and
// makes the table.
//
// Each line is: job, engine, width, height, then microseconds for C and for C++ to queue a call,
// and for C and for C++ to finish one. The two take turns on one stream, and a figure is the median
// of rounds.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <stdexcept>

#include <opencv2/cvgpu.hpp>

#include "../perf.h"

namespace cvgpu = cv::cvgpu;
using cv::cuda::GpuMat;

namespace
{

// A round is short enough that CUDA's queue never fills and holds the caller back.
const int calls = 10;
const int rounds = 101;

struct Timings {
    std::vector<double> queued, finished;

    void add_round(const std::function<void()> &call, cv::cuda::Stream &stream)
    {
        using Clock = std::chrono::steady_clock;
        const Clock::time_point start = Clock::now();
        const auto so_far = [&] {
            return std::chrono::duration<double, std::micro>(Clock::now() - start).count() / calls;
        };
        for (int i = 0; i < calls; i++)
            call();
        queued.push_back(so_far());
        stream.waitForCompletion();
        finished.push_back(so_far());
    }
};

double median(std::vector<double> values)
{
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

struct Bench {
    cv::cuda::Stream stream;
    cvg_stream *c_stream = nullptr;
    GpuMat frame;
    cvg_mat c_frame;

    explicit Bench(cv::Size size)
    {
        must(cvg_stream_wrap(CVG_DEVICE_AUTO, stream.cudaPtr(), &c_stream));
        cvg_mat host = real_frame({0, 0, size.width, size.height}, 3);
        frame.upload(cvgpu::toMat(host));
        cvg_mat_release(&host);
        c_frame = cvgpu::view(frame);
    }

    ~Bench()
    {
        cvg_stream_destroy(c_stream);
    }

    void compare(const char *job, const std::function<void()> &in_c,
                 const std::function<void()> &in_cpp)
    {
        Timings c, cpp;
        for (int round = 0; round < rounds; round++) {
            c.add_round(in_c, stream);
            cpp.add_round(in_cpp, stream);
        }
        std::printf("%s,%s,%d,%d,%.2f,%.2f,%.2f,%.2f\n", job, cvg_stream_engine(c_stream),
                    frame.cols, frame.rows, median(c.queued), median(cpp.queued),
                    median(c.finished), median(cpp.finished));
    }
};

void time_filter(Bench &on)
{
    const auto blur = cvgpu::createGaussianFilter(CV_8UC3, -1, {5, 5}, 0);
    const cvg_filter_params params = cvg_filter_defaults(CVG_8U, 3);
    const cvg_kernel kernel = cvg_kernel_gaussian(5, 5, 0, 0);
    cvg_filter *c_blur = nullptr;
    must(cvg_filter_create(&params, &kernel, 1, &c_blur));
    GpuMat result(on.frame.size(), CV_8UC3);
    cvg_mat c_result = cvgpu::view(result);
    on.compare(
        "gaussian", [&] { must(cvg_filter_apply(c_blur, &on.c_frame, &c_result, on.c_stream)); },
        [&] { blur->apply(on.frame, result, on.stream); });
    cvg_filter_destroy(c_blur);
}

void time_split(Bench &on)
{
    std::vector<GpuMat> planes;
    cvgpu::split(on.frame, planes);
    cvg_mat c_planes[] = {cvgpu::view(planes[0]), cvgpu::view(planes[1]), cvgpu::view(planes[2])};
    on.compare(
        "split", [&] { must(cvg_split(&on.c_frame, c_planes, 3, on.c_stream)); },
        [&] { cvgpu::split(on.frame, planes, on.stream); });
}

void time_blocks(Bench &on)
{
    const auto hog = cvgpu::HOG::create();
    cvg_hog *c_hog = nullptr;
    must(cvg_hog_create(nullptr, &c_hog));
    GpuMat blocks;
    hog->computeBlocks(on.frame, blocks);
    cvg_mat c_blocks = cvgpu::view(blocks);
    on.compare(
        "hog-blocks", [&] { must(cvg_hog_blocks(c_hog, &on.c_frame, &c_blocks, on.c_stream)); },
        [&] { hog->computeBlocks(on.frame, blocks, on.stream); });
    cvg_hog_destroy(c_hog);
}

void time_cascade(Bench &on)
{
    const data_path model = cascade_path("frontalface_alt");
    const auto cascade = cvgpu::CascadeClassifier::create(model.text);
    cvg_cascade *c_cascade = nullptr;
    must(cvg_cascade_load(nullptr, model.text, &c_cascade));
    cvg_scan_params scan = cvg_scan_defaults();
    scan.scale_factor = cascade->getScaleFactor();
    scan.min_neighbors = cascade->getMinNeighbors();
    cvgpu::Detections found;
    on.compare(
        "cascade",
        [&] {
            must(cvg_cascade_detect(c_cascade, &scan, &on.c_frame, found.handle(), on.c_stream));
        },
        [&] { cascade->detectMultiScaleAsync(on.frame, found, on.stream); });
    cvg_cascade_destroy(c_cascade);
}

} // namespace

int main()
try {
    if (!cvg_gpu_count() || !cvg_get_build_info().opencv_has_cuda)
        throw std::runtime_error("timing the interfaces needs a GPU and an OpenCV built with CUDA");
    for (const cv::Size size : {cv::Size(320, 240), cv::Size(3840, 2160)}) {
        Bench bench(size);
        for (const auto time : {time_filter, time_split, time_blocks, time_cascade})
            time(bench);
    }
    return 0;
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
