#include "filter/cost.h"

#include <math.h>

#include "filter/handle.h"

/* For one value, on a thread with AVX2. A box has running sums, and a large 2D kernel a DFT. */
static double nanoseconds_of(const cvg_filter_spec *spec, const cvg_taps *taps)
{
    if (cvg_suits_short_sums(spec))
        return 0.1 + 0.04 * (double)cvg_depth_bytes(spec->params.out_depth) +
               0.015 * (taps->separable ? taps->width + taps->height : taps->width * taps->height);
    if (taps->box)
        return spec->params.depth == CVG_8U ? 0.6 : 1.5;
    const double a_tap = spec->wide ? 0.125 : 0.05;
    if (taps->separable)
        return 0.1 + a_tap * (taps->width + taps->height);
    return fmin(2 * a_tap * taps->width * taps->height, 20);
}

cvg_host_work cvg_filter_work(const cvg_filter *filter, double pixels)
{
    const cvg_filter_spec *const spec = &filter->spec;
    const size_t bytes =
        cvg_depth_bytes(spec->params.depth) + cvg_depth_bytes(spec->params.out_depth);
    cvg_host_work work = {0, pixels * spec->params.channels * (double)bytes};
    for (int channel = 0; channel < spec->params.channels; channel++)
        work.cpu_nanoseconds += pixels * nanoseconds_of(spec, &spec->taps[channel]);
    return work;
}
