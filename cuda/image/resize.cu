/* cv::resize. A thread keeps the taps of its columns and walks down a few rows, whose taps its
 * thread block shares. A row is taken as values, whatever its channels. */
#include "core/frames.cuh"
#include "image/exact_taps.cuh"
#include "image/resize.h"
#include "image/values.cuh"

constexpr int THREADS = 128, MOST_ROWS = 16;

struct resize_plan {
    int rows;  /* of a thread block */
    int lanes; /* that share an average: 1 or a warp */
};

template <int CAPACITY>
using resize_grid = with_frames<resize_plan, cvg_resizing, CAPACITY>;
using resize_kernels = kernel_pair<resize_plan, cvg_resizing>;

template <typename Value>
static __device__ __forceinline__ Value rounded(float value)
{
    if constexpr (std::is_same_v<Value, float>)
        return value;
    constexpr int low = std::is_signed_v<Value> ? INT16_MIN : 0;
    return (Value)max(min(__float2int_rn(value), low + (1 << 8 * min((int)sizeof(Value), 2)) - 1),
                      low);
}

static __host__ __device__ int blocks_across(const cvg_mat &dst, int values_a_block)
{
    return cvg_ceil_div(dst.cols * dst.channels, values_a_block);
}

/* Two samples and their weights. The three ways to blend follow. */
template <typename Weight>
struct __align__(16) sample_pair {
    int first, second;
    Weight weights[2];
};

template <typename Value>
struct pick {
    using tap = sample_pair<int>;
    enum { READS_PAIRS = false };

    static __device__ tap find(const cvg_resizing &, cvg_resize_axis axis, int target, int length,
                               bool)
    {
        const int index = min(__double2int_rd(target * axis.ratio), length - 1);
        return {index, index, {}};
    }

    static __device__ __forceinline__ Value across(tap, Value left, Value)
    {
        return left;
    }

    static __device__ __forceinline__ Value down(tap, Value above, Value)
    {
        return above;
    }
};

template <typename Value>
struct blend {
    using Weight = std::conditional_t<sizeof(Value) == 1, int, float>;
    using tap = sample_pair<Weight>;
    enum { READS_PAIRS = true };

    /* Past the first or last row, OpenCV keeps the weights and repeats the row. */
    static __device__ tap find(const cvg_resizing &frame, cvg_resize_axis axis, int target,
                               int length, bool is_row)
    {
        float share = (float)(cvg_product64(target + 0.5, axis.ratio) - 0.5);
        int index = __float2int_rd(share);
        share -= index;
        if (frame.method == CVG_BLEND_EDGES) {
            index = __double2int_rd(target * axis.ratio);
            share = (float)(target + 1 - cvg_product64(index + 1, axis.factor));
            share = share <= 0 ? 0 : share - floorf(share);
        }
        if (!is_row && (index < 0 || index >= length - 1)) {
            share = 0;
            index = max(index, 0);
        }
        const int first = max(min(index, length - 1), 0),
                  second = max(min(index + 1, length - 1), 0);
        if constexpr (sizeof(Value) == 1)
            return {
                first, second, {__float2int_rn((1 - share) * 2048), __float2int_rn(share * 2048)}};
        else
            return {first, second, {1 - share, share}};
    }

    static __device__ __forceinline__ Weight across(tap x, Value left, Value right)
    {
        if constexpr (sizeof(Value) == 1)
            return (left * x.weights[0] + right * x.weights[1]) >> 4;
        else /* a last column that is infinite stays so */
            return x.first == x.second
                       ? left
                       : cvg_product(left, x.weights[0]) + cvg_product(right, x.weights[1]);
    }

    static __device__ __forceinline__ Value down(tap y, Weight above, Weight below)
    {
        if constexpr (sizeof(Value) == 1)
            return (__umulhi(above, y.weights[0] << 16) + __umulhi(below, y.weights[1] << 16) +
                    2) >>
                   2;
        else
            return rounded<Value>(cvg_product(above, y.weights[0]) +
                                  cvg_product(below, y.weights[1]));
    }
};

