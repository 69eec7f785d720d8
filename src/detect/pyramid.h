/* The scales of a detection: for each, the resized frame and the lattice of windows on it. */
#ifndef CVG_DETECT_PYRAMID_H
#define CVG_DETECT_PYRAMID_H

#include "core/common.h"

CVG_BEGIN_C

/* A launch takes this many levels as an argument, so no plan lives on the device. */
enum { CVG_LEVELS_PER_BATCH = 52 };

/* Windows are numbered so that a bitmap of them has whole 32-bit words for each row, after one
 * spare word. Sorting by number gives the order of scale, row, column. */
typedef struct cvg_level {
    double ratio_x, ratio_y; /* source pixels to one pixel of the level */
    size_t offset;           /* of the pixels, in the memory of the level's batch */
    int width, height;
    int step;       /* pixels from one window to the next */
    int cols, rows; /* windows */
    uint32_t first_word;
    float scale;
} cvg_level;

CVG_INLINE int cvg_level_pitch(const cvg_level *level)
{
    return (level->width + 31) & ~31;
}

CVG_INLINE int cvg_level_words_per_row(const cvg_level *level)
{
    return cvg_ceil_div(level->cols, 32) + 1;
}

/* The word that holds the windows from column 32 * segment on. */
CVG_INLINE uint32_t cvg_level_word(const cvg_level *level, int row, int segment)
{
    return level->first_word + (uint32_t)(row * cvg_level_words_per_row(level) + 1 + segment);
}

/* Sets the size and the ratios of a level that is `frame` divided by `scale`. */
void cvg_level_set_scale(cvg_level *level, cvg_size frame, float scale);

typedef struct cvg_pyramid_batch {
    const cvg_level *levels;
    int count;
    uint8_t *pixels;
} cvg_pyramid_batch;

/* These two work on the call's device, with the bits of cv::cvtColor and of INTER_LINEAR_EXACT. */
struct cvg_call;
cvg_status cvg_make_grey(const struct cvg_call *call, const cvg_mat *colour, const cvg_mat *grey);
cvg_status cvg_make_levels(const struct cvg_call *call, const cvg_mat *grey,
                           const cvg_pyramid_batch *batch);

int cvg_launch_grey(const cvg_mat *colour, const cvg_mat *grey, void *stream);
int cvg_launch_resize(const cvg_mat *grey, const cvg_pyramid_batch *batch, void *stream);

CVG_END_C

#endif
