/* Erosion and dilation by a full rectangle: down the columns of a tile, then along its rows.
 *
 * A thread makes a run of results by van Herk's scheme, at three comparisons each whatever the
 * window. It works on whole words. Going down, a word holds adjacent values. The results are
 * transposed, so that going along, a word holds adjacent rows. A dilation is an erosion of flipped
 * bits. A round is both directions, and a pair of passes is two rounds. */
#include "filter/rank_tile.cuh"

constexpr int LONG_RUN = 16, LONG_ROW_RUN = 17;

struct rectangle_plan {
    cvg_rank_pass pass;
    cvg_pass_pair pair;
    int rounds;
    bool stores_directly; /* the last round's result is the pass's */
    int width, rows;      /* of a thread block's results, in bytes and rows */
    int pitch, transposed_pitch;
    int second_buffer, buffer_words; /* the third follows the second */
};

template <int CAPACITY>
using rectangle_grid = with_frames<rectangle_plan, cvg_frame_pair, CAPACITY>;

/* results[i] is the least of read(i) to read(i + window - 1). The window is at least RUN - 1. All
 * windows share a middle, with a suffix of the first inputs before it and a prefix after. */
template <typename Value, int RUN, typename Read>
static __device__ __forceinline__ void slide_long(Read read, int window, uint32_t (&results)[RUN])
{
    minima<Value> suffixes[RUN];
    minima<Value> least = read(window - 1);
#pragma unroll 2
    for (int i = RUN - 1; i < window - 1; i++)
        least = least.with(read(i));
    const bool has_middle = window >= RUN;
    suffixes[RUN - 1] = has_middle ? least : read(window);
#pragma unroll
    for (int i = RUN - 2; i >= 0; i--)
        suffixes[i] = least = least.with(read(i));
    results[0] = least.word();
    minima<Value> prefix = read(window);
#pragma unroll
    for (int i = 1; i < RUN; i++) {
        if (i > 1)
            prefix = prefix.with(read(window + i - 1));
        results[i] = suffixes[i].with(prefix).word();
    }
}

template <typename Value, int WINDOW, int RUN, typename Read>
static __device__ __forceinline__ void slide_short(Read read, int window, uint32_t (&results)[RUN])
{
    if constexpr (WINDOW < RUN - 1) {
        if (window != WINDOW)
            return slide_short<Value, WINDOW + 1>(read, window, results);
        constexpr int FIRST = WINDOW < 3 ? WINDOW : 3;
        minima<Value> inputs[RUN + WINDOW - 1];
#pragma unroll
        for (int i = 0; i < RUN + WINDOW - 1; i++)
            inputs[i] = read(i);
#pragma unroll
        for (int i = 0; i < RUN + WINDOW - FIRST; i++)
#pragma unroll
            for (int next = 1; next < FIRST; next++)
                inputs[i] = inputs[i].with(inputs[i + next]);
#pragma unroll
        for (int i = 0; i < RUN; i++) {
            minima<Value> least = inputs[i];
            if constexpr (WINDOW > 6)
                least = least.with(inputs[i + 3]);
            results[i] = (WINDOW > 3 ? least.with(inputs[i + WINDOW - FIRST]) : least).word();
        }
    } else {
        slide_long<Value>(read, window, results);
    }
}

template <typename Value, int RUN, typename Read>
static __device__ __forceinline__ void slide(Read read, int window, uint32_t (&results)[RUN])
{
    if constexpr (RUN >= LONG_RUN)
        slide_long<Value>(read, window, results);
    else
        slide_short<Value, 1>(read, window, results);
}

/* A square of values: as many words as a word has values. */
template <typename Value>
struct __align__(16 / sizeof(Value)) square {
    enum { SIDE = 4 / sizeof(Value) };
    uint32_t words[SIDE];

    __device__ __forceinline__ square transposed() const
    {
        if constexpr (SIDE == 4) {
            const uint32_t a = __byte_perm(words[0], words[1], 0x5140);
            const uint32_t b = __byte_perm(words[2], words[3], 0x5140);
            const uint32_t c = __byte_perm(words[0], words[1], 0x7362);
            const uint32_t d = __byte_perm(words[2], words[3], 0x7362);
            return {__byte_perm(a, b, 0x5410), __byte_perm(a, b, 0x7632), __byte_perm(c, d, 0x5410),
                    __byte_perm(c, d, 0x7632)};
        } else if constexpr (SIDE == 2) {
            return {__byte_perm(words[0], words[1], 0x5410),
                    __byte_perm(words[0], words[1], 0x7632)};
        } else {
            return *this;
        }
    }
};

