/* What both separable tensor-core engines do with their products. The pass along the rows gives its
 * 16-bit sums transposed, which is how the pass down the columns wants its right matrix. */
#ifndef CVG_CUDA_FILTER_ROW_SUMS_CUH
#define CVG_CUDA_FILTER_ROW_SUMS_CUH

#include "filter/byte_tile.cuh"

enum tap_form {
    GAUSSIAN_TAPS, /* 256ths, with OpenCV's rounding */
    INTEGER_TAPS,  /* one byte each, such as a box's: exact */
    FINE_TAPS      /* two signed bytes each */
};

static inline tap_form form_of(const tensor_job &job)
{
    return job.taps.digits == 2 ? FINE_TAPS : job.pass.half_up ? GAUSSIAN_TAPS : INTEGER_TAPS;
}

enum { PRODUCTS = STRIP_BYTES / 8 };

/* Row sums of 16 rows: for each 8 bytes of the strip, the high bytes and the low. */
struct row_group {
    uint32_t digits[PRODUCTS][2];

    /* A chunk's sums in the upper and the lower 8 rows. Of two digits' 24 bits, it keeps 16. */
    template <int DIGITS>
    __device__ __forceinline__ void set(int chunk, int4 upper, int4 lower)
    {
        const auto pair = [](uint32_t first, uint32_t second) {
            return DIGITS == 2 ? __byte_perm(first, second, 0x6521) : first + second * 65536;
        };
#pragma unroll
        for (int half = 0; half < 2; half++) {
            const uint32_t first = half ? pair(upper.z, upper.w) : pair(upper.x, upper.y);
            const uint32_t second = half ? pair(lower.z, lower.w) : pair(lower.x, lower.y);
            digits[2 * chunk + half][0] = __byte_perm(first, second, 0x7531);
            digits[2 * chunk + half][1] = __byte_perm(first, second, 0x6420);
        }
    }
};

/* This lane's address for load_matrices: 32 bytes of the upper 8 rows, then of the lower. */
template <int PITCH>
static __device__ __forceinline__ const uint8_t *row_of_lane(const uint8_t *rows)
{
    const int lane = threadIdx.x % WARP;
    return rows + (lane % 8 + lane / 16 * 8) * PITCH + lane / 8 % 2 * CHUNK;
}

/* What is added between the high bytes' products and the low ones'. */
template <tap_form FORM>
constexpr int ROUNDING = FORM == GAUSSIAN_TAPS ? 1 << 15 : 0;

template <tap_form FORM, typename Writer>
static __device__ __forceinline__ void put_sums(const Writer &writer, int index, int4 sums,
                                                float2 scale, float2 delta)
{
    if (FORM == GAUSSIAN_TAPS)
        writer.put(index, __byte_perm(sums.x, sums.y, 0x62), __byte_perm(sums.z, sums.w, 0x62));
    else
        writer.put_scaled(index, sums, scale, delta);
}

#endif
