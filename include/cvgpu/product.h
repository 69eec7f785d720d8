/* Arithmetic with the same bits in a kernel as in OpenCV's CPU code. */
#ifndef CVGPU_PRODUCT_H
#define CVGPU_PRODUCT_H

#include "api.h"

/* A product that is rounded before it is added to anything. Host code needs -ffp-contract=off. */
CVG_INLINE float cvg_product(float a, float b)
{
#ifdef __CUDA_ARCH__
    return __fmul_rn(a, b);
#else
    return a * b;
#endif
}

#endif