/* Calls work(inner, outer) for every pair, with adjacent inner indices in a warp. Floats divide
 * such small numbers exactly. */
template <typename Work>
static __device__ __forceinline__ void share_out(int inners, int outers, Work work)
{
    const float inverse = __frcp_rn((float)inners);
#pragma unroll 1
    for (int task = threadIdx.x; task < inners * outers; task += THREADS) {
        const int outer = (int)((task + 0.5F) * inverse);
        work(task - outer * inners, outer);
    }
}

template <typename Value, int RUN>
static __device__ __forceinline__ void erode_down(tile from, tile to, int columns, int rows,
                                                  int window, uint32_t flip)
{
    constexpr int SIDE = square<Value>::SIDE;
    share_out(columns, cvg_ceil_div(rows, RUN), [&](int column, int run) {
        const uint32_t *const top = from.words + run * RUN * from.pitch + column;
        uint32_t results[RUN];
        slide<Value>([&](int i) { return minima<Value>::of(top[i * from.pitch] ^ flip); }, window,
                     results);
#pragma unroll
        for (int group = 0; group < RUN / SIDE; group++) {
            square<Value> values;
#pragma unroll
            for (int i = 0; i < SIDE; i++)
                values.words[i] = results[group * SIDE + i];
            ((square<Value> *)to.at(0, run * (RUN / SIDE) + group))[column] = values.transposed();
        }
    });
}

/* A run is of one channel. Its odd length keeps a warp's threads in different banks. */
template <typename Value, int RUN>
static __device__ __forceinline__ void erode_along(tile from, tile to, int values, int groups,
                                                   int window, int channels)
{
    const float inverse = __frcp_rn((float)channels);
    share_out(groups, cvg_ceil_div(values, RUN * channels) * channels, [&](int group, int run) {
        const int first =
            group * from.pitch + run + (int)((run + 0.5F) * inverse) * (RUN - 1) * channels;
        uint32_t results[RUN];
        slide<Value>([&](int i) { return minima<Value>::of(from.words[first + i * channels]); },
                     window, results);
#pragma unroll
        for (int i = 0; i < RUN; i++)
            to.words[first + i * channels] = results[i];
    });
}

template <typename Value>
static __device__ __forceinline__ void transpose_back(tile from, tile to, int columns, int groups,
                                                      uint32_t flip)
{
    constexpr int SIDE = square<Value>::SIDE;
    share_out(columns, groups, [&](int column, int group) {
        const square<Value> stored = ((const square<Value> *)from.at(0, group))[column];
        const square<Value> values = stored.transposed();
#pragma unroll
        for (int i = 0; i < SIDE; i++)
            to.words[(group * SIDE + i) * to.pitch + column] = values.words[i] ^ flip;
    });
}

/* Gives the constant to what lies outside `image`. The tile holds `area`. */
static __device__ void fill_outside(tile in, byte_area area, byte_area image,
                                    const cvg_pattern &constant)
{
    const int end = image.x + image.width;
    if (area.x >= image.x && area.x + area.width <= end && area.y >= image.y &&
        area.y + area.rows <= image.y + image.rows)
        return;
    for_each_word(in, area, [&](uint32_t &word, int x, int row) {
        const auto bytes_before = [&](int limit) {
            return __funnelshift_lc(~0U, 0, 8 * max(min(limit - x, 4), 0));
        };
        const bool in_rows = (unsigned)(area.y + row - image.y) < (unsigned)image.rows;
        const uint32_t inside = in_rows ? bytes_before(end) & ~bytes_before(image.x) : 0;
        if (inside != ~0U)
            word = (word & inside) | (pattern_at(constant, x) & ~inside);
    });
    __syncthreads();
}

/* All that the windows of an area read, from the start of a chunk. */
static __host__ __device__ byte_area read_for(byte_area area, cvg_footprint box, int pixel_bytes)
{
    const int left = chunk_ceil(box.anchor_x * pixel_bytes);
    return {area.x - left, area.y - box.anchor_y,
            left + area.width + (box.width - 1 - box.anchor_x) * pixel_bytes,
            area.rows + box.height - 1};
}

