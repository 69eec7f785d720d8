/* The last few means of each row of bytes, which OpenCV makes in doubles (box_mean.h). The tensor
 * cores' kernel has no registers to spare for that, so this one makes them again: a warp for each.
 */
#include "core/kernel.cuh"
#include "filter/box_mean.h"
#include "filter/plan.h"

enum { THREADS = 128 };

struct means_plan {
    cvg_filter_pass pass;
    cvg_frame_pair frame;
    int first, count; /* of a row's bytes */
};

static __global__ __launch_bounds__(THREADS) void redo_last_means(const means_plan plan)
{
    const cvg_mat &src = plan.frame.src;
    const cvg_footprint box = plan.pass.footprint;
    const size_t index = (blockIdx.x * (size_t)THREADS + threadIdx.x) / WARP;
    const int y = (int)(index / plan.count);
    const int byte = plan.first + (int)(index % plan.count);
    const int channel = byte % src.channels;
    await_earlier_work();
    if (y >= src.rows || plan.pass.kept_channels >> channel & 1)
        return;
    int sum = 0;
    for (int tap = threadIdx.x % WARP; tap < box.width * box.height; tap += WARP) {
        const int row =
            cvg_parent_row(&src, y - box.anchor_y + tap / box.width, plan.pass.border_y);
        const int column = cvg_parent_column(
            &src, byte / src.channels - box.anchor_x + tap % box.width, plan.pass.border_x);
        sum += (row | column) < 0
                   ? (int)plan.pass.border_value[channel]
                   : cvg_parent_origin(&src)[row * src.step + column * src.channels + channel];
    }
    sum = warp_sum(sum);
    if (threadIdx.x % WARP == 0)
        ((uint8_t *)cvg_mat_at(&plan.frame.dst, 0, y))[byte] =
            (uint8_t)__double2int_rn(cvg_box_mean(sum, plan.pass.scale[channel], false));
}

int cvg_launch_last_means(const cvg_filter_pass *pass, const cvg_frame_pair *frame, void *stream)
{
    const int first = cvg_means_in_floats(&frame->dst);
    const int count = frame->dst.cols * frame->dst.channels - first;
    const size_t blocks = cvg_align((size_t)count * frame->dst.rows * WARP, THREADS) / THREADS;
    return launch(redo_last_means, blocks, THREADS, 0, means_plan{*pass, *frame, first, count},
                  stream);
}
