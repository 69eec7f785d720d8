/* OpenCV's CPU functions: the right answers for the tests, and a peer for the perf suite. Mats are
 * on the host. An empty output is allocated, and the caller releases it. */
#ifndef CVG_TEST_ORACLE_H
#define CVG_TEST_ORACLE_H

#include <cvgpu/cvgpu.h>

CVG_BEGIN_C

/* imgproc's function for that kind of kernel. On a ROI: that area of the whole parent's result. */
void oracle_filter(const cvg_kernel *kernel, const cvg_filter_params *params, const cvg_mat *src,
                   cvg_mat *dst);

/* The kernel as a 64F matrix, and what its sums are multiplied by. */
cvg_mat oracle_taps(const cvg_kernel *kernel, double *scale);
int oracle_border_index(int index, int length, cvg_border border);

/* With a wrapped border, or a reflected one round a ROI, this takes only a single pass. */
void oracle_morphology(const cvg_morphology_params *params, const cvg_mat *src, cvg_mat *dst);
void oracle_structuring_element(int shape, cvg_size size, cvg_point anchor, cvg_mat *element);
/* By sorting each window, where cv::medianBlur has no answer. */
void oracle_median(const cvg_median_params *params, const cvg_mat *src, cvg_mat *dst);

void oracle_resize(const cvg_resize_params *params, const cvg_mat *src, cvg_mat *dst);
/* False if this OpenCV cannot write that format. With `dst` allocated, it needs a code for both. */
bool oracle_convert_colour(const cvg_mat *src, cvg_pixel_format from, cvg_mat *dst,
                           cvg_pixel_format to);

void oracle_equalize(const cvg_mat *src, cvg_mat *dst);
void oracle_split(const cvg_mat *frame, cvg_mat *planes);
void oracle_merge(const cvg_mat *planes, int count, cvg_mat *frame);

/* These leave the clip threshold alone: OpenCV keeps the first one that a process uses. */
void oracle_hog_blocks(const cvg_hog_params *params, const cvg_mat *frame, cvg_mat *blocks);
void oracle_hog_descriptors(const cvg_hog_params *params, const cvg_mat *frame,
                            const cvg_point *locations, int count, cvg_mat *descriptors);

typedef enum oracle_hog_mode {
    ORACLE_ONE_SCALE,
    ORACLE_ALL_SCALES,
    ORACLE_ALL_SCALES_FAST /* on all threads, so scores may be on the wrong boxes */
} oracle_hog_mode;

/* The boxes last until the next call. */
size_t oracle_hog_detect(const cvg_hog_params *params, const cvg_mat *coefficients,
                         const cvg_hog_scan_params *scan, const cvg_mat *frame,
                         oracle_hog_mode mode, const cvg_box **boxes);
void oracle_hog_save(const char *path, const cvg_hog_params *params, const cvg_mat *coefficients);
void oracle_hog_resave(const char *from, const char *to);

/* Writes a FileStorage document again, in the format of the new name. */
void oracle_convert_storage(const char *from, const char *to);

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

cvg_mat with_depth(const cvg_mat *mat, cvg_depth depth, double scale, double shift);

CVG_END_C

#endif
