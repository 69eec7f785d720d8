/* Moving channels. A thread moves the same pixel, or four 8-bit pixels, in each of a few rows, and
 * loads them all before it stores any. */
#include "core/kernel.cuh"
#include "image/channel_move.h"

enum { THREADS = 128, ROWS = 4, FEW = CVG_FEW_ROUTES };

/* One channel of a mat. */
struct channel_view {
    char *data; /* of its first value, or null for the constant */
    size_t step;
    int stride, channel;

    template <typename T>
    __device__ __forceinline__ T *row(int y) const
    {
        return (T *)(data + y * step);
    }
};

struct move_plan {
    channel_view from[CVG_MOST_ROUTES], to[CVG_MOST_ROUTES];
    channel_view frame; /* the input's channel 0, if it is interleaved */
    int count, cols, rows;
    uint64_t constant;
};

static __device__ __forceinline__ int2 find_position(int units_across)
{
    const int blocks_across = cvg_ceil_div(units_across, THREADS);
    return make_int2(blockIdx.x % blocks_across * THREADS + threadIdx.x,
                     blockIdx.x / blocks_across * ROWS);
}

template <typename T, int COUNT, int ROUTES>
static __device__ __forceinline__ void move_pixel(const move_plan &plan, int x, int first_y)
{
    T values[COUNT][ROUTES];
#pragma unroll
    for (int i = 0; i < COUNT * ROUTES; i++) {
        const channel_view &from = plan.from[i % ROUTES];
        const int y = min(first_y + i / ROUTES, plan.rows - 1);
        values[i / ROUTES][i % ROUTES] =
            from.data ? __ldg(from.row<T>(y) + x * from.stride) : (T)plan.constant;
    }
#pragma unroll
    for (int i = 0; i < COUNT * ROUTES; i++) {
        const channel_view &to = plan.to[i % ROUTES];
        if (first_y + i / ROUTES < plan.rows && i % ROUTES < plan.count)
            to.row<T>(first_y + i / ROUTES)[x * to.stride] = values[i / ROUTES][i % ROUTES];
    }
}

template <typename T>
static __global__ __launch_bounds__(THREADS) void move_pixels(const move_plan plan)
{
    const int2 at = find_position(plan.cols);
    await_earlier_work();
    if (at.x < plan.cols)
        move_pixel<T, ROWS, FEW>(plan, at.x, at.y);
}

template <int CHANNELS>
struct __align__(CHANNELS == 2 || CHANNELS == 4 ? 4 * CHANNELS : 4) quad {
    uint32_t words[CHANNELS];
};

/* Between four interleaved pixels and a word for each channel. */
template <int CHANNELS, bool INTERLEAVE>
static __device__ __forceinline__ quad<CHANNELS> transpose(const uint32_t *from)
{
    quad<CHANNELS> to;
#pragma unroll
    for (int word = 0; word < CHANNELS; word++) {
        uint32_t halves[2];
#pragma unroll
        for (int half = 0; half < 2; half++) {
            int source[2];
#pragma unroll
            for (int i = 0; i < 2; i++) {
                const int byte = 4 * word + 2 * half + i;
                source[i] =
                    INTERLEAVE ? byte % CHANNELS * 4 + byte / CHANNELS : byte % 4 * CHANNELS + word;
            }
            halves[half] = __byte_perm(from[source[0] / 4], from[source[1] / 4],
                                       source[0] % 4 | (source[1] % 4 + 4) << 4);
        }
        to.words[word] = __byte_perm(halves[0], halves[1], 0x5410);
    }
    return to;
}

/* Not unrolled, so that it leaves the kernel's registers to the quads. */
template <int ROUTES>
static __device__ __forceinline__ void move_row_end(const move_plan &plan, int first_x, int first_y)
{
#pragma unroll 1
    for (int i = 0; i < (plan.cols - first_x) * ROWS; i++)
        move_pixel<uint8_t, 1, ROUTES>(plan, first_x + i / ROWS, first_y + i % ROWS);
}

