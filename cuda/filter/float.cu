/* Dense filters of every type and size, and narrow separable ones, in float or double.
 *
 * A thread block makes 32 rows of a tile. First its threads stand along a row, so that their loads
 * coalesce, and fill shared memory: with sums down the columns for a separable kernel, or with the
 * input for a 2D one. Then they stand down a column, and each runs the rows of taps along 16 pixels
 * of one channel. A 2D kernel too large for shared memory is taken a block of taps at a time. */
#include "core/frames.cuh"
#include "filter/float_sums.cuh"

enum { RUN = 16, TILE_ROWS = 2 * RUN };

struct float_plan {
    cvg_filter_pass pass;
    cvg_float_taps taps;
    int tile_cols;  /* of output pixels: as many runs as the halo leaves room for */
    cvg_size block; /* of taps */
};

struct float_frame : cvg_frame_pair {
    int tiles_across;
};

template <typename SumType, int CHANNEL_COUNT, bool IS_SEPARABLE>
struct float_form {
    typedef SumType Sum;
    static const bool SEPARABLE = IS_SEPARABLE;
    enum {
        CHANNELS = CHANNEL_COUNT,
        COLUMNS = CVG_FLOAT_TILE_VALUES(CHANNELS, sizeof(Sum) == sizeof(double)),
        PITCH = COLUMNS + 1,
        THREADS = 2 * COLUMNS,
        BLOCKS_AN_SM = 4096 / (int)sizeof(Sum) / THREADS
    };
};

/* This thread's half of a column of the tile, from input rows 0 to `rows` - 1. */
template <typename Form, typename Input>
static __device__ __forceinline__ void fill_column(const float_plan &plan, Input input, int rows,
                                                   int channel, typename Form::Sum *out)
{
    typedef typename Form::Sum Sum;
    if (Form::SEPARABLE) {
        Sum sums[RUN] = {};
        run_taps(input, (const Sum *)plan.taps.columns + channel * plan.taps.stride,
                 plan.pass.footprint.height, sums);
#pragma unroll
        for (int i = 0; i < RUN; i++)
            out[i * Form::PITCH] = sums[i];
    }
    enum { BATCH = RUN + 4 };
#pragma unroll 1
    for (int first = 0; !Form::SEPARABLE && first < rows;
         first += BATCH, out += BATCH * Form::PITCH) {
        Sum values[BATCH];
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            values[i] = input(min(first + i, rows - 1));
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            if (first + i < rows)
                out[i * Form::PITCH] = values[i];
    }
}

/* Input pixels from (x, y) on. Near a border, `table` gets the number of each row in the parent, or
 * -1. */
template <typename Form>
static __device__ __forceinline__ void fill_tile(const float_plan &plan, const cvg_mat &src, int x,
                                                 int y, int cols, int rows, int *table,
                                                 typename Form::Sum *tile)
{
    typedef typename Form::Sum Sum;
    const cvg_filter_pass &pass = plan.pass;

    const bool inside = y >= -src.parent.top && y + rows <= src.rows + src.parent.bottom &&
                        src.step <= INT32_MAX &&
                        (pass.border_x != CVG_BORDER_CONSTANT || (x >= 0 && x + cols <= src.cols));
    if (!inside) {
        for (int row = threadIdx.x; row < rows; row += Form::THREADS)
            table[row] = cvg_parent_row(&src, y + row, pass.border_y);
        __syncthreads();
    }
    const bool lower = threadIdx.x >= Form::COLUMNS;
    const int element = threadIdx.x - (lower ? Form::COLUMNS : 0);
    if (element >= cols * Form::CHANNELS)
        return;
    const int channel = element % Form::CHANNELS;
    const int column = cvg_parent_column(&src, x + element / Form::CHANNELS, pass.border_x);
    const int offset = (column - src.parent.left) * Form::CHANNELS + channel;
    const int top = !lower ? 0 : Form::SEPARABLE ? RUN : rows / 2;
    const int count = lower ? rows - top : rows / 2;
    Sum *const out = tile + top * Form::PITCH + element;
    with_type<Sum>(src.depth, [&](auto pixel) {
        typedef decltype(pixel) T;
        if (inside) {
            const int step = (int)src.step;
            const char *const in =
                (const char *)((const T *)src.data + offset) + (ptrdiff_t)(y + top) * step;
            const auto input = [&](int row) {
                return (Sum) + __ldg((const T *)(in + (ptrdiff_t)row * step));
            };
            fill_column<Form>(plan, input, count, channel, out);
            return;
        }
        const Sum constant = (Sum)pass.border_value[channel];
        const char *const in =
            (const char *)((const T *)src.data + offset) - src.parent.top * src.step;
        const auto input = [&](int row) {
            const int at = table[top + row];
            return (at | column) >= 0 ? (Sum) + __ldg((const T *)(in + (unsigned)at * src.step))
                                      : constant;
        };
        fill_column<Form>(plan, input, count, channel, out);
    });
}