/* Whether that area of the frame can stand in for a tile. */
static __device__ __forceinline__ bool takes_squares(const cvg_mat &frame, byte_area area)
{
    return rows_aligned(frame, 4) && (area.width | area.rows) % 4 == 0 && frame.step < 1 << 24;
}

template <int CAPACITY, typename Value>
static __global__ __launch_bounds__(THREADS, blocks_an_sm(4, 2)) void erode_by_rectangle(
    const __grid_constant__ rectangle_grid<CAPACITY> grid)
{
    extern __shared__ uint4 shared[];
    constexpr int SIDE = square<Value>::SIDE;
    const rectangle_plan &plan = grid.plan;
    const cvg_footprint box = plan.pass.box;
    int block;
    const cvg_frame_pair &frame = grid.frames.find_item(block);
    const int channels = frame.src.channels, pixel_bytes = channels * sizeof(Value);
    const bool in_turn = plan.rounds == 2 && plan.pair.in_turn;
    const byte_area own = area_of_tile(frame.dst, block, plan.width, plan.rows);
    byte_area made = in_turn ? read_for(own, box, pixel_bytes) : own;
    byte_area read = read_for(made, box, pixel_bytes);
    const int unread = made.x - read.x - box.anchor_x * pixel_bytes;

    uint32_t *input = (uint32_t *)shared, *output = input + plan.second_buffer;
    uint32_t *const third = output + plan.buffer_words;
    const bool subtracts = plan.rounds == 2 && !in_turn;
    prefetch_tile(frame.src, own);
    await_earlier_work();
    load_tile<Value>(frame.src, {read.x + unread, read.y, read.width - unread, read.rows},
                     plan.pass.border, plan.pass.constant, {input, plan.pitch});
#pragma unroll 1
    for (int round = 0;; round++) {
        const uint32_t flip = flipped_bits(frame.src.depth, plan.pass.dilates != round);
        const tile raw = {input, plan.pitch}, down = {output, plan.transposed_pitch};
        const int columns = cvg_ceil_div(read.width, 4), groups = cvg_ceil_div(made.rows, SIDE);
        if (box.height >= LONG_RUN - 1)
            erode_down<Value, LONG_RUN>(raw, down, columns, made.rows, box.height, flip);
        else
            erode_down<Value, 8>(raw, down, columns, made.rows, box.height, flip);
        __syncthreads();
        const tile from = {output + unread / sizeof(Value), down.pitch};
        const tile along = {subtracts && !round ? third : input, down.pitch};
        const int values = made.width / sizeof(Value);
        if (box.width >= LONG_ROW_RUN - 1)
            erode_along<Value, LONG_ROW_RUN>(from, along, values, groups, box.width, channels);
        else
            erode_along<Value, 9>(from, along, values, groups, box.width, channels);
        __syncthreads();
        if (plan.stores_directly && round == plan.rounds - 1 && takes_squares(frame.dst, own))
            return transpose_back<Value>(
                along,
                {(uint32_t *)((char *)frame.dst.data + own.y * frame.dst.step + own.x),
                 (int)frame.dst.step / 4},
                own.width / 4, groups, flip);
        transpose_back<Value>(along, {output, plan.pitch}, cvg_ceil_div(made.width, 4), groups,
                              flip);
        __syncthreads();
        if (round == plan.rounds - 1)
            break;

        byte_area image = parent_area(frame.src);
        if (in_turn) {
            image = {0, 0, frame.src.cols * pixel_bytes, frame.src.rows};
            read = made;
            made = own;
            input = output;
        }
        output = in_turn ? (uint32_t *)shared : third;
        if (plan.pass.border == CVG_BORDER_CONSTANT)
            fill_outside({input, plan.pitch}, read, image, plan.pair.second_constant);
    }
    const tile result = {output, plan.pitch};
    if (subtracts)
        combine_tiles(result, {input + plan.second_buffer, plan.pitch}, own, frame.src.depth,
                      CVG_RESULT_MINUS_OTHER);
    finish_pass<Value>(plan.pass, frame, own, result, {input, plan.pitch});
}

