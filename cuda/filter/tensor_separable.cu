/* Separable 8-bit filters on the tensor cores, in one kernel: the sums along the rows stay in
 * registers. */
#include "filter/row_sums.cuh"

template <int HALO_CHUNKS, int GROUPS, tap_form FORM>
struct separable_products {
    enum { HALO = HALO_CHUNKS, EXTRA_ROWS = (GROUPS - 1) * STEP_ROWS, PITCH = tile_pitch(HALO) };
    enum { DOWN = (GROUPS + 1) / 2, DIGITS = FORM == FINE_TAPS ? 2 : 1 };
    static const signed_side SIGNED = FORM == FINE_TAPS ? LEFT_SIGNED : NONE_SIGNED;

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
        rows = row_of_lane<PITCH>(rows);
        uint4 input[HALO + 2];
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
            group.set<DIGITS>(chunk, upper, lower);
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
        sums = next_digit(sums, ROUNDING<FORM>);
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
            for (int index = 0; index < PRODUCTS; index++)
                put_sums<FORM>(writer, index, sum_columns(groups, index), scale, delta);
            writer.end_step();
        }
    }
};

template <int HALO, int GROUPS>
static int launch_size(const tensor_job &job)
{
    static int (*const forms[])(const tensor_job &) = {
        launch_tiles<separable_products<HALO, GROUPS, GAUSSIAN_TAPS>>,
        launch_tiles<separable_products<HALO, GROUPS, INTEGER_TAPS>>,
        launch_tiles<separable_products<HALO, GROUPS, FINE_TAPS>>};
    return forms[form_of(job)](job);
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
