/* Results that are allocated once for all the frames of one kind. */
#ifndef CVG_CLI_KEPT_MAT_H
#define CVG_CLI_KEPT_MAT_H

#include <glib.h>

#include <cvgpu/cvgpu.h>

/* A g_auto(cvg_mat) is released where its block ends. */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cvg_mat, cvg_mat_release)

/* It starts as zeros, and its owner releases `mat`. */
typedef struct kept_mat {
    cvg_mat mat;
    cvg_mat made_from; /* only its shape counts */
} kept_mat;

/* The output for a call on that input: the last result, or empty if that came from another kind. */
cvg_mat *result_for(kept_mat *kept, const cvg_mat *input);

/* Replaces a host mat by a view of its copy on the stream's GPU, if the stream has one. */
cvg_status bring_to_device(cvg_mat *mat, cvg_stream *stream, kept_mat *copy);

/* Points to a BGR copy in place of a grey mat. */
cvg_status in_colour(const cvg_mat **mat, kept_mat *copy);

/* It starts as zeros. */
typedef struct narrowing {
    cvg_filter *filter;
    kept_mat result;
} narrowing;

/* Points to an 8-bit copy in place of a deeper mat. */
cvg_status in_bytes(const cvg_mat **mat, int device, narrowing *state);
void narrowing_release(narrowing *state);

/* Floats run from 0 to 1. */
double white_of(cvg_depth depth);

/* Grey, BGR or BGRA. */
cvg_pixel_format format_of(const cvg_mat *mat);

#endif
