/* Separable 8-bit filters on the tensor cores.
 *
 * The pass along the rows gives its 16-bit sums transposed, which is how the pass down the columns
 * wants its right matrix. So they stay in registers, as a high and a low byte. */
#include "filter/byte_tile.cuh"

enum tap_form {
    GAUSSIAN_TAPS, /* 256ths, with OpenCV's rounding */
    INTEGER_TAPS,  /* one byte each, such as a box's: exact */
    FINE_TAPS      /* two signed bytes each */
};

template <int HALO_CHUNKS, int GROUPS, tap_form FORM>
struct separable_products {
    enum { HALO = HALO_CHUNKS, EXTRA_ROWS = (GROUPS - 1) * STEP_ROWS, PITCH = tile_pitch(HALO) };
    enum {
        PRODUCTS = STRIP_BYTES / 8,
        DOWN = (GROUPS + 1) / 2,
        DIGITS = FORM == FINE_TAPS ? 2 : 1
    };
    static const signed_side SIGNED = FORM == FINE_TAPS ? LEFT_SIGNED : NONE_SIGNED;

    /* Row sums of 16 rows: for each 8 bytes of the strip, the high bytes and the low. */
    struct row_group {
        uint32_t digits[PRODUCTS][2];
    };

    uint4 across[HALO + 1][2][DIGITS], down[DOWN][DIGITS];
    const tile_plan &plan;

    __device__ __forceinline__ explicit separable_products(const tile_plan &given) : plan(given)
    {
        const uint4 *next = plan.fragments + threadIdx.x % WARP;
#pragma unroll
        for (int i = 0; i < 2 * (HALO + 1) * DIGITS; i++, next += WARP)
            across[i / DIGITS / 2][i / DIGITS % 2][i % DIGITS] = __ldg(next);
#pragma unroll
        for (int i = 0; i < DOWN * DIGITS; i++, next += WARP)
            down[i / DIGITS][i % DIGITS] = __ldg(next);
    }

    /* An even chunk's reach ends halfway through its last 32 bytes, and an odd one's starts halfway
     * through its first. */
    static __device__ __forceinline__ void add_inputs(int4 &sums, int chunk, int part, uint4 taps,
                                                      uint32_t first, uint32_t second)
    {
        if (chunk % 2 == 0 && part == HALO)
            multiply_add_half<SIGNED>(sums, taps.x, taps.y, first);
        else if (chunk % 2 && part == 0)
            multiply_add_half<SIGNED>(sums, taps.z, taps.w, second);
        else
            multiply_add<SIGNED>(sums, taps, first, second);
    }

    __device__ __forceinline__ row_group sum_rows(const uint8_t *rows) const
    {
        const int lane = threadIdx.x % WARP;
        rows += (lane % 8 + lane / 16 * 8) * PITCH + lane / 8 % 2 * CHUNK;
        uint4 input[HALO + 2]; /* 32 bytes of the upper 8 rows, then of the lower */
#pragma unroll
        for (int i = 0; i < HALO + 2; i++)
            input[i] = load_matrices(rows + 2 * CHUNK * i);
        row_group group;
#pragma unroll
        for (int chunk = 0; chunk < STRIP_BYTES / CHUNK; chunk++) {
            int4 upper = {}, lower = {};
#pragma unroll
            for (int digit = 0; digit < DIGITS; digit++) {
                upper = next_digit(upper, digit ? plan.row_bias : 0);
                lower = next_digit(lower, digit ? plan.row_bias : 0);
#pragma unroll
                for (int i = 0; i <= HALO; i++) {
                    const uint4 bytes = input[chunk / 2 + i];
                    const uint4 taps = across[i][chunk % 2][digit];
                    add_inputs(upper, chunk, i, taps, bytes.x, bytes.y);
                    add_inputs(lower, chunk, i, taps, bytes.z, bytes.w);
                }
            }
            const auto pair = [](uint32_t first, uint32_t second) {
                return DIGITS == 2 ? __byte_perm(first, second, 0x6521) : first + second * 65536;
            };
#pragma unroll
            for (int half = 0; half < 2; half++) {
                const uint32_t first = half ? pair(upper.z, upper.w) : pair(upper.x, upper.y);
                const uint32_t second = half ? pair(lower.z, lower.w) : pair(lower.x, lower.y);
                group.digits[2 * chunk + half][0] = __byte_perm(first, second, 0x7531);
                group.digits[2 * chunk + half][1] = __byte_perm(first, second, 0x6420);
            }
        }
        return group;
    }

    __device__ __forceinline__ int4 sum_columns(const row_group (&groups)[GROUPS], int index) const
    {
        int4 sums = {};
        const auto add = [&](int tap_digit, int sum_digit) {
#pragma unroll
            for (int i = 0; i < DOWN; i++) {
                const uint4 taps = down[i][tap_digit];
                const uint32_t first = groups[2 * i].digits[index][sum_digit];
                if (2 * i + 1 == GROUPS)
                    multiply_add_half<SIGNED>(sums, taps.x, taps.y, first);
                else
                    multiply_add<SIGNED>(sums, taps, first,
                                         groups[(2 * i + 1) % GROUPS].digits[index][sum_digit]);
            }
        };
        add(0, 0);
        sums = next_digit(sums, FORM == GAUSSIAN_TAPS ? 1 << 15 : 0);
        add(0, 1);
        if (DIGITS == 2)
            add(DIGITS - 1, 0);
        return sums;
    }

    __device__ __forceinline__ void run(const uint8_t *strip, strip_writer<PITCH> &writer) const
    {
        const float2 scale = {plan.scale[0], plan.scale[0]}, delta = {plan.delta[0], plan.delta[0]};
        row_group groups[GROUPS];
#pragma unroll
        for (int i = 1; i < GROUPS; i++, strip += STEP_ROWS * PITCH)
            groups[i] = sum_rows(strip);
#pragma unroll 1
        for (; writer.rows > 0; strip += STEP_ROWS * PITCH) {
#pragma unroll
            for (int i = 1; i < GROUPS; i++)
                groups[i - 1] = groups[i];
            groups[GROUPS - 1] = sum_rows(strip);
#pragma unroll
            for (int index = 0; index < PRODUCTS; index++) {
                const int4 sums = sum_columns(groups, index);
                if (FORM == GAUSSIAN_TAPS)
                    writer.put(index, __byte_perm(sums.x, sums.y, 0x62),
                               __byte_perm(sums.z, sums.w, 0x62));
                else
                    writer.put_scaled(index, sums, scale, delta);
            }
            writer.end_step();
        }
    }
};

template <int HALO, int GROUPS>
static int launch_size(const tensor_job &job)
{
    if (job.taps.digits == 2)
        return launch_tiles<separable_products<HALO, GROUPS, FINE_TAPS>>(job);
    return job.pass.half_up ? launch_tiles<separable_products<HALO, GROUPS, GAUSSIAN_TAPS>>(job)
                            : launch_tiles<separable_products<HALO, GROUPS, INTEGER_TAPS>>(job);
}

int cvg_launch_tensor_separable(const cvg_filter_pass *pass, const cvg_tensor_taps *taps,
                                cvg_frame_pairs frames, void *stream)
{
    const tensor_job job = {*pass, *taps, frames, stream};
    static int (*const sizes[3][2])(const tensor_job &) = {{launch_size<1, 2>, launch_size<1, 3>},
                                                           {launch_size<2, 2>, launch_size<2, 3>},
                                                           {launch_size<4, 2>, launch_size<4, 3>}};
    return sizes[taps->halo / 2][taps->depth - 2](job);
}
