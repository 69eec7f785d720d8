/* Larger 8-bit kernels with any taps, on the tensor cores. The products are those of
 * tensor_dense.cu, but in loops that load their taps, since registers cannot hold them all. */
#include "filter/byte_tile.cuh"

template <int HALO_CHUNKS, int MOST_ROWS>
struct looped_products {
    enum { HALO = HALO_CHUNKS, EXTRA_ROWS = MOST_ROWS, PITCH = tile_pitch(HALO) };
    enum { CHUNKS = STRIP_BYTES / CHUNK };

    const tile_plan &plan;

    __device__ __forceinline__ explicit looped_products(const tile_plan &given) : plan(given)
    {
    }

    /* Under two rows of the kernel. A chunk of input serves each chunk of output in turn. */
    __device__ __forceinline__ void add_pair(const uint8_t *rows, const uint4 *taps, int sides,
                                             int4 (&sums)[CHUNKS][2][2]) const
    {
        uint4 bytes[CHUNKS];
#pragma unroll
        for (int out = 1; out < CHUNKS; out++)
            bytes[out] = load_matrices(rows + (out - 1) * CHUNK);
#pragma unroll 1
        for (int side = 0; side < sides; side++, taps += 2 * WARP) {
            const uint4 halves[] = {__ldg(taps), __ldg(taps + WARP)};
#pragma unroll
            for (int out = 0; out < CHUNKS - 1; out++)
                bytes[out] = bytes[out + 1];
            bytes[CHUNKS - 1] = load_matrices(rows + (side + CHUNKS - 1) * CHUNK);
#pragma unroll
            for (int i = 0; i < 2 * CHUNKS; i++)
                multiply_add<RIGHT_SIGNED>(sums[i / 2][i % 2][0], bytes[i / 2], halves[i % 2].x,
                                           halves[i % 2].y);
            if (plan.digits == 1)
                continue;
#pragma unroll
            for (int i = 0; i < 2 * CHUNKS; i++)
                multiply_add<RIGHT_SIGNED>(sums[i / 2][i % 2][1], bytes[i / 2], halves[i % 2].z,
                                           halves[i % 2].w);
        }
    }

    __device__ __forceinline__ void run(const uint8_t *strip, strip_writer<PITCH> &writer) const
    {
        const int lane = threadIdx.x % WARP;
        const int reach = cvg_dense_chunks(plan.halo), sides = 2 * reach + 1;
        const float2 scale = pair_of_lane(plan.scale), delta = pair_of_lane(plan.delta);
        const float high_unit = plan.digits == 1 ? 1 : 256;
        strip += (lane % 16 + lane / 16) * PITCH + (HALO - reach) * CHUNK;
#pragma unroll 1
        for (; writer.rows > 0; strip += STEP_ROWS * PITCH) {
            int4 sums[CHUNKS][2][2] = {}; /* [chunk][half][digit] */
#pragma unroll 1
            for (int pair = 0; 2 * pair < plan.footprint.height; pair++)
                add_pair(strip + 2 * pair * PITCH, plan.fragments + 2 * pair * sides * WARP + lane,
                         sides, sums);
#pragma unroll
            for (int i = 0; i < 2 * CHUNKS; i++) {
                /* Together, the two digits' sums may pass 32 bits. */
                const int4 high = sums[i / 2][i % 2][0], low = sums[i / 2][i % 2][1];
                writer.put_scaled(
                    i,
                    float4{fmaf(high.x, high_unit, low.x), fmaf(high.y, high_unit, low.y),
                           fmaf(high.z, high_unit, low.z), fmaf(high.w, high_unit, low.w)},
                    scale, delta);
            }
            writer.end_step();
        }
    }
};

int cvg_launch_tensor_dense_loops(const cvg_filter_pass *pass, const cvg_tensor_taps *taps,
                                  cvg_frame_pairs frames, void *stream)
{
    const tensor_job job = {*pass, *taps, frames, stream};
    constexpr int SHORT = 17, TALL = CVG_MOST_DENSE_ROWS, FAR = CVG_MOST_DENSE_CHUNKS;
    if (cvg_dense_chunks(taps->halo) > FAR / 2)
        return launch_tiles<looped_products<FAR, TALL / 2 + 1>>(job);
    return pass->footprint.height <= SHORT ? launch_tiles<looped_products<FAR / 2, SHORT>>(job)
                                           : launch_tiles<looped_products<FAR / 2, TALL>>(job);
}
