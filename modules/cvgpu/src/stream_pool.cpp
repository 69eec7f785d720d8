#include "stream_pool.hpp"

#include <algorithm>
#include <cstdint>

namespace
{

// The value of cudaStreamPerThread. This file is also built without CUDA's headers.
const uintptr_t per_thread_handle = 2;

} // namespace

cvg::Call::Call(StreamPool &pool, int device, const cv::cuda::Stream *stream) : lender(pool)
{
    using Entry = StreamPool::Entry;
    void *const cuda = stream ? stream->cudaPtr() : nullptr;
    const std::thread::id thread = reinterpret_cast<uintptr_t>(cuda) == per_thread_handle
                                       ? std::this_thread::get_id()
                                       : std::thread::id();
    {
        const std::lock_guard<std::mutex> lock(pool.mutex);
        const auto found = std::find_if(pool.idle.begin(), pool.idle.end(), [&](const Entry &each) {
            return each.cuda == cuda && each.device == device && each.thread == thread;
        });
        if (found != pool.idle.end()) {
            taken.splice(taken.begin(), pool.idle, found);
            return;
        }
    }

    Entry entry = {device, cuda, thread, nullptr, nullptr, nullptr};
    if (cuda)
        entry.kept.reset(new cv::cuda::Stream(*stream));
    if (cuda || device != CVG_DEVICE_CPU)
        entry.stream = own(cvg_stream_destroy, cvg_stream_wrap, device, cuda);
    taken.push_back(std::move(entry));
}

cvg::Call::~Call()
{
    // An entry that does not fit goes with `taken`, after the lock.
    const std::lock_guard<std::mutex> lock(lender.mutex);
    lender.idle.splice(lender.idle.begin(), taken);
    if (lender.idle.size() > StreamPool::most_streams)
        taken.splice(taken.begin(), lender.idle, std::prev(lender.idle.end()));
}

cv::cvgpu::Detections &cvg::Call::detections()
{
    auto &kept = taken.front().detections;
    if (!kept)
        kept.reset(new cv::cvgpu::Detections);
    return *kept;
}

void cvg::Call::wait() const
{
    if (stream())
        CVG_CHECK(cvg_stream_wait(stream()));
}

void cvg::Call::wait_if_default_stream() const
{
    if (!taken.front().cuda)
        wait();
}
