/* The filter for every type and size, in float or double.
 *
 * A thread block makes 32 rows of a tile. First its threads stand along a row, so that their loads
 * coalesce, and fill shared memory: with sums down the columns for a separable kernel, or with the
 * input for a 2D one. Then they stand down a column, and each runs the rows of taps along 16 pixels
 * of one channel. A 2D kernel too large for shared memory is taken a block of taps at a time. */
#include "core/kernel.cuh"
#include "filter/plan.h"

enum { RUN = 16, TILE_ROWS = 2 * RUN, MOST_THREADS = 512 };

struct float_plan {
    cvg_filter_pass pass;
    cvg_float_taps taps;
    cvg_mat original;
    int tile_cols;  /* pixels */
    cvg_size block; /* of taps */
    int pitch, table_rows;
};

/* Calls `work` with a value of the depth's type. */
template <typename Sum, typename Work>
static __device__ __forceinline__ void with_type(cvg_depth depth, Work work)
{
    if (depth == CVG_8U)
        work(uint8_t());
    else if (depth == CVG_16U)
        work(uint16_t());
    else if (depth == CVG_16S)
        work(int16_t());
    else if (depth == CVG_32F || sizeof(Sum) == sizeof(float))
        work(float());
    else if (depth == CVG_32S)
        work(int32_t());
    else
        work(double());
}

template <typename T, typename Sum>
static __device__ __forceinline__ T rounded(Sum value)
{
    if (T(0.5) != 0)
        return (T)value;
    const int whole = sizeof(Sum) == sizeof(float) ? __float2int_rn(value) : __double2int_rn(value);
    if (sizeof(T) == sizeof(int))
        return (T)whole;
    const int low = T(-1) < 0 ? INT16_MIN : 0;
    return (T)min(max(whole, low), low + (sizeof(T) == 1 ? UINT8_MAX : UINT16_MAX));
}

/* sums[i] += taps[k] * input(i + k). A zero tap is skipped, so that it cannot spread a NaN. */
template <typename Sum, typename Input>
static __device__ __forceinline__ void run_taps(Input input, const Sum *taps, int count,
                                                Sum (&sums)[RUN])
{
    struct __align__(16) chunk
    {
        Sum taps[CVG_TAP_CHUNK];
    };
    Sum window[RUN - 1 + CVG_TAP_CHUNK];
#pragma unroll
    for (int i = 0; i < RUN - 1; i++)
        window[i] = input(i);
#pragma unroll 1
    for (int first = 0;;) {
        const chunk now = *(const chunk *)(taps + first);
#pragma unroll
        for (int k = 0; k < CVG_TAP_CHUNK; k++)
            if (first + k < count)
                window[RUN - 1 + k] = input(first + RUN - 1 + k);
#pragma unroll
        for (int k = 0; k < CVG_TAP_CHUNK; k++) {
            if (first + k >= count)
                return;
            if (now.taps[k] == 0)
                continue;
#pragma unroll
            for (int i = 0; i < RUN; i++)
                sums[i] = fma(now.taps[k], window[i + k], sums[i]);
        }
        if ((first += CVG_TAP_CHUNK) >= count)
            return;
#pragma unroll
        for (int i = 0; i < RUN - 1; i++)
            window[i] = window[i + CVG_TAP_CHUNK];
    }
}

