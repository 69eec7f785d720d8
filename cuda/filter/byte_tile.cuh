/* The walk that both tensor-core engines share. A thread block loads a tile 256 bytes wide, with
 * its halo and borders, into shared memory. Each warp then goes down 64 bytes of it, 16 rows a
 * step, treating an interleaved row as plain bytes whose neighbours lie a pixel apart. */
#ifndef CVG_CUDA_FILTER_BYTE_TILE_CUH
#define CVG_CUDA_FILTER_BYTE_TILE_CUH

#include <cuda_pipeline_primitives.h>

#include "filter/mma.cuh"
#include "filter/plan.h"

enum {
    CHUNK = 16,
    STRIP_BYTES = 64,
    STEP_ROWS = 16,
    MOST_STEPS = 4,
    TILE_WARPS = 4,
    TILE_THREADS = TILE_WARPS * WARP,
    TILE_BYTES = TILE_WARPS * STRIP_BYTES,
    STAGING_PITCH = STRIP_BYTES + CHUNK
};

struct band_plan {
    cvg_mat src, dst;
    cvg_footprint footprint;
    cvg_border border_x, border_y;
    uint8_t border_value[4];
    unsigned kept_channels;
    float scale[4], delta[4]; /* by a byte's place in its word */
    const uint4 *fragments;
    int steps, tiles_across;
};

