/* A structuring element, as the passes of morphology take it. */
#ifndef CVG_FILTER_ELEMENT_H
#define CVG_FILTER_ELEMENT_H

#include <cvgpu/morphology.h>

#include "core/constants.h"
#include "filter/rank.h"

typedef struct cvg_window {
    cvg_footprint box;
    uint8_t *cells; /* 0 or 1; null if the box is full */
    int repeats;    /* a full box has grown by its iterations instead */

    /* On a GPU: the cells' chords, or a full box's column and then its row. */
    cvg_chords chords[2];
} cvg_window;

/* Of the cells that have that value, or for 0 of all that are not 0. The parameters are checked. */
cvg_status cvg_window_make(const cvg_morphology_params *params, int value, cvg_window *window);

/* A full box is its column and then its row. */
cvg_footprint cvg_factor_of_box(cvg_footprint box, bool row);

/* Gives each window its chords. */
cvg_status cvg_upload_chords(int gpu, cvg_window *windows, int count, int pixel_bytes,
                             cvg_constants **constants);

#endif
