/* The scales of a detection: for each, the resized frame and the lattice of windows on it. */
#ifndef CVG_DETECT_SCALES_H
#define CVG_DETECT_SCALES_H

#include "image/pyramid.h"

CVG_BEGIN_C

constexpr int CVG_MAX_SCALES = 1024;

/* Windows are numbered so that each row starts a 32-bit word of a bitmap of them, after one spare
 * word. Sorting by number gives the order of scale, row, column. */
typedef struct cvg_scan_level {
    cvg_level image;
    double scale;
    size_t features_offset; /* of the detector's own data, in the memory of the level's group */
    int step;               /* from one window to the next, in the scan's strides */
    int cols, rows;         /* windows */
    uint32_t first_word;
} cvg_scan_level;

CVG_INLINE int cvg_level_words_per_row(const cvg_scan_level *level)
{
    return cvg_ceil_div(level->cols, 32) + 1;
}

/* The word that holds the windows from column 32 * segment on. */
CVG_INLINE uint32_t cvg_level_word(const cvg_scan_level *level, int row, int segment)
{
    return level->first_word + (uint32_t)(row * cvg_level_words_per_row(level) + 1 + segment);
}

typedef struct cvg_scales {
    int count;
    size_t windows, words; /* no fewer than are scanned, and the words of their bitmap */
    cvg_scan_level levels[CVG_MAX_SCALES];
} cvg_scales;

/* Gives the next level's windows their numbers, with room for `rows` rows of them. */
cvg_status cvg_number_windows(cvg_scales *scales, cvg_scan_level *level, int rows);

/* The levels that are made and scanned at one time. */
typedef struct cvg_level_group {
    const cvg_scan_level *levels;
    int count;
    uint8_t *pixels;
    int concurrent_frames; /* as in cvg_task */
} cvg_level_group;

/* Small frames of a batch that are scanned in one launch on a GPU. */
typedef struct cvg_joined_frames {
    cvg_pyramids pyramids;
    cvg_scan_level levels[CVG_JOINED_LEVELS];
    struct cvg_hit_list *hits[CVG_JOINED_FRAMES];
    void *scratch[CVG_JOINED_FRAMES]; /* the detector's own */
} cvg_joined_frames;

CVG_END_C

#endif
