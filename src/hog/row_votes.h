/* The CPU path's votes, a row of pixels at a time, in loops that vectorise. */
#ifndef CVG_HOG_ROW_VOTES_H
#define CVG_HOG_ROW_VOTES_H

#include "hog/blocks.h"

enum { CVG_HOG_ROW_COLUMNS = 160 };

/* Pixel x gives `lower` to its bin and `upper` to the next. The bin may be the number of bins, and
 * like the one after it then counts from 0 again. */
typedef struct cvg_row_votes {
    int bin[CVG_HOG_ROW_COLUMNS];
    float lower[CVG_HOG_ROW_COLUMNS], upper[CVG_HOG_ROW_COLUMNS];
} cvg_row_votes;

typedef struct cvg_row_reader {
    const cvg_hog_geometry *hog;
    const cvg_mat *image;
    const float *levels;
    cvg_point origin;
    int columns, y;
    int offsets[CVG_HOG_ROW_COLUMNS + 2];      /* in the parent's row, of pixel x - 1 */
    float rows[3][3][CVG_HOG_ROW_COLUMNS + 2]; /* [y modulo 3][channel][x + 1] */
} cvg_row_reader;

void cvg_hog_fill_levels(const cvg_hog_geometry *hog, float levels[256]);

/* Each cvg_next_row then gives `columns` votes, from the row of `origin` down. */
void cvg_start_rows(cvg_row_reader *reader, const cvg_hog_geometry *hog, const cvg_mat *image,
                    const float *levels, cvg_point origin, int columns);
void cvg_next_row(cvg_row_reader *reader, cvg_row_votes *votes);

#endif
