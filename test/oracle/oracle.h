/* OpenCV's CPU functions: the right answers for the tests, and a peer for the perf suite. Mats are
 * on the host. An empty output is allocated, and the caller releases it. */
#ifndef CVG_TEST_ORACLE_H
#define CVG_TEST_ORACLE_H

#include <cvgpu/cvgpu.h>

CVG_BEGIN_C

/* A Gaussian if `taps` is null, else separable with `column_taps` and 2D without. */
typedef struct oracle_kernel {
    int width, height;
    double sigma_x, sigma_y;
    const double *taps, *column_taps;
} oracle_kernel;

/* On a ROI: that area of the whole parent's result. */
void oracle_filter(const oracle_kernel *kernel, const cvg_filter_params *params, const cvg_mat *src,
                   cvg_mat *dst);

/* cvgpu's filter for the same description. */
cvg_status create_filter_like(const oracle_kernel *kernel, const cvg_filter_params *params,
                              cvg_filter **filter);

void oracle_split(const cvg_mat *frame, cvg_mat *planes);
void oracle_merge(const cvg_mat *planes, int count, cvg_mat *frame);

/* Leaves the clip threshold alone: OpenCV keeps the first one that a process uses. */
void oracle_hog_blocks(const cvg_hog_params *params, const cvg_mat *frame, cvg_mat *blocks);

typedef struct oracle_cascade oracle_cascade;
oracle_cascade *oracle_cascade_load(const char *path_or_xml);
/* The boxes are the cascade's until its next call. They have scores or else neighbours. */
size_t oracle_detect(oracle_cascade *cascade, const cvg_scan_params *params, const cvg_mat *frame,
                     bool scores, const cvg_box **boxes);
void oracle_cascade_destroy(oracle_cascade *cascade);

/* Whether two lists hold the same boxes and neighbours, in any order. With a tolerance above 0 it
 * compares scores instead of neighbours. */
bool same_boxes(const cvg_box *a, size_t a_count, const cvg_box *b, size_t b_count,
                double score_tolerance);

/* Infinite if shapes or types differ, or either holds a NaN. */
double largest_difference(const cvg_mat *a, const cvg_mat *b);

/* Grey, grey and its negative, BGR, or BGR and a varying alpha. */
cvg_mat with_channels(const cvg_mat *bgr, int channels);

CVG_END_C

#endif
