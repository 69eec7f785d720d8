/* The version, and the macros that the other headers are written with. */
#ifndef CVGPU_API_H
#define CVGPU_API_H

#define CVG_VERSION "0.1.0"

#define CVG_API __attribute__((visibility("default")))

/* A function that C, C++ and CUDA kernels can all call. */
#ifdef __CUDACC__
#define CVG_INLINE static __forceinline__ __host__ __device__
#else
#define CVG_INLINE static inline
#endif

#ifdef __cplusplus
#define CVG_BEGIN_C extern "C" {
#define CVG_END_C }
#else
#define CVG_BEGIN_C
#define CVG_END_C
#endif

#endif
