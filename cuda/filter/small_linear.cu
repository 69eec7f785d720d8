/* The caller's taps, up to 7x7, in float. Each input row is converted once and added to all the
 * output rows that it belongs to; the sums in progress move up one place a row. */
#include "filter/tile.cuh"

template <int R, bool SEPARABLE>
struct linear_taps {
    enum { RADIUS = R, SIZE = 2 * R + 1 };
    float rows[SEPARABLE ? 1 : SIZE][SIZE];
    float down[SIZE];

    template <int CHANNELS>
    __device__ __forceinline__ void run(const tile_column<CHANNELS, R> &column) const
    {
        typedef tile_column<CHANNELS, R> layout;
        float pending[SIZE][CHUNK] = {}; /* [k] has had rows 0 to k of the kernel */
#pragma unroll(R == 1 ? WARP_ROWS + 2 * R : 1)
        for (int row = 0; row < WARP_ROWS + 2 * R; row++) {
            uint32_t words[layout::INPUT_WORDS];
            float pixels[layout::SPAN];
            column.read(row, words);
            /* Putting a byte into the mantissa of 2^23 is faster than converting it. */
#pragma unroll
            for (int i = 0, byte = layout::FIRST; i < layout::SPAN; i++, byte++)
                pixels[i] =
                    __uint_as_float(__byte_perm(words[byte / 4], 0x4B000000, 0x7440 + byte % 4)) -
                    8388608.0F;

            uint32_t results[CHUNK];
#pragma unroll
            for (int i = 0; i < CHUNK; i++) {
                const auto along_row = [&](int k, float sum) {
#pragma unroll
                    for (int tap = 0; tap < SIZE; tap++)
                        sum = fmaf(rows[k][tap], pixels[i + tap * CHANNELS], sum);
                    return sum;
                };
                const float across = SEPARABLE ? along_row(0, 0) : 0;
#pragma unroll
                for (int k = SIZE - 1; k >= 0; k--) {
                    const float before = k ? pending[k - 1][i] : 0;
                    pending[k][i] =
                        SEPARABLE ? fmaf(down[k], across, before) : along_row(k, before);
                }
                results[i] = to_byte(pending[SIZE - 1][i]);
            }
            if (row >= 2 * R)
                column.template write<0>(row - 2 * R, results);
        }
    }
};

template <int R>
static int launch_radius(const cvg_filter_plan &plan, void *stream)
{
    const int size = 2 * R + 1;
    if (plan.separable) {
        linear_taps<R, true> taps;
        centre_taps(plan.taps, plan.width, taps.rows[0], size);
        centre_taps(plan.taps + plan.width, plan.height, taps.down, size);
        return launch_tiles(plan, taps, stream);
    }
    linear_taps<R, false> taps = {};
    for (int row = 0; row < plan.height; row++)
        centre_taps(plan.taps + row * plan.width, plan.width, taps.rows[row + R - plan.height / 2],
                    size);
    return launch_tiles(plan, taps, stream);
}

int launch_small_linear(const cvg_filter_plan &plan, void *stream)
{
    const int radius = cvg_max(plan.width, plan.height) / 2;
    return radius <= 1   ? launch_radius<1>(plan, stream)
           : radius == 2 ? launch_radius<2>(plan, stream)
                         : launch_radius<3>(plan, stream);
}
