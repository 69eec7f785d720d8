/* Wide separable 8-bit filters on the tensor cores, where one tile cannot hold a kernel's reach
 * both ways. The first pass stores each row_group as its lanes hold it, so the second loads its
 * right matrices straight from scratch, and needs no tile. */
#include "filter/box_mean.h"
#include "filter/row_sums.cuh"

/* Steps of 16 rows that a warp takes in either pass. */
constexpr int STEPS = 2;

/* In scratch, a group is a uint4 of each lane for each digit and each half of the strip. */
constexpr int GROUP_UNITS = 4 * WARP;
static_assert(GROUP_UNITS * sizeof(uint4) == CVG_ROW_GROUP_BYTES);

struct passes_plan {
    tile_plan tile;
    cvg_frame_pair frame;
    uint4 *groups; /* by their rows, and then their strips */
    int group_rows, strips;
    int first_in_doubles; /* of a row's bytes: see box_mean.h */
    double reciprocal;
};

static __device__ __forceinline__ uint4 *group_at(const passes_plan &plan, int row, int strip)
{
    return plan.groups + ((size_t)row * plan.strips + strip) * GROUP_UNITS + threadIdx.x % WARP;
}

template <int PITCH, int DIGITS>
static __device__ __forceinline__ row_group sum_rows(const tile_plan &plan, const uint8_t *rows)
{
    constexpr signed_side SIGNED = DIGITS == 2 ? LEFT_SIGNED : NONE_SIGNED;
    enum { CHUNKS = STRIP_BYTES / CHUNK };
    int4 upper[CHUNKS] = {}, lower[CHUNKS] = {};
#pragma unroll
    for (int digit = 0; digit < DIGITS; digit++) {
#pragma unroll
        for (int chunk = 0; digit && chunk < CHUNKS; chunk++) {
            upper[chunk] = next_digit(upper[chunk], plan.row_bias);
            lower[chunk] = next_digit(lower[chunk], plan.row_bias);
        }
        const uint4 *taps = plan.fragments + digit * WARP + threadIdx.x % WARP;
        uint4 input[2] = {{}, load_matrices(rows)};
#pragma unroll 2
        for (int i = 0; i <= plan.halo; i++, taps += 2 * DIGITS * WARP) {
            const uint4 halves[] = {__ldg(taps), __ldg(taps + DIGITS * WARP)};
            input[0] = input[1];
            input[1] = load_matrices(rows + 2 * CHUNK * (i + 1));
#pragma unroll
            for (int chunk = 0; chunk < CHUNKS; chunk++) {
                const uint4 bytes = input[chunk / 2];
                multiply_add<SIGNED>(upper[chunk], halves[chunk % 2], bytes.x, bytes.y);
                multiply_add<SIGNED>(lower[chunk], halves[chunk % 2], bytes.z, bytes.w);
            }
        }
    }
    row_group group;
#pragma unroll
    for (int chunk = 0; chunk < CHUNKS; chunk++)
        group.set<DIGITS>(chunk, upper[chunk], lower[chunk]);
    return group;
}

/* Row 0 of the sums is the highest that the kernel reaches. */
template <int HALO, int DIGITS>
static __global__ __launch_bounds__(TILE_THREADS, 3) void pass_along(const passes_plan plan)
{
    enum { PITCH = tile_pitch(HALO) };
    extern __shared__ __align__(16) uint8_t tile[];
    const cvg_mat &src = plan.frame.src;
    const int warp = threadIdx.x / WARP;
    const int column = blockIdx.x % tiles_across(src);
    const int first = blockIdx.x / tiles_across(src) * STEPS;
    const int strip = column * TILE_WARPS + warp;
    const int summed_rows = src.rows + plan.tile.footprint.height - 1;
    load_tile<HALO>(plan.tile, src, column * TILE_BYTES, first * STEP_ROWS,
                    min(STEPS * STEP_ROWS, summed_rows - first * STEP_ROWS), tile);
    const uint8_t *rows =
        row_of_lane<PITCH>(tile + warp * STRIP_BYTES + (HALO - plan.tile.halo) * CHUNK);
    const int end = strip < plan.strips ? min(first + STEPS, plan.group_rows) : 0;
#pragma unroll 1
    for (int row = first; row < end; row++, rows += STEP_ROWS * PITCH) {
        const row_group group = sum_rows<PITCH, DIGITS>(plan.tile, rows);
        uint4 *const out = group_at(plan, row, strip);
#pragma unroll
        for (int unit = 0; unit < 4; unit++) {
            const auto *const four = group.digits + unit % 2 * 4;
            out[unit * WARP] = make_uint4(four[0][unit / 2], four[1][unit / 2], four[2][unit / 2],
                                          four[3][unit / 2]);
        }
    }
}