template <typename Value>
struct blend_exactly {
    using Sum = std::conditional_t<sizeof(Value) == 1, int, int64_t>;
    using tap = sample_pair<int>;
    enum { READS_PAIRS = true, BITS = 8 * sizeof(Value) };

    static __device__ tap find(const cvg_resizing &, cvg_resize_axis axis, int target, int length,
                               bool)
    {
        const exact_tap found = find_exact_tap(target, axis.ratio, length, 1 << BITS);
        return {max(found.index, 0),
                min(found.index + 1, length - 1),
                {(1 << BITS) - found.weight, found.weight}};
    }

    static __device__ __forceinline__ Sum across(tap x, Value left, Value right)
    {
        return (Sum)left * x.weights[0] + (Sum)right * x.weights[1];
    }

    static __device__ __forceinline__ Value down(tap y, Sum above, Sum below)
    {
        return (Value)((above * y.weights[0] + below * y.weights[1] + ((Sum)1 << (2 * BITS - 1))) >>
                       2 * BITS);
    }
};

/* The address is hidden from the compiler, which would else multiply again for every load. */
template <typename Value>
static __device__ __forceinline__ const Value *row_of(const cvg_mat &mat, int y)
{
    const char *row = (const char *)mat.data + y * mat.step;
    asm("" : "+l"(row));
    return (const Value *)row;
}

/* A word's values, blended across one row of the source. */
template <typename Value, typename Method>
struct row_sums {
    enum { VALUES = 4 / sizeof(Value) };
    decltype(Method::across({}, 0, 0)) values[VALUES];

    template <typename Find>
    static __device__ __forceinline__ row_sums of(Find find)
    {
        row_sums sums;
#pragma unroll
        for (int i = 0; i < VALUES; i++)
            sums.values[i] = find(i);
        return sums;
    }

    __device__ __forceinline__ value_run<Value, VALUES> down_to(const row_sums &below,
                                                                Method::tap y) const
    {
        value_run<Value, VALUES> results;
#pragma unroll
        for (int i = 0; i < VALUES; i++)
            results.set(i, Method::down(y, values[i], below.values[i]));
        return results;
    }
};

/* A thread's results: one word of each row. */
template <typename Value, typename Method>
struct result_column {
    const Method::tap *row_taps;
    int rows;
    char *out;
    size_t step;
    int valid;

    /* An enlargement keeps each row's sums for the next results. Else few rows are used twice, and
     * it is better to have many reads under way. */
    template <typename SumRow>
    __device__ __forceinline__ void make(bool repeats_rows, SumRow sum_row) const
    {
        if (Method::READS_PAIRS && repeats_rows) {
            int upper = row_taps->first, lower = upper;
            auto above = sum_row(upper), below = above;
#pragma unroll 1
            for (int row = 0; row < rows; row++) {
                const auto y = row_taps[row];
                if (y.first != upper)
                    above = y.first == lower ? below : sum_row(y.first);
                if (y.second != lower)
                    below = sum_row(y.second);
                upper = y.first;
                lower = y.second;
                above.down_to(below, y).write(out + row * step, valid);
            }
            return;
        }
        enum { BATCH = 4 };
#pragma unroll 1
        for (int done = 0; done < rows; done += BATCH) {
            value_run<Value, 4 / sizeof(Value)> results[BATCH];
#pragma unroll
            for (int row = 0; row < BATCH; row++) {
                const auto y = row_taps[done + row];
                const auto above = sum_row(y.first);
                results[row] = above.down_to(Method::READS_PAIRS ? sum_row(y.second) : above, y);
            }
#pragma unroll
            for (int row = 0; row < BATCH; row++)
                if (done + row < rows)
                    results[row].write(out + (done + row) * step, valid);
        }
    }
};