/* IN and OUT are a frame's channels, or 1 for planes. More than a few are split in their order. */
template <int IN, int OUT>
static __global__ __launch_bounds__(THREADS) void move_quads(const move_plan plan)
{
    enum { USED = OUT > 1 ? OUT : IN > FEW ? IN : FEW };
    const int2 at = find_position(cvg_ceil_div(plan.cols, 4));
    if (IN > 1 && at.x < plan.cols / 4) /* four neighbours cover all their rows */
        prefetch_line(plan.frame.row<quad<IN>>(min(at.y + at.x % ROWS, plan.rows - 1)) + at.x);
    await_earlier_work();
    if (at.x >= plan.cols / 4) {
        move_row_end<USED>(plan, 4 * at.x, at.y);
        return;
    }
    quad<IN> loaded[ROWS] = {};
#pragma unroll
    for (int row = 0; row < ROWS && IN > 1; row++)
        loaded[row] = plan.frame.row<quad<IN>>(min(at.y + row, plan.rows - 1))[at.x];
    uint32_t routed[ROWS][USED];
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        const int y = min(at.y + row, plan.rows - 1);
        const quad<IN> channels = transpose<IN, false>(loaded[row].words);
#pragma unroll
        for (int i = 0; i < USED; i++) {
            const channel_view &from = plan.from[i];
            routed[row][i] = (uint8_t)plan.constant * 0x01010101U;
            if (IN == 1 && from.data)
                routed[row][i] = __ldg(from.row<uint32_t>(y) + at.x);
#pragma unroll
            for (int c = 0; c < IN && IN > 1; c++)
                routed[row][i] =
                    (IN > FEW ? i : from.channel) == c ? channels.words[c] : routed[row][i];
        }
    }
#pragma unroll
    for (int row = 0, y = at.y; row < ROWS; row++, y++) {
        if (y >= plan.rows)
            break;
        if (OUT > 1)
            plan.to[0].row<quad<OUT>>(y)[at.x] = transpose<OUT, true>(routed[row]);
#pragma unroll
        for (int i = 0; i < USED && OUT == 1; i++)
            if (i < plan.count)
                plan.to[i].row<uint32_t>(y)[at.x] = routed[row][i];
    }
}

static channel_view view_of(const cvg_mat &mat, int channel)
{
    if (!mat.data)
        return {nullptr, 0, 0, -1};
    return {(char *)mat.data + channel * cvg_depth_bytes(mat.depth), mat.step, mat.channels,
            channel};
}

int cvg_launch_channels(const cvg_channel_plan *given, void *stream)
{
    typedef void (*kernel)(move_plan);
    static const kernel quad_kernels[4][4] = {
        {move_quads<1, 1>, move_quads<1, 2>, move_quads<1, 3>, move_quads<1, 4>},
        {move_quads<2, 1>, move_quads<2, 2>, move_quads<2, 3>, move_quads<2, 4>},
        {move_quads<3, 1>, move_quads<3, 2>, move_quads<3, 3>, move_quads<3, 4>},
        {move_quads<4, 1>, move_quads<4, 2>, move_quads<4, 3>, move_quads<4, 4>}};
    static const kernel splits[] = {move_quads<5, 1>, move_quads<6, 1>, move_quads<7, 1>,
                                    move_quads<8, 1>};
    static const kernel merges[] = {move_quads<1, 5>, move_quads<1, 6>, move_quads<1, 7>,
                                    move_quads<1, 8>};
    static const kernel pixel_kernels[] = {move_pixels<uint8_t>, move_pixels<uint16_t>,
                                           move_pixels<uint32_t>, move_pixels<uint64_t>};
    const cvg_mat &dst = given->routes[0].dst;
    move_plan plan = {{}, {}, {}, given->count, dst.cols, dst.rows, given->constant};
    const size_t bytes = cvg_depth_bytes(dst.depth);
    const bool quads = given->in_quads;
    int in = 1;
    for (int i = 0; i < given->count; i++) {
        const cvg_route &route = given->routes[i];
        plan.from[i] = view_of(route.src, route.src_channel);
        plan.to[i] = view_of(route.dst, route.dst_channel);
        if (route.src.channels > 1) {
            in = route.src.channels;
            plan.frame = view_of(route.src, 0);
        }
    }
    const size_t blocks = (size_t)cvg_ceil_div(dst.cols, quads ? 4 * THREADS : THREADS) *
                          cvg_ceil_div(dst.rows, ROWS);
    return launch(!quads               ? pixel_kernels[__builtin_ctzl(bytes)]
                  : in > FEW           ? splits[in - FEW - 1]
                  : dst.channels > FEW ? merges[dst.channels - FEW - 1]
                                       : quad_kernels[in - 1][dst.channels - 1],
                  blocks, THREADS, 0, plan, stream);
}
