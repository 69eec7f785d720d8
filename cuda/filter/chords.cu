/* Erosion and dilation by any element, as the least of its chords: see filter/rank.h. A thread
 * keeps the results for one word of eight rows. */
#include "filter/rank_tile.cuh"

constexpr int TILE_BYTES = 256, TILE_ROWS = 32, COLUMNS = TILE_BYTES / 4, RUN = 8;
constexpr int PITCH = CVG_CHORD_PITCH / 4;
static_assert(COLUMNS * TILE_ROWS == THREADS * RUN);

struct chords_plan {
    cvg_rank_pass pass;
    cvg_chords chords;
};

static __host__ __device__ int buffer_words(const cvg_chords &chords)
{
    return (TILE_ROWS + chords.most_rows - 1) * PITCH;
}

template <int CAPACITY, typename Value>
static __global__ __launch_bounds__(THREADS, blocks_an_sm(4, 2)) void erode_by_chords(
    const __grid_constant__ with_frames<chords_plan, cvg_frame_pair, CAPACITY> grid)
{
    extern __shared__ uint4 shared[];
    using least = minima<Value>;
    const cvg_rank_pass &pass = grid.plan.pass;
    const cvg_chords &chords = grid.plan.chords;
    int block;
    const cvg_frame_pair &frame = grid.frames.find_item(block);
    const byte_area own = area_of_tile(frame.dst, block, TILE_BYTES, TILE_ROWS);
    const uint32_t flip = flipped_bits(frame.src.depth, pass.dilates);
    const int first_word = threadIdx.x / COLUMNS * RUN * PITCH + threadIdx.x % COLUMNS;
    /* Even levels lie in the first buffer, and odd ones in the second. */
    const auto buffer = [&](int level) {
        return tile{(uint32_t *)shared + level % 2 * buffer_words(chords), PITCH};
    };
    least results[RUN];
    for (least &result : results)
        result = {std::is_same_v<Value, float> ? __float_as_uint(INFINITY) : ~0U, ~0U};

    prefetch_tile(frame.src, own);
    await_earlier_work();
    for (const cvg_element_part *part = chords.parts; part < chords.parts + chords.part_count;
         part++) {
        byte_area read = {own.x + part->left_bytes, own.y + part->top,
                          own.width + part->reach_bytes, own.rows + part->rows - 1};
        load_tile<Value>(frame.src, read, pass.border, pass.constant, buffer(0));
        const int unread = read.x - chunk_floor(read.x);
        read.width += unread;
        for (int level = 0;; level++) {
            const tile table = buffer(level), next = buffer(level + 1);
            const uint32_t unflipped = level ? 0 : flip;
            const int end = part->first_lookup[level + 1];
            for (int index = part->first_lookup[level]; index < end; index++) {
                const int bytes = unread + __ldg(chords.lookups + index);
                const uint32_t *const words = table.words + first_word + bytes / 4;
#pragma unroll
                for (int i = 0; i < RUN; i++) {
                    const uint32_t word =
                        sizeof(Value) == 4
                            ? words[i * PITCH]
                            : __funnelshift_r(words[i * PITCH], words[i * PITCH + 1], 8 * bytes);
                    results[i] = results[i].with(least::of(word ^ unflipped));
                }
            }
            if (level == part->levels - 1)
                break;
            read.rows -= 1 << level;
            for_each_word(next, {0, 0, read.width, read.rows}, [&](uint32_t &word, int x, int row) {
                const auto at = [&](int y) {
                    return least::of(*(uint32_t *)table.at(x, y) ^ unflipped);
                };
                word = at(row).with(at(row + (1 << level))).word();
            });
            __syncthreads();
        }
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < RUN; i++)
        buffer(0).words[first_word + i * PITCH] = results[i].word() ^ flip;
    __syncthreads();
    finish_pass<Value>(pass, frame, own, buffer(0), buffer(1));
}

int cvg_launch_chords(const cvg_rank_pass *pass, const cvg_chords *chords, cvg_frame_pairs frames,
                      void *stream)
{
    const auto kernels = for_rank_depth(frames.items->src.depth, []<typename Value>(Value) {
        return kernel_pair<chords_plan, cvg_frame_pair> KERNEL_PAIR(erode_by_chords, Value);
    });
    const auto tiles = [](const cvg_frame_pair &frame) {
        return tile_count(frame.dst, TILE_BYTES, TILE_ROWS);
    };
    return launch_on_frames(kernels, {*pass, *chords}, frames.items, frames.count, tiles, THREADS,
                            2 * sizeof(uint32_t) * buffer_words(*chords), stream);
}