template <int CAPACITY, typename Value, typename Method>
static __global__
__launch_bounds__(THREADS, blocks_an_sm(8, 4)) void sample(const resize_grid<CAPACITY> grid)
{
    constexpr int VALUES = 4 / sizeof(Value);
    using tap = Method::tap;
    __shared__ tap row_taps[MOST_ROWS];
    int block;
    const cvg_resizing &frame = grid.frames.find_item(block);
    const cvg_mat &src = frame.src, &dst = frame.dst;
    const int across = blocks_across(dst, THREADS * VALUES);
    const int first = (block % across * THREADS + threadIdx.x) * VALUES;
    const int top = block / across * grid.plan.rows;
    const int rows = min(grid.plan.rows, dst.rows - top);
    if (threadIdx.x < MOST_ROWS)
        row_taps[threadIdx.x] =
            Method::find(frame, frame.y, top + min((int)threadIdx.x, rows - 1), src.rows, true);
    tap column_taps[VALUES];
    int x = first / dst.channels, channel = first - x * dst.channels;
#pragma unroll
    for (tap &each : column_taps) {
        each = Method::find(frame, frame.x, min(x, dst.cols - 1), src.cols, false);
        each.first = each.first * src.channels + channel;
        each.second = each.second * src.channels + channel;
        if (++channel == dst.channels)
            channel = 0, x++;
    }
    __syncthreads();
    await_earlier_work();
    const int valid = dst.cols * dst.channels - first;
    if (valid <= 0)
        return;
    const result_column<Value, Method> column = {
        row_taps, rows, (char *)((Value *)dst.data + first) + top * dst.step, dst.step, valid};
    const bool repeats_rows = frame.y.ratio < 1;
    if constexpr (sizeof(Value) == 1)
        if (dst.channels == 4 && rows_aligned(src, 4))
            return column.make(repeats_rows, [&](int y) {
                const uint32_t *const line = row_of<uint32_t>(src, y);
                const value_run<Value, 4> left = {__ldg(line + (unsigned)column_taps->first / 4)},
                                          right = {__ldg(line + (unsigned)column_taps->second / 4)};
                return row_sums<Value, Method>::of(
                    [&](int i) { return Method::across(*column_taps, left[i], right[i]); });
            });
    column.make(repeats_rows, [&](int y) {
        const Value *const line = row_of<Value>(src, y);
        return row_sums<Value, Method>::of([&](int i) {
            const tap at = column_taps[i];
            return Method::across(at, __ldg(line + (unsigned)at.first),
                                  __ldg(line + (unsigned)at.second));
        });
    });
}

/* The samples under one result on an axis, and their shares. */
struct sample_span {
    int first, count;
    float head, middle, tail;

    __device__ __forceinline__ float share(int index) const
    {
        return index == count - 1 ? tail : index ? middle : head;
    }
};

template <bool WHOLE>
static __device__ sample_span find_span(int target, double ratio, int length)
{
    const double begin = cvg_product64(target, ratio), end = begin + ratio;
    if (WHOLE) {
        const int first = __double2int_rn(begin);
        return {first, min(__double2int_rn(ratio), length - first), 1, 1, 1};
    }
    /* OpenCV leaves out a sample of which a thousandth or less is covered. */
    const double width = fmin(ratio, length - begin);
    const int last = min(__double2int_rd(end), length - 1);
    const int inner = min(__double2int_ru(begin), last);
    const bool has_head = inner - begin > 1e-3, has_tail = end - last > 1e-3;
    sample_span span = {inner - has_head, last - inner + has_head + has_tail};
    span.middle = (float)(1 / width);
    span.head = has_head ? (float)((inner - begin) / width) : span.middle;
    span.tail = has_tail       ? (float)(fmin(fmin(end - last, 1.0), width) / width)
                : last > inner ? span.middle
                               : span.head;
    return span;
}