struct group_digit {
    uint32_t products[PRODUCTS];
};

/* A group past the last meets only zero taps, or rows that are not written. */
static __device__ __forceinline__ group_digit load_digit(const passes_plan &plan, int row,
                                                         int strip, int digit)
{
    const uint4 *const in = group_at(plan, min(row, plan.group_rows - 1), strip) + 2 * digit * WARP;
    const uint4 left = __ldg(in), right = __ldg(in + WARP);
    return {{left.x, left.y, left.z, left.w, right.x, right.y, right.z, right.w}};
}

template <tap_form FORM>
static __device__ __forceinline__ void add_columns(const passes_plan &plan, int first, int strip,
                                                   int tap_digit, int sum_digit,
                                                   int4 (&sums)[STEPS][PRODUCTS])
{
    constexpr int DIGITS = FORM == FINE_TAPS ? 2 : 1;
    constexpr signed_side SIGNED = FORM == FINE_TAPS ? LEFT_SIGNED : NONE_SIGNED;
    const uint4 *taps = plan.tile.fragments + threadIdx.x % WARP +
                        (2 * (plan.tile.halo + 1) * DIGITS + tap_digit) * WARP;
    group_digit groups[STEPS + 1];
    groups[STEPS] = load_digit(plan, first, strip, sum_digit);
#pragma unroll 1
    for (int row = first; row < first + plan.tile.depth; row += 2, taps += DIGITS * WARP) {
        const uint4 down = __ldg(taps);
        groups[0] = groups[STEPS];
        groups[1] = load_digit(plan, row + 1, strip, sum_digit);
        groups[2] = load_digit(plan, row + 2, strip, sum_digit);
#pragma unroll
        for (int i = 0; i < STEPS * PRODUCTS; i++) {
            const int step = i / PRODUCTS, index = i % PRODUCTS;
            multiply_add<SIGNED>(sums[step][index], down, groups[step].products[index],
                                 groups[step + 1].products[index]);
        }
    }
}

/* The input under a warp's results, for the channels that are kept. */
static __device__ __forceinline__ void load_centre(const cvg_mat &src, int x, int y, int length,
                                                   int rows, uint8_t *centre)
{
    const uint8_t *const in = (const uint8_t *)src.data + y * src.step + x;
    const bool whole = length == STRIP_BYTES && rows_aligned(src, CHUNK);
    for (int at = threadIdx.x % WARP * CHUNK; whole && at < rows * STRIP_BYTES; at += WARP * CHUNK)
        *(uint4 *)(centre + at) =
            __ldg((const uint4 *)(in + at / STRIP_BYTES * src.step + at % STRIP_BYTES));
    for (int at = threadIdx.x % WARP; !whole && at < rows * STRIP_BYTES; at += WARP)
        if (at % STRIP_BYTES < length)
            centre[at] = __ldg(in + at / STRIP_BYTES * src.step + at % STRIP_BYTES);
    __syncwarp();
}

