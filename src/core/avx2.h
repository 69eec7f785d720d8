/* Marks a static function of the CPU path that is compiled twice, with what it can inline: for AVX2
 * and for the build's baseline. The loader chooses one. Neither fuses a product, so both give the
 * same bits. */
#ifndef CVG_CORE_AVX2_H
#define CVG_CORE_AVX2_H

#include <stdint.h> /* for __GLIBC__ */

/* Clang cannot flatten clones, and ThreadSanitizer crashes in the code that chooses. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) &&                            \
    !defined(__SANITIZE_THREAD__)
#define CVG_ALSO_AVX2 __attribute__((flatten, target_clones("avx2", "default")))
#define CVG_RUNS_AVX2 __builtin_cpu_supports("avx2")
#else
#define CVG_ALSO_AVX2
#define CVG_RUNS_AVX2 false
#endif

/* Before a loop in which no step reads what another writes. */
#ifdef __clang__
#define CVG_INDEPENDENT_STEPS
#else
#define CVG_INDEPENDENT_STEPS _Pragma("GCC ivdep")
#endif

#endif