template <typename Value, typename Sum>
static __device__ __forceinline__ Value mean_of_cell(const cvg_resizing &frame, Sum sum,
                                                     int64_t count)
{
    const int width = __double2int_rn(frame.x.ratio), height = __double2int_rn(frame.y.ratio);
    if (count != (int64_t)width * height)
        return rounded<Value>((float)sum / (float)count);
    if constexpr (std::is_integral_v<Sum>)
        if (width == 2 && height == 2 && frame.src.channels != 2)
            return (Value)((sum + 2) >> 2);
    return rounded<Value>((float)sum * (1 / (float)count));
}

/* A thread, or for large areas a warp, makes COUNT values of each row: one, or a pixel's. A lane
 * sums along a row of the source, and the rows are added in OpenCV's order. */
template <int CAPACITY, typename Value, bool WHOLE, int COUNT>
static __global__
__launch_bounds__(THREADS, blocks_an_sm(8, 4)) void average(const resize_grid<CAPACITY> grid)
{
    using Sum = std::conditional_t<WHOLE && std::is_integral_v<Value>, long long, float>;
    __shared__ sample_span row_spans[MOST_ROWS];
    int block;
    const cvg_resizing &frame = grid.frames.find_item(block);
    const cvg_mat &src = frame.src, &dst = frame.dst;
    const int lanes = COUNT > 1 ? 1 : grid.plan.lanes, channels = COUNT > 1 ? COUNT : dst.channels;
    const int across = blocks_across(dst, THREADS / lanes * COUNT);
    const int index = (block % across * (THREADS / lanes) + threadIdx.x / lanes) * COUNT;
    const int top = block / across * grid.plan.rows;
    const int rows = min(grid.plan.rows, dst.rows - top);
    if (threadIdx.x < rows)
        row_spans[threadIdx.x] = find_span<WHOLE>(top + threadIdx.x, frame.y.ratio, src.rows);
    const int x = index / channels, lane = threadIdx.x % lanes;
    const sample_span columns = find_span<WHOLE>(min(x, dst.cols - 1), frame.x.ratio, src.cols);
    __syncthreads();
    if (x >= dst.cols)
        return await_earlier_work();
    const char *const start =
        (const char *)((const Value *)src.data + (columns.first - x) * channels + index);
    const int end = row_spans[rows - 1].first + row_spans[rows - 1].count;
    for (int y = row_spans->first; lanes == 1 && y < end; y++)
        prefetch_line(start + y * src.step);
    await_earlier_work();
    const auto weighted = [](auto value, float share) -> Sum {
        if constexpr (WHOLE)
            return value;
        else
            return cvg_product(value, share);
    };
    const bool in_words = COUNT * sizeof(Value) == 4 && COUNT > 1 && rows_aligned(src, 4);
    for (int row = 0; row < rows; row++) {
        const sample_span lines = row_spans[row];
        Sum sums[COUNT] = {};
        for (int done = 0; done < lines.count; done += lanes) {
            const int line = min(done + lane, lines.count - 1);
            const Value *const values = (const Value *)(start + (lines.first + line) * src.step);
            Sum along[COUNT] = {};
            const auto add_up = [&](auto read) {
#pragma unroll 4
                for (int i = 0; i < columns.count; i++)
#pragma unroll
                    for (int c = 0; c < COUNT; c++)
                        along[c] += weighted(read(values + i * channels, c), columns.share(i));
            };
            if (in_words)
                add_up([](const Value *at, int c) {
                    return value_run<Value, 4 / sizeof(Value)>{__ldg((const uint32_t *)at)}[c];
                });
            else
                add_up([](const Value *at, int c) { return __ldg(at + c); });
#pragma unroll
            for (int c = 0; c < COUNT; c++) {
                const Sum share = weighted(along[c], lines.share(line));
                if (lanes == 1)
                    sums[c] += share;
                for (int i = 0; lanes > 1 && i < min(lanes, lines.count - done); i++)
                    sums[c] += __shfl_sync(ALL_LANES, share, i);
            }
        }
#pragma unroll
        for (int c = 0; c < COUNT && lane == 0; c++)
            ((Value *)((char *)dst.data + (top + row) * dst.step))[index + c] =
                WHOLE ? mean_of_cell<Value>(frame, sums[c], (int64_t)lines.count * columns.count)
                      : rounded<Value>(sums[c]);
    }
}