/* The warps of a thread block lie one under another, so that they share most of their loads. */
template <tap_form FORM>
static __global__ __launch_bounds__(TILE_THREADS, 3) void pass_down(const passes_plan plan)
{
    __shared__ __align__(16) uint8_t staging[TILE_WARPS][STEP_ROWS * STAGING_PITCH];
    extern __shared__ __align__(16) uint8_t tile[];
    const cvg_mat &dst = plan.frame.dst;
    const int warp = threadIdx.x / WARP;
    const int strip = blockIdx.x % plan.strips;
    const int first = (blockIdx.x / plan.strips * TILE_WARPS + warp) * STEPS;
    const int x = strip * STRIP_BYTES, y = first * STEP_ROWS;
    await_earlier_work();
    if (y >= dst.rows)
        return;
    uint8_t *const centre = tile + warp * STEPS * STEP_ROWS * STRIP_BYTES;
    auto writer = make_writer<STRIP_BYTES>(plan.tile, dst, x, y, staging[warp], centre);
    if (plan.tile.kept_channels)
        load_centre(plan.frame.src, x, y, writer.length, writer.rows, centre);

    int4 sums[STEPS][PRODUCTS] = {};
    add_columns<FORM>(plan, first, strip, 0, 0, sums);
#pragma unroll
    for (int i = 0; i < STEPS * PRODUCTS; i++)
        sums[i / PRODUCTS][i % PRODUCTS] =
            next_digit(sums[i / PRODUCTS][i % PRODUCTS], ROUNDING<FORM>);
    add_columns<FORM>(plan, first, strip, 0, 1, sums);
    if (FORM == FINE_TAPS)
        add_columns<FORM>(plan, first, strip, 1, 0, sums);

    const float2 scale = {plan.tile.scale[0], plan.tile.scale[0]};
    const float2 delta = {plan.tile.delta[0], plan.tile.delta[0]};
    const auto mean = [&](int sum) {
        return (uint32_t)__double2int_rn(cvg_box_mean(sum, plan.reciprocal, false));
    };
#pragma unroll
    for (int step = 0; step < STEPS; step++) {
        if (writer.rows <= 0)
            break;
#pragma unroll
        for (int index = 0; index < PRODUCTS; index++) {
            const int4 four = sums[step][index];
            if (FORM == INTEGER_TAPS && x + 8 * index == plan.first_in_doubles)
                writer.put(index, mean(four.x) | mean(four.y) << 8,
                           mean(four.z) | mean(four.w) << 8);
            else
                put_sums<FORM>(writer, index, four, scale, delta);
        }
        writer.end_step();
    }
}

int cvg_launch_tensor_two_passes(const cvg_filter_pass *pass, const cvg_tensor_taps *taps,
                                 const cvg_frame_pair *frame, void *scratch, void *stream)
{
    const tensor_job job = {*pass, *taps, {frame, 1}, stream};
    const cvg_mat &dst = frame->dst;
    const cvg_size groups = cvg_row_groups(pass, &dst);
    const passes_plan plan = {
        plan_tiles(job, STEPS),
        *frame,
        (uint4 *)scratch,
        groups.height,
        groups.width,
        pass->float_means ? cvg_means_in_floats(&dst) : -1,
        pass->scale[pass->float_means ? __builtin_ctz(pass->float_means) : 0]};
    constexpr int NEAR = CVG_MOST_TENSOR_HALO / 2, FAR = CVG_MOST_TENSOR_HALO;
    static void (*const along[2][2])(passes_plan) = {{pass_along<NEAR, 1>, pass_along<NEAR, 2>},
                                                     {pass_along<FAR, 1>, pass_along<FAR, 2>}};
    static void (*const down[])(passes_plan) = {pass_down<GAUSSIAN_TAPS>, pass_down<INTEGER_TAPS>,
                                                pass_down<FINE_TAPS>};
    const bool far = taps->halo > NEAR;
    const int error =
        launch(along[far][taps->digits - 1],
               (size_t)tiles_across(dst) * cvg_ceil_div(groups.height, STEPS), TILE_THREADS,
               STEPS * STEP_ROWS * tile_pitch(far ? FAR : NEAR), plan, stream);
    if (error)
        return error;
    constexpr int BLOCK_ROWS = TILE_WARPS * STEPS * STEP_ROWS;
    return launch(down[form_of(job)], (size_t)groups.width * cvg_ceil_div(dst.rows, BLOCK_ROWS),
                  TILE_THREADS, pass->kept_channels ? BLOCK_ROWS * STRIP_BYTES : 0, plan, stream);
}
