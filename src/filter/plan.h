/* What the filter launchers are given. There are separable and dense (2D) kernels in two forms: in
 * floating point for any type and size, and on the tensor cores for 8-bit filters. */
#ifndef CVG_FILTER_PLAN_H
#define CVG_FILTER_PLAN_H

#include "core/arithmetic.h"
#include "core/cuda_seam.h"
#include "image/border.h"
#include "image/frame_pair.h"

CVG_BEGIN_C

/* The smallest box round the kernels of all channels. */
typedef struct cvg_footprint {
    int width, height, anchor_x, anchor_y;
} cvg_footprint;

typedef struct cvg_filter_pass {
    cvg_footprint footprint;
    cvg_border border_x, border_y;
    unsigned kept_channels; /* copied bit for bit */
    unsigned half_up;       /* the channels that round as OpenCV's fixed-point Gaussian does */
    unsigned float_means;   /* those that round as in box_mean.h */
    unsigned averages;      /* those whose result is finite if their input is */
    double border_value[4], scale[4], delta[4];
} cvg_filter_pass;

enum {
    CVG_TAP_CHUNK = 8,   /* every run of taps is padded with zeros to a multiple of this */
    CVG_FUSED_WIDTH = 31 /* a wider separable kernel takes two passes */
};

/* In a row of a tile, with its halo. 184 doubles leave room for the table of the tallest kernel. */
#define CVG_FLOAT_TILE_VALUES(channels, wide) ((channels) == 1 ? 128 : (wide) ? 184 : 256)

typedef struct cvg_float_taps {
    bool separable;
    bool wide; /* taps and sums are doubles */
    const void *rows, *columns;
    int stride; /* from one channel's taps to the next's */
    /* The channels of a separable kernel that have many taps along that axis, all equal. */
    unsigned even_rows, even_columns;
} cvg_float_taps;

CVG_GPU_ONLY int cvg_launch_float_filter(const cvg_filter_pass *pass, const cvg_float_taps *taps,
                                         cvg_frame_pairs frames, void *stream);

enum { CVG_DOWN_RUN = 16 }; /* rows */

typedef struct cvg_two_passes {
    cvg_frame_pair frame;
    cvg_mat widened;    /* the input, with the columns of its parent that the second pass reads */
    cvg_mat sums;       /* down those columns */
    cvg_mat frame_sums; /* the frame's area of them */
    cvg_mat run_sums;   /* for even columns: a row for each run, from the first tap of row 0 on */
    double border_sums[4];
} cvg_two_passes;

CVG_GPU_ONLY int cvg_launch_float_two_passes(const cvg_filter_pass *pass,
                                             const cvg_float_taps *taps, const cvg_two_passes *mats,
                                             void *stream);

/* A row of taps times a row of bytes is a product with a banded matrix, whatever the channels. The
 * matrices are stored as the lanes of a warp hold them, 16 bytes a lane: see tensor_taps.c. */
typedef struct cvg_tensor_taps {
    const void *fragments;
    int halo;     /* reach to either side: in 16 bytes if separable, else in 8 */
    int depth;    /* input rows for an output: in groups of 16 if separable, else in pairs */
    int digits;   /* bytes in a tap. They are signed, except for a separable kernel's only one. */
    int row_bias; /* with two digits, keeps the sums along a row from going negative */
} cvg_tensor_taps;

/* The limits of the engines with loops. A dense kernel that reaches over half as far as it may has
 * at most half the rows and one more. */
enum { CVG_MOST_TENSOR_HALO = 32, CVG_MOST_DENSE_CHUNKS = 4, CVG_MOST_DENSE_ROWS = 65 };

/* A dense kernel's reach to either side, in 16 bytes. */
CVG_INLINE int cvg_dense_chunks(int halo)
{
    return (halo + 1) / 2;
}

/* Between two passes, the sums of 16 rows by 64 bytes are stored together. */
enum { CVG_ROW_GROUP_BYTES = 2 * 16 * 64 };

CVG_INLINE cvg_size cvg_row_groups(const cvg_filter_pass *pass, const cvg_mat *frame)
{
    const cvg_size groups = {cvg_ceil_div(frame->cols * frame->channels, 64),
                             cvg_ceil_div(frame->rows + pass->footprint.height - 1, 16)};
    return groups;
}

CVG_GPU_ONLY int cvg_launch_tensor_two_passes(const cvg_filter_pass *pass,
                                              const cvg_tensor_taps *taps,
                                              const cvg_frame_pair *frame, void *scratch,
                                              void *stream);
CVG_GPU_ONLY int cvg_launch_tensor_dense_loops(const cvg_filter_pass *pass,
                                               const cvg_tensor_taps *taps, cvg_frame_pairs frames,
                                               void *stream);

/* The next two hold their taps in registers, up to these limits. */
enum { CVG_SMALL_HALO = 4, CVG_SMALL_DEPTH = 3, CVG_SMALL_DENSE_ROWS = 7 };

CVG_GPU_ONLY int cvg_launch_tensor_separable(const cvg_filter_pass *pass,
                                             const cvg_tensor_taps *taps, cvg_frame_pairs frames,
                                             void *stream);
CVG_GPU_ONLY int cvg_launch_tensor_dense(const cvg_filter_pass *pass, const cvg_tensor_taps *taps,
                                         cvg_frame_pairs frames, void *stream);

/* After those, for a pass with float_means. */
CVG_GPU_ONLY int cvg_launch_last_means(const cvg_filter_pass *pass, const cvg_frame_pair *frame,
                                       void *stream);

CVG_END_C

#endif