/* `rows` holds the address of each input row in the parent, or null for the constant. */
template <typename T, typename Sum, bool SEPARABLE>
static __device__ __forceinline__ void fill_tile(const float_plan &plan, const T *const *rows,
                                                 int row_count, int x, int cols, Sum *tile)
{
    const cvg_filter_pass &pass = plan.pass;
    const int channels = pass.src.channels;
    const int elements = cols * channels;
    for (int task = threadIdx.x; task < 2 * elements; task += blockDim.x) {
        const bool lower = task >= elements;
        const int element = lower ? task - elements : task;
        const int channel = element % channels;
        const int column = cvg_parent_column(&pass.src, x + element / channels, pass.border_x);
        const int offset = column * channels + channel;
        const Sum constant = (Sum)pass.border_value[channel];
        const int top = !lower ? 0 : SEPARABLE ? RUN : row_count / 2;
        const auto input = [&](int row) {
            const T *const pixels = rows[top + row];
            return pixels && column >= 0 ? (Sum)__ldg(pixels + offset) : constant;
        };
        Sum *const out = tile + top * plan.pitch + element;
        if (SEPARABLE) {
            Sum sums[RUN] = {};
            run_taps(input, (const Sum *)plan.taps.columns + channel * plan.taps.column_stride,
                     pass.footprint.height, sums);
#pragma unroll
            for (int i = 0; i < RUN; i++)
                out[i * plan.pitch] = sums[i];
            continue;
        }
        const int count = lower ? row_count - top : row_count / 2;
        for (int first = 0; first < count; first += RUN + 4) {
            Sum values[RUN + 4];
#pragma unroll
            for (int i = 0; i < RUN + 4; i++)
                if (first + i < count)
                    values[i] = input(first + i);
#pragma unroll
            for (int i = 0; i < RUN + 4; i++)
                if (first + i < count)
                    out[(first + i) * plan.pitch] = values[i];
        }
    }
}

template <typename T, typename Sum>
static __device__ __forceinline__ void store_tile(const float_plan &plan, const Sum *tile, int x,
                                                  int y, int cols)
{
    const cvg_filter_pass &pass = plan.pass;
    const int channels = pass.dst.channels;
    const int half = blockDim.x / 2;
    const int top = threadIdx.x >= half ? RUN : 0;
    const int element = threadIdx.x - (top ? half : 0);
    const int channel = element % channels;
    const int rows = pass.dst.rows - y - top;
    if (element >= cols * channels)
        return;
    const size_t offset = sizeof(T) * (x * channels + element);
    char *out = (char *)pass.dst.data + (y + top) * pass.dst.step + offset;
    if (pass.kept_channels >> channel & 1) {
        const char *const in =
            (const char *)plan.original.data + (y + top) * plan.original.step + offset;
#pragma unroll 4
        for (int row = 0; row < min(rows, RUN); row++, out += pass.dst.step)
            *(T *)out = __ldg((const T *)(in + row * plan.original.step));
        return;
    }
    const Sum scale = (Sum)pass.scale[channel];
    const Sum delta = (Sum)pass.delta[channel];
    const bool half_up = T(-1) > 0 && pass.half_up >> channel & 1;
    tile += top * plan.pitch + element;
#pragma unroll
    for (int row = 0; row < RUN; row++, out += pass.dst.step) {
        const Sum value = fma(tile[row * plan.pitch], scale, delta);
        if (row < rows)
            *(T *)out = rounded<T>(half_up ? floor(value + Sum(0.5)) : value);
    }
}

