/* Dalal and Triggs' HOG blocks. A thread block makes a tile of block rows, 30 blocks wide. Each
 * thread walks down one pixel column and keeps that column's votes in registers, so there are no
 * atomics and the sums have a fixed order. After every cell row, eight threads a block combine the
 * columns. */
#ifndef CVG_CUDA_HOG_COLUMN_VOTES_CUH
#define CVG_CUDA_HOG_COLUMN_VOTES_CUH

#include "core/kernel.cuh"
#include "hog/blocks.h"

enum {
    THREADS = 256,
    CELL = CVG_HOG_CELL,
    BINS = CVG_HOG_BINS,
    STRIP_BLOCKS = CVG_HOG_STRIP_BLOCKS,
    FIRST_VOTER = 4,            /* the thread of the strip's first column; keeps float4 alignment */
    COLUMN_PITCH = THREADS + 4, /* spreads eight rows over all banks */
    TEAM = 8,                   /* threads that finish one block */
    TEAM_ROUNDS = (CVG_HOG_VALUES + TEAM - 1) / TEAM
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
static __device__ __forceinline__ void
finish_blocks(const cvg_hog_job &plan, const float (*columns)[COLUMN_PITCH], float *out)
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

    float second = 1;
    if (plan.hog.normalize) {
        const float first = cvg_hog_first_scale(team_sum_of_squares(values), CVG_HOG_VALUES);
#pragma unroll
        for (int round = 0; round < TEAM_ROUNDS; round++)
            values[round] = fminf(values[round] * first, plan.hog.clip);
        second = cvg_hog_second_scale(team_sum_of_squares(values));
    }
    if (!out)
        return;
#pragma unroll
    for (int round = 0; round < TEAM_ROUNDS; round++)
        if (round * TEAM + member < CVG_HOG_VALUES)
            out[round * TEAM + member] = values[round] * second;
}

/* One pixel on its way from memory: a byte for each colour, or one aligned word. */
template <int BYTES>
struct raw_pixel {
    enum { COLOURS = BYTES == 1 ? 1 : 3, PARTS = BYTES == 3 ? 3 : 1 };
    uint32_t parts[PARTS];

    __device__ __forceinline__ void load(const uint8_t *at)
    {
#pragma unroll
        for (int c = 0; c < PARTS; c++)
            parts[c] = BYTES == 4 ? __ldg((const uint32_t *)at) : __ldg(at + c);
    }

    __device__ __forceinline__ uint32_t colour(int c) const
    {
        return BYTES == 4 ? __byte_perm(parts[0], 0, 0x4440 + c) : parts[c % PARTS];
    }
};

/* The rows from y on. `column` is in the parent's first row. */
template <bool ONE_IMAGE, int BYTES, int COUNT>
static __device__ __forceinline__ void load_rows(raw_pixel<BYTES> (&pixels)[COUNT],
                                                 const cvg_mat &image, const uint8_t *column, int y)
{
    if (y >= -image.parent.top && y + COUNT <= image.rows + image.parent.bottom) {
        const uint8_t *at = column + (image.parent.top + y) * image.step;
#pragma unroll
        for (int row = 0; row < COUNT; row++, at += image.step)
            pixels[row].load(at);
        return;
    }
    const auto row_at = [&](int row) {
        return cvg_parent_row(&image, y + row, CVG_BORDER_REFLECT_101);
    };
    const int own = ONE_IMAGE ? row_at(threadIdx.x % COUNT) : 0;
#pragma unroll
    for (int row = 0; row < COUNT; row++)
        pixels[row].load(column +
                         (ONE_IMAGE ? __shfl_sync(ALL_LANES, own, row) : row_at(row)) * image.step);
}

/* Adds this column's eight votes. That closes a block row, whose bins go to `columns`. */
template <int COLOURS>
static __device__ __forceinline__ void
vote_cell_row(const cvg_hog_job &plan, const float (*neighbours)[COLOURS][THREADS + 2],
              const float (&own)[CELL + 2][COLOURS], cell_votes (&opening)[2],
              float (*columns)[COLUMN_PITCH])
{
    const int thread = threadIdx.x;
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
        const float direction = cvg_hog_direction(gradient, BINS, false);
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
}

/* A thread's part in a tile. The tile's columns may be those of several images, side by side. */
struct tile_part {
    cvg_point start; /* this thread's column, and the tile's first row */
    int block_rows, block_cols;
    float *out; /* the first row's block of this thread's team, or null */
    size_t row_step;
};

template <int BYTES, bool ONE_IMAGE>
static __device__ __forceinline__ void walk_tile(const cvg_hog_job &plan, const cvg_mat &image,
                                                 tile_part part)
{
    enum { COLOURS = raw_pixel<BYTES>::COLOURS };
    __shared__ float levels[256];
    __shared__ float neighbours[CELL][COLOURS][THREADS + 2];
    __shared__ __align__(16) float columns[2 * BINS][COLUMN_PITCH];
    const int thread = threadIdx.x;
    levels[thread] = cvg_hog_level(thread, plan.hog.gamma);
    const bool warp_votes = thread / WARP * WARP < FIRST_VOTER + (part.block_cols + 1) * CELL;
    const uint8_t *const column =
        cvg_parent_origin(&image) +
        (size_t)cvg_parent_column(&image, part.start.x, CVG_BORDER_REFLECT_101) * image.channels;

    await_earlier_work();
    raw_pixel<BYTES> top[2], ahead[CELL];
    load_rows<ONE_IMAGE>(top, image, column, part.start.y - 1);
    load_rows<ONE_IMAGE>(ahead, image, column, part.start.y + 1);
    __syncthreads();

    float own[CELL + 2][COLOURS]; /* this column, from the row above the cell to the row below */
#pragma unroll
    for (int c = 0; c < COLOURS; c++) {
        own[CELL][c] = levels[top[0].colour(c)];
        own[CELL + 1][c] = levels[top[1].colour(c)];
    }
    cell_votes opening[2] = {}; /* the two cells of the block whose upper half this is */
    for (int cell_row = 0; cell_row <= part.block_rows; cell_row++) {
#pragma unroll
        for (int c = 0; c < COLOURS; c++) {
            own[0][c] = own[CELL][c];
            own[1][c] = own[CELL + 1][c];
#pragma unroll
            for (int row = 0; row < CELL; row++)
                own[row + 2][c] = levels[ahead[row].colour(c)];
#pragma unroll
            for (int row = 0; row < CELL; row++)
                neighbours[row][c][thread + 1] = own[row + 1][c];
        }
        if (cell_row < part.block_rows)
            load_rows<ONE_IMAGE>(ahead, image, column, part.start.y + (cell_row + 1) * CELL + 1);
        __syncthreads();

        if (warp_votes)
            vote_cell_row(plan, neighbours, own, opening, columns);
        __syncthreads();

        if (cell_row > 0 && thread / WARP * (WARP / TEAM) < part.block_cols)
            finish_blocks(plan, columns,
                          part.out ? part.out + (cell_row - 1) * part.row_step : nullptr);
    }
}

#endif
