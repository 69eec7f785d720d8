#include "filter/taps.h"

#include <float.h>
#include <math.h>

#include "core/status.h"
#include "opencv/seam.h"

/* Keeps every sum of taps times pixels, in both passes, far from overflowing a float. */
static const double largest_tap = 1e12;

cvg_status cvg_gaussian_size(const char *name, double sigma, int *size)
{
    if (!(sigma >= 0) || !isfinite(sigma))
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "sigma is %g, not a finite number of 0 or more", sigma);
    if (*size == 0 && sigma > 0)
        *size = (int)fmin(rint(6 * sigma + 1), 1 << 30) | 1;
    if (*size < 1 || *size % 2 == 0)
        return CVG_FAIL(CVG_ERROR_ARGUMENT,
                        "the Gaussian's %s is %d, not a positive odd number or 0 with a sigma",
                        name, *size);
    if (*size > CVG_MAX_SEPARABLE_TAPS)
        return CVG_FAIL(CVG_ERROR_LIMIT, "the Gaussian's %s is %d: the limit is %d", name, *size,
                        CVG_MAX_SEPARABLE_TAPS);
    return CVG_OK;
}

cvg_status cvg_gaussian_taps(int size, double sigma, float *taps, int *count)
{
    double exact[CVG_MAX_SEPARABLE_TAPS];
    CVG_TRY(cvg_from_opencv(cvg_opencv_gaussian_taps(size, sigma, exact), "making a Gaussian"));

    /* Each tap hands its rounding error to the next one in, and the centre makes the sum 1. */
    int radius = 0;
    double error = 0;
    float centre = 1;
    for (int i = 0; i < size / 2; i++) {
        const double wanted = exact[i] * 256 + error;
        error = wanted - rint(wanted);
        taps[radius] = (float)rint(wanted) / 256;
        centre -= 2 * taps[radius];
        radius += radius > 0 || taps[0] != 0;
    }
    taps[radius] = centre;
    for (int i = 1; i <= radius; i++)
        taps[radius + i] = taps[radius - i];
    *count = 2 * radius + 1;
    return CVG_OK;
}

cvg_status cvg_convert_taps(const char *name, const double *given, int count, bool normalize,
                            float *taps)
{
    if (!given)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "%s is null", name);
    double sum = 0;
    double magnitude = 0;
    for (int i = 0; i < count; i++) {
        if (!(fabs(given[i]) <= largest_tap))
            return CVG_FAIL(CVG_ERROR_ARGUMENT, "%s[%d] is %g, not a number within %g of 0", name,
                            i, given[i], largest_tap);
        sum += given[i];
        magnitude += fabs(given[i]);
    }
    /* Taps such as 0.1, 0.2, -0.3 sum to zero but for rounding. */
    if (normalize && fabs(sum) <= FLT_EPSILON * magnitude)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "%s sum to zero, so they cannot be normalised", name);
    for (int i = 0; i < count; i++)
        taps[i] = (float)(normalize ? given[i] / sum : given[i]);
    return CVG_OK;
}
