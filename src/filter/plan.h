/* What the filter launchers are given. There are separable and dense (2D) kernels in two forms: in
 * floating point for any type and size, and on the tensor cores for small 8-bit filters. */
#ifndef CVG_FILTER_PLAN_H
#define CVG_FILTER_PLAN_H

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

typedef struct cvg_float_taps {
    bool separable;
    bool wide; /* taps and sums are doubles */
    const void *rows, *columns;
    int row_stride, column_stride; /* from one channel's taps to the next's */
} cvg_float_taps;

/* Kept channels come from `original` if that is not null, which takes a single frame. */
CVG_GPU_ONLY int cvg_launch_float_filter(const cvg_filter_pass *pass, const cvg_float_taps *taps,
                                         cvg_frame_pairs frames, const cvg_mat *original,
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
