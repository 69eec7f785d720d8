/* The walk that the tensor-core engines share. A thread block loads a tile 256 bytes wide, with
 * its halo and borders, into shared memory. Each warp then goes down 64 bytes of it, 16 rows a
 * step, treating an interleaved row as single bytes whose neighbours lie a pixel apart. */
#ifndef CVG_CUDA_FILTER_BYTE_TILE_CUH
#define CVG_CUDA_FILTER_BYTE_TILE_CUH

#include <cuda_pipeline_primitives.h>

#include "core/grid.cuh"
#include "filter/mma.cuh"
#include "filter/plan.h"

enum {
    CHUNK = 16,
    STRIP_BYTES = 64,
    STEP_ROWS = 16,
    DEFAULT_STEPS = 4,
    MOST_STEPS = 6,
    TILE_WARPS = 4,
    TILE_THREADS = TILE_WARPS * WARP,
    TILE_BYTES = TILE_WARPS * STRIP_BYTES,
    STAGING_PITCH = STRIP_BYTES + CHUNK
};

struct tile_plan {
    cvg_footprint footprint;
    cvg_border border_x, border_y;
    uint8_t border_value[4];
    unsigned kept_channels;
    float scale[4], delta[4]; /* by a byte's index in its word */
    const uint4 *fragments;
    int row_bias;
    int steps;
    int rows_ahead;          /* to a tile of the next round of thread blocks */
    int halo, depth, digits; /* the taps' */
};

template <int FRAMES>
struct tile_grid {
    tile_plan plan;
    item_grid<cvg_frame_pair, FRAMES> frames;
};

static __host__ __device__ int tiles_across(const cvg_mat &mat)
{
    return (unsigned)(mat.cols * mat.channels + TILE_BYTES - 1) / TILE_BYTES;
}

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

/* Bytes `begin` to `end` of every row, one at a time. A thread keeps to one column, so there are at
 * most as many as threads. */
static __device__ __forceinline__ void load_edge(const tile_plan &plan, const cvg_mat &src,
                                                 int begin, int end, int top, int rows,
                                                 uint8_t *tile, int pitch)
{
    enum { BATCH = 8 };

    const int shift = 32 - __clz(end - begin - 1);
    const int at = begin + (threadIdx.x & ((1 << shift) - 1));
    const int stride = TILE_THREADS >> shift;
    if (at >= end)
        return;
    const int x = (at < 0 ? at - src.channels + 1 : at) / src.channels;
    const int channel = at - x * src.channels;
    const int column = cvg_parent_column(&src, x, plan.border_x);
    const uint8_t *const in = cvg_parent_origin(&src) + column * src.channels + channel;
    const uint8_t constant = *(const uint32_t *)plan.border_value >> 8 * channel;
    const bool inside = top >= -src.parent.top && top + rows <= src.rows + src.parent.bottom;
#pragma unroll 1
    for (int first = threadIdx.x >> shift; first < rows; first += BATCH * stride) {
        int ys[BATCH];
        uint8_t values[BATCH];
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            ys[i] = top + min(first + i * stride, rows - 1) + src.parent.top;
#pragma unroll
        for (int i = 0; i < BATCH && !inside; i++)
            ys[i] = cvg_parent_row(&src, ys[i] - src.parent.top, plan.border_y);
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            values[i] = (ys[i] | column) < 0 ? constant : __ldg(in + (unsigned)ys[i] * src.step);
#pragma unroll
        for (int i = 0, row = first; i < BATCH; i++, row += stride)
            if (row < rows)
                tile[row * pitch + at] = values[i];
    }
}

static __device__ __noinline__ uint4 constant_chunk(uint32_t pixel, int channels, int at)
{
    uint32_t words[4] = {};
#pragma unroll
    for (int i = 0; i < CHUNK; i++)
        words[i / 4] |= (pixel >> 8 * ((at + i + 36 * CHUNK) % channels) & 0xFF) << 8 * (i % 4);
    return make_uint4(words[0], words[1], words[2], words[3]);
}

/* Chunks that lie inside the parent's row move as one, and the rest by bytes. What no tap reaches
 * is left as it is. There are so many `rows` from the highest that row `y` reaches. */