/* Runs go past the results that are wanted, and the buffers have room for that. */
static size_t lay_out(rectangle_plan &plan, int value_bytes, int channels)
{
    const cvg_footprint box = plan.pass.box;
    const int side = 4 / value_bytes, pixel_bytes = value_bytes * channels;
    const byte_area own = {0, 0, plan.width, plan.rows};
    const byte_area made =
        plan.rounds == 2 && plan.pair.in_turn ? read_for(own, box, pixel_bytes) : own;
    const int read_bytes = chunk_ceil(read_for(made, box, pixel_bytes).width);
    const int rows = (int)cvg_align(made.rows, box.height >= LONG_RUN - 1 ? LONG_RUN : 8);
    plan.pitch = read_bytes / 4;
    plan.transposed_pitch =
        (int)cvg_align(read_bytes / value_bytes + LONG_ROW_RUN * channels - side, WARP) + side;
    const int raw_words = (rows + box.height - 1) * plan.pitch + 4;
    plan.buffer_words = (int)cvg_align(rows / side * plan.transposed_pitch + 4, 4);
    if (plan.rounds == 2)
        plan.buffer_words = cvg_max(plan.buffer_words, raw_words);
    plan.second_buffer = cvg_max(plan.buffer_words, raw_words);
    const int others = plan.rounds == 2 && !plan.pair.in_turn ? 2 : 1;
    return sizeof(uint32_t) * (plan.second_buffer + others * plan.buffer_words);
}

/* Returns the bytes of shared memory. */
static size_t use_tile(rectangle_plan &plan, cvg_size size, int value_bytes, int channels)
{
    plan.width = size.width;
    plan.rows = size.height;
    /* So that the first round has whole runs. */
    if (plan.rounds == 2 && plan.pair.in_turn)
        plan.rows += -(plan.pass.box.height - 1) & 7;
    return lay_out(plan, value_bytes, channels);
}

/* The first tile that fits. A long and thin element gets a tile of its own shape. Half of a small
 * tile's instructions only set it up, so more work (bytes_an_sm) gets larger ones, as long as they
 * leave enough thread blocks. Returns the bytes of shared memory, or 0. */
static size_t choose_tile(rectangle_plan &plan, int value_bytes, int channels, size_t work)
{
    const cvg_footprint box = plan.pass.box;
    const bool tall = box.width == 1 && box.height > 33, wide = box.height == 1 && box.width > 33;
    const struct {
        bool suits;
        cvg_size size;
    } tiles[] = {{tall, {128, 64}},
                 {tall, {64, 64}},
                 {wide, {512, 16}},
                 {wide, {256, 8}},
                 {work > 128 << 10, {512, 32}},
                 {work > 40 << 10, {256, 64}},
                 {true, {256, 32}}};
    for (const auto &tile : tiles) {
        const size_t bytes = tile.suits ? use_tile(plan, tile.size, value_bytes, channels) : 0;
        if (bytes && bytes <= MOST_SHARED_BYTES)
            return bytes;
    }
    return 0;
}

static rectangle_plan plan_of(const cvg_rank_pass &pass, const cvg_pass_pair *pair)
{
    rectangle_plan plan = {};
    plan.pass = pass;
    plan.pair = pair ? *pair : cvg_pass_pair{};
    plan.rounds = pair ? 2 : 1;
    plan.stores_directly =
        (!pair || pair->in_turn) && !pass.keeps_any && pass.combination == CVG_RESULT_ALONE;
    return plan;
}

bool cvg_rectangle_fits(cvg_footprint box, cvg_depth depth, int channels, const cvg_pass_pair *pair)
{
    rectangle_plan plan = plan_of({}, pair);
    plan.pass.box = box;
    return choose_tile(plan, (int)cvg_depth_bytes(depth), channels, 0);
}

int cvg_launch_rectangle(const cvg_rank_pass *pass, const cvg_pass_pair *pair,
                         cvg_frame_pairs frames, void *stream)
{
    const cvg_mat &first = frames.items->src;
    rectangle_plan plan = plan_of(*pass, pair);
    const size_t bytes =
        choose_tile(plan, (int)cvg_depth_bytes(first.depth), first.channels, bytes_an_sm(frames));
    const auto kernels = for_rank_depth(first.depth, []<typename Value>(Value) {
        return kernel_pair<rectangle_plan, cvg_frame_pair> KERNEL_PAIR(erode_by_rectangle, Value);
    });
    const auto tiles = [&](const cvg_frame_pair &frame) {
        return tile_count(frame.dst, plan.width, plan.rows);
    };
    return launch_on_frames(kernels, plan, frames.items, frames.count, tiles, THREADS, bytes,
                            stream);
}
