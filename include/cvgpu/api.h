/* The version, and the macros that the other headers are written with.
 *
 * A struct that may grow begins with `struct_size`, and never ends in padding. Parameters are
 * filled by an exported _init function, which is given the caller's sizeof and sets `stamp`: a
 * struct that did not start there is refused. An exported _query function fills as much of its
 * output as the caller's `struct_size` says. In C and C++, the inline forms beside them pass the
 * size. */
#ifndef CVGPU_API_H
#define CVGPU_API_H

#define CVG_VERSION "0.2.0"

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
