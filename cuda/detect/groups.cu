/* Grouping, with a thread for each hit. The hits are marked in a bitmap of all windows, where each
 * finds those that it is linked to without a search. A forest that needs no locks joins them, as in
 * Jaiganesh and Burtscher's ECL-CC: a node's parent has a lower number, and only roots are hooked.
 */
#include "core/kernel.cuh"
#include "detect/gpu_groups.h"

enum { THREADS = 256 };

static __device__ __forceinline__ uint32_t thread_number()
{
    return blockIdx.x * THREADS + threadIdx.x;
}

static __device__ __forceinline__ uint32_t bits_below(int bit)
{
    return (1U << bit) - 1;
}

static __device__ __forceinline__ uint32_t node_at(cvg_hit_word word, int bit)
{
    return word.first_node + __popc(word.bits & bits_below(bit));
}

static __global__ __launch_bounds__(THREADS) void mark_hits(const cvg_grouping_plan plan)
{
    await_earlier_work();
    if (thread_number() >= plan.hit_count)
        return;
    const uint32_t window = plan.raw.hits[thread_number()].window;
    atomicOr(&plan.words[window / 32].bits, 1U << window % 32);
    plan.parents[thread_number()] = thread_number();
}

static __global__ __launch_bounds__(THREADS) void number_nodes(const cvg_grouping_plan plan)
{
    await_earlier_work();
    if (thread_number() >= plan.hit_count)
        return;
    const uint32_t window = plan.raw.hits[thread_number()].window;
    cvg_hit_word &word = plan.words[window / 32];
    if (!(word.bits & bits_below(window % 32)))
        word.first_node = atomicAdd(&plan.counts->nodes, __popc(word.bits));
}

/* Halves the path. Whatever another thread has written on it meanwhile is an ancestor too. */
static __device__ __forceinline__ uint32_t find_root(uint32_t *parents, uint32_t node)
{
    for (uint32_t parent = parents[node]; parent != node;) {
        const uint32_t next = parents[parent];
        if (next != parent)
            parents[node] = next;
        node = parent;
        parent = next;
    }
    return node;
}

/* Returns the root of both. A swap that fails tells what that node's parent has become. */
static __device__ __forceinline__ uint32_t join(uint32_t *parents, uint32_t one, uint32_t other)
{
    other = find_root(parents, other);
    while (one != other) {
        const uint32_t high = max(one, other);
        one = min(one, other);
        other = atomicCAS(&parents[high], high, one);
        if (other == high)
            break;
        other = find_root(parents, other);
    }
    return one;
}

/* The windows of a scale along one axis. */
struct axis {
    const cvg_raw_boxes &raw;
    double scale;
    int stride, padding, count;

    __device__ __forceinline__ int position(int index) const
    {
        return cvg_raw_scaled(&raw, scale, index * stride - padding);
    }

    /* The first window at or past the position, or `count`. */
    __device__ __forceinline__ int first_from(int wanted) const
    {
        const float guess = ((float)wanted / (float)scale + (float)padding) / (float)stride;
        int index = min(max((int)guess, 0), count);
        while (index > 0 && position(index - 1) >= wanted)
            index--;
        while (index < count && position(index) < wanted)
            index++;
        return index;
    }

    __device__ __forceinline__ cvg_span within(int from, cvg_span span) const
    {
        return {first_from(from + span.low), first_from(from + span.high + 1) - 1};
    }
};

/* Joins the hits among windows `first` to `last` of a row. If neighbours are linked anyway, the
 * first of each run will do. */
static __device__ __forceinline__ uint32_t join_windows(const cvg_grouping_plan &plan,
                                                        uint32_t root, uint32_t first,
                                                        uint32_t last, bool in_runs)
{
    for (; first <= last; first = first / 32 * 32 + 32) {
        const cvg_hit_word word = plan.words[first / 32];
        uint32_t bits = word.bits & ~bits_below(first % 32);
        if (last / 32 == first / 32)
            bits &= 2 * bits_below(last % 32) + 1;
        for (bits &= in_runs ? ~(bits << 1) : bits; bits; bits &= bits - 1)
            root = join(plan.parents, root, node_at(word, __ffs(bits) - 1));
    }
    return root;
}

