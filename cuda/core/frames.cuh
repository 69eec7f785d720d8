/* One launch for the frames of a batch, with a plan that they share. */
#ifndef CVG_CUDA_CORE_FRAMES_CUH
#define CVG_CUDA_CORE_FRAMES_CUH

#include "core/grid.cuh"

template <typename Plan, typename Frame, int CAPACITY>
struct with_frames {
    Plan plan;
    item_grid<Frame, CAPACITY> frames;
};

/* A kernel's instances for one frame and for several. */
template <typename Plan, typename Frame>
struct kernel_pair {
    void (*single)(with_frames<Plan, Frame, 1>);
    void (*batch)(with_frames<Plan, Frame, CVG_MOST_TOGETHER>);
};

/* The capacity is the kernel's first template argument. */
#define KERNEL_PAIR(kernel, ...) {kernel<1, __VA_ARGS__>, kernel<CVG_MOST_TOGETHER, __VA_ARGS__>}

template <typename Plan, typename Frame, typename BlocksOfFrame>
static int launch_on_frames(kernel_pair<Plan, Frame> kernels, const Plan &plan, const Frame *frames,
                            int count, BlocksOfFrame blocks_of_frame, int threads,
                            size_t shared_bytes, void *stream)
{
    const auto launch_one = [&]<typename Grid>(void (*kernel)(Grid)) {
        Grid grid;
        grid.plan = plan;
        grid.frames.fill(frames, count);
        const size_t blocks = grid.frames.share_out(blocks_of_frame);
        return launch(kernel, blocks, threads, shared_bytes, grid, stream);
    };
    return count == 1 ? launch_one(kernels.single) : launch_one(kernels.batch);
}

#endif
