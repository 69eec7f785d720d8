/* The walk that all small filters share. A thread block loads a tile of 512 bytes by 32 rows, with
 * its halo and borders, into shared memory. Each thread then makes 16 bytes of eight rows, so it
 * treats an interleaved row as plain bytes whose neighbours lie a pixel apart. */
#ifndef CVG_CUDA_FILTER_TILE_CUH
#define CVG_CUDA_FILTER_TILE_CUH

#include <cuda_pipeline_primitives.h>

#include "filter/engines.cuh"

enum {
    CHUNK = 16,
    TILE_WARPS = 4,
    TILE_THREADS = TILE_WARPS * WARP,
    WARP_ROWS = 8,
    TILE_ROWS = TILE_WARPS * WARP_ROWS,
    TILE_BYTES = WARP * CHUNK,
    ROW_CHUNKS = WARP + 2 /* one on each side for the halo */
};

typedef uint4 tile_row[ROW_CHUNKS];

struct tile_job {
    cvg_mat src, dst;
    cvg_border border;
    unsigned channel_mask;
};

static inline tile_job make_tile_job(const cvg_filter_plan &plan)
{
    return {plan.src, plan.dst, plan.border, plan.channel_mask};
}

static inline size_t tile_count(const cvg_mat &mat)
{
    return (size_t)cvg_ceil_div(mat.cols * mat.channels, TILE_BYTES) *
           cvg_ceil_div(mat.rows, TILE_ROWS);
}

/* Lays `count` taps, whose anchor is count / 2, in the middle of `size` zeros. */
static inline void centre_taps(const float *taps, int count, float *padded, int size)
{
    for (int i = 0, from = count / 2 - size / 2; i < size; i++, from++)
        padded[i] = from >= 0 && from < count ? taps[from] : 0;
}

/* Reads only the aligned words that hold the 16 bytes, so up to three bytes more on each side. */
static __device__ __forceinline__ uint4 load_unaligned(const uint8_t *bytes)
{
    const int skew = (uintptr_t)bytes % 4;
    const uint32_t *const words = (const uint32_t *)(bytes - skew);
    uint32_t w[5];
#pragma unroll
    for (int i = 0; i < 5; i++)
        w[i] = __ldg(words + (i < 4 || skew ? i : 3));
    return make_uint4(__funnelshift_r(w[0], w[1], 8 * skew), __funnelshift_r(w[1], w[2], 8 * skew),
                      __funnelshift_r(w[2], w[3], 8 * skew), __funnelshift_r(w[3], w[4], 8 * skew));
}

/* Chunks that lie inside the parent's row move whole. The few bytes at either end, where the border
 * is, move one to a lane. */
