/* What the float engines share: running taps along a thread's inputs, and storing a sum. */
#ifndef CVG_CUDA_FILTER_FLOAT_SUMS_CUH
#define CVG_CUDA_FILTER_FLOAT_SUMS_CUH

#include <float.h>

#include "core/kernel.cuh"
#include "filter/box_mean.h"
#include "filter/plan.h"

/* Calls `work` with a value of the depth's type. */
template <typename Sum, typename Work>
static __device__ __forceinline__ void with_type(cvg_depth depth, Work work)
{
    if (depth == CVG_32F)
        work(float());
    else if (depth == CVG_8U)
        work(uint8_t());
    else if (depth == CVG_16U)
        work(uint16_t());
    else if (depth == CVG_16S || sizeof(Sum) == sizeof(float))
        work(int16_t());
    else if (depth == CVG_32S)
        work(int32_t());
    else
        work(double());
}

template <typename T, typename Sum>
static __device__ __forceinline__ T rounded(Sum value, bool half_up)
{
    if (T(0.5) != 0)
        return (T)value;
    const int nearest = half_up                        ? (int)(value + Sum(0.5))
                        : sizeof(Sum) == sizeof(float) ? __float2int_rn(value)
                                                       : __double2int_rn(value);
    if (sizeof(T) == sizeof(int))
        return (T)nearest;
    const int low = T(-1) < 0 ? INT16_MIN : 0;
    return (T)min(max(nearest, low), low + (sizeof(T) == 1 ? UINT8_MAX : UINT16_MAX));
}

/* Rounding can carry an average of the largest numbers past `limit`. Rounding towards zero brings
 * it back, and leaves an infinite sum as it is. */
static __device__ __forceinline__ float scaled(float sum, float scale, float delta, float limit)
{
    const float value = fmaf(sum, scale, delta);
    return fabsf(value) > limit ? __fmaf_rz(sum, scale, delta) : value;
}

static __device__ __forceinline__ double scaled(double sum, double scale, double delta,
                                                double limit)
{
    const double value = fma(sum, scale, delta);
    return fabs(value) > limit ? __fma_rz(sum, scale, delta) : value;
}

/* From a channel's sum to its result. */
template <typename T, typename Sum>
struct finishing {
    static constexpr bool WIDE = sizeof(Sum) == sizeof(double);
    const cvg_filter_pass &pass;
    int channel;
    Sum scale, delta, limit;
    bool half_up;

    __device__ __forceinline__ finishing(const cvg_filter_pass &of, int number)
        : pass(of), channel(number), scale((Sum)of.scale[number]), delta((Sum)of.delta[number]),
          limit(of.averages >> number & 1 ? Sum(WIDE ? DBL_MAX : FLT_MAX) : (Sum)INFINITY),
          half_up(T(-1) > 0 && of.half_up >> number & 1)
    {
    }

    __device__ __forceinline__ T operator()(Sum sum) const
    {
        return rounded<T>(T(0.5) != 0 ? scaled(sum, scale, delta, limit) : fma(sum, scale, delta),
                          half_up);
    }

    /* Whether that value of a row is a box's mean that takes the other precision than the sums'. */
    __device__ __forceinline__ bool is_odd_mean(const cvg_mat &dst, int value) const
    {
        return T(0.5) == 0 && pass.float_means >> channel & 1 &&
               WIDE == (value < cvg_means_in_floats(&dst));
    }

    __device__ __forceinline__ T odd_mean(Sum sum) const
    {
        return rounded<T>(cvg_box_mean(sum, pass.scale[channel], WIDE), false);
    }
};

/* A zero tap is skipped, so that it cannot spread a NaN. A predicate costs less than a branch. */
static __device__ __forceinline__ void add_tap(float &sum, float tap, float value)
{
    asm("{ .reg .pred p; setp.neu.f32 p, %1, 0f00000000; @p fma.rn.f32 %0, %1, %2, %0; }"
        : "+f"(sum)
        : "f"(tap), "f"(value));
}

static __device__ __forceinline__ void add_tap(double &sum, double tap, double value)
{
    if (tap != 0)
        sum = fma(tap, value, sum);
}

/* sums[i] += taps[k] * input(i + k) */
template <typename Sum, int RUN, typename Input>
static __device__ __forceinline__ void run_taps(Input input, const Sum *taps, int count,
                                                Sum (&sums)[RUN])
{
    struct __align__(16) chunk {
        Sum taps[CVG_TAP_CHUNK];
    };
    Sum window[RUN - 1 + CVG_TAP_CHUNK];
#pragma unroll
    for (int i = 0; i < RUN - 1; i++)
        window[i] = input(i);
    int first = 0;
#pragma unroll 1
    for (; count - first > CVG_TAP_CHUNK; first += CVG_TAP_CHUNK) {
        const chunk now = *(const chunk *)(taps + first);
#pragma unroll
        for (int k = 0; k < CVG_TAP_CHUNK; k++)
            window[RUN - 1 + k] = input(first + RUN - 1 + k);
#pragma unroll
        for (int i = 0; i < CVG_TAP_CHUNK * RUN; i++)
            add_tap(sums[i % RUN], now.taps[i / RUN], window[i % RUN + i / RUN]);
#pragma unroll
        for (int i = 0; i < RUN - 1; i++)
            window[i] = window[i + CVG_TAP_CHUNK];
    }
    const chunk last = *(const chunk *)(taps + first);
    const int left = count - first;
#pragma unroll
    for (int k = 0; k < CVG_TAP_CHUNK; k++)
        window[RUN - 1 + k] = k < left ? input(first + RUN - 1 + k) : 0;
#pragma unroll
    for (int k = 0; k < CVG_TAP_CHUNK; k++) {
        if (k % 2 && k >= left)
            return;
#pragma unroll
        for (int i = 0; i < RUN; i++)
            add_tap(sums[i], last.taps[k], window[i + k]);
    }
}

#endif
