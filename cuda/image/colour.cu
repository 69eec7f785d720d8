/* Converting colour. A thread takes a run of pixels in each of two rows, which is also what shares
 * the chroma of 4:2:0. A run has 8 bytes of each channel. */
#include "core/frames.cuh"
#include "image/colour.h"
#include "image/values.cuh"

constexpr int THREADS = 128, ROWS = 2;

template <int CAPACITY>
using colour_grid = with_frames<cvg_conversion, cvg_frame_pair, CAPACITY>;
using colour_kernels = kernel_pair<cvg_conversion, cvg_frame_pair>;

/* BGR stands for RGB too, BGRA for RGBA, and NV12 for NV21. */
template <typename Value, cvg_pixel_format FORMAT>
struct pixel_runs {
    enum {
        PIXELS = 8 / sizeof(Value),
        CHANNELS = FORMAT == CVG_YUYV   ? 2
                   : FORMAT == CVG_BGR  ? 3
                   : FORMAT == CVG_BGRA ? 4
                                        : 1
    };
    value_run<Value, PIXELS * CHANNELS> rows[ROWS];
    value_run<uint8_t, 8> pairs;     /* NV12's */
    value_run<uint8_t, 4> planes[2]; /* I420's */

    /* Calls move(run, address, valid values) for each part. */
    template <typename Move>
    __device__ __forceinline__ void visit(const cvg_mat &mat, const cvg_mat &chroma, int x, int y,
                                          Move move)
    {
        char *const data = (char *)mat.data;
        const int valid = min(mat.cols - x, PIXELS);
#pragma unroll
        for (int row = 0; row < ROWS; row++)
            if (y + row < mat.rows)
                move(rows[row], data + (y + row) * mat.step + x * CHANNELS * sizeof(Value),
                     valid * CHANNELS);
        if (FORMAT == CVG_NV12)
            move(pairs,
                 (chroma.data ? (char *)chroma.data + y / 2 * chroma.step
                              : data + (mat.rows + y / 2) * mat.step) +
                     x,
                 valid);
#pragma unroll
        for (int plane = 0; FORMAT == CVG_I420 && plane < 2; plane++) {
            const int half_row = (plane * mat.rows + y) / 2;
            move(planes[plane],
                 data + (mat.rows + half_row / 2) * mat.step + (half_row % 2 * mat.cols + x) / 2,
                 valid / 2);
        }
    }

    __device__ __forceinline__ cvg_chroma chroma_of(int row, int pair) const
    {
        if constexpr (FORMAT == CVG_YUYV)
            return {rows[row][4 * pair + 1], rows[row][4 * pair + 3]};
        else if constexpr (FORMAT == CVG_NV12)
            return {pairs[2 * pair], pairs[2 * pair + 1]};
        else
            return {planes[0][pair], planes[1][pair]};
    }

    __device__ __forceinline__ void swap_chroma()
    {
        for (uint32_t &word : pairs.words)
            word = __byte_perm(word, 0, 0x2301);
    }
};

template <typename Value>
struct pixel {
    Value blue, green, red, alpha;

    __device__ __forceinline__ cvg_bgr colour() const
    {
        return {(int)blue, (int)green, (int)red};
    }
};

template <bool AS_GREY, typename Value, cvg_pixel_format FROM>
static __device__ __forceinline__ pixel<Value> pixel_at(const pixel_runs<Value, FROM> &in, int row,
                                                        int x, bool swaps)
{
    const auto &run = in.rows[row];
    const int first = x * in.CHANNELS;
    const Value opaque = std::is_same_v<Value, float> ? 1 : sizeof(Value) == 1 ? 0xFF : 0xFFFF;
    pixel<Value> got = {run[first], run[first], run[first], opaque};
    if constexpr (FROM == CVG_BGR || FROM == CVG_BGRA) {
        got = {run[first], run[first + 1], run[first + 2],
               FROM == CVG_BGRA ? run[first + in.CHANNELS - 1] : opaque};
    } else if constexpr (FROM != CVG_GREY && !AS_GREY) {
        const cvg_bgr colour = cvg_bgr_of_yuv(run[first], in.chroma_of(row, x / 2));
        got = {(Value)colour.blue, (Value)colour.green, (Value)colour.red, opaque};
    }
    return swaps ? pixel<Value>{got.red, got.green, got.blue, got.alpha} : got;
}

template <typename Value>
static __device__ __forceinline__ Value grey_of(pixel<Value> colour)
{
    if constexpr (std::is_same_v<Value, float>)
        return fmaf(colour.red, 0.299F, fmaf(colour.green, 0.587F, colour.blue * 0.114F));
    else
        return (Value)cvg_grey_of(colour.blue, colour.green, colour.red);
}

