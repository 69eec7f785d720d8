#ifndef CVG_FILTER_HANDLE_H
#define CVG_FILTER_HANDLE_H

#include "core/buffer.h"
#include "filter/plan.h"
#include "filter/taps.h"

struct cvg_filter {
    /* Its params have the device resolved, the border values saturated and no spare mask bits. A
     * channel outside the mask has the identity as its taps. */
    cvg_filter_spec spec;
    cvg_filter_pass pass;

    /* On a GPU, the band engine if it has fragments, and else the float engine. */
    cvg_band_taps band;
    cvg_float_taps floats;
    const void *identity_row; /* for the first of two passes */
    cvg_buffer gpu_taps;
};

/* Each sets up its engine. The band engine declines, with success, what it cannot do rightly. */
cvg_status cvg_prepare_band_engine(cvg_filter *filter);
cvg_status cvg_prepare_float_engine(cvg_filter *filter);

#endif
