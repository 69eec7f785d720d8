/* For kernels in which a thread block takes a patch of an image, and a thread walks down one of its
 * columns. */
#ifndef CVG_CUDA_IMAGE_PATCHES_CUH
#define CVG_CUDA_IMAGE_PATCHES_CUH

#include "core/kernel.cuh"

enum { THREADS = 128, BLOCK_ROWS = 32 };

static __host__ __device__ int patches_across(int width)
{
    return cvg_ceil_div(width, THREADS);
}

static size_t patch_count(int width, int height)
{
    return (size_t)patches_across(width) * cvg_ceil_div(height, BLOCK_ROWS);
}

static __device__ int2 patch_origin(int patch, int width)
{
    const int across = patches_across(width);
    return make_int2(patch % across * THREADS, patch / across * BLOCK_ROWS);
}

#endif
