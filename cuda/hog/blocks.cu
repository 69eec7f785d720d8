/* HOG blocks. A thread block makes a band of block rows, 30 blocks wide. Each thread walks down one
 * pixel column and keeps that column's votes in registers, so there are no atomics and the sums
 * have a fixed order. After every cell row, eight threads a block combine the columns. */
#include "core/kernel.cuh"
#include "hog/plan.h"

enum {
    THREADS = 256,
    CELL = CVG_HOG_CELL,
    BINS = CVG_HOG_BINS,
    STRIP_BLOCKS = 30,
    FIRST_VOTER = 4,            /* the thread of the strip's first column; keeps float4 alignment */
    COLUMN_PITCH = THREADS + 4, /* spreads eight rows over all banks */
    TEAM = 8,                   /* threads that finish one block */
    TEAM_ROUNDS = (CVG_HOG_VALUES + TEAM - 1) / TEAM
};

struct band_plan {
    cvg_hog_plan hog;
    int strips, bands;
};

/* Registers cannot be indexed by a bin, so a cell is kept as sums that every vote adds to:
 * beyond[0] is all of it, and beyond[b] is the part that goes to bin b or further round. */
struct cell_votes {
    float beyond[BINS + 1];
};

static __device__ __forceinline__ void add_vote(cell_votes &cell, float amount,
                                                const float (&passed)[BINS])
{
    cell.beyond[0] += amount;
#pragma unroll
    for (int bin = 0; bin < BINS; bin++)
        cell.beyond[bin + 1] = fmaf(amount, passed[bin], cell.beyond[bin + 1]);
}

static __device__ __forceinline__ float bin_of(const cell_votes &cell, int bin)
{
    const float own = cell.beyond[bin] - cell.beyond[bin + 1];
    return bin == 0 ? own + cell.beyond[BINS] : own;
}

static __device__ __forceinline__ float team_sum_of_squares(const float (&values)[TEAM_ROUNDS])
{
    float sum = 0;
#pragma unroll
    for (int i = 0; i < TEAM_ROUNDS; i++)
        sum = fmaf(values[i], values[i], sum);
#pragma unroll
    for (int distance = TEAM / 2; distance; distance /= 2)
        sum += __shfl_xor_sync(ALL_LANES, sum, distance);
    return sum;
}

/* `columns` holds, for each pixel column, the bins of a block row's upper and lower cell. */
static __device__ __forceinline__ void finish_blocks(const cvg_hog_plan &plan,
                                                     const float (*columns)[COLUMN_PITCH],
                                                     float *out, int block_count)
{
    const int block = min(threadIdx.x / TEAM, STRIP_BLOCKS - 1);
    const int member = threadIdx.x % TEAM;
    float values[TEAM_ROUNDS];
#pragma unroll
    for (int round = 0; round < TEAM_ROUNDS; round++) {
        const int index = round * TEAM + member;
        const bool right = index >= 2 * BINS;
        values[round] = 0;
        if (index >= CVG_HOG_VALUES)
            continue;
        const float4 *const quads =
            (const float4 *)&columns[right ? index - 2 * BINS : index]
                                    [FIRST_VOTER + block * CELL + (right ? CVG_HOG_CELL_START : 0)];
#pragma unroll
        for (int quad = 0; quad < CVG_HOG_CELL_SPAN / 4; quad++) {
            const float4 loaded = quads[quad];
            const float votes[] = {loaded.x, loaded.y, loaded.z, loaded.w};
#pragma unroll
            for (int i = 0, x = 4 * quad; i < 4; i++, x++)
                values[round] = fmaf(
                    votes[i], right ? plan.weights[1][x + CVG_HOG_CELL_START] : plan.weights[0][x],
                    values[round]);
        }
    }

    const float first = cvg_hog_first_scale(team_sum_of_squares(values));
#pragma unroll
    for (int round = 0; round < TEAM_ROUNDS; round++)
        values[round] = fminf(values[round] * first, plan.clip);
    const float second = cvg_hog_second_scale(team_sum_of_squares(values));
    if (threadIdx.x / TEAM >= block_count)
        return;
#pragma unroll
    for (int round = 0; round < TEAM_ROUNDS; round++)
        if (round * TEAM + member < CVG_HOG_VALUES)
            out[block * CVG_HOG_VALUES + round * TEAM + member] = values[round] * second;
}

template <int COLOURS>
static __device__ __forceinline__ void load_pixel(uint32_t (&pixel)[COLOURS], const uint8_t *at)
{
#pragma unroll
    for (int c = 0; c < COLOURS; c++)
        pixel[c] = __ldg(at + c);
}

/* The eight rows after row y. Only the last can lie past the frame. */
template <int COLOURS>
static __device__ __forceinline__ void load_rows_after(uint32_t (&pixels)[CELL][COLOURS],
                                                       const cvg_mat &frame, const uint8_t *column,
                                                       int y)
{
    const uint8_t *at = column + (frame.parent.top + y) * frame.step;
#pragma unroll
    for (int row = 0; row < CELL - 1; row++)
        load_pixel(pixels[row], at += frame.step);
    const bool reflected = y + CELL == frame.rows + frame.parent.bottom;
    load_pixel(pixels[CELL - 1], reflected ? at - frame.step : at + frame.step);
}

