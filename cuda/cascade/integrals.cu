/* The integral images of an entire level, and the scan on them with a thread for each window. */
#include <cub/warp/warp_scan.cuh>

#include "cascade/marks.cuh"

enum { THREADS = 128, WARPS = THREADS / WARP };

struct integral_plan {
    cvg_mat grey;
    cvg_tile_shape shape;
    uint32_t *planes;
    bool rising;
};

/* A warp a row. */
static __global__ __launch_bounds__(THREADS) void sum_rows(const integral_plan plan)
{
    __shared__ cub::WarpScan<uint32_t>::TempStorage storage[WARPS];
    const cvg_tile_shape &shape = plan.shape;
    const int y = blockIdx.x * WARPS + threadIdx.x / WARP;
    await_earlier_work();
    if (y >= shape.rows)
        return;
    uint32_t before[2] = {};
    for (int first = 0, x = threadIdx.x % WARP; first < shape.cols; first += WARP, x += WARP) {
        const uint32_t pixel =
            y > 0 && x < plan.grey.cols ? *(const uint8_t *)cvg_mat_at(&plan.grey, x, y - 1) : 0;
#pragma unroll
        for (int squared = 0; squared < 2; squared++) {
            uint32_t sum, total;
            cub::WarpScan<uint32_t>(storage[threadIdx.x / WARP])
                .ExclusiveSum(squared ? pixel * pixel : pixel, sum, total);
            if (x < shape.cols)
                plan.planes[cvg_tile_offset(&shape, x, y + squared * shape.squares_row)] =
                    before[squared] + sum;
            before[squared] += total;
        }
    }
}

/* A thread a column of either plane. */
static __global__ __launch_bounds__(THREADS) void sum_columns(const integral_plan plan)
{
    enum { BATCH = 16 };
    const cvg_tile_shape &shape = plan.shape;
    const int task = blockIdx.x * THREADS + threadIdx.x;
    await_earlier_work();
    if (task >= 2 * shape.cols)
        return;
    uint32_t *const column = plan.planes + cvg_tile_offset(&shape, task % shape.cols,
                                                           task / shape.cols * shape.squares_row);
    uint32_t sum = 0;
    for (int y = 0; y < shape.rows; y += BATCH) {
        uint32_t values[BATCH];
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            values[i] = column[min(y + i, shape.rows - 1) * shape.pitch];
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            if (y + i < shape.rows)
                column[(y + i) * shape.pitch] = sum += values[i];
    }
}

static __global__ __launch_bounds__(THREADS) void sweep_diagonals(const integral_plan plan)
{
    const int diagonal = blockIdx.x * THREADS + threadIdx.x;
    await_earlier_work();
    if (diagonal < cvg_tile_diagonals(&plan.shape))
        cvg_tile_sweep_diagonal(&plan.shape, plan.planes, diagonal, plan.rising);
}

int cvg_launch_integrals(const cvg_mat *grey, const cvg_tile_shape *shape, uint32_t *planes,
                         void *stream)
{
    integral_plan plan = {*grey, *shape, planes, true};
    int error = launch(sum_rows, cvg_ceil_div(shape->rows, WARPS), THREADS, 0, plan, stream);
    if (!error)
        error =
            launch(sum_columns, cvg_ceil_div(2 * shape->cols, THREADS), THREADS, 0, plan, stream);
    for (int sweep = 0; sweep < 2 && !error; sweep++, plan.rising = false)
        error = launch(sweep_diagonals, cvg_ceil_div(cvg_tile_diagonals(shape), THREADS), THREADS,
                       0, plan, stream);
    return error;
}

static __global__ __launch_bounds__(THREADS) void scan_windows(const cvg_integral_scan scan)
{
    const int across = cvg_ceil_div(scan.level.cols, WARP);
    const int index = blockIdx.x * WARPS + threadIdx.x / WARP;
    const int segment = index % across;
    const int row = index / across;
    const int col = segment * WARP + threadIdx.x % WARP;
    await_earlier_work();
    if (row >= scan.level.rows)
        return;
    const bool marked = col < scan.level.cols && cvg_scan_window_on_integrals(&scan, col, row);
    store_marks(scan.out, scan.level, row, segment, __ballot_sync(ALL_LANES, marked));
}

int cvg_launch_integral_scan(const cvg_integral_scan *scan, void *stream)
{
    const int segments = cvg_ceil_div(scan->level.cols, WARP) * scan->level.rows;
    return launch(scan_windows, cvg_ceil_div(segments, WARPS), THREADS, 0, *scan, stream);
}