template <typename Form, typename T>
static __device__ __forceinline__ void store_tile(const float_plan &plan, const float_frame &frame,
                                                  const typename Form::Sum *tile, int x, int y,
                                                  int cols)
{
    typedef typename Form::Sum Sum;
    const cvg_filter_pass &pass = plan.pass;
    const int top = threadIdx.x >= Form::COLUMNS ? RUN : 0;
    const int element = threadIdx.x - (top ? Form::COLUMNS : 0);
    const int channel = element % Form::CHANNELS;
    const int rows = min(frame.dst.rows - y - top, RUN);
    if (element >= cols * Form::CHANNELS)
        return;
    const size_t offset = sizeof(T) * (x * Form::CHANNELS + element);
    char *const out = (char *)frame.dst.data + (y + top) * frame.dst.step + offset;
    if (pass.kept_channels >> channel & 1) {
        const char *const in = (const char *)frame.src.data + (y + top) * frame.src.step + offset;
#pragma unroll 4
        for (int row = 0; row < rows; row++)
            *(T *)(out + row * frame.dst.step) = __ldg((const T *)(in + row * frame.src.step));
        return;
    }
    const finishing<T, Sum> finish(pass, channel);
    tile += top * Form::PITCH + element;
    if (finish.is_odd_mean(frame.dst, x * Form::CHANNELS + element)) {
#pragma unroll 1
        for (int row = 0; row < rows; row++)
            *(T *)(out + row * frame.dst.step) = finish.odd_mean(tile[row * Form::PITCH]);
        return;
    }
    const auto store = [&](int row, auto step) {
        *(T *)(out + (ptrdiff_t)row * step) = finish(tile[row * Form::PITCH]);
    };
    if (rows == RUN && frame.dst.step <= INT32_MAX) {
#pragma unroll
        for (int row = 0; row < RUN; row++)
            store(row, (int)frame.dst.step);
        return;
    }
#pragma unroll 1
    for (int row = 0; row < rows; row++)
        store(row, frame.dst.step);
}

template <int FRAMES, typename Form>
static __global__ __launch_bounds__(
    Form::THREADS,
    blocks_an_sm(Form::BLOCKS_AN_SM,
                 (Form::BLOCKS_AN_SM + 1) /
                     2)) void filter_floats(const with_frames<float_plan, float_frame, FRAMES> grid)
{
    const float_plan &plan = grid.plan;
    int index;
    const float_frame &frame = grid.frames.find_item(index);
    typedef typename Form::Sum Sum;
    extern __shared__ double shared[];
    Sum *const tile = (Sum *)shared;
    int *const table =
        (int *)(tile +
                Form::PITCH * (Form::SEPARABLE ? TILE_ROWS : TILE_ROWS - 1 + plan.block.height));
    const cvg_footprint box = plan.pass.footprint;
    const int x = (unsigned)index % frame.tiles_across * plan.tile_cols;
    const int y = (unsigned)index / frame.tiles_across * TILE_ROWS;
    const int cols = min(plan.tile_cols, frame.dst.cols - x);
    const int channel = threadIdx.x / WARP % Form::CHANNELS;
    const int run_x = threadIdx.x / WARP / Form::CHANNELS * RUN;
    Sum *const own = tile + threadIdx.x % WARP * Form::PITCH + run_x * Form::CHANNELS + channel;
    const int padded_width = cvg_align(box.width, CVG_TAP_CHUNK);
    prefetch_area(frame.src, {x, y, cols, min(TILE_ROWS, frame.src.rows - y)});
    await_earlier_work();

    Sum sums[RUN] = {};
    for (int2 first = {0, 0};;) {
        const int width = min(plan.block.width, box.width - first.x);
        const int height = min(plan.block.height, box.height - first.y);
        fill_tile<Form>(plan, frame.src, x - box.anchor_x + first.x, y - box.anchor_y + first.y,
                        cols + width - 1, TILE_ROWS - 1 + height, table, tile);
        __syncthreads();
        const Sum *taps = (const Sum *)plan.taps.rows + channel * plan.taps.stride +
                          first.y * padded_width + first.x;
        const Sum *line = own;
#pragma unroll 1
        for (int row = 0; row < (Form::SEPARABLE ? 1 : height) && run_x < cols;
             row++, line += Form::PITCH, taps += padded_width)
            run_taps([&](int i) { return line[i * Form::CHANNELS]; }, taps, width, sums);
        __syncthreads();
        if ((first.x += width) == box.width)
            first = {0, first.y + height};
        if (Form::SEPARABLE || first.y == box.height)
            break;
    }

    if (run_x < cols) {
#pragma unroll
        for (int i = 0; i < RUN; i++)
            own[i * Form::CHANNELS] = sums[i];
    }
    __syncthreads();
    with_type<Sum>(frame.dst.depth, [&](auto pixel) {
        store_tile<Form, decltype(pixel)>(plan, frame, tile, x, y, cols);
    });
}

