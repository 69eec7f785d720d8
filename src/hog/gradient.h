/* The arithmetic of HOG, for the kernels and the CPU path. A pixel's gradient votes with its
 * magnitude for the two bins nearest to its direction. */
#ifndef CVG_HOG_GRADIENT_H
#define CVG_HOG_GRADIENT_H

#include <math.h>

#include "image/border.h"

/* Correctly rounded whatever the compiler's flags: ties between channels depend on the last bit. */
CVG_INLINE float cvg_hog_level(int pixel, bool gamma)
{
#ifdef __CUDA_ARCH__
    return gamma ? __fsqrt_rn((float)pixel) : (float)pixel;
#else
    return gamma ? sqrtf((float)pixel) : (float)pixel;
#endif
}

/* These two may be off by a few units in the last place. */
CVG_INLINE float cvg_hog_sqrt(float value)
{
#ifdef __CUDA_ARCH__
    asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
    return value;
#else
    return sqrtf(value);
#endif
}

CVG_INLINE float cvg_hog_reciprocal(float value)
{
#ifdef __CUDA_ARCH__
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
    return value;
#else
    return 1 / value;
#endif
}

typedef struct cvg_gradient {
    float dx, dy, energy;
} cvg_gradient;

CVG_INLINE cvg_gradient cvg_hog_gradient(float dx, float dy)
{
    const cvg_gradient gradient = {dx, dy, cvg_product(dx, dx) + cvg_product(dy, dy)};
    return gradient;
}

/* A tie goes to the earlier channel. */
CVG_INLINE cvg_gradient cvg_hog_stronger(cvg_gradient earlier, cvg_gradient later)
{
    const bool take = later.energy > earlier.energy;
    const cvg_gradient stronger = {take ? later.dx : earlier.dx, take ? later.dy : earlier.dy,
                                   take ? later.energy : earlier.energy};
    return stronger;
}

/* The direction in bins, from 0 to their number: b is the centre of bin b, and the top end is bin 0
 * again. The polynomial is cv::cartToPolar's, which is up to 1e-3 of a bin away from atan2. */
CVG_INLINE float cvg_hog_direction(cvg_gradient gradient, float bins, bool is_signed)
{
    const float half_turn = is_signed ? bins / 2 : bins;
    const float per_radian = half_turn / 3.14159265F;
    const float across = fabsf(gradient.dx);
    const float down = fabsf(gradient.dy);
    const bool steep = across < down;
    const float slope =
        (steep ? across : down) * cvg_hog_reciprocal((steep ? down : across) + 1e-16F);
    const float square = slope * slope;
    float angle = -0.0443265556F * per_radian;
    angle = angle * square + 0.155578652F * per_radian;
    angle = angle * square - 0.325808397F * per_radian;
    angle = (angle * square + 0.999787841F * per_radian) * slope;
    angle = steep ? half_turn / 2 - angle : angle;
    if (is_signed)
        angle = gradient.dx < 0 ? half_turn - angle : angle;
    const bool mirrored = (is_signed ? gradient.dy : gradient.dx * gradient.dy) < 0;
    angle = mirrored ? bins - 0.5F - angle : angle - 0.5F;
    return angle < 0 ? angle + bins : angle;
}

/* L2-Hys scales a block, clips it and scales it again. These are the two factors, each from the
 * sum of squares at that point. */
CVG_INLINE float cvg_hog_first_scale(float squares, int values)
{
    return cvg_hog_reciprocal(cvg_hog_sqrt(squares) + 0.1F * (float)values);
}

CVG_INLINE float cvg_hog_second_scale(float squares)
{
    return cvg_hog_reciprocal(cvg_hog_sqrt(squares) + 1e-3F);
}

#endif
