/* The filter engines behind cvg_launch_filter, and what they share. */
#ifndef CVG_CUDA_FILTER_ENGINES_CUH
#define CVG_CUDA_FILTER_ENGINES_CUH

#include "core/kernel.cuh"
#include "filter/plan.h"

enum { SMALL_MAX_TAPS = 7 };

/* For kernels of up to SMALL_MAX_TAPS each way. A Gaussian needs at least three rows, so
 * that each tap of its column fits a byte. */
int launch_small_gaussian(const cvg_filter_plan &plan, void *stream);
int launch_small_linear(const cvg_filter_plan &plan, void *stream);

/* Byte `index` of a row of the ROI, counted from the parent's edge, or -1 for the constant. */
static __device__ __forceinline__ int parent_byte(const cvg_mat &src, int channels, int index,
                                                  cvg_border border)
{
    const int x = (index < 0 ? index - (channels - 1) : index) / channels;
    const int column = cvg_parent_column(&src, x, border);
    return column < 0 ? -1 : (column - x) * channels + index;
}

/* Rounds to nearest, ties to even, and saturates. */
static __device__ __forceinline__ uint32_t to_byte(float value)
{
    uint32_t byte;
    asm("cvt.rni.u8.f32 %0, %1;" : "=r"(byte) : "f"(value));
    return byte;
}

#endif