/* Each hit looks at the windows with higher numbers than its own. */
static __global__ __launch_bounds__(THREADS, 4) void link_hits(const cvg_grouping_plan plan)
{
    await_earlier_work();
    if (thread_number() >= plan.hit_count)
        return;
    const cvg_raw_boxes &raw = plan.raw;
    const uint32_t window = raw.hits[thread_number()].window;
    const cvg_rect rect = cvg_raw_uncut_box(&raw, thread_number()).rect;
    uint32_t root = find_root(plan.parents, node_at(plan.words[window / 32], window % 32));
    for (const cvg_raw_scale *at = cvg_raw_scale_of(&raw, window), *const end =
                                                                       raw.scales + raw.scale_count;
         at < end; at++) {
        const cvg_size size = {cvg_raw_scaled(&raw, at->scale, raw.window.width),
                               cvg_raw_scaled(&raw, at->scale, raw.window.height)};
        const cvg_link link = cvg_link_of({rect.width, rect.height}, size);
        if (cvg_link_is_empty(link))
            return;
        /* Each row of the bitmap has one spare word before it. */
        const uint32_t next_first = at + 1 < end ? at[1].first_window : 32 * (plan.word_count + 1);
        const axis across = {raw, at->scale, at->stride.width, raw.padding.width,
                             (int)at->windows_a_row - 32};
        const axis down = {raw, at->scale, at->stride.height, raw.padding.height,
                           (int)((next_first - at->first_window) / at->windows_a_row)};
        const cvg_span cols = across.within(rect.x, link.across);
        const cvg_span rows = down.within(rect.y, link.down);
        /* Rounding widens a gap by at most a pixel, while floats hold the positions exactly. */
        const bool in_runs = across.stride * at->scale + 1 <= cvg_link_of(size, size).across.high &&
                             rect.x < 1 << 22;
        for (int row = rows.low; row <= rows.high; row++) {
            const uint32_t start = at->first_window + row * at->windows_a_row;
            root = join_windows(plan, root, max(start + cols.low, window + 1), start + cols.high,
                                in_runs);
        }
    }
}

static __device__ __forceinline__ uint32_t ordered_bits(float score)
{
    const uint32_t bits = __float_as_uint(score);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

static __device__ __forceinline__ float score_of(uint32_t ordered)
{
    return __uint_as_float(ordered >> 31 ? ordered & INT32_MAX : ~ordered);
}

static __device__ __forceinline__ void add_over_warp(unsigned long long *sum, int value)
{
    const int64_t total = warp_sum(value >> 16) * INT64_C(65536) + warp_sum(value & 0xFFFF);
    if (threadIdx.x % WARP == 0)
        atomicAdd(sum, total);
}

static __device__ __forceinline__ void raise_over_warp(uint32_t *most, uint32_t value)
{
    const uint32_t highest = warp_max(value ^ 1U << 31) ^ 1U << 31;
    if (threadIdx.x % WARP == 0)
        atomicMax(most, highest);
}

/* A group may have a million hits, so a warp adds up its own before it meets the others. */
static __global__ __launch_bounds__(THREADS) void sum_groups(const cvg_grouping_plan plan)
{
    await_earlier_work();
    const uint32_t index = min(thread_number(), plan.hit_count - 1);
    const uint32_t window = plan.raw.hits[index].window;
    const cvg_box box = cvg_raw_uncut_box(&plan.raw, index);
    const uint32_t root = find_root(plan.parents, node_at(plan.words[window / 32], window % 32));
    for (uint32_t left = __ballot_sync(ALL_LANES, index == thread_number()); left;) {
        const uint32_t group = __shfl_sync(ALL_LANES, root, __ffs(left) - 1);
        const bool is_in = root == group && index == thread_number();
        const uint32_t members = __ballot_sync(ALL_LANES, is_in);
        cvg_node_sum &sum = plan.sums[group];
        add_over_warp(&sum.x, is_in * box.rect.x);
        add_over_warp(&sum.y, is_in * box.rect.y);
        add_over_warp(&sum.width, is_in * box.rect.width);
        add_over_warp(&sum.height, is_in * box.rect.height);
        raise_over_warp(&sum.score, is_in * ordered_bits(box.score));
        raise_over_warp(&sum.inverse_first, is_in * ~window);
        if (threadIdx.x % WARP == 0)
            atomicAdd(&sum.count, __popc(members));
        left &= ~members;
    }
}

static __global__ __launch_bounds__(THREADS) void list_groups(const cvg_grouping_plan plan)
{
    await_earlier_work();
    if (thread_number() >= plan.hit_count)
        return;
    const cvg_node_sum &node = plan.sums[thread_number()];
    if ((int)node.count <= plan.min_neighbors)
        return;
    const cvg_group_sum sum = {(int64_t)node.x,      (int64_t)node.y, (int64_t)node.width,
                               (int64_t)node.height, (int)node.count, score_of(node.score)};
    plan.groups[atomicAdd(&plan.counts->groups, 1)] = {cvg_box_of_group(&sum, plan.raw.in_doubles),
                                                       ~node.inverse_first};
}

int cvg_launch_grouping(const cvg_grouping_plan *plan, void *stream)
{
    static void (*const kernels[])(cvg_grouping_plan) = {mark_hits, number_nodes, link_hits,
                                                         sum_groups, list_groups};
    int error = cudaSuccess;
    for (const auto kernel : kernels)
        if (!error)
            error = launch(kernel, (plan->hit_count - 1) / THREADS + 1, THREADS, 0, *plan, stream);
    return error;
}