template <int COLOURS>
static __global__ __launch_bounds__(THREADS, 2) void hog_blocks(const band_plan band)
{
    __shared__ float levels[256];
    __shared__ float neighbours[CELL][COLOURS][THREADS + 2];
    __shared__ __align__(16) float columns[2 * BINS][COLUMN_PITCH];
    const cvg_hog_plan &plan = band.hog;
    const cvg_mat &frame = plan.frame;
    const int thread = threadIdx.x;
    levels[thread] = cvg_hog_level(thread, plan.gamma);

    const int first_block = blockIdx.x % band.strips * STRIP_BLOCKS;
    const int block_count = min(STRIP_BLOCKS, plan.block_cols - first_block);
    const int band_index = blockIdx.x / band.strips;
    const int band_rows = plan.blocks.rows / band.bands;
    const int longer_bands = plan.blocks.rows % band.bands;
    const int first_row = band_index * band_rows + min(band_index, longer_bands);
    const int end_row = first_row + band_rows + (band_index < longer_bands);

    const int x = min(max(first_block * CELL + thread - FIRST_VOTER, -1), frame.cols);
    const uint8_t *const column =
        cvg_parent_origin(&frame) +
        (size_t)cvg_parent_column(&frame, x, CVG_BORDER_REFLECT_101) * frame.channels;

    await_earlier_work();
    uint32_t top[2][COLOURS], ahead[CELL][COLOURS];
#pragma unroll
    for (int row = 0; row < 2; row++)
        load_pixel(top[row],
                   column + frame.step * cvg_parent_row(&frame, first_row * CELL - 1 + row,
                                                        CVG_BORDER_REFLECT_101));
    load_rows_after(ahead, frame, column, first_row * CELL);
    __syncthreads();

    float own[CELL + 2][COLOURS]; /* this column, from the row above the cell to the row below */
#pragma unroll
    for (int c = 0; c < COLOURS; c++) {
        own[CELL][c] = levels[top[0][c]];
        own[CELL + 1][c] = levels[top[1][c]];
    }
    cell_votes opening[2] = {}; /* the two cells of the block whose upper half this is */
    for (int cell_row = first_row; cell_row <= end_row; cell_row++) {
#pragma unroll
        for (int c = 0; c < COLOURS; c++) {
            own[0][c] = own[CELL][c];
            own[1][c] = own[CELL + 1][c];
#pragma unroll
            for (int row = 0; row < CELL; row++)
                own[row + 2][c] = levels[ahead[row][c]];
#pragma unroll
            for (int row = 0; row < CELL; row++)
                neighbours[row][c][thread + 1] = own[row + 1][c];
        }
        if (cell_row < end_row)
            load_rows_after(ahead, frame, column, (cell_row + 1) * CELL);
        __syncthreads();

        cell_votes closing[2] = {opening[0], opening[1]};
        opening[0] = opening[1] = cell_votes{};
#pragma unroll
        for (int row = 0; row < CELL; row++) {
            cvg_gradient gradient;
#pragma unroll
            for (int c = 0; c < COLOURS; c++) {
                const cvg_gradient channel =
                    cvg_hog_gradient(neighbours[row][c][thread + 2] - neighbours[row][c][thread],
                                     own[row + 2][c] - own[row][c]);
                gradient = c == 0 ? channel : cvg_hog_stronger(gradient, channel);
            }
            const float direction = cvg_hog_direction(gradient);
            const float magnitude = cvg_hog_sqrt(gradient.energy);
            float passed[BINS];
#pragma unroll
            for (int bin = 0; bin < BINS; bin++)
                passed[bin] = __saturatef(direction - bin);

            add_vote(opening[0], magnitude * plan.weights[0][row], passed);
            add_vote(closing[1], magnitude * plan.weights[1][row + CELL], passed);
            if (row >= CVG_HOG_CELL_START)
                add_vote(opening[1], magnitude * plan.weights[1][row], passed);
            else
                add_vote(closing[0], magnitude * plan.weights[0][row + CELL], passed);
        }
#pragma unroll
        for (int index = 0; index < 2 * BINS; index++)
            columns[index][thread] = bin_of(closing[index / BINS], index % BINS);
        __syncthreads();

        if (cell_row > first_row)
            finish_blocks(plan, columns,
                          (float *)((char *)plan.blocks.data + (cell_row - 1) * plan.blocks.step) +
                              first_block * CVG_HOG_VALUES,
                          block_count);
    }
}

int cvg_launch_hog_blocks(const cvg_hog_plan *plan, void *stream)
{
    /* A band repeats one cell row of the next, so there are only as many as fill the GPU once. */
    const int strips = cvg_ceil_div(plan->block_cols, STRIP_BLOCKS);
    const int bands = cvg_min(cvg_max(2 * multiprocessor_count() / strips, 1), plan->blocks.rows);
    const band_plan band = {*plan, strips, bands};
    return launch(plan->frame.channels == 1 ? hog_blocks<1> : hog_blocks<3>, (size_t)strips * bands,
                  THREADS, 0, band, stream);
}
