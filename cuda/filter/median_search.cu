/* Any median, by bisection. A thread makes one value: it counts its window's keys up to the middle
 * of a range, and narrows the range to keys that the window has. */
#include "core/frames.cuh"
#include "filter/rank.h"

constexpr int THREADS = 256, ROWS = THREADS / WARP;

static __host__ __device__ int blocks_across(const cvg_mat &frame)
{
    return cvg_ceil_div(frame.cols * frame.channels, WARP);
}

template <int CAPACITY, typename Bits, cvg_depth DEPTH>
static __global__ __launch_bounds__(THREADS, blocks_an_sm(0, 4)) void search_medians(
    const __grid_constant__ with_frames<cvg_rank_pass, cvg_frame_pair, CAPACITY> grid)
{
    int block;
    const cvg_frame_pair &frame = grid.frames.find_item(block);
    const cvg_mat &src = frame.src;
    const int index = block % blocks_across(src) * WARP + threadIdx.x % WARP;
    const int y = block / blocks_across(src) * ROWS + threadIdx.x / WARP;
    const int x = index / src.channels, channel = index - x * src.channels;
    const int size = grid.plan.box.width, reach = size / 2;
    await_earlier_work();
    if (x >= src.cols || y >= src.rows)
        return;
    const auto row_at = [&](int row) { return (const Bits *)((char *)src.data + row * src.step); };
    Bits *const out = (Bits *)((char *)frame.dst.data + y * frame.dst.step) + index;
    if (cvg_keeps_channel(&grid.plan, DEPTH, channel)) {
        *out = row_at(y)[index];
        return;
    }

    /* What lies beyond an edge is counted by giving the edge more weight. */
    const int left = max(x - reach, 0), right = min(x + reach, src.cols - 1);
    const int top = max(y - reach, 0), bottom = min(y + reach, src.rows - 1);
    uint32_t low = 0, high = UINT32_MAX, middle = cvg_key_of_bits(row_at(y)[index], DEPTH);
    uint32_t least = UINT32_MAX, greatest = 0;
    for (bool is_first = true; low < high; is_first = false, middle = low + (high - low) / 2) {
        uint32_t under = 0, over = UINT32_MAX;
        int count = 0;
        for (int row = top; row <= bottom; row++) {
            const Bits *const line = row_at(row) + channel;
            const auto key_at = [&](int column) {
                return cvg_key_of_bits(__ldg(line + column * src.channels), DEPTH);
            };
            int along = (key_at(left) <= middle) * (left - x + reach) +
                        (key_at(right) <= middle) * (x + reach - right);
#pragma unroll 4
            for (int column = left; column <= right; column++) {
                const uint32_t key = key_at(column);
                along += key <= middle;
                under = key <= middle ? max(under, key) : under;
                over = key > middle ? min(over, key) : over;
                if (is_first)
                    least = min(least, key), greatest = max(greatest, key);
            }
            count += along * (1 + (row == top ? top - y + reach : 0) +
                              (row == bottom ? y + reach - bottom : 0));
        }
        const bool is_enough = count > size * size / 2;
        low = greatest == CVG_NAN_KEY ? greatest : is_enough ? max(low, least) : over;
        high = is_enough ? under : min(high, greatest);
    }
    *out = (Bits)cvg_bits_of_key(low, DEPTH);
}

int cvg_launch_median_search(const cvg_rank_pass *pass, cvg_frame_pairs frames, void *stream)
{
    using kernels = kernel_pair<cvg_rank_pass, cvg_frame_pair>;
    const cvg_depth depth = frames.items->src.depth;
    const kernels chosen =
        depth == CVG_8U    ? kernels KERNEL_PAIR(search_medians, uint8_t, CVG_8U)
        : depth == CVG_16U ? kernels KERNEL_PAIR(search_medians, uint16_t, CVG_16U)
        : depth == CVG_16S ? kernels KERNEL_PAIR(search_medians, uint16_t, CVG_16S)
                           : kernels KERNEL_PAIR(search_medians, uint32_t, CVG_32F);
    const auto blocks = [](const cvg_frame_pair &frame) {
        return (size_t)blocks_across(frame.src) * cvg_ceil_div(frame.src.rows, ROWS);
    };
    return launch_on_frames(chosen, *pass, frames.items, frames.count, blocks, THREADS, 0, stream);
}
