/* The 8-bit Gaussian of up to seven taps, in integers. Two rows share a word, 16 bits each, so one
 * multiply serves both along the row, and dp2a takes two taps at a time down the column. */
#include "filter/tile.cuh"

template <int R>
struct gaussian_taps {
    enum { RADIUS = R };
    uint32_t across[R + 1]; /* from the end to the centre */
    uint32_t down[R + 1];   /* for a pair of rows: the even output's two taps, then the odd one's */

    template <int CHANNELS>
    __device__ __forceinline__ void run(const tile_column<CHANNELS, R> &column) const
    {
        typedef tile_column<CHANNELS, R> layout;
        uint32_t pairs[R + 1][CHUNK];
#pragma unroll
        for (int pair = 0; pair < WARP_ROWS / 2 + R; pair++) {
            uint32_t upper[layout::INPUT_WORDS], lower[layout::INPUT_WORDS], both[layout::SPAN];
            column.read(2 * pair, upper);
            column.read(2 * pair + 1, lower);
#pragma unroll
            for (int i = 0, byte = layout::FIRST; i < layout::SPAN; i++, byte++) {
                const uint32_t four =
                    __byte_perm(upper[byte / 4], lower[byte / 4], byte & 2 ? 0x7632 : 0x5410);
                both[i] = byte & 1 ? __byte_perm(four, 0, 0x4341) : four & 0x00FF00FF;
            }
#pragma unroll
            for (int i = 0; i < CHUNK; i++) {
                uint32_t sum = across[R] * both[i + R * CHANNELS];
#pragma unroll
                for (int tap = 0; tap < R; tap++)
                    sum += across[tap] *
                           (both[i + tap * CHANNELS] + both[i + (2 * R - tap) * CHANNELS]);
                pairs[pair % (R + 1)][i] = sum;
            }
            if (pair < R)
                continue;

            uint32_t even[CHUNK], odd[CHUNK];
#pragma unroll
            for (int i = 0; i < CHUNK; i++) {
                even[i] = odd[i] = 1 << 15;
#pragma unroll
                for (int tap = 0; tap <= R; tap++) {
                    const uint32_t sums = pairs[(pair - R + tap) % (R + 1)][i];
                    even[i] = __dp2a_lo(sums, down[tap], even[i]);
                    odd[i] = __dp2a_hi(sums, down[tap], odd[i]);
                }
            }
            column.template write<2>(2 * (pair - R), even);
            column.template write<2>(2 * (pair - R) + 1, odd);
        }
    }
};

template <int R>
static int launch_radius(const cvg_filter_plan &plan, void *stream)
{
    float across[2 * R + 1], down[2 * R + 3];
    centre_taps(plan.taps, plan.width, across, 2 * R + 1);
    centre_taps(plan.taps + plan.width, plan.height, down, 2 * R + 3);
    gaussian_taps<R> taps;
    for (int i = 0; i <= R; i++) {
        const auto in_256ths = [&](int tap) { return (uint32_t)(256 * down[2 * i + tap]); };
        taps.across[i] = (uint32_t)(256 * across[i]);
        taps.down[i] = in_256ths(1) | in_256ths(2) << 8 | in_256ths(0) << 16 | in_256ths(1) << 24;
    }
    return launch_tiles(plan, taps, stream);
}

int launch_small_gaussian(const cvg_filter_plan &plan, void *stream)
{
    const int radius = cvg_max(plan.width, plan.height) / 2;
    return radius == 1   ? launch_radius<1>(plan, stream)
           : radius == 2 ? launch_radius<2>(plan, stream)
                         : launch_radius<3>(plan, stream);
}
