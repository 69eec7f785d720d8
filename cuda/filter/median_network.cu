/* Small medians by selection networks, after Adams, "Fast median filters using separable sorting
 * networks" (2021).
 *
 * A thread makes 2x2 results of one channel. Their windows share a core, which is sorted once. Each
 * side's column is merged into it, and then each result's last row. After each merge, the values
 * that can no longer be the median are dropped. The networks are Batcher's merges, written as
 * templates: the compiler removes every comparison that leads only to dropped values. Integers go
 * two to a register, from the upper and the lower half of the tile. */
#include <cuda_fp16.h>

#include "filter/rank_tile.cuh"

constexpr int TILE_ROWS = 32, PITCH = 256 + 2 * 64, RESULT_PITCH = 256 + CHUNK;

struct network_plan {
    cvg_rank_pass pass;
    int tile_bytes; /* whole pairs of pixels */
};

template <int COUNT>
struct list {
    uint32_t items[COUNT ? COUNT : 1];

    /* LENGTH items, from FIRST on and STEP apart. */
    template <int FIRST, int LENGTH, int STEP = 1>
    __device__ __forceinline__ list<LENGTH> part() const
    {
        list<LENGTH> taken = {};
#pragma unroll
        for (int i = 0; i < LENGTH; i++)
            taken.items[i] = items[FIRST + i * STEP];
        return taken;
    }
};

/* Bytes are also exact as subnormal halves, which another unit adds. The one that compares is the
 * limit, and the merges of single values are about the share that evens them out. */
template <typename Value>
static __device__ __forceinline__ list<2> ordered(uint32_t a, uint32_t b)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    if constexpr (sizeof(Value) == 1) {
        const auto first = (const __half2 &)a, second = (const __half2 &)b;
        const __half2 rise = __hfma2_relu(first, __float2half2_rn(-1), second);
        const __half2 least = __hsub2(second, rise), most = __hadd2(first, rise);
        return {(const uint32_t &)least, (const uint32_t &)most};
    }
#endif
    return {lesser<Value>(a, b), greater<Value>(a, b)};
}

template <typename Value, int A, int B>
static __device__ __forceinline__ list<A + B> merge(const list<A> &a, const list<B> &b)
{
    if constexpr (B == 0) {
        return a;
    } else if constexpr (A == 0) {
        return b;
    } else if constexpr (A == 1 && B == 1) {
        return ordered<Value>(*a.items, *b.items);
    } else {
        constexpr int EVENS = (A + 1) / 2 + (B + 1) / 2, ODDS = A / 2 + B / 2;
        const list<EVENS> evens = merge<Value>(a.template part<0, (A + 1) / 2, 2>(),
                                               b.template part<0, (B + 1) / 2, 2>());
        const list<ODDS> odds =
            merge<Value>(a.template part<1, A / 2, 2>(), b.template part<1, B / 2, 2>());
        list<A + B> merged = {*evens.items};
#pragma unroll
        for (int i = 0; i < ODDS; i++) {
            const bool is_paired = i + 1 < EVENS;
            const uint32_t odd = odds.items[i], even = evens.items[is_paired ? i + 1 : 0];
            merged.items[2 * i + 1] = is_paired ? lesser<Value>(odd, even) : odd;
            if (is_paired)
                merged.items[2 * i + 2] = greater<Value>(odd, even);
        }
        if (EVENS == ODDS + 2)
            merged.items[A + B - 1] = evens.items[EVENS - 1];
        return merged;
    }
}

/* All of make(FIRST) to make(FIRST + COUNT - 1), which are sorted lists. */
template <typename Value, int FIRST, int COUNT, typename Make>
static __device__ __forceinline__ auto merge_all(Make make)
{
    if constexpr (COUNT == 1)
        return make(FIRST);
    else
        return merge<Value>(merge_all<Value, FIRST, COUNT / 2>(make),
                            merge_all<Value, FIRST + COUNT / 2, COUNT - COUNT / 2>(make));
}

/* The middle of a sorted list: what can be the median once so many more values have come. */
template <int TO_COME, int COUNT>
static __device__ __forceinline__ auto candidates(const list<COUNT> &sorted)
{
    return sorted.template part<(COUNT - TO_COME - 1) / 2, TO_COME + 1>();
}

/* Of a sorted list and one that is shorter by one. */
template <typename Value, int COUNT>
static __device__ __forceinline__ uint32_t median_of(const list<COUNT + 1> &a, const list<COUNT> &b)
{
    uint32_t median = a.items[COUNT];
#pragma unroll
    for (int i = 0; i < COUNT; i++)
        median = lesser<Value>(median, greater<Value>(a.items[i], b.items[COUNT - 1 - i]));
    return median;
}

