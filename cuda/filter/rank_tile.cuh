/* What the rank filters share: a tile of a frame in shared memory, and extremes of several values
 * at once. A tile's rows are raw bytes, in chunks of 16, and start at a multiple of 16 bytes from
 * the frame's first column. No function here waits for the thread block, unless it says so. */
#ifndef CVG_CUDA_FILTER_RANK_TILE_CUH
#define CVG_CUDA_FILTER_RANK_TILE_CUH

#include <cuda_pipeline_primitives.h>

#include <type_traits>

#include "core/frames.cuh"
#include "filter/rank.h"

constexpr int THREADS = 256, WARPS = THREADS / WARP, CHUNK = 16;

/* The extremes of two 16-bit lanes, or of a float. With a byte in a lane's upper half, the lower
 * may hold anything. */
template <typename Value>
static __device__ __forceinline__ uint32_t lesser(uint32_t a, uint32_t b)
{
    if constexpr (!std::is_same_v<Value, float>)
        return __vminu2(a, b);
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    asm("min.NaN.f32 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
#else
    return __uint_as_float(a) < __uint_as_float(b) || isnan(__uint_as_float(a)) ? a : b;
#endif
}

template <typename Value>
static __device__ __forceinline__ uint32_t greater(uint32_t a, uint32_t b)
{
    if constexpr (!std::is_same_v<Value, float>)
        return __vmaxu2(a, b);
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    asm("max.NaN.f32 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
#else
    return __uint_as_float(a) > __uint_as_float(b) || isnan(__uint_as_float(a)) ? a : b;
#endif
}

/* The least of each of a word's values. Bytes take two registers, since __vminu4 is emulated. */
template <typename Value>
struct minima {
    uint32_t odd, even;

    static __device__ __forceinline__ minima of(uint32_t word)
    {
        return {word, word << 8};
    }

    __device__ __forceinline__ minima with(minima other) const
    {
        return {lesser<Value>(odd, other.odd),
                sizeof(Value) == 1 ? lesser<Value>(even, other.even) : 0};
    }

    __device__ __forceinline__ uint32_t word() const
    {
        return sizeof(Value) == 1 ? __byte_perm(even, odd, 0x7351) : odd;
    }
};

/* With these bits flipped, the wanted extreme is the least, and signed values sort as unsigned. */
static __host__ __device__ inline uint32_t flipped_bits(cvg_depth depth, bool dilates)
{
    if (depth == CVG_32F)
        return dilates ? 0x80000000 : 0;
    return (dilates ? ~0U : 0) ^ (depth == CVG_16S ? 0x80008000 : 0);
}

/* An area of a frame: x and width are in bytes. */
struct byte_area {
    int x, y, width, rows;
};

struct tile {
    uint32_t *words;
    int pitch; /* in words */

    __device__ __forceinline__ char *at(int byte, int row) const
    {
        return (char *)(words + row * pitch) + byte;
    }
};

static __host__ __device__ inline int chunk_floor(int bytes)
{
    return bytes & -CHUNK;
}

static __host__ __device__ inline int chunk_ceil(int bytes)
{
    return chunk_floor(bytes + CHUNK - 1);
}

/* The word at that byte of a row, which may be negative. */
static __device__ __forceinline__ const uint32_t &pattern_at(const cvg_pattern &pattern, int byte)
{
    const int index = (byte >> 2) % 12;
    return pattern.words[index < 0 ? index + 12 : index];
}

static __host__ __device__ inline size_t tile_count(const cvg_mat &frame, int width, int rows)
{
    return (size_t)cvg_ceil_div((int)cvg_mat_row_bytes(&frame), width) *
           cvg_ceil_div(frame.rows, rows);
}

/* A launch's work, for choosing its tiles. */
static inline size_t bytes_an_sm(cvg_frame_pairs frames)
{
    size_t bytes = 0;
    for (int i = 0; i < frames.count; i++)
        bytes += cvg_mat_row_bytes(&frames.items[i].dst) * frames.items[i].dst.rows;
    return bytes / multiprocessor_count();
}

/* What this thread block makes of the frame. */
static __device__ __forceinline__ byte_area area_of_tile(const cvg_mat &frame, int block, int width,
                                                         int rows)
{
    const int row_bytes = (int)cvg_mat_row_bytes(&frame);
    const int across = cvg_ceil_div(row_bytes, width);
    const int x = block % across * width, y = block / across * rows;
    return {x, y, min(width, row_bytes - x), min(rows, frame.rows - y)};
}

/* Before await_earlier_work, as much of it as the threads cover. */
static __device__ __forceinline__ void prefetch_tile(const cvg_mat &mat, byte_area area)
{
    enum { LINE = 128, THREADS_A_ROW = 4 };
    const int x = threadIdx.x % THREADS_A_ROW * LINE, row = threadIdx.x / THREADS_A_ROW;
    if (x < area.width && row < area.rows)
        prefetch_line((const char *)mat.data + (area.y + row) * mat.step + area.x + x);
}

/* The bytes of a ROI's rows that its parent has. */
static __device__ __forceinline__ byte_area parent_area(const cvg_mat &mat)
{
    const int pixel = (int)cvg_mat_pixel_bytes(&mat);
    return {-mat.parent.left * pixel, -mat.parent.top,
            (mat.parent.left + mat.cols + mat.parent.right) * pixel,
            mat.parent.top + mat.rows + mat.parent.bottom};
}

/* Null for a row of the constant. */
static __device__ __forceinline__ const char *row_or_border(const cvg_mat &mat, int y,
                                                            cvg_border border)
{
    const int row = cvg_parent_row(&mat, y, border);
    return row < 0 ? nullptr
                   : (const char *)mat.data + (row - mat.parent.top) * (ptrdiff_t)mat.step;
}

/* From the two aligned chunks' worth of words that hold it. */
static __device__ __forceinline__ uint4 read_unaligned_chunk(const char *from)
{
    const uint32_t *const words = (const uint32_t *)((uintptr_t)from & ~(uintptr_t)3);
    const int shift = (int)((uintptr_t)from & 3) * 8;
    const uint32_t a = __ldg(words), b = __ldg(words + 1), c = __ldg(words + 2),
                   d = __ldg(words + 3), e = __ldg(words + 4);
    return make_uint4(__funnelshift_r(a, b, shift), __funnelshift_r(b, c, shift),
                      __funnelshift_r(c, d, shift), __funnelshift_r(d, e, shift));
}

/* Loads the area, with its border. The tile starts at chunk_floor(area.x). Whole chunks are copied,
 * and the values at a row's ends are fetched one by one. This waits for the thread block. */
template <typename Value>
static __device__ void load_tile(const cvg_mat &mat, byte_area area, cvg_border border,
                                 const cvg_pattern &constant, tile to)
{
    const int origin = chunk_floor(area.x), end = area.x + area.width;
    const byte_area parent = parent_area(mat);
    const bool aligned = rows_aligned(mat, CHUNK);
    const int slack = aligned ? 0 : 4;
    const int copied_begin = chunk_ceil(parent.x + slack);
    const int copied_end = max(chunk_floor(parent.x + parent.width - slack), copied_begin);
    const bool fills = border == CVG_BORDER_CONSTANT;
    const int fetched_begin = fills ? chunk_floor(parent.x) : origin;
    const int fetched_end = fills ? chunk_ceil(parent.x + parent.width) : chunk_ceil(end);
    const bool inner_rows = area.y >= parent.y && area.y + area.rows <= parent.y + parent.rows;

#pragma unroll 1
    for (int x = origin + threadIdx.x % WARP * CHUNK; x < end; x += WARP * CHUNK) {
        const bool copied = x >= copied_begin && x < copied_end;
        if (copied && aligned && inner_rows) {
            int row = threadIdx.x / WARP;
            const char *from = (const char *)mat.data + (area.y + row) * (ptrdiff_t)mat.step + x;
#pragma unroll 1
            for (; row < area.rows; row += WARPS, from += WARPS * mat.step)
                __pipeline_memcpy_async(to.at(x - origin, row), from, CHUNK);
            continue;
        }
        if (!copied && x >= fetched_begin && x < fetched_end)
            continue;
        const uint4 filler = *(const uint4 *)&pattern_at(constant, x);
#pragma unroll 1
        for (int row = threadIdx.x / WARP; row < area.rows; row += WARPS) {
            const char *const line = copied ? row_or_border(mat, area.y + row, border) : nullptr;
            uint4 *const chunk = (uint4 *)to.at(x - origin, row);
            if (line && aligned)
                __pipeline_memcpy_async(chunk, line + x, CHUNK);
            else
                *chunk = line ? read_unaligned_chunk(line + x) : filler;
        }
    }
    __pipeline_commit();

    constexpr int ROW_THREADS = 64, BYTES = sizeof(Value);
    const int left = max(area.x, fetched_begin), right = max(left, copied_end);
    const int left_bytes = max(min(end, copied_begin) - left, 0);
    const int bytes = left_bytes + max(min(end, fetched_end) - right, 0);
#pragma unroll 1
    for (int at = threadIdx.x / ROW_THREADS * BYTES; at < bytes;
         at += THREADS / ROW_THREADS * BYTES) {
        const int x = at < left_bytes ? left + at : right + at - left_bytes;
        const int value = x / BYTES;
        const int pixel = (value - (value < 0 ? mat.channels - 1 : 0)) / mat.channels;
        const int channel = value - pixel * mat.channels;
        const int column = cvg_parent_column(&mat, pixel, border);
        for (int row = threadIdx.x % ROW_THREADS; row < area.rows; row += ROW_THREADS) {
            const Value *const line =
                column < 0 ? nullptr : (const Value *)row_or_border(mat, area.y + row, border);
            *(Value *)to.at(x - origin, row) =
                line ? __ldg(line + (column - mat.parent.left) * mat.channels + channel)
                     : ((const Value *)constant.words)[channel];
        }
    }
    __pipeline_wait_prior(0);
    __syncthreads();
}

/* Calls visit(word of the tile, its byte in the frame's row, its row in the tile). */
template <typename Visit>
static __device__ __forceinline__ void for_each_word(tile in, byte_area area, Visit visit)
{
    for (int x = threadIdx.x % WARP * 4; x < area.width; x += WARP * 4)
        for (int row = threadIdx.x / WARP; row < area.rows; row += WARPS)
            visit(*(uint32_t *)in.at(x, row), area.x + x, row);
}

static __device__ __forceinline__ uint32_t difference(uint32_t a, uint32_t b, cvg_depth depth)
{
    return depth == CVG_8U    ? __vsubus4(a, b)
           : depth == CVG_16U ? __vsubus2(a, b)
           : depth == CVG_16S ? __vsubss2(a, b)
                              : __float_as_uint(__uint_as_float(a) - __uint_as_float(b));
}

/* This waits for the thread block. */
static __device__ inline void combine_tiles(tile result, tile other, byte_area area,
                                            cvg_depth depth, cvg_combination how)
{
    for_each_word(result, area, [&](uint32_t &word, int x, int row) {
        if (how == CVG_RESULT_INVERTED) {
            word = ~word;
            return;
        }
        const uint32_t theirs = *(uint32_t *)other.at(x - area.x, row);
        word = how == CVG_OTHER_WITHOUT_RESULT ? theirs & ~word
               : how == CVG_RESULT_MINUS_OTHER ? difference(word, theirs, depth)
                                               : difference(theirs, word, depth);
    });
    __syncthreads();
}

/* The tile has a word to spare after each row. */
template <typename Value>
static __device__ void store_tile(tile from, byte_area area, const cvg_mat &dst)
{
    char *const start = (char *)dst.data + area.y * dst.step + area.x;
    if (rows_aligned(dst, CHUNK) && area.width % CHUNK == 0) {
        enum { ACROSS = 16 };
#pragma unroll 1
        for (int x = threadIdx.x % ACROSS * CHUNK; x < area.width; x += ACROSS * CHUNK)
#pragma unroll 1
            for (int row = threadIdx.x / ACROSS; row < area.rows; row += THREADS / ACROSS)
                *(uint4 *)(start + row * dst.step + x) = *(const uint4 *)from.at(x, row);
        return;
    }
    for (int row = threadIdx.x / WARP; row < area.rows; row += WARPS) {
        char *const line = start + row * dst.step;
        const int head = min((int)(-(uintptr_t)line & 3), area.width);
        const int tail = head + (area.width - head) / 4 * 4;
        const uint32_t *const words = (const uint32_t *)from.at(0, row);
        for (int i = threadIdx.x % WARP; head + 4 * i < tail; i += WARP)
            ((uint32_t *)(line + head))[i] = __funnelshift_r(words[i], words[i + 1], 8 * head);
        const int at = threadIdx.x % WARP * (int)sizeof(Value);
        const int x = at < head ? at : tail + at - head;
        if (x < area.width)
            *(Value *)(line + x) = *(const Value *)from.at(x, row);
    }
}

/* The end of every pass, once the thread block has made `result`. `spare` is as large. */
template <typename Value>
static __device__ void finish_pass(const cvg_rank_pass &pass, const cvg_frame_pair &frame,
                                   byte_area area, tile result, tile spare)
{
    /* One load serves both uses, to keep the code short. */
#pragma unroll 1
    for (int keeping = pass.combination == CVG_RESULT_ALONE; keeping <= pass.keeps_any; keeping++) {
        const cvg_mat &given = keeping ? pass.original : pass.other;
        if (keeping || pass.combination != CVG_RESULT_INVERTED)
            load_tile<Value>(given.data ? given : frame.src, area, CVG_BORDER_CONSTANT,
                             pass.constant, spare);
        if (!keeping) {
            combine_tiles(result, spare, area, frame.dst.depth, pass.combination);
            continue;
        }
        for_each_word(result, area, [&](uint32_t &word, int x, int row) {
            word ^= (word ^ *(uint32_t *)spare.at(x - area.x, row)) & pattern_at(pass.kept, x);
        });
        __syncthreads();
    }
    store_tile<Value>(result, area, frame.dst);
}

/* Calls `choose` with a value of the type that stands for the depth. */
template <typename Choose>
static auto for_rank_depth(cvg_depth depth, Choose choose)
{
    return depth == CVG_8U    ? choose(uint8_t{})
           : depth == CVG_32F ? choose(0.F)
                              : choose(uint16_t{});
}

#endif
