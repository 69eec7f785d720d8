/* Split and merge. A thread moves the same pixel, or four 8-bit pixels, in each of a few rows, and
 * loads them all before it stores any. */
#include "core/kernel.cuh"
#include "filter/plan.h"

enum { THREADS = 128, ROWS = 4 };

template <typename T>
static __device__ __forceinline__ T *row_of(const cvg_mat &mat, int y)
{
    return (T *)((char *)mat.data + y * mat.step);
}

static __device__ __forceinline__ int2 find_place(int units_across)
{
    const int blocks_across = cvg_ceil_div(units_across, THREADS);
    return make_int2(blockIdx.x % blocks_across * THREADS + threadIdx.x,
                     blockIdx.x / blocks_across * ROWS);
}

template <typename T>
static __device__ __forceinline__ void move_pixel(const cvg_channel_plan &plan, int x, int first_y)
{
    T values[ROWS][CVG_PLANES_PER_LAUNCH];
#pragma unroll
    for (int storing = 0; storing < 2; storing++)
#pragma unroll
        for (int row = 0, y = first_y; row < ROWS; row++, y++)
#pragma unroll
            for (int c = 0; c < CVG_PLANES_PER_LAUNCH; c++) {
                if (y >= plan.frame.rows || c >= plan.count)
                    continue;
                T *const at = plan.merge == storing ? row_of<T>(plan.frame, y) +
                                                          x * plan.frame.channels + plan.first + c
                                                    : row_of<T>(plan.planes[c], y) + x;
                if (storing)
                    *at = values[row][c];
                else
                    values[row][c] = *at;
            }
}

template <typename T>
static __global__ __launch_bounds__(THREADS) void move_pixels(const cvg_channel_plan plan)
{
    const int2 at = find_place(plan.frame.cols);
    await_earlier_work();
    if (at.x < plan.frame.cols)
        move_pixel<T>(plan, at.x, at.y);
}

template <int CHANNELS>
struct __align__(CHANNELS == 3 ? 4 : 4 * CHANNELS) quad
{
    uint32_t words[CHANNELS];
};

/* Between four interleaved pixels and a word for each channel. */
template <int CHANNELS, bool MERGE>
static __device__ __forceinline__ quad<CHANNELS> transpose(const quad<CHANNELS> &from)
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
                    MERGE ? byte % CHANNELS * 4 + byte / CHANNELS : byte % 4 * CHANNELS + word;
            }
            halves[half] = __byte_perm(from.words[source[0] / 4], from.words[source[1] / 4],
                                       source[0] % 4 | (source[1] % 4 + 4) << 4);
        }
        to.words[word] = __byte_perm(halves[0], halves[1], 0x5410);
    }
    return to;
}

template <int CHANNELS, bool MERGE>
static __global__ __launch_bounds__(THREADS) void move_quads(const cvg_channel_plan plan)
{
    const int cols = plan.frame.cols;
    const int2 at = find_place(cvg_ceil_div(cols, 4));
    await_earlier_work();
    if (at.x >= cols / 4) {
        for (int x = 4 * at.x; x < cols; x++)
            move_pixel<uint8_t>(plan, x, at.y);
        return;
    }
    quad<CHANNELS> loaded[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        const int y = min(at.y + row, plan.frame.rows - 1);
        if (!MERGE)
            loaded[row] = row_of<quad<CHANNELS>>(plan.frame, y)[at.x];
#pragma unroll
        for (int c = 0; c < CHANNELS && MERGE; c++)
            loaded[row].words[c] = row_of<uint32_t>(plan.planes[c], y)[at.x];
    }
#pragma unroll
    for (int row = 0, y = at.y; row < ROWS; row++, y++) {
        if (y >= plan.frame.rows)
            break;
        const quad<CHANNELS> moved = transpose<CHANNELS, MERGE>(loaded[row]);
        if (MERGE)
            row_of<quad<CHANNELS>>(plan.frame, y)[at.x] = moved;
#pragma unroll
        for (int c = 0; c < CHANNELS && !MERGE; c++)
            row_of<uint32_t>(plan.planes[c], y)[at.x] = moved.words[c];
    }
}

static bool moves_in_quads(const cvg_channel_plan &plan)
{
    const int channels = plan.frame.channels;
    bool fits = cvg_depth_bytes(plan.frame.depth) == 1 && channels >= 2 && channels <= 4 &&
                rows_aligned(plan.frame, channels == 3 ? 4 : 4 * channels);
    for (int c = 0; c < plan.count; c++)
        fits = fits && rows_aligned(plan.planes[c], 4);
    return fits;
}

int cvg_launch_channels(const cvg_channel_plan *plan, void *stream)
{
    typedef void (*kernel)(cvg_channel_plan);
    static const kernel quad_kernels[3][2] = {{move_quads<2, false>, move_quads<2, true>},
                                              {move_quads<3, false>, move_quads<3, true>},
                                              {move_quads<4, false>, move_quads<4, true>}};
    static const kernel pixel_kernels[] = {move_pixels<uint8_t>, move_pixels<uint16_t>,
                                           move_pixels<uint32_t>, move_pixels<uint64_t>};
    const cvg_mat &frame = plan->frame;
    const bool quads = moves_in_quads(*plan);
    const size_t blocks = (size_t)cvg_ceil_div(frame.cols, quads ? 4 * THREADS : THREADS) *
                          cvg_ceil_div(frame.rows, ROWS);
    return launch(quads ? quad_kernels[frame.channels - 2][plan->merge]
                        : pixel_kernels[__builtin_ctzl(cvg_depth_bytes(frame.depth))],
                  blocks, THREADS, 0, *plan, stream);
}