static int lanes_for(const cvg_resizing &frame)
{
    return frame.method >= CVG_AVERAGE_CELLS && frame.y.ratio >= 16 ? WARP : 1;
}

/* The COUNT of an average. */
static int values_together(const cvg_resizing &frame)
{
    const bool is_colour = frame.src.channels == 3 || frame.src.channels == 4;
    return frame.src.depth == CVG_8U && is_colour && lanes_for(frame) == 1 ? frame.src.channels : 1;
}

template <typename Value, int COUNT>
static resize_kernels averaging_kernels(cvg_resize_method method)
{
    if (method == CVG_AVERAGE_CELLS)
        return KERNEL_PAIR(average, Value, true, COUNT);
    return KERNEL_PAIR(average, Value, false, COUNT);
}

template <typename Value>
static resize_kernels kernels_for(const cvg_resizing &frame)
{
    const cvg_resize_method method = frame.method;
    if (method >= CVG_AVERAGE_CELLS)
        return values_together(frame) == 3   ? averaging_kernels<uint8_t, 3>(method)
               : values_together(frame) == 4 ? averaging_kernels<uint8_t, 4>(method)
                                             : averaging_kernels<Value, 1>(method);
    if constexpr (std::is_integral_v<Value>)
        if (method == CVG_BLEND_EXACTLY)
            return KERNEL_PAIR(sample, Value, blend_exactly<Value>);
    if (method == CVG_PICK)
        return KERNEL_PAIR(sample, Value, pick<Value>);
    return KERNEL_PAIR(sample, Value, blend<Value>);
}

static int launch_alike(const cvg_resizing *frames, int count, void *stream)
{
    const cvg_depth depth = frames->src.depth;
    const auto choose = depth == CVG_8U    ? kernels_for<uint8_t>
                        : depth == CVG_16U ? kernels_for<uint16_t>
                        : depth == CVG_16S ? kernels_for<int16_t>
                                           : kernels_for<float>;
    const bool averages = frames->method >= CVG_AVERAGE_CELLS;
    resize_plan plan = {MOST_ROWS, lanes_for(*frames)};
    const int values = averages ? THREADS / plan.lanes * values_together(*frames)
                                : THREADS * 4 / (int)cvg_depth_bytes(depth);
    const auto blocks = [&](const cvg_resizing &frame) {
        return (size_t)blocks_across(frame.dst, values) * cvg_ceil_div(frame.dst.rows, plan.rows);
    };
    /* Longer walks pay for their taps, as long as they leave enough blocks. */
    const size_t enough = (averages ? 16 : 8) * (size_t)multiprocessor_count();
    while (plan.rows > (averages ? 1 : 4) && blocks(*frames) * count < enough)
        plan.rows /= 2;
    return launch_on_frames(choose(*frames), plan, frames, count, blocks, THREADS, 0, stream);
}

int cvg_launch_resize(const cvg_resizing *frames, int count, void *stream)
{
    int error = cudaSuccess;
    for (int first = 0, end = 1; first < count && !error; first = end++) {
        while (end < count && frames[end].method == frames[first].method &&
               frames[end].src.depth == frames[first].src.depth &&
               lanes_for(frames[end]) == lanes_for(frames[first]) &&
               values_together(frames[end]) == values_together(frames[first]))
            end++;
        error = launch_alike(frames + first, end - first, stream);
    }
    return error;
}