template <typename Sum, bool SEPARABLE>
static __global__ __launch_bounds__(MOST_THREADS, sizeof(Sum) == sizeof(float)
                                                      ? 2
                                                      : 1) void filter_floats(const float_plan plan)
{
    extern __shared__ const char *rows[];
    Sum *const tile = (Sum *)(rows + plan.table_rows);
    const cvg_filter_pass &pass = plan.pass;
    const cvg_footprint box = pass.footprint;
    const int channels = pass.src.channels;
    const int across = cvg_ceil_div(pass.dst.cols, plan.tile_cols);
    const int x = blockIdx.x % across * plan.tile_cols;
    const int y = blockIdx.x / across * TILE_ROWS;
    const int cols = min(plan.tile_cols, pass.dst.cols - x);
    const int channel = threadIdx.x / WARP % channels;
    const int run_x = threadIdx.x / WARP / channels * RUN;
    Sum *const own = tile + threadIdx.x % WARP * plan.pitch + run_x * channels + channel;
    const int padded_width = cvg_align(box.width, CVG_TAP_CHUNK);
    const char *const origin =
        (const char *)cvg_mat_at(&pass.src, -pass.src.parent.left, -pass.src.parent.top);
    await_earlier_work();

    Sum sums[RUN] = {};
    for (int2 first = {0, 0};;) {
        const int width = min(plan.block.width, box.width - first.x);
        const int height = min(plan.block.height, box.height - first.y);
        for (int row = threadIdx.x; row < TILE_ROWS - 1 + height; row += blockDim.x) {
            const int at =
                cvg_parent_row(&pass.src, y - box.anchor_y + first.y + row, pass.border_y);
            rows[row] = at < 0 ? NULL : origin + at * pass.src.step;
        }
        __syncthreads();
        with_type<Sum>(pass.src.depth, [&](auto pixel) {
            typedef decltype(pixel) T;
            fill_tile<T, Sum, SEPARABLE>(plan, (const T *const *)rows, TILE_ROWS - 1 + height,
                                         x - box.anchor_x + first.x, cols + width - 1, tile);
        });
        __syncthreads();
        const Sum *const taps = (const Sum *)plan.taps.rows + channel * plan.taps.row_stride +
                                first.y * padded_width + first.x;
        for (int row = 0; row < (SEPARABLE ? 1 : height) && run_x < cols; row++) {
            const Sum *const line = own + row * plan.pitch;
            run_taps([&](int i) { return line[i * channels]; }, taps + row * padded_width, width,
                     sums);
        }
        __syncthreads();
        if ((first.x += width) == box.width)
            first = {0, first.y + height};
        if (SEPARABLE || first.y == box.height)
            break;
    }

#pragma unroll
    for (int i = 0; i < RUN; i++)
        own[i * channels] = sums[i];
    __syncthreads();
    with_type<Sum>(pass.dst.depth,
                   [&](auto pixel) { store_tile<decltype(pixel), Sum>(plan, tile, x, y, cols); });
}

/* Sets what follows from the tile's and the block's size, and returns the shared memory. */
static size_t lay_out(float_plan &plan)
{
    plan.pitch = (plan.tile_cols + plan.block.width - 1) * plan.pass.src.channels | 1;
    plan.table_rows = TILE_ROWS - 1 + plan.block.height;
    const size_t tile_rows = plan.taps.separable ? TILE_ROWS : plan.table_rows;
    return plan.table_rows * sizeof(char *) +
           tile_rows * plan.pitch * (plan.taps.wide ? sizeof(double) : sizeof(float));
}

int cvg_launch_float_filter(const cvg_filter_pass *pass, const cvg_float_taps *taps,
                            const cvg_mat *original, void *stream)
{
    const int channels = pass->src.channels;
    float_plan plan = {*pass,
                       *taps,
                       *original,
                       channels == 1 ? 128 : 64,
                       {pass->footprint.width, pass->footprint.height},
                       0,
                       0};
    while (lay_out(plan) > MOST_SHARED_BYTES) {
        cvg_size &block = plan.block;
        if (!taps->separable && block.height > 16)
            block.height = cvg_ceil_div(block.height, 2);
        else if (!taps->separable && block.width > (plan.tile_cols > RUN ? 32 : 16))
            block.width = (int)cvg_align(block.width / 2, CVG_TAP_CHUNK);
        else if (plan.tile_cols > RUN)
            plan.tile_cols /= 2;
        else
            return cudaErrorInvalidConfiguration;
    }
    const auto kernel =
        taps->wide ? (taps->separable ? filter_floats<double, true> : filter_floats<double, false>)
                   : (taps->separable ? filter_floats<float, true> : filter_floats<float, false>);
    const size_t blocks = (size_t)cvg_ceil_div(pass->dst.cols, plan.tile_cols) *
                          cvg_ceil_div(pass->dst.rows, TILE_ROWS);
    return launch(kernel, blocks, 2 * plan.tile_cols * channels, lay_out(plan), plan, stream);
}
