/* cvg_lbp_goes_left for eight adjacent windows of a tile. GCC does not vectorise that by itself. */
#ifndef CVG_CASCADE_LBP_VECTORS_H
#define CVG_CASCADE_LBP_VECTORS_H

#include <string.h>

#include "cascade/program.h"
#include "core/avx2.h"

#define CELL(i) ((corners[i] - corners[(i) + 1]) - (corners[(i) + 4] - corners[(i) + 5]))
/* All ones where that cell's sum is below the centre's. */
#define BELOW(row, col) ((words)((signed_words)(CELL(4 * (row) + (col)) - CELL(5)) >> 31))
#define CHOOSE(mask, set, clear) (((mask) & ((set) ^ (clear))) ^ (clear))
#define PAIR(i) CHOOSE(BELOW(0, 2), subsets[i], subsets[(i) + 1])

/* Vectors wider than the machine's go through memory, and are four times slower. */
#define DEFINE_TEST(name, lanes)                                                                   \
    CVG_INLINE void name(const uint32_t *subsets, const cvg_corners *at, const uint32_t *first,    \
                         uint32_t *left)                                                           \
    {                                                                                              \
        typedef uint32_t words __attribute__((vector_size((lanes) * sizeof(uint32_t))));           \
        typedef int32_t signed_words __attribute__((vector_size(sizeof(words))));                  \
        words corners[16];                                                                         \
        _Pragma("GCC unroll 16") for (int i = 0; i < 16; i++) memcpy(                              \
            &corners[i], (const char *)first + at->offsets[0][i % 4] + at->offsets[1][i / 4],      \
            sizeof *corners);                                                                      \
        const words word = CHOOSE(BELOW(0, 0), CHOOSE(BELOW(0, 1), PAIR(0), PAIR(2)),              \
                                  CHOOSE(BELOW(0, 1), PAIR(4), PAIR(6)));                          \
        const words bit = 31 ^ ((BELOW(1, 2) & 16) | (BELOW(2, 2) & 8) | (BELOW(2, 1) & 4) |       \
                                (BELOW(2, 0) & 2) | (BELOW(1, 0) & 1));                            \
        const words goes_left = word >> bit & 1;                                                   \
        memcpy(left, &goes_left, sizeof goes_left);                                                \
    }

DEFINE_TEST(cvg_test_codes_by_four, 4)
DEFINE_TEST(cvg_test_codes_by_eight, 8)

/* `subsets` are the node's. Sets each of `left` to 0 or 1. */
CVG_INLINE void cvg_test_eight_codes(const uint32_t *subsets, const cvg_corners *at,
                                     const uint32_t *first, uint32_t *left)
{
    if (CVG_RUNS_AVX2) {
        cvg_test_codes_by_eight(subsets, at, first, left);
        return;
    }
    cvg_test_codes_by_four(subsets, at, first, left);
    cvg_test_codes_by_four(subsets, at, first + 4, left + 4);
}

#endif
