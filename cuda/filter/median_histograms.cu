/* Large medians of bytes, by histograms that slide down the frame (Huang's method).
 *
 * A thread block is one warp, and takes 32 columns of one channel. A lane counts up to 31 columns
 * of its window in a histogram of its own. The rest of a wider window is the core, which all 32
 * windows have, and which the warp counts once. So beyond 31, a row costs hardly more. A lane keeps
 * its median and the count below it, and moves the median as far as a new row asks. */
#include "core/frames.cuh"
#include "filter/rank.h"

constexpr int LEVELS = 256, MOST_OWN = WARP - 1;

struct histogram_plan {
    cvg_rank_pass pass;
    int run_rows;
};

/* The windows whose counts fit a byte, also while they have a row too many. */
constexpr int LARGEST_IN_BYTES = 15;

template <typename Count>
struct histograms {
    static constexpr int PER_WORD = 4 / sizeof(Count), WORD_SHIFT = sizeof(Count) == 1 ? 25 : 24;
    uint32_t own[LEVELS / PER_WORD][WARP];
    uint32_t entries[2][2 * WARP]; /* of the row that comes and the row that goes */

    /* A level as the lanes use it: its counter's word, and a 1 in that counter's part of the word.
     * These sort as the levels do. */
    static __device__ __forceinline__ uint32_t entry_of(uint32_t level)
    {
        return level / PER_WORD << WORD_SHIFT | 1 << level % PER_WORD * 8 * sizeof(Count);
    }

    /* With 16 bits, no 1 is high enough to get into the byte offset. */
    __device__ __forceinline__ void add(uint32_t entry, int sign)
    {
        const uint32_t offset =
            sizeof(Count) == 1 ? entry >> WORD_SHIFT << 7 : entry >> (WORD_SHIFT - 7);
        const uint32_t one = entry & 0x1010101 & ((1 << WORD_SHIFT) - 1);
        atomicAdd((uint32_t *)((char *)&own[0][threadIdx.x] + offset), sign * one);
    }
};