template <bool IS_GREY, typename Value, cvg_pixel_format TO>
static __device__ __forceinline__ void put_pair(pixel_runs<Value, TO> &out, int row, int pair,
                                                const pixel<Value> (&pixels)[2])
{
    auto &run = out.rows[row];
#pragma unroll
    for (int i = 0; i < 2; i++) {
        const pixel<Value> got = pixels[i];
        const int first = (2 * pair + i) * out.CHANNELS;
        if constexpr (TO == CVG_GREY) {
            run.set(first, IS_GREY ? got.green : grey_of(got));
        } else if constexpr (TO == CVG_YUYV) {
            const cvg_chroma chroma = cvg_chroma_422(pixels[0].colour(), pixels[1].colour());
            run.set(first, cvg_luma_422(got.colour()));
            run.set(first + 1, i ? chroma.v : chroma.u);
        } else if constexpr (TO >= CVG_NV12) {
            run.set(first, cvg_luma_420(got.colour()));
            const cvg_chroma chroma = cvg_chroma_420(pixels[0].colour());
            if (row == 0 && TO == CVG_NV12)
                out.pairs.set(first, i ? chroma.v : chroma.u);
            if (row == 0 && TO == CVG_I420)
                out.planes[i].set(pair, i ? chroma.v : chroma.u);
        } else {
            const Value values[] = {got.blue, got.green, got.red, got.alpha};
#pragma unroll
            for (int channel = 0; channel < out.CHANNELS; channel++)
                run.set(first + channel, values[channel]);
        }
    }
}

static __host__ __device__ int blocks_across(const cvg_mat &frame)
{
    return cvg_ceil_div(frame.cols * (int)cvg_depth_bytes(frame.depth), 8 * WARP);
}

template <int CAPACITY, typename Value, cvg_pixel_format FROM, cvg_pixel_format TO>
static __global__ __launch_bounds__(THREADS) void convert(const colour_grid<CAPACITY> grid)
{
    const cvg_conversion &plan = grid.plan;
    int block;
    const cvg_frame_pair &frame = grid.frames.find_item(block);
    pixel_runs<Value, FROM> in;
    pixel_runs<Value, TO> out;
    const int across = blocks_across(frame.dst);
    const int x = (block % across * WARP + threadIdx.x % WARP) * in.PIXELS;
    const int y = (block / across * (THREADS / WARP) + threadIdx.x / WARP) * ROWS;
    await_earlier_work();
    if (x >= frame.dst.cols || y >= frame.dst.rows)
        return;
    in.visit(frame.src, plan.chroma, x, y,
             [](auto &run, const char *from, int valid) { run.read(from, valid); });
    if (plan.from == CVG_NV21)
        in.swap_chroma();
    const bool swaps = cvg_has_red_first(plan.from) != cvg_has_red_first(plan.to);
#pragma unroll
    for (int row = 0; row < ROWS; row++)
#pragma unroll
        for (int pair = 0; pair < in.PIXELS / 2; pair++)
            put_pair<(in.CHANNELS < 3)>(out, row, pair,
                                        {pixel_at<TO == CVG_GREY>(in, row, 2 * pair, swaps),
                                         pixel_at<TO == CVG_GREY>(in, row, 2 * pair + 1, swaps)});
    if (plan.to == CVG_NV21)
        out.swap_chroma();
    out.visit(frame.dst, {}, x, y, [](auto &run, char *to, int valid) { run.write(to, valid); });
}

template <typename Value, cvg_pixel_format FROM>
static colour_kernels kernels_to(cvg_pixel_format to)
{
    if constexpr (sizeof(Value) == 1 && (FROM == CVG_BGR || FROM == CVG_BGRA)) {
        if (to == CVG_YUYV)
            return KERNEL_PAIR(convert, Value, FROM, CVG_YUYV);
        if (to == CVG_I420)
            return KERNEL_PAIR(convert, Value, FROM, CVG_I420);
        if (cvg_is_420(to))
            return KERNEL_PAIR(convert, Value, FROM, CVG_NV12);
    }
    if constexpr (FROM != CVG_NV12 && FROM != CVG_I420)
        if (to == CVG_GREY)
            return KERNEL_PAIR(convert, Value, FROM, CVG_GREY);
    if (cvg_format_channels(to) == 3)
        return KERNEL_PAIR(convert, Value, FROM, CVG_BGR);
    return KERNEL_PAIR(convert, Value, FROM, CVG_BGRA);
}

template <typename Value>
static colour_kernels kernels_for(cvg_pixel_format from, cvg_pixel_format to)
{
    if constexpr (sizeof(Value) == 1) {
        if (from == CVG_YUYV)
            return kernels_to<Value, CVG_YUYV>(to);
        if (cvg_is_420(from))
            return from == CVG_I420 ? kernels_to<Value, CVG_I420>(to)
                                    : kernels_to<Value, CVG_NV12>(to);
    }
    return from == CVG_GREY                 ? kernels_to<Value, CVG_GREY>(to)
           : cvg_format_channels(from) == 3 ? kernels_to<Value, CVG_BGR>(to)
                                            : kernels_to<Value, CVG_BGRA>(to);
}

int cvg_launch_conversion(const cvg_conversion *conversion, cvg_frame_pairs frames, void *stream)
{
    const cvg_depth depth = frames.items->src.depth;
    const auto choose = depth == CVG_8U    ? kernels_for<uint8_t>
                        : depth == CVG_16U ? kernels_for<uint16_t>
                                           : kernels_for<float>;
    const auto blocks = [](const cvg_frame_pair &frame) {
        return (size_t)blocks_across(frame.dst) *
               cvg_ceil_div(frame.dst.rows, THREADS / WARP * ROWS);
    };
    return launch_on_frames(choose(conversion->from, conversion->to), *conversion, frames.items,
                            frames.count, blocks, THREADS, 0, stream);
}
