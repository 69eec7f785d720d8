/* The shared memory of the column-bins kernel, which decides the geometries that it takes. */
#ifndef CVG_HOG_COLUMN_BINS_H
#define CVG_HOG_COLUMN_BINS_H

#include "hog/blocks.h"

CVG_BEGIN_C

enum {
    CVG_HOG_TEAM = 16, /* threads that finish one block */
    CVG_HOG_MOST_BIN_FLOATS = 62 * 1024 / sizeof(float)
};

/* For a step of so many blocks, which is what a thread block makes at one time. */
typedef struct cvg_hog_bin_layout {
    int threads;
    cvg_size step, pixels;
    int column_pitch;
    int own_bins, columns, weights,
        floats; /* where each part starts, and the end; votes are first */
} cvg_hog_bin_layout;

/* Each has a histogram of its own, so with many bins there are fewer. */
CVG_INLINE int cvg_hog_bin_threads(int bins)
{
    return bins < 20 ? 256 : bins < 40 ? 128 : bins < 80 ? 64 : 32;
}

/* A single block fits an int: it has at most 2^20 pixels and 2^24 values. */
CVG_INLINE cvg_hog_bin_layout cvg_hog_lay_out_bins(const cvg_hog_geometry *hog, cvg_size pitch,
                                                   cvg_size step)
{
    const int threads = cvg_hog_bin_threads(hog->bins);
    const cvg_size pixels = {(step.width - 1) * pitch.width + hog->block.width,
                             (step.height - 1) * pitch.height + hog->block.height};
    const int column_pitch = pixels.width | 1; /* so that rows lie in different banks */
    const int teams = cvg_min(threads / CVG_HOG_TEAM, step.width * step.height);
    const int own_bins = 2 * pixels.width * pixels.height;
    const int columns = own_bins + cvg_max((hog->bins + 1) * threads, teams * hog->values);
    const int weights =
        columns + step.height * (hog->block.height / hog->cell.height) * hog->bins * column_pitch;
    const cvg_hog_bin_layout layout = {
        threads,  step,    pixels,  column_pitch,
        own_bins, columns, weights, weights + 2 * (hog->block.width + hog->block.height)};
    return layout;
}

/* The blocks are those of the job's locations, of the crops, or else of the areas. */
CVG_GPU_ONLY int cvg_launch_hog_column_bins(const cvg_hog_job *job, cvg_hog_crops crops,
                                            cvg_hog_areas areas, void *stream);

CVG_END_C

#endif
