/* What the launchers and the CPU path of the rank filters are given: erosions, dilations and
 * medians. A pass reads each window once. */
#ifndef CVG_FILTER_RANK_H
#define CVG_FILTER_RANK_H

#include "filter/plan.h"

CVG_BEGIN_C

/* One pixel over and over. 48 bytes hold a whole number of pixels, and of 16-byte chunks. */
typedef struct cvg_pattern {
    alignas(16) uint32_t words[12];
} cvg_pattern;

/* What a pass does with its result and another frame. Subtraction saturates. */
typedef enum cvg_combination {
    CVG_RESULT_ALONE,
    CVG_RESULT_MINUS_OTHER,
    CVG_OTHER_MINUS_RESULT,
    CVG_OTHER_WITHOUT_RESULT, /* bit by bit */
    CVG_RESULT_INVERTED
} cvg_combination;

typedef struct cvg_rank_pass {
    cvg_pattern constant; /* of the border */
    cvg_pattern kept;     /* all ones in the channels that keep the original's values */
    cvg_footprint box;
    cvg_border border;
    bool dilates;
    bool keeps_any;
    cvg_combination combination;
    cvg_mat other, original; /* where one is empty, it is each frame's src */
} cvg_rank_pass;

/* A full rectangle's second pass, if both are made in one launch. The first has the same box, and
 * the other extreme. */
typedef struct cvg_pass_pair {
    cvg_pattern second_constant;
    bool in_turn; /* on the first's result, which needs a constant border; else the difference */
} cvg_pass_pair;

/* `pair` may be null. */
CVG_GPU_ONLY bool cvg_rectangle_fits(cvg_footprint box, cvg_depth depth, int channels,
                                     const cvg_pass_pair *pair);
CVG_GPU_ONLY int cvg_launch_rectangle(const cvg_rank_pass *pass, const cvg_pass_pair *pair,
                                      cvg_frame_pairs frames, void *stream);

/* Any element is cut into parts that fit a tile, and each part into vertical runs, its chords.
 * Level n of a tile holds the extremes of 2^n rows, so that a chord is one or two lookups. */
enum {
    CVG_CHORD_LEVELS = 6,
    CVG_PART_ROWS = 33,
    CVG_PART_REACH_BYTES = 128,
    CVG_CHORD_PITCH = 416 /* a tile's 256 bytes, the reach, and room to align both ends */
};

typedef struct cvg_element_part {
    int left_bytes, top; /* from the result to the part's first cell */
    int reach_bytes, rows;
    int levels;
    int first_lookup[CVG_CHORD_LEVELS + 1];
} cvg_element_part;

typedef struct cvg_chords {
    const cvg_element_part *parts;
    const int *lookups; /* bytes from a part's first cell, in a tile */
    int part_count, most_rows;
} cvg_chords;

CVG_GPU_ONLY int cvg_launch_chords(const cvg_rank_pass *pass, const cvg_chords *chords,
                                   cvg_frame_pairs frames, void *stream);

/* A median's box is a centred square, and its border replicates. */
enum { CVG_LARGEST_NETWORK = 9 };
CVG_GPU_ONLY int cvg_launch_median_network(const cvg_rank_pass *pass, cvg_frame_pairs frames,
                                           void *stream);
CVG_GPU_ONLY int cvg_launch_median_histograms(const cvg_rank_pass *pass, cvg_frame_pairs frames,
                                              void *stream);
CVG_GPU_ONLY int cvg_launch_median_search(const cvg_rank_pass *pass, cvg_frame_pairs frames,
                                          void *stream);

CVG_INLINE bool cvg_keeps_channel(const cvg_rank_pass *pass, cvg_depth depth, int channel)
{
    return ((const uint8_t *)pass->kept.words)[channel * cvg_depth_bytes(depth)];
}

/* A value's bits as a number that sorts as the value does. Every NaN comes last. */
#define CVG_NAN_KEY UINT32_MAX

CVG_INLINE uint32_t cvg_key_of_bits(uint32_t bits, cvg_depth depth)
{
    if (depth != CVG_32F)
        return depth == CVG_16S ? bits ^ 0x8000 : bits;
    return bits << 1 > 0xFF000000 ? CVG_NAN_KEY : bits >> 31 ? ~bits : bits | 0x80000000;
}

CVG_INLINE uint32_t cvg_bits_of_key(uint32_t key, cvg_depth depth)
{
    if (depth != CVG_32F)
        return cvg_key_of_bits(key, depth);
    return key >> 31 ? key & 0x7FFFFFFF : ~key;
}

CVG_END_C

#endif