template <int CHANNELS, int RADIUS>
static __device__ __forceinline__ void load_tile(const tile_job &job, int x, int y, tile_row *tile)
{
    enum { ROWS = TILE_ROWS + 2 * RADIUS, ROUNDS = (ROWS + TILE_WARPS - 1) / TILE_WARPS };
    const cvg_mat &src = job.src;
    const int lane = threadIdx.x % WARP;
    const int warp = threadIdx.x / WARP;
    const bool aligned = rows_aligned(src, CHUNK);
    const int slack = aligned ? 0 : 3;
    const int left = src.parent.left * CHANNELS;
    const int begin = x - RADIUS * CHANNELS;
    const int end = min(x + TILE_BYTES, src.cols * CHANNELS) + RADIUS * CHANNELS;
    const int whole_begin = max(x - CHUNK, (slack - left + CHUNK - 1) & -CHUNK);
    const int whole_end =
        max(whole_begin,
            min(end + CHUNK - 1, (src.cols + src.parent.right) * CHANNELS - slack) & -CHUNK);
    const int rows = min(TILE_ROWS, src.rows - y) + 2 * RADIUS;
    const uint8_t *const origin = cvg_parent_origin(&src);

    /* Lane r of a warp looks up the row of that warp's round r. */
    const int own_row = lane * TILE_WARPS + warp;
    const int own_y = own_row < rows ? cvg_parent_row(&src, y - RADIUS + own_row, job.border) : -1;
    int ys[ROUNDS];
#pragma unroll
    for (int round = 0; round < ROUNDS; round++)
        ys[round] = __shfl_sync(ALL_LANES, own_y, round);

    const auto load_chunk = [&](int row, int parent_y, int chunk, bool is_aligned) {
        const int at = x + (chunk - 1) * CHUNK;
        if (row >= ROWS || at < whole_begin || at >= whole_end)
            return;
        const uint8_t *const from = origin + parent_y * src.step + left + at;
        if (parent_y < 0)
            tile[row][chunk] = uint4{};
        else if (is_aligned)
            __pipeline_memcpy_async(&tile[row][chunk], from, CHUNK);
        else
            tile[row][chunk] = load_unaligned(from);
    };
    const auto load_chunks = [&](bool is_aligned) {
#pragma unroll
        for (int round = 0; round < ROUNDS; round++)
            load_chunk(round * TILE_WARPS + warp, ys[round], lane + 1, is_aligned);
        load_chunk(own_row, own_y, 0, is_aligned);
        load_chunk(own_row, own_y, ROW_CHUNKS - 1, is_aligned);
    };
    await_earlier_work();
    if (aligned)
        load_chunks(true);
    else
        load_chunks(false);
    __pipeline_commit();

    const int head = max(whole_begin - begin, 0);
    for (int edge = lane; edge < head + max(end - whole_end, 0); edge += WARP) {
        const int at = edge < head ? begin + edge : whole_end + edge - head;
        const int byte = parent_byte(src, CHANNELS, at, job.border);
        uint8_t values[ROUNDS];
#pragma unroll
        for (int round = 0; round < ROUNDS; round++)
            values[round] =
                byte < 0 || ys[round] < 0 ? 0 : __ldg(origin + ys[round] * src.step + byte);
#pragma unroll
        for (int round = 0, row = warp; round < ROUNDS; round++, row += TILE_WARPS)
            if (row < ROWS)
                ((uint8_t *)tile[row])[at - x + CHUNK] = values[round];
    }
    __pipeline_wait_prior(0);
    __syncthreads();
}

/* A warp's 512 bytes to any address: regrouped through shared memory into aligned words. */
static __device__ __noinline__ void store_unaligned(uint4 value, uint4 *staging, uint8_t *out,
                                                    int length)
{
    const int lane = threadIdx.x % WARP;
    staging[lane] = value;
    __syncwarp();
    const uint32_t *const words = (const uint32_t *)staging;
    const int head = min((int)(-(uintptr_t)out % 4), length);
    const int word_count = (length - head) / 4;
#pragma unroll
    for (int round = 0, word = lane; round < 4; round++, word += WARP)
        if (word < word_count)
            ((uint32_t *)(out + head))[word] =
                __funnelshift_r(words[word], words[word + 1], 8 * head);
    const int byte = lane < head ? lane : lane + 4 * word_count;
    if (byte < length)
        out[byte] = ((const uint8_t *)staging)[byte];
    __syncwarp();
}

/* What one thread sees: rows of input, and somewhere to put rows of output. */
template <int CHANNELS, int RADIUS>
struct tile_column {
    enum { INPUT_WORDS = 3 * CHUNK / 4, FIRST = CHUNK - RADIUS * CHANNELS };
    enum { SPAN = CHUNK + 2 * RADIUS * CHANNELS };

    const tile_row *rows;
    uint4 *staging;
    uint8_t *out; /* the warp's first byte */
    size_t step;
    int length, row_count;
    bool masked, direct;
    uint32_t keep[4];

    /* Input row 0 is RADIUS above output row 0. The SPAN bytes from FIRST on are what it needs. */
    __device__ __forceinline__ void read(int row, uint32_t (&words)[INPUT_WORDS]) const
    {
#pragma unroll
        for (int i = 0; i < 3; i++) {
            const uint4 chunk = rows[row][threadIdx.x % WARP + i];
            words[4 * i] = chunk.x;
            words[4 * i + 1] = chunk.y;
            words[4 * i + 2] = chunk.z;
            words[4 * i + 3] = chunk.w;
        }
    }