template <typename Form>
static int launch_form(float_plan &plan, cvg_frame_pairs frames, void *stream)
{
    const cvg_footprint box = plan.pass.footprint;
    const size_t row_bytes = Form::PITCH * sizeof(typename Form::Sum);
    const int most_rows =
        cvg_min(MOST_SHARED_BYTES / (row_bytes + sizeof(int)) - (TILE_ROWS - 1), 16);
    plan.block.width =
        box.width <= CVG_FUSED_WIDTH ? box.width : CVG_FUSED_WIDTH / CVG_TAP_CHUNK * CVG_TAP_CHUNK;
    plan.block.height = Form::SEPARABLE
                            ? box.height
                            : cvg_ceil_div(box.height, cvg_ceil_div(box.height, most_rows));
    plan.tile_cols = (Form::COLUMNS / Form::CHANNELS - (plan.block.width - 1)) / RUN * RUN;
    const size_t table_rows = TILE_ROWS - 1 + plan.block.height;
    const size_t bytes =
        table_rows * sizeof(int) + (Form::SEPARABLE ? (size_t)TILE_ROWS : table_rows) * row_bytes;
    float_frame tiled[CVG_MOST_TOGETHER];
    for (int i = 0; i < frames.count; i++)
        tiled[i] = {frames.items[i], cvg_ceil_div(frames.items[i].dst.cols, plan.tile_cols)};
    return launch_on_frames<float_plan, float_frame>(
        KERNEL_PAIR(filter_floats, Form), plan, tiled, frames.count,
        [](const float_frame &frame) {
            return (size_t)frame.tiles_across * cvg_ceil_div(frame.dst.rows, TILE_ROWS);
        },
        Form::THREADS, bytes, stream);
}

template <typename Sum, bool SEPARABLE>
static int launch_channels(float_plan &plan, cvg_frame_pairs frames, void *stream)
{
    static int (*const forms[])(float_plan &, cvg_frame_pairs, void *) = {
        launch_form<float_form<Sum, 1, SEPARABLE>>, launch_form<float_form<Sum, 2, SEPARABLE>>,
        launch_form<float_form<Sum, 3, SEPARABLE>>, launch_form<float_form<Sum, 4, SEPARABLE>>};
    return forms[frames.items->src.channels - 1](plan, frames, stream);
}

int cvg_launch_float_filter(const cvg_filter_pass *pass, const cvg_float_taps *taps,
                            cvg_frame_pairs frames, void *stream)
{
    static int (*const forms[2][2])(float_plan &, cvg_frame_pairs, void *) = {
        {launch_channels<float, false>, launch_channels<float, true>},
        {launch_channels<double, false>, launch_channels<double, true>}};
    float_plan plan = {*pass, *taps, 0, {}};
    return forms[taps->wide][taps->separable](plan, frames, stream);
}
