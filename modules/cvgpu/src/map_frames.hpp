// What the calls share that make one frame from each frame.
#ifndef CVG_MODULE_MAP_FRAMES_HPP
#define CVG_MODULE_MAP_FRAMES_HPP

#include "device.hpp"
#include "filter/cost.h"

namespace cvg
{

// Checks the arguments' form. An empty batch gets its empty result here, and gives false.
bool has_frames(const Frames &input, cv::OutputArray dst);

// For host frames that the C API does not take.
using ImgprocCall = std::function<void(const cv::Mat &src, cv::Mat &dst)>;
void use_imgproc(const Frames &input, cv::OutputArray dst, const ImgprocCall &imgproc);

// filter_on(device) gives the filter for that device.
template <typename FilterOn>
void apply_filter(const Frames &input, cv::OutputArray dst, int type, std::optional<int> device,
                  cv::cvgpu::StreamRef stream, FilterOn filter_on)
{
    std::shared_ptr<cvg_filter> filter = filter_on(device.value_or(CVG_DEVICE_CPU));
    if (!device)
        if (const int faster = device_for_host(cvg_filter_work(filter.get(), input.pixels()));
            faster != CVG_DEVICE_CPU)
            filter = filter_on(faster);
    Frames output(dst, input, type);
    const Call call(shared_pool(), cvg_filter_device(filter.get()), stream);
    CVG_CHECK(cvg_filter_apply_batch(filter.get(), input.mats.data(), output.mats.data(),
                                     input.count(), call.stream()));
}

} // namespace cvg

#endif
