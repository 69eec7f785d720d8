/* Resized copies of one 8-bit frame, its levels, with the bits of INTER_LINEAR_EXACT. */
#ifndef CVG_IMAGE_PYRAMID_H
#define CVG_IMAGE_PYRAMID_H

#include "core/arithmetic.h"
#include "core/cuda_seam.h"

CVG_BEGIN_C

/* A launch takes this many levels as an argument, so no plan lives on the device. */
constexpr int CVG_LEVELS_A_LAUNCH = 50;

/* The offset of a level that has the frame's size, and so is not copied. */
constexpr size_t CVG_FRAME_ITSELF = SIZE_MAX;

typedef struct cvg_level {
    double ratio_x, ratio_y; /* source pixels to one pixel of the level */
    size_t offset;           /* of its pixels, in the memory of the levels */
    int width, height;
} cvg_level;

CVG_INLINE size_t cvg_level_step(const cvg_level *level, int channels)
{
    return cvg_align((size_t)level->width * channels, 32);
}

CVG_INLINE cvg_mat cvg_level_image(const cvg_level *level, const cvg_mat *frame, uint8_t *pixels)
{
    if (level->offset == CVG_FRAME_ITSELF)
        return *frame;
    const cvg_mat image = {pixels + level->offset,
                           cvg_level_step(level, frame->channels),
                           level->height,
                           level->width,
                           CVG_8U,
                           frame->channels,
                           frame->memory,
                           {0, 0, 0, 0},
                           nullptr};
    return image;
}

cvg_level cvg_level_of_size(cvg_size frame, cvg_size size);

/* Puts the level's pixels after `used` bytes, and returns the bytes used then. */
size_t cvg_level_lay_out(cvg_level *level, int channels, size_t used);

/* A GPU resizes grey, and colour as aligned words of four bytes. */
bool cvg_gpu_can_resize(const cvg_mat *frame);

typedef struct cvg_pyramid {
    cvg_mat frame;
    cvg_level levels[CVG_LEVELS_A_LAUNCH]; /* from the largest; none is the frame itself */
    int count;
    uint8_t *pixels;
} cvg_pyramid;

/* As many as a launch's arguments hold. */
constexpr int CVG_JOINED_FRAMES = 32;
constexpr int CVG_JOINED_LEVELS = 416;

/* The levels of several grey frames on a GPU. A level may be its frame itself. */
typedef struct cvg_pyramids {
    cvg_mat frames[CVG_JOINED_FRAMES];
    uint8_t *pixels[CVG_JOINED_FRAMES];
    uint8_t frame_of[CVG_JOINED_LEVELS];
    int frame_count, level_count;
} cvg_pyramids;

CVG_GPU_ONLY int cvg_launch_pyramids(const cvg_pyramids *pyramids, const cvg_level *levels,
                                     void *stream);

struct cvg_task;
cvg_status cvg_make_pyramid(const struct cvg_task *task, const cvg_pyramid *pyramid);
CVG_GPU_ONLY int cvg_launch_pyramid(const cvg_pyramid *pyramid, void *stream);

CVG_END_C

#endif
