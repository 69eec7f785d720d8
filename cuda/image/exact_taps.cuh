/* The arithmetic of INTER_LINEAR_EXACT, for the pyramid and for resizing. */
#ifndef CVG_CUDA_IMAGE_EXACT_TAPS_CUH
#define CVG_CUDA_IMAGE_EXACT_TAPS_CUH

#include "core/kernel.cuh"

/* A sample, and the weight of the next out of `one`. On an axis of one sample, that is sample -1.
 */
struct __align__(8) exact_tap {
    int index, weight;
};

static __device__ exact_tap find_exact_tap(int target, double ratio, int length, int one)
{
    const double position = cvg_product64(ratio, target + 0.5) - 0.5;
    const int index = __double2int_rd(position);
    if (index < 0)
        return {0, 0};
    if (index >= length - 1)
        return {length - 2, one};
    return {index, __double2int_rn(one * (position - index))};
}

#endif
