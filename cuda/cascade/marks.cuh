/* OpenCV steps over the window after one that fails stage 0, so a window is visited if the run of
 * such failures before it has even length. The scans mark the failures in a bitmap, keep the
 * windows whose run they cannot see the start of, and leave those to a last kernel. */
#ifndef CVG_CUDA_CASCADE_MARKS_CUH
#define CVG_CUDA_CASCADE_MARKS_CUH

#include "cascade/scan.h"
#include "core/kernel.cuh"

/* The length of the run of set bits just below `bit`. */
static __device__ __forceinline__ int run_before(uint32_t marks, int bit)
{
    return __clz(~__funnelshift_rc(0, marks, bit));
}

/* By a whole warp. The spare word before a row ends every run. */
static __device__ __forceinline__ void store_marks(const cvg_scan_output &out,
                                                   const cvg_scan_level &level, int row,
                                                   int segment, uint32_t marks)
{
    const int lane = threadIdx.x % WARP;
    if (!out.mask.data && lane <= (segment == 0))
        out.marks[cvg_level_word(&level, row, segment) - lane] = lane ? 0 : marks;
}

#endif