template <int CAPACITY, typename Count, bool HAS_CORE>
static __global__ __launch_bounds__(WARP) void slide_histograms(
    const __grid_constant__ with_frames<histogram_plan, cvg_frame_pair, CAPACITY> grid)
{
    __shared__ histograms<Count> counts;
    __shared__ uint32_t core[LEVELS], core_sums[LEVELS + 1];
    constexpr int PER_WORD = histograms<Count>::PER_WORD;
    int block;
    const cvg_frame_pair &frame = grid.frames.find_item(block);
    const cvg_mat &src = frame.src;
    const int size = grid.plan.pass.box.width, reach = size / 2, lane = threadIdx.x;
    const int own_columns = min(size, MOST_OWN), core_columns = size - own_columns;
    const int across = cvg_ceil_div(src.cols, WARP) * src.channels;
    const int channel = block % across % src.channels, left = block % across / src.channels * WARP;
    const int top = block / across * grid.plan.run_rows;
    const int end = min(top + grid.plan.run_rows, src.rows);
    const auto row_at = [&](int y) {
        return (const uint8_t *)src.data + max(min(y, src.rows - 1), 0) * src.step + channel;
    };
    /* Columns count from the first window's left edge. */
    const auto offset_of = [&](int column) {
        return max(min(left - reach + column, src.cols - 1), 0) * src.channels;
    };
    uint8_t *const out = (uint8_t *)frame.dst.data + (left + lane) * src.channels + channel;
    const bool writes = left + lane < src.cols;
    for (int i = 0; i < LEVELS / PER_WORD; i++)
        counts.own[i][lane] = 0;
    for (int i = lane; HAS_CORE && i < LEVELS; i += WARP)
        core[i] = 0;
    await_earlier_work();
    if (cvg_keeps_channel(&grid.plan.pass, CVG_8U, channel)) {
        for (int y = top; y < end && writes; y++)
            out[y * frame.dst.step] = row_at(y)[offset_of(reach + lane)];
        return;
    }

    /* A lane fetches two of the columns beside the core, a row ahead of their use. */
    const int offsets[] = {offset_of(lane < MOST_OWN ? lane : lane + core_columns),
                           offset_of(lane + WARP + core_columns)};
    uint32_t ahead[2][2] = {
        {__ldg(row_at(top - reach) + offsets[0]), __ldg(row_at(top - reach) + offsets[1])}};
    const auto count_of = [&](int level) {
        return ((const Count *)&counts
                    .own[(unsigned)level / PER_WORD][lane])[(unsigned)level % PER_WORD];
    };
    const int rank = size * size / 2;
    int median = LEVELS / 2, below = 0;
    for (int y = top - size + 1; y < end; y++) {
        const bool drops = y > top;
        __syncwarp();
#pragma unroll
        for (int going = 0; going < 2; going++)
#pragma unroll
            for (int half = 0; half < 2; half++) {
                counts.entries[going][half * WARP + lane] = counts.entry_of(ahead[going][half]);
                ahead[going][half] =
                    __ldg(row_at(going ? y - reach : y + reach + 1) + offsets[half]);
            }
        for (int i = lane; HAS_CORE && i < core_columns; i += WARP) {
            const int offset = offset_of(MOST_OWN + i);
            atomicAdd(&core[__ldg(row_at(y + reach) + offset)], 1);
            if (drops)
                atomicSub(&core[__ldg(row_at(y - reach - 1) + offset)], 1);
        }
        __syncwarp();
        const uint32_t limit = counts.entry_of(median);
        const auto count_row = [&](int going) {
#pragma unroll 8
            for (int i = 0; i < (HAS_CORE ? MOST_OWN : own_columns); i++) {
                const uint32_t entry = counts.entries[going][lane + i];
                counts.add(entry, going ? -1 : 1);
                if (entry < limit)
                    below += going ? -1 : 1;
            }
        };
        count_row(0);
        if (drops)
            count_row(1);
        if (y < top)
            continue;

        if constexpr (HAS_CORE) {
            constexpr int EACH = LEVELS / WARP;
            uint32_t sums[EACH], sum = 0;
#pragma unroll
            for (int i = 0; i < EACH; i++)
                sums[i] = sum += core[lane * EACH + i];
            for (int distance = 1; distance < WARP; distance *= 2) {
                const uint32_t earlier = __shfl_up_sync(ALL_LANES, sum, distance);
                sum += lane >= distance ? earlier : 0;
            }
#pragma unroll
            for (int i = 0; i < EACH; i++)
                core_sums[lane * EACH + i + 1] = sum - sums[EACH - 1] + sums[i];
            if (lane == 0)
                core_sums[0] = 0;
            __syncwarp();
        }
        const auto core_below = [&](int level) { return HAS_CORE ? (int)core_sums[level] : 0; };
        while (below + core_below(median) > rank)
            below -= count_of(--median);
        while (below + count_of(median) + core_below(median + 1) <= rank)
            below += count_of(median++);
        if (writes)
            out[y * frame.dst.step] = (uint8_t)median;
    }
}

int cvg_launch_median_histograms(const cvg_rank_pass *pass, cvg_frame_pairs frames, void *stream)
{
    using kernels = kernel_pair<histogram_plan, cvg_frame_pair>;
    const int size = pass->box.width;
    const kernels chosen = size > MOST_OWN ? kernels KERNEL_PAIR(slide_histograms, uint16_t, true)
                           : size > LARGEST_IN_BYTES
                               ? kernels KERNEL_PAIR(slide_histograms, uint16_t, false)
                               : kernels KERNEL_PAIR(slide_histograms, uint8_t, false);
    const auto strips = [](const cvg_mat &frame) {
        return (size_t)cvg_ceil_div(frame.cols, WARP) * frame.channels;
    };
    /* Each run first counts a whole window, so they are as long as still fills the GPU. */
    size_t rows = 0;
    for (int i = 0; i < frames.count; i++)
        rows += strips(frames.items[i].src) * frames.items[i].src.rows;
    const size_t resident =
        (size_t)multiprocessor_count() * cvg_max(resident_blocks(chosen.single, WARP, 0), 1);
    const histogram_plan plan = {*pass, (int)fmin(rows * 1.05 / resident + 4, 1 << 20)};
    const auto blocks = [&](const cvg_frame_pair &frame) {
        return strips(frame.src) * cvg_ceil_div(frame.src.rows, plan.run_rows);
    };
    return launch_on_frames(chosen, plan, frames.items, frames.count, blocks, WARP, 0, stream);
}