/* An odd number of chunks, so that eight rows cover all banks. */
static constexpr __host__ __device__ int tile_pitch(int halo_chunks)
{
    return TILE_BYTES + (2 * halo_chunks + 1) * CHUNK;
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

/* Bytes `begin` to `end` of one row, a pixel at a time. `in` is the parent's row, or null. */
static __device__ __forceinline__ void load_edge(const band_plan &plan, const uint8_t *in,
                                                 int begin, int end, uint8_t *out)
{
    const int channels = plan.src.channels;
    for (int x = (begin < 0 ? begin - channels + 1 : begin) / channels;
         begin < end && x * channels < end; x++) {
        const int column = cvg_parent_column(&plan.src, x, plan.border_x);
        uint8_t pixel[4];
#pragma unroll
        for (int c = 0; c < 4; c++)
            pixel[c] = in && column >= 0 && c < channels ? __ldg(in + column * channels + c)
                                                         : plan.border_value[c];
#pragma unroll
        for (int c = 0, at = x * channels; c < 4; c++, at++)
            if (c < channels && at >= begin && at < end)
                out[at] = pixel[c];
    }
}

static __device__ __noinline__ uint4 constant_chunk(uint32_t pixel, int channels, int at)
{
    uint32_t words[4] = {};
#pragma unroll
    for (int i = 0; i < CHUNK; i++)
        words[i / 4] |= (pixel >> 8 * ((at + i + 12 * CHUNK) % channels) & 0xFF) << 8 * (i % 4);
    return make_uint4(words[0], words[1], words[2], words[3]);
}

/* Chunks that lie inside the parent's row move whole, and the rest by one thread a row. What no tap
 * reaches is left as it is. */
template <int HALO>
static __device__ __forceinline__ void load_tile(const band_plan &plan, int x, int y, uint8_t *tile)
{
    enum { PITCH = tile_pitch(HALO), CHUNKS = TILE_BYTES / CHUNK + 2 * HALO };
    enum { ROUND_ROWS = TILE_THREADS / CHUNKS, BATCH = 4 };
    const cvg_mat &src = plan.src;
    const cvg_footprint box = plan.footprint;
    const int channels = src.channels;
    const bool aligned = rows_aligned(src, CHUNK);
    const int slack = aligned ? 0 : 3;
    const int left = src.parent.left * channels;
    const int begin = x - box.anchor_x * channels;
    const int end =
        min(x + TILE_BYTES, src.cols * channels) + (box.width - 1 - box.anchor_x) * channels;
    const int whole_begin = max(begin, slack - left + CHUNK - 1) & -CHUNK;
    const int whole_end =
        max(whole_begin,
            min(end + CHUNK - 1, (src.cols + src.parent.right) * channels - slack) & -CHUNK);
    const int top = y - box.anchor_y;
    const int rows = min(plan.steps * STEP_ROWS, src.rows - y) + box.height - 1;
    const uint8_t *const origin = cvg_parent_origin(&src);
    const auto row_at = [&](int row) {
        const int at = cvg_parent_row(&src, top + row, plan.border_y);
        return at < 0 ? NULL : origin + at * src.step;
    };
    tile += HALO * CHUNK - x;

    const int at = x + ((int)threadIdx.x % CHUNKS - HALO) * CHUNK;
    const int first_row = threadIdx.x / CHUNKS;
    const bool has_chunk = first_row < ROUND_ROWS && at >= whole_begin && at < whole_end;
    const bool inner_rows = top >= -src.parent.top && top + rows <= src.rows + src.parent.bottom;
    await_earlier_work();
    if (has_chunk && aligned && inner_rows) {
        const uint8_t *in =
            (const uint8_t *)src.data + (top + first_row) * (ptrdiff_t)src.step + at;
#pragma unroll 4
        for (int row = first_row; row < rows; row += ROUND_ROWS, in += ROUND_ROWS * src.step)
            __pipeline_memcpy_async(tile + row * PITCH + at, in, CHUNK);
    } else if (has_chunk) {
        for (int first = first_row; first < rows; first += BATCH * ROUND_ROWS) {
            const uint8_t *in[BATCH];
            uint4 loaded[BATCH];
#pragma unroll
            for (int i = 0; i < BATCH; i++)
                in[i] = row_at(min(first + i * ROUND_ROWS, rows - 1));
#pragma unroll
            for (int i = 0; i < BATCH && !aligned; i++)
                loaded[i] = load_unaligned((in[i] ? in[i] : origin) + left + at);
#pragma unroll
            for (int i = 0, row = first; i < BATCH; i++, row += ROUND_ROWS) {
                uint4 *const out = (uint4 *)(tile + row * PITCH + at);
                if (row >= rows)
                    break;
                if (!in[i])
                    *out = constant_chunk(*(const uint32_t *)plan.border_value, channels, at);
                else if (aligned)
                    __pipeline_memcpy_async(out, in[i] + left + at, CHUNK);
                else
                    *out = loaded[i];
            }
        }
    }
    __pipeline_commit();

    if ((begin < whole_begin || whole_end < end) && threadIdx.x < rows) {
        const uint8_t *const in = row_at(threadIdx.x);
        for (int side = 0; side < 2; side++)
            load_edge(plan, in, side ? whole_end : begin, side ? end : whole_begin,
                      tile + threadIdx.x * PITCH);
    }
    __pipeline_wait_prior(0);
    __syncthreads();
}

/* Staged rows to any address, regrouped into aligned words: half a warp to a row. */
static __device__ __noinline__ void store_unaligned(const uint8_t *staging, uint8_t *out,
                                                    size_t step, int length, int rows)
{
    const int part = threadIdx.x % 16;
#pragma unroll 2
    for (int row = threadIdx.x % WARP / 16; row < rows; row += 2) {
        const uint8_t *const bytes = staging + row * STAGING_PITCH;
        uint8_t *const line = out + row * step;
        const int head = min((int)(-(uintptr_t)line % 4), length);
        const int words = (length - head) / 4;
        const uint32_t *const pair = (const uint32_t *)bytes + part;
        if (part < words)
            ((uint32_t *)(line + head))[part] = __funnelshift_r(pair[0], pair[1], 8 * head);
        const int byte = part < head ? part : part + 4 * words;
        if (byte < length)
            line[byte] = bytes[byte];
    }
}

/* Where a warp's results go: through shared memory, to be stored as whole rows. */
struct strip_writer {
    const band_plan &plan;
    uint8_t *staging;
    const uint8_t *centre; /* the input under the step's first output */
    int pitch;
    uint8_t *out;
    int length, rows;
    uint4 keep;

    /* Two bytes of row g and two of row g + 8, in the 8 bytes of product `index`. */
    __device__ __forceinline__ void put(int index, uint32_t upper, uint32_t lower) const
    {
        const int lane = threadIdx.x % WARP;
        uint8_t *const at = staging + lane / 4 * STAGING_PITCH + 8 * index + lane % 4 * 2;
        *(uint16_t *)at = upper;
        *(uint16_t *)(at + 8 * STAGING_PITCH) = lower;
    }

    __device__ __forceinline__ void put_scaled(int index, int4 sums, float2 scale,
                                               float2 delta) const
    {
        put(index, pack_bytes(fmaf(sums.x, scale.x, delta.x), fmaf(sums.y, scale.y, delta.y)),
            pack_bytes(fmaf(sums.z, scale.x, delta.x), fmaf(sums.w, scale.y, delta.y)));
    }

    __device__ __forceinline__ void end_step()
    {
        const int lane = threadIdx.x % WARP;
        const int x = lane / 8 * CHUNK;
        const bool direct = rows_aligned(plan.dst, CHUNK) && length % CHUNK == 0;
        __syncwarp();
#pragma unroll
        for (int half = 0, row = lane % 8; half < 2; half++, row += 8) {
            uint4 *const staged = (uint4 *)(staging + row * STAGING_PITCH + x);
            uint4 value = *staged;
            if (plan.kept_channels) {
                const uint4 old = *(const uint4 *)(centre + row * pitch + x);
                value = make_uint4(
                    (value.x & ~keep.x) | (old.x & keep.x), (value.y & ~keep.y) | (old.y & keep.y),
                    (value.z & ~keep.z) | (old.z & keep.z), (value.w & ~keep.w) | (old.w & keep.w));
                if (!direct)
                    *staged = value;
            }
            if (direct && row < rows && x < length)
                *(uint4 *)(out + row * plan.dst.step + x) = value;
        }
        __syncwarp();
        if (!direct) {
            store_unaligned(staging, out, plan.dst.step, length, min(rows, STEP_ROWS));
            __syncwarp();
        }
        centre += STEP_ROWS * pitch;
        out += STEP_ROWS * plan.dst.step;
        rows -= STEP_ROWS;
    }
};

/* A byte of ones for each byte of the chunk at `at` whose channel is kept. */
static __device__ __forceinline__ uint4 kept_bytes(unsigned kept, int channels, int at)
{
    const unsigned every_pixel = channels == 1   ? 0xFFFFFF
                                 : channels == 2 ? 0x555555
                                 : channels == 3 ? 0x249249
                                                 : 0x111111;
    const unsigned bits = kept * every_pixel >> (channels == 3 ? at % 3 : 0);
    const auto spread = [&](int word) {
        return ((bits >> 4 * word & 15) * 0x204081 & 0x01010101) * 0xFF;
    };
    return make_uint4(spread(0), spread(1), spread(2), spread(3));
}

/* An Engine is made from the plan, has HALO chunks on each side and EXTRA_ROWS below, and its run()
 * takes the strip's first input byte, halo included, and the writer. */
template <typename Engine>
static __global__ __launch_bounds__(TILE_THREADS) void filter_bytes(const band_plan plan)
{
    enum { PITCH = tile_pitch(Engine::HALO) };
    extern __shared__ __align__(16) uint8_t tile[];
    __shared__ __align__(16) uint8_t staging[TILE_WARPS][STEP_ROWS * STAGING_PITCH];
    const int warp = threadIdx.x / WARP;
    const int tile_x = blockIdx.x % plan.tiles_across * TILE_BYTES;
    const int y = blockIdx.x / plan.tiles_across * plan.steps * STEP_ROWS;
    const int x = tile_x + warp * STRIP_BYTES;
    const Engine engine(plan);
    load_tile<Engine::HALO>(plan, tile_x, y, tile);

    const uint8_t *const strip = tile + warp * STRIP_BYTES;
    strip_writer writer = {plan,
                           staging[warp],
                           strip + plan.footprint.anchor_y * PITCH + Engine::HALO * CHUNK,
                           PITCH,
                           (uint8_t *)plan.dst.data + y * plan.dst.step + x,
                           min(STRIP_BYTES, plan.dst.cols * plan.dst.channels - x),
                           min(plan.steps * STEP_ROWS, plan.dst.rows - y),
                           {}};
    if (plan.kept_channels)
        writer.keep =
            kept_bytes(plan.kept_channels, plan.dst.channels, x + threadIdx.x % WARP / 8 * CHUNK);
    if (writer.length > 0)
        engine.run(strip, writer);
}

template <typename Engine>
static int launch_band(const cvg_filter_pass &pass, const cvg_band_taps &taps, void *stream)
{
    band_plan plan = {pass.src,
                      pass.dst,
                      pass.footprint,
                      pass.border_x,
                      pass.border_y,
                      {},
                      pass.kept_channels,
                      {},
                      {},
                      (const uint4 *)taps.fragments,
                      MOST_STEPS,
                      cvg_ceil_div(pass.dst.cols * pass.dst.channels, TILE_BYTES)};
    for (int i = 0; i < 4; i++) {
        plan.border_value[i] = (uint8_t)pass.border_value[i];
        plan.scale[i] = (float)pass.scale[i];
        plan.delta[i] = (float)pass.delta[i];
    }
    const auto blocks = [&] {
        return (size_t)plan.tiles_across * cvg_ceil_div(pass.dst.rows, plan.steps * STEP_ROWS);
    };
    /* Shorter tiles repeat more halo, but spread a small frame over the GPU. */
    for (const size_t enough = 2 * multiprocessor_count(); plan.steps > 1 && blocks() < enough;)
        plan.steps /= 2;
    const size_t bytes = (plan.steps * STEP_ROWS + Engine::EXTRA_ROWS) * tile_pitch(Engine::HALO);
    return launch(filter_bytes<Engine>, blocks(), TILE_THREADS, bytes, plan, stream);
}

#endif