template <int HALO>
static __device__ __forceinline__ void load_tile(const tile_plan &plan, const cvg_mat &src, int x,
                                                 int y, int rows, uint8_t *tile)
{
    enum { PITCH = tile_pitch(HALO), CHUNKS = TILE_BYTES / CHUNK + 2 * HALO };
    enum { ROUND_ROWS = TILE_THREADS / CHUNKS, BATCH = 4 };

    const cvg_footprint box = plan.footprint;
    const int channels = src.channels;
    const bool aligned = rows_aligned(src, CHUNK);
    const int slack = aligned ? 0 : 3;
    const int left = src.parent.left * channels;
    const int begin = x - box.anchor_x * channels;
    const int end =
        min(x + TILE_BYTES, src.cols * channels) + (box.width - 1 - box.anchor_x) * channels;
    const int chunks_begin = max(begin, slack - left + CHUNK - 1) & -CHUNK;
    const int chunks_end =
        max(chunks_begin,
            min(end + CHUNK - 1, (src.cols + src.parent.right) * channels - slack) & -CHUNK);
    const int top = y - box.anchor_y;
    const uint8_t *const origin = cvg_parent_origin(&src);
    const auto row_at = [&](int row) {
        const int at = cvg_parent_row(&src, top + row, plan.border_y);
        return at < 0 ? nullptr : origin + at * src.step;
    };
    tile += HALO * CHUNK - x;

    const int at = x + ((int)threadIdx.x % CHUNKS - HALO) * CHUNK;
    const int first_row = threadIdx.x / CHUNKS;
    const bool has_chunk = first_row < ROUND_ROWS && at >= chunks_begin && at < chunks_end;
    const bool inner_rows = top >= -src.parent.top && top + rows <= src.rows + src.parent.bottom;
    const auto prefetch = [&](int from) {
        prefetch_area(src, {x / channels, from, min(TILE_BYTES / channels, src.cols - x / channels),
                            min(plan.steps * STEP_ROWS, src.rows - from)});
    };
    prefetch(y);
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

#pragma unroll 1
    for (int side = begin >= chunks_begin; side <= (chunks_end < end); side++) {
        int from = side ? chunks_end : begin;
        const int to = side ? end : chunks_begin;
#pragma unroll 1
        for (; (HALO + 2) * CHUNK >= TILE_THREADS && to - from > TILE_THREADS; from += TILE_THREADS)
            load_edge(plan, src, from, from + TILE_THREADS, top, rows, tile, PITCH);
        load_edge(plan, src, from, to, top, rows, tile, PITCH);
    }
    __pipeline_wait_prior(0);
    if (y + plan.rows_ahead < src.rows) /* keeps memory busy while this tile is computed */
        prefetch(y + plan.rows_ahead);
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

/* Where a warp's results go: through shared memory, to be stored as whole rows. In that, lane
 * 8 c + r takes chunk c of rows r and r + 8. */
template <int PITCH>
struct strip_writer {
    const tile_plan &plan;
    const cvg_mat &dst;
    uint8_t *staging;
    const uint8_t *centre; /* the input under this lane's first chunk */
    uint8_t *out;          /* that chunk */
    int length, rows;
    bool direct;
    uint32_t choices[3]; /* byte selectors that take the kept channels from the input */

    /* Two bytes of row g and two of row g + 8, in the 8 bytes of product `index`. */
    __device__ __forceinline__ void put(int index, uint32_t upper, uint32_t lower) const
    {
        const int lane = threadIdx.x % WARP;
        uint8_t *const at = staging + lane / 4 * STAGING_PITCH + 8 * index + lane % 4 * 2;
        *(uint16_t *)at = upper;
        *(uint16_t *)(at + 8 * STAGING_PITCH) = lower;
    }

    template <typename Sums>
    __device__ __forceinline__ void put_scaled(int index, Sums sums, float2 scale,
                                               float2 delta) const
    {
        put(index, pack_bytes(fmaf(sums.x, scale.x, delta.x), fmaf(sums.y, scale.y, delta.y)),
            pack_bytes(fmaf(sums.z, scale.x, delta.x), fmaf(sums.w, scale.y, delta.y)));
    }

    __device__ __forceinline__ void end_step()
    {
        const int row = threadIdx.x % 8;
        const int x = threadIdx.x % WARP / 8 * CHUNK;
        uint4 *const staged = (uint4 *)(staging + row * STAGING_PITCH + x);
        enum { LOWER = 8 * STAGING_PITCH / CHUNK };
        __syncwarp();
        uint4 upper = staged[0], lower = staged[LOWER];
        if (plan.kept_channels) {
            upper = keep_bytes(upper, *(const uint4 *)centre);
            lower = keep_bytes(lower, *(const uint4 *)(centre + 8 * PITCH));
            centre += STEP_ROWS * PITCH;
        }
        if (!direct) {
            staged[0] = upper;
            staged[LOWER] = lower;
            __syncwarp();
            store_unaligned(staging, out - row * dst.step - x, dst.step, length,
                            min(rows, STEP_ROWS));
        } else if (x < length) {
            if (row < rows)
                *(uint4 *)out = upper;
            if (row + 8 < rows)
                *(uint4 *)(out + 8 * dst.step) = lower;
        }
        __syncwarp();
        out += STEP_ROWS * dst.step;
        rows -= STEP_ROWS;
    }

    __device__ __forceinline__ uint4 keep_bytes(uint4 made, uint4 old) const
    {
        return make_uint4(
            __byte_perm(made.x, old.x, choices[0]), __byte_perm(made.y, old.y, choices[1]),
            __byte_perm(made.z, old.z, choices[2]), __byte_perm(made.w, old.w, choices[0]));
    }

    /* For a chunk at byte `at` of the row. Three words hold a whole number of pixels. */
    __device__ __forceinline__ void choose_kept_bytes(int at)
    {
        const int channels = dst.channels;
        const unsigned every_pixel = channels == 1   ? 0xFFFF
                                     : channels == 2 ? 0x5555
                                     : channels == 3 ? 0x9249
                                                     : 0x1111;
        const unsigned bits = plan.kept_channels * every_pixel >> (channels == 3 ? at % 3 : 0);
#pragma unroll
        for (int word = 0; word < 3; word++) {
            const unsigned four = bits >> 4 * word;
            choices[word] =
                0x3210 | (four & 1) << 2 | (four & 2) << 5 | (four & 4) << 8 | (four & 8) << 11;
        }
    }
};

/* For the strip at byte `x` of row `y`, with its input at `centre`. */
template <int PITCH>
static __device__ __forceinline__ strip_writer<PITCH>
make_writer(const tile_plan &plan, const cvg_mat &dst, int x, int y, uint8_t *staging,
            const uint8_t *centre)
{
    const int row = threadIdx.x % 8;
    const int chunk_x = threadIdx.x % WARP / 8 * CHUNK;
    const int length = min(STRIP_BYTES, dst.cols * dst.channels - x);
    strip_writer<PITCH> writer = {plan,
                                  dst,
                                  staging,
                                  centre + row * PITCH + chunk_x,
                                  (uint8_t *)dst.data + (y + row) * dst.step + x + chunk_x,
                                  length,
                                  min(plan.steps * STEP_ROWS, dst.rows - y),
                                  rows_aligned(dst, CHUNK) && length % CHUNK == 0,
                                  {}};
    if (plan.kept_channels)
        writer.choose_kept_bytes(x + chunk_x);
    return writer;
}

/* Of a word's four bytes, the two that this lane has of each product. */
static __device__ __forceinline__ float2 pair_of_lane(const float (&values)[4])
{
    return threadIdx.x % 2 ? make_float2(values[2], values[3]) : make_float2(values[0], values[1]);
}

/* A Products type is made from the plan, has HALO chunks on each side and EXTRA_ROWS below, and its
 * run() takes the strip's first input byte, halo included, and the writer.
 *
 * Do not cap the registers: ptxas 13.0 has lost operands of mma when made to spill here. */
template <typename Products, int FRAMES>
static __global__
__launch_bounds__(TILE_THREADS, blocks_an_sm(0, 2)) void filter_bytes(const tile_grid<FRAMES> grid)
{
    enum { PITCH = tile_pitch(Products::HALO) };
    extern __shared__ __align__(16) uint8_t tile[];
    __shared__ __align__(16) uint8_t staging[TILE_WARPS][STEP_ROWS * STAGING_PITCH];
    const int warp = threadIdx.x / WARP;
    const tile_plan &plan = grid.plan;
    int index;
    const cvg_frame_pair &frame = grid.frames.find_item(index);
    const cvg_mat &dst = frame.dst;
    const int tile_x = (unsigned)index % tiles_across(dst) * TILE_BYTES;
    const int y = (unsigned)index / tiles_across(dst) * plan.steps * STEP_ROWS;
    const int x = tile_x + warp * STRIP_BYTES;
    const Products products(plan);
    load_tile<Products::HALO>(
        plan, frame.src, tile_x, y,
        min(plan.steps * STEP_ROWS, frame.src.rows - y) + plan.footprint.height - 1, tile);

    const uint8_t *const strip = tile + warp * STRIP_BYTES;
    auto writer =
        make_writer<PITCH>(plan, dst, x, y, staging[warp],
                           strip + plan.footprint.anchor_y * PITCH + Products::HALO * CHUNK);
    if (writer.length > 0)
        products.run(strip, writer);
}

struct tensor_job {
    const cvg_filter_pass &pass;
    const cvg_tensor_taps &taps;
    cvg_frame_pairs frames;
    void *stream;
};

static inline tile_plan plan_tiles(const tensor_job &job, int steps)
{
    const cvg_filter_pass &pass = job.pass;
    tile_plan plan = {};
    plan.footprint = pass.footprint;
    plan.border_x = pass.border_x;
    plan.border_y = pass.border_y;
    plan.kept_channels = pass.kept_channels;
    plan.fragments = (const uint4 *)job.taps.fragments;
    plan.row_bias = job.taps.row_bias;
    plan.steps = steps;
    plan.halo = job.taps.halo;
    plan.depth = job.taps.depth;
    plan.digits = job.taps.digits;
    for (int i = 0; i < 4; i++) {
        plan.border_value[i] = (uint8_t)pass.border_value[i];
        plan.scale[i] = (float)pass.scale[i];
        plan.delta[i] = (float)pass.delta[i];
    }
    return plan;
}

template <typename Products, int FRAMES>
static int launch_frames(const tensor_job &job)
{
    tile_grid<FRAMES> grid;
    grid.frames.fill(job.frames.items, job.frames.count);
    tile_plan &plan = grid.plan = plan_tiles(job, DEFAULT_STEPS);
    const auto blocks = [&](int steps) {
        return grid.frames.share_out([&](const cvg_frame_pair &frame) {
            return (size_t)tiles_across(frame.dst) *
                   cvg_ceil_div(frame.dst.rows, steps * STEP_ROWS);
        });
    };
    const auto bytes = [](int steps) {
        return (size_t)(steps * STEP_ROWS + Products::EXTRA_ROWS) * tile_pitch(Products::HALO);
    };
    /* Shorter tiles spread a small frame over the GPU, and taller ones can save a second round. */
    static const int resident =
        resident_blocks(filter_bytes<Products, FRAMES>, TILE_THREADS, bytes(DEFAULT_STEPS));
    const size_t multiprocessors = multiprocessor_count();
    while (plan.steps > 1 && blocks(plan.steps) < 2 * multiprocessors)
        plan.steps /= 2;
    if (blocks(MOST_STEPS) <= resident * multiprocessors)
        while (blocks(plan.steps) > resident * multiprocessors)
            plan.steps++;
    const size_t count = blocks(plan.steps);
    plan.rows_ahead =
        cvg_ceil_div(resident * multiprocessors, tiles_across(job.frames.items->dst)) * plan.steps *
        STEP_ROWS;
    /* A frame of four tiles for each multiprocessor ends sooner if none of them can take five. */
    static const size_t too_much_for_five =
        resident > 4 ? shared_bytes_each(filter_bytes<Products, FRAMES>, TILE_THREADS, 5) + 1024
                     : 0;
    const bool four_each = count > 3 * multiprocessors && count <= 4 * multiprocessors;
    return launch(filter_bytes<Products, FRAMES>, count, TILE_THREADS,
                  max(bytes(plan.steps), four_each ? too_much_for_five : 0), grid, job.stream);
}

template <typename Products>
static int launch_tiles(const tensor_job &job)
{
    return job.frames.count == 1 ? launch_frames<Products, 1>(job)
                                 : launch_frames<Products, CVG_MOST_TOGETHER>(job);
}

#endif