/* read(x, y) gives the SIZE + 1 by SIZE + 1 inputs, and write(x, y, value) takes the results. */
template <typename Value, int SIZE, typename Read, typename Write>
static __device__ __forceinline__ void select_four(Read read, Write write)
{
    const auto column = [&](int x) {
        return merge_all<Value, 1, SIZE - 1>([&](int y) { return list<1>{read(x, y)}; });
    };
    const auto core = merge_all<Value, 1, SIZE - 1>(column);
    list<SIZE + 1> sides[2];
#pragma unroll
    for (int x = 0; x < 2; x++) {
        if constexpr (SIZE == 3)
            sides[x] = candidates<SIZE>(merge<Value>(core, column(x * SIZE)));
        else
            sides[x] =
                candidates<SIZE>(merge<Value>(candidates<2 * SIZE - 1>(core), column(x * SIZE)));
    }
#pragma unroll
    for (int y = 0; y < 2; y++) {
        const auto row =
            merge_all<Value, 1, SIZE - 1>([&](int x) { return list<1>{read(x, y * SIZE)}; });
#pragma unroll
        for (int x = 0; x < 2; x++)
            write(x, y,
                  median_of<Value>(sides[x], merge<Value>(row, list<1>{read(x * SIZE, y * SIZE)})));
    }
}

template <int CAPACITY, typename Value, int SIZE>
static __global__ __launch_bounds__(THREADS, blocks_an_sm(0, 1)) void select_medians(
    const __grid_constant__ with_frames<network_plan, cvg_frame_pair, CAPACITY> grid)
{
    constexpr bool IN_PAIRS = sizeof(Value) < 4;
    constexpr int LANE_ROWS = IN_PAIRS ? TILE_ROWS / 2 : TILE_ROWS, REACH = SIZE / 2;
    using Bits = std::conditional_t<IN_PAIRS, Value, uint32_t>;
    __shared__ uint4 inputs[(TILE_ROWS + SIZE - 1) * PITCH / CHUNK];
    __shared__ uint4 results[TILE_ROWS * RESULT_PITCH / CHUNK];
    const tile input = {(uint32_t *)inputs, PITCH / 4},
               result = {(uint32_t *)results, RESULT_PITCH / 4};
    int block;
    const cvg_frame_pair &frame = grid.frames.find_item(block);
    const int channels = frame.src.channels, pixel_bytes = channels * sizeof(Value);
    const byte_area own = area_of_tile(frame.dst, block, grid.plan.tile_bytes, TILE_ROWS);
    const int left = REACH * pixel_bytes;
    const uint32_t flip = sizeof(Value) == 2 ? flipped_bits(frame.src.depth, false) : 0;
    /* Not a constant, which would become a shift on the unit that compares. */
    const uint32_t second_lane = blockDim.y << 16;
    prefetch_tile(frame.src, own);
    await_earlier_work();
    load_tile<Value>(frame.src,
                     {own.x - left, own.y - REACH, own.width + 2 * left, own.rows + SIZE - 1},
                     CVG_BORDER_REPLICATE, grid.plan.pass.constant, input);

    const int columns = cvg_ceil_div(own.width, 2 * pixel_bytes) * channels;
    const int tasks = columns * cvg_ceil_div(min(own.rows, LANE_ROWS), 2);
    const float per_column = __frcp_rn((float)columns), per_channel = __frcp_rn((float)channels);
#pragma unroll 1
    for (int task = threadIdx.x; task < tasks; task += THREADS) {
        const int pair = (int)((task + 0.5F) * per_column), index = task - pair * columns;
        const int byte = (index + (int)((index + 0.5F) * per_channel) * channels) * sizeof(Value);
        const char *const from = input.at(chunk_ceil(left) - left + byte, 2 * pair);
        char *const to = result.at(byte, 2 * pair);
        select_four<Value, SIZE>(
            [&](int x, int y) -> uint32_t {
                const char *const upper = from + x * pixel_bytes + y * PITCH;
                if constexpr (IN_PAIRS)
                    return (*(const Bits *)upper +
                            *(const Bits *)(upper + LANE_ROWS * PITCH) * second_lane) ^
                           flip;
                else
                    return *(const Bits *)upper;
            },
            [&](int x, int y, uint32_t median) {
                char *const upper = to + x * pixel_bytes + y * RESULT_PITCH;
                *(Bits *)upper = (Bits)(median ^ flip);
                if constexpr (IN_PAIRS)
                    *(Bits *)(upper + LANE_ROWS * RESULT_PITCH) = (Bits)((median ^ flip) >> 16);
            });
    }
    __syncthreads();
    finish_pass<Value>(grid.plan.pass, frame, own, result, input);
}

int cvg_launch_median_network(const cvg_rank_pass *pass, cvg_frame_pairs frames, void *stream)
{
    const auto kernels = for_rank_depth(frames.items->src.depth, [&]<typename Value>(Value) {
        const kernel_pair<network_plan, cvg_frame_pair> by_size[] = {
            KERNEL_PAIR(select_medians, Value, 3), KERNEL_PAIR(select_medians, Value, 5),
            KERNEL_PAIR(select_medians, Value, 7),
            KERNEL_PAIR(select_medians, Value, CVG_LARGEST_NETWORK)};
        return by_size[pass->box.width / 2 - 1];
    });
    /* Wide tiles take fewer instructions, and narrow ones share little work out more evenly. */
    const int halves = bytes_an_sm(frames) > 40 << 10 ? 2 : 1;
    const network_plan plan = {*pass, halves * (frames.items->dst.channels == 3 ? 96 : 128)};
    const auto tiles = [&](const cvg_frame_pair &frame) {
        return tile_count(frame.dst, plan.tile_bytes, TILE_ROWS);
    };
    return launch_on_frames(kernels, plan, frames.items, frames.count, tiles, THREADS, 0, stream);
}
