/* Filters for tests. */
#ifndef CVG_TEST_FILTERS_H
#define CVG_TEST_FILTERS_H

#include "support/mats.h"

CVG_BEGIN_C

/* The defaults, on the test's device. */
cvg_filter_params filter_params(cvg_depth depth, int channels);
cvg_filter *make_filter(cvg_filter_params params, cvg_kernel kernel);

/* Filters a host frame through the test's memory, checks the guard bytes, and returns a host mat.
 */
cvg_mat run_filter(const cvg_filter_params *params, const cvg_kernel *kernels, int count,
                   const cvg_mat *frame, mat_layout src_layout, mat_layout dst_layout);

/* Against the sum of taps times pixels, in long double, with the documented accuracy. */
void assert_matches_formula(const cvg_filter_params *params, const cvg_kernel *kernels, int count,
                            const cvg_mat *frame, const cvg_mat *result);

CVG_END_C

#endif
