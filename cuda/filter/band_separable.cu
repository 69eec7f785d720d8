/* Separable 8-bit filters with whole taps, exactly, on the tensor cores: Gaussians and boxes.
 *
 * The pass along the rows gives its 16-bit sums transposed, which is how the pass down the columns
 * wants its right matrix. So they stay in registers, as a high and a low byte. */
#include "filter/byte_tile.cuh"

template <int HALO_CHUNKS, int GROUPS, bool GAUSSIAN>
struct separable_engine {
    enum { HALO = HALO_CHUNKS, EXTRA_ROWS = (GROUPS - 1) * STEP_ROWS, PITCH = tile_pitch(HALO) };
    enum { PRODUCTS = STRIP_BYTES / 8, DOWN = (GROUPS + 1) / 2 };

    /* Row sums of 16 rows: for each 8 bytes of the strip, the high bytes and the low. */
    struct row_group {
        uint32_t digits[PRODUCTS][2];
    };

    uint4 across[HALO + 1][2], down[DOWN];
    float2 scale, delta;

    __device__ __forceinline__ explicit separable_engine(const band_plan &plan)
        : scale{plan.scale[0], plan.scale[0]}, delta{plan.delta[0], plan.delta[0]}
    {
        const uint4 *const own = plan.fragments + threadIdx.x % WARP;
#pragma unroll
        for (int i = 0; i < 2 * (HALO + 1); i++)
            across[i / 2][i % 2] = __ldg(own + i * WARP);
#pragma unroll
        for (int i = 0; i < DOWN; i++)
            down[i] = __ldg(own + (2 * (HALO + 1) + i) * WARP);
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
            for (int i = 0; i <= HALO; i++) {
                const uint4 bytes = input[chunk / 2 + i];
                multiply_add<false>(upper, across[i][chunk % 2], bytes.x, bytes.y);
                multiply_add<false>(lower, across[i][chunk % 2], bytes.z, bytes.w);
            }
#pragma unroll
            for (int half = 0; half < 2; half++) {
                const uint32_t first = half ? upper.z + (upper.w << 16) : upper.x + (upper.y << 16);
                const uint32_t second =
                    half ? lower.z + (lower.w << 16) : lower.x + (lower.y << 16);
                group.digits[2 * chunk + half][0] = __byte_perm(first, second, 0x7531);
                group.digits[2 * chunk + half][1] = __byte_perm(first, second, 0x6420);
            }
        }
        return group;
    }

    __device__ __forceinline__ void run(const uint8_t *strip, strip_writer &writer) const
    {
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
                int4 sums = {};
#pragma unroll
                for (int digit = 0; digit < 2; digit++) {
                    const int half = GAUSSIAN && digit ? 1 << 15 : 0;
                    sums = make_int4(256 * sums.x + half, 256 * sums.y + half, 256 * sums.z + half,
                                     256 * sums.w + half);
#pragma unroll
                    for (int i = 0; i < DOWN; i++)
                        multiply_add<false>(sums, down[i], groups[2 * i].digits[index][digit],
                                            2 * i + 1 < GROUPS
                                                ? groups[(2 * i + 1) % GROUPS].digits[index][digit]
                                                : 0);
                }
                if (GAUSSIAN)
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
static int launch_size(const cvg_filter_pass &pass, const cvg_band_taps &taps, void *stream)
{
    return pass.half_up ? launch_band<separable_engine<HALO, GROUPS, true>>(pass, taps, stream)
                        : launch_band<separable_engine<HALO, GROUPS, false>>(pass, taps, stream);
}

int cvg_launch_band_separable(const cvg_filter_pass *pass, const cvg_band_taps *taps, void *stream)
{
    static int (*const sizes[3][2])(const cvg_filter_pass &, const cvg_band_taps &,
                                    void *) = {{launch_size<1, 2>, launch_size<1, 3>},
                                               {launch_size<2, 2>, launch_size<2, 3>},
                                               {launch_size<4, 2>, launch_size<4, 3>}};
    return sizes[taps->halo / 2][taps->depth - 2](*pass, *taps, stream);
}
