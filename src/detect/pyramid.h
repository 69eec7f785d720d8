/* The scales of a detection: for each, the resized frame and the lattice of windows on it. */
#ifndef CVG_DETECT_PYRAMID_H
#define CVG_DETECT_PYRAMID_H

#include "core/common.h"

CVG_BEGIN_C

/* A launch takes this many levels as an argument, so no plan lives on the device. */
enum { CVG_LEVELS_PER_BATCH = 50 };
enum { CVG_MAX_SCALES = 1024 };

/* The offset of a level that has the frame's size, and so is not copied. */
#define CVG_FRAME_ITSELF SIZE_MAX

/* Windows are numbered so that a bitmap of them has whole 32-bit words for each row, after one
 * spare word. Sorting by number gives the order of scale, row, column. */
typedef struct cvg_level {
    double scale;
    double ratio_x, ratio_y; /* source pixels to one pixel of the level */
    size_t offset;           /* of the pixels, in the memory of the level's batch */
    size_t grid_offset;      /* of its HOG blocks, in floats */
    int width, height;
    int step;       /* from one window to the next, in the scan's strides */
    int cols, rows; /* windows */
    uint32_t first_word;
} cvg_level;

CVG_INLINE cvg_mat cvg_level_image(const cvg_level *level, const cvg_mat *frame, uint8_t *pixels)
{
    if (level->offset == CVG_FRAME_ITSELF)
        return *frame;
    const cvg_mat image = {pixels + level->offset,
                           ((size_t)level->width * frame->channels + 31) / 32 * 32,
                           level->height,
                           level->width,
                           CVG_8U,
                           frame->channels,
                           frame->memory,
                           {0, 0, 0, 0},
                           NULL};
    return image;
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

typedef struct cvg_scales {
    cvg_level levels[CVG_MAX_SCALES];
    int count;
    size_t windows, words; /* no fewer than are scanned, and the words of their bitmap */
} cvg_scales;

void cvg_scales_clear(cvg_scales *scales);
void cvg_level_set_size(cvg_level *level, cvg_size frame, cvg_size size, double scale);

/* Gives the next level's windows their numbers, with room for `rows` rows of them. */
cvg_status cvg_number_windows(cvg_scales *scales, cvg_level *level, int rows);

/* Puts the level after `used` bytes of its batch, and returns the bytes used then. */
size_t cvg_level_place_pixels(cvg_level *level, const cvg_mat *frame, size_t used);

typedef struct cvg_pyramid_batch {
    const cvg_level *levels;
    int count;
    uint8_t *pixels;
    int sharers; /* as in cvg_call */
} cvg_pyramid_batch;

/* The next three may replace the frame by a copy in the stream's scratch. */
struct cvg_call;

/* With the bits of cv::cvtColor. */
cvg_status cvg_make_grey(struct cvg_call *call, cvg_mat *frame);

/* With the bits of cv::equalizeHist. */
cvg_status cvg_equalize(struct cvg_call *call, cvg_mat *grey);

/* A GPU resizes colour as aligned words of four bytes. */
cvg_status cvg_prepare_for_resizing(struct cvg_call *call, cvg_mat *frame);

/* With the bits of INTER_LINEAR_EXACT. */
cvg_status cvg_make_levels(const struct cvg_call *call, const cvg_mat *frame,
                           const cvg_pyramid_batch *batch);

/* To grey or to words, as `converted` has one channel or four. */
int cvg_launch_convert(const cvg_mat *colour, const cvg_mat *converted, void *stream);
enum { CVG_HISTOGRAM_BYTES = 256 * sizeof(uint64_t) };
int cvg_launch_equalize(const cvg_mat *src, const cvg_mat *dst, void *histogram, void *stream);
int cvg_launch_resize(const cvg_mat *frame, const cvg_pyramid_batch *batch, void *stream);

CVG_END_C

#endif
