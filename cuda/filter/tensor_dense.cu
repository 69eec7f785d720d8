/* Small 8-bit kernels with any taps, on the tensor cores. A tap is one or two signed bytes, and one
 * product takes 16 bytes of input under two rows of the kernel. */
#include "filter/byte_tile.cuh"

template <int PAIRS, bool FAR, int DIGITS>
struct dense_products {
    enum { HALO = 1, EXTRA_ROWS = 2 * PAIRS - 1, PITCH = tile_pitch(HALO) };
    enum { CHUNKS = STRIP_BYTES / CHUNK };

    uint4 taps[PAIRS][3][2]; /* [rows][chunk before, at or after][half of the output chunk] */
    float2 scale, delta;

    /* Within a reach of 8 bytes, each half of a chunk needs only its own neighbour. */
    static __device__ constexpr bool reaches(int side, int half)
    {
        return FAR || side != 2 - 2 * half;
    }

    __device__ __forceinline__ explicit dense_products(const tile_plan &plan)
    {
        scale = pair_of_lane(plan.scale);
        delta = pair_of_lane(plan.delta);
#pragma unroll
        for (int i = 0; i < 6 * PAIRS; i++)
            if (reaches(i % 6 / 2, i % 2))
                taps[i / 6][i % 6 / 2][i % 2] =
                    __ldg(plan.fragments + i * WARP + threadIdx.x % WARP);
    }

    /* The last pair has only one row. */
    static __device__ __forceinline__ void add_rows(int4 &sums, int pair, uint4 bytes,
                                                    uint32_t first, uint32_t second)
    {
        if (pair == PAIRS - 1)
            multiply_add_half<RIGHT_SIGNED>(sums, bytes.x, bytes.y, first);
        else
            multiply_add<RIGHT_SIGNED>(sums, bytes, first, second);
    }

    __device__ __forceinline__ void run(const uint8_t *strip, strip_writer<PITCH> &writer) const
    {
        const int lane = threadIdx.x % WARP;
        strip += (lane % 16 + lane / 16) * PITCH;
#pragma unroll 1
        for (; writer.rows > 0; strip += STEP_ROWS * PITCH) {
            int4 sums[CHUNKS][2][DIGITS] = {};
#pragma unroll
            for (int in = 0; in < CHUNKS + 2; in++) {
#pragma unroll
                for (int pair = 0; pair < PAIRS; pair++) {
                    const uint4 bytes = load_matrices(strip + 2 * pair * PITCH + in * CHUNK);
#pragma unroll
                    for (int i = 0; i < 6; i++) {
                        const int side = i / 2, half = i % 2, out = in - side;
                        if (out < 0 || out >= CHUNKS || !reaches(side, half))
                            continue;
                        const uint4 digits = taps[pair][side][half];
                        add_rows(sums[out][half][0], pair, bytes, digits.x, digits.y);
                        if (DIGITS == 2)
                            add_rows(sums[out][half][DIGITS - 1], pair, bytes, digits.z, digits.w);
                    }
                }
#pragma unroll
                for (int half = 0; half < 2 && in >= 2; half++) {
                    const int4 high = sums[in - 2][half][0], low = sums[in - 2][half][DIGITS - 1];
                    const int4 total = DIGITS == 1
                                           ? high
                                           : make_int4(256 * high.x + low.x, 256 * high.y + low.y,
                                                       256 * high.z + low.z, 256 * high.w + low.w);
                    writer.put_scaled(2 * (in - 2) + half, total, scale, delta);
                }
            }
            writer.end_step();
        }
    }
};

template <int PAIRS>
static int launch_height(const tensor_job &job)
{
    static int (*const forms[2][2])(const tensor_job &) = {
        {launch_tiles<dense_products<PAIRS, false, 1>>,
         launch_tiles<dense_products<PAIRS, false, 2>>},
        {launch_tiles<dense_products<PAIRS, true, 1>>,
         launch_tiles<dense_products<PAIRS, true, 2>>}};
    return forms[job.taps.halo - 1][job.taps.digits - 1](job);
}

int cvg_launch_tensor_dense(const cvg_filter_pass *pass, const cvg_tensor_taps *taps,
                            cvg_frame_pairs frames, void *stream)
{
    const tensor_job job = {*pass, *taps, frames, stream};
    return taps->depth == 2   ? launch_height<2>(job)
           : taps->depth == 3 ? launch_height<3>(job)
                              : launch_height<4>(job);
}
