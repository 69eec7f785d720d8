#include "filter/cost.h"

#include <math.h>

#include "filter/handle.h"

/* For one value, on a thread with AVX2. A box has running sums, and a large 2D kernel a DFT. */
static double nanoseconds_of(const cvg_filter_spec *spec, const cvg_taps *taps)
{
    if (cvg_suits_short_sums(spec))
        return 0.1 + 0.04 * (double)cvg_depth_bytes(spec->params.out_depth) +
               0.02 * (taps->separable ? taps->width + taps->height : taps->width * taps->height);
    if (taps->box)
        return spec->params.depth == CVG_8U ? 0.6 : 1.5;
    const double a_tap = spec->wide ? 0.125 : 0.05;
    if (taps->separable)
        return 0.1 + a_tap * (taps->width + taps->height);
    return fmin(2 * a_tap * taps->width * taps->height, 20);
}

/* For one byte. A rank filter's time goes by its bytes, since they share a vector. */
static double nanoseconds_of_rank(const cvg_filter *filter)
{
    const cvg_rank_filter *const rank = &filter->rank;
    const double side = rank->last_pass.box.width;
    if (filter->engines == cvg_median_engines)
        return side <= 3                             ? 0.2
               : side <= 5                           ? 2.5
               : filter->spec.params.depth == CVG_8U ? 25
                                                     : 20 + side;
    const cvg_footprint box = rank->windows->box;
    const double cells =
        rank->windows->cells ? 0.7 * box.width * box.height : box.width + box.height;
    return (0.05 + 0.02 * cells) * rank->windows->repeats * rank->stage_count;
}

cvg_host_work cvg_filter_work(const cvg_filter *filter, double pixels)
{
    const cvg_filter_spec *const spec = &filter->spec;
    const size_t bytes =
        cvg_depth_bytes(spec->params.depth) + cvg_depth_bytes(spec->params.out_depth);
    cvg_host_work work = {0, pixels * spec->params.channels * (double)bytes};
    if (filter->engines != cvg_linear_engines)
        return (cvg_host_work){work.copied_bytes / 2 * nanoseconds_of_rank(filter),
                               work.copied_bytes};
    for (int channel = 0; channel < spec->params.channels; channel++)
        work.cpu_nanoseconds += pixels * nanoseconds_of(spec, &spec->taps[channel]);
    return work;
}
