/* From the caller's description of a kernel to its taps. */
#ifndef CVG_FILTER_TAPS_H
#define CVG_FILTER_TAPS_H

#include <stdbool.h>

#include <cvgpu/status.h>

/* Checks one axis of a Gaussian, and works out a size of 0 as cv::GaussianBlur does. */
cvg_status cvg_gaussian_size(const char *name, double sigma, int *size);

/* The taps of OpenCV's 8-bit Gaussian. Those that round to zero at the ends are left out. */
cvg_status cvg_gaussian_taps(int size, double sigma, float *taps, int *count);

/* Checks the caller's taps and rounds them to float. */
cvg_status cvg_convert_taps(const char *name, const double *given, int count, bool normalize,
                            float *taps);

#endif