    /* Byte BYTE of each value is the result. */
    template <int BYTE>
    __device__ __forceinline__ void write(int row, const uint32_t (&values)[CHUNK]) const
    {
        const int lane = threadIdx.x % WARP;
        const uint32_t pick = 0x40 + 0x11 * BYTE;
        uint32_t words[4];
#pragma unroll
        for (int i = 0; i < 4; i++)
            words[i] = __byte_perm(__byte_perm(values[4 * i], values[4 * i + 1], pick),
                                   __byte_perm(values[4 * i + 2], values[4 * i + 3], pick), 0x5410);
        if (masked) {
            const uint4 chunk = rows[row + RADIUS][lane + 1];
            const uint32_t original[] = {chunk.x, chunk.y, chunk.z, chunk.w};
#pragma unroll
            for (int i = 0; i < 4; i++)
                words[i] = (words[i] & ~keep[i]) | (original[i] & keep[i]);
        }
        const uint4 result = make_uint4(words[0], words[1], words[2], words[3]);
        if (row >= row_count)
            return;
        if (!direct)
            store_unaligned(result, staging, out + row * step, length);
        else if (lane * CHUNK < length)
            ((uint4 *)(out + row * step))[lane] = result;
    }
};

template <typename Taps>
struct tile_plan {
    tile_job job;
    Taps taps;
};

/* Taps::run takes a tile_column and writes its WARP_ROWS rows. */
template <int CHANNELS, typename Taps>
static __global__ __launch_bounds__(TILE_THREADS) void filter_tiles(const tile_plan<Taps> plan)
{
    enum { RADIUS = Taps::RADIUS };
    __shared__ tile_row tile[TILE_ROWS + 2 * RADIUS];
    __shared__ uint4 staging[TILE_WARPS][WARP + 1];
    const tile_job &job = plan.job;
    const int row_bytes = job.src.cols * CHANNELS;
    const int across = cvg_ceil_div(row_bytes, TILE_BYTES);
    const int x = blockIdx.x % across * TILE_BYTES;
    const int tile_y = blockIdx.x / across * TILE_ROWS;
    const int warp = threadIdx.x / WARP;
    const int y = tile_y + warp * WARP_ROWS;

    tile_column<CHANNELS, RADIUS> column;
    column.rows = tile + warp * WARP_ROWS;
    column.staging = staging[warp];
    column.step = job.dst.step;
    column.out = (uint8_t *)job.dst.data + y * column.step + x;
    column.length = min(TILE_BYTES, row_bytes - x);
    column.row_count = job.src.rows - y;
    column.direct = rows_aligned(job.dst, CHUNK) && column.length % CHUNK == 0;
    const unsigned kept = ~job.channel_mask & ((1 << CHANNELS) - 1);
    column.masked = kept != 0;
    if (column.masked) {
        /* The channels' bits, repeated to cover a chunk that starts at any channel. */
        const unsigned repeated = kept * (0xFFFFFF / ((1 << CHANNELS) - 1));
        const unsigned bits = repeated >> (x + threadIdx.x % WARP * CHUNK) % CHANNELS;
#pragma unroll
        for (int i = 0; i < 4; i++)
            column.keep[i] = ((bits >> 4 * i & 15) * 0x204081 & 0x01010101) * 0xFF;
    }

    load_tile<CHANNELS, RADIUS>(job, x, tile_y, tile);
    if (column.row_count > 0)
        plan.taps.template run<CHANNELS>(column);
}

template <typename Taps>
static int launch_tiles(const cvg_filter_plan &plan, const Taps &taps, void *stream)
{
    static void (*const kernels[])(tile_plan<Taps>) = {
        filter_tiles<1, Taps>, filter_tiles<2, Taps>, filter_tiles<3, Taps>, filter_tiles<4, Taps>};
    return launch(kernels[plan.src.channels - 1], tile_count(plan.src), TILE_THREADS, 0,
                  tile_plan<Taps>{make_tile_job(plan), taps}, stream);
}

#endif
