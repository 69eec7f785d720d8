/* Small arithmetic for both the CPU path and the kernels. */
#ifndef CVG_CORE_ARITHMETIC_H
#define CVG_CORE_ARITHMETIC_H

#include <stdint.h>

#include <cvgpu/mat.h>
#include <cvgpu/product.h>

/* The frames of a batch that share a launch. */
enum { CVG_MOST_TOGETHER = 64 };

CVG_INLINE int cvg_min(int a, int b)
{
    return a < b ? a : b;
}

CVG_INLINE int cvg_max(int a, int b)
{
    return a > b ? a : b;
}

CVG_INLINE size_t cvg_max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}

CVG_INLINE int cvg_ceil_div(int count, int unit)
{
    return (count + unit - 1) / unit;
}

CVG_INLINE size_t cvg_align(size_t bytes, size_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

/* As cvg_product. The host compiler is told not to fuse. */
CVG_INLINE double cvg_product64(double a, double b)
{
#ifdef __CUDA_ARCH__
    return __dmul_rn(a, b);
#else
    return a * b;
#endif
}

#endif
