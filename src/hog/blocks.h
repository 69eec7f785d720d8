/* Making HOG blocks: what the kernels and the CPU path are given, and what they share.
 *
 * A pixel's vote counts in every cell of every block round it, times a Gaussian over the block and
 * a bilinear share of the cell. That weight is a factor of x times a factor of y, so the fast
 * engines add the votes down each pixel column first, and then the columns across each cell. */
#ifndef CVG_HOG_BLOCKS_H
#define CVG_HOG_BLOCKS_H

#include "detect/scales.h"
#include "hog/gradient.h"

CVG_BEGIN_C

/* Dalal and Triggs' blocks. */
enum {
    CVG_HOG_CELL = 8,
    CVG_HOG_BLOCK = 2 * CVG_HOG_CELL,
    CVG_HOG_CELL_SPAN = 12, /* pixels of a block with a share in one cell */
    CVG_HOG_CELL_START = 4, /* the first of them for the second cell */
    CVG_HOG_BINS = 9,
    CVG_HOG_VALUES = 4 * CVG_HOG_BINS
};

enum { CVG_HOG_MAX_BLOCK_SIDE = 1024 };

typedef struct cvg_hog_geometry {
    cvg_size block, cell, pitch, padding;
    int bins, values;
    bool signed_gradients, gamma, normalize;
    float clip, falloff;              /* 1 / (2 sigma^2) */
    cvg_size window_blocks;           /* 0x0 if the window does not fit the blocks */
    cvg_size block_step, window_step; /* in the grid: within a window, and between windows */
} cvg_hog_geometry;

/* How many things of that length fit, at that stride. */
CVG_INLINE int cvg_hog_fitting(int room, int length, int stride)
{
    return room < length ? 0 : (room - length) / stride + 1;
}

CVG_INLINE cvg_size cvg_hog_grid_size(const cvg_hog_geometry *hog, int width, int height)
{
    const cvg_size size = {
        cvg_hog_fitting(width + 2 * hog->padding.width, hog->block.width, hog->pitch.width),
        cvg_hog_fitting(height + 2 * hog->padding.height, hog->block.height, hog->pitch.height)};
    return size;
}

/* The grids of a group of levels, each at its features_offset. */
typedef struct cvg_hog_grids {
    float *values;
    size_t step; /* floats from one row to the next, or 0 if each grid is packed */
} cvg_hog_grids;

CVG_INLINE cvg_hog_grids cvg_hog_grids_of(const cvg_mat *floats)
{
    const cvg_hog_grids grids = {(float *)floats->data, floats->step / sizeof(float)};
    return grids;
}

CVG_INLINE float *cvg_hog_grid_of_level(cvg_hog_grids grids, const cvg_scan_level *level)
{
    return (float *)((char *)grids.values + level->features_offset);
}

CVG_INLINE size_t cvg_hog_grid_step(const cvg_hog_geometry *hog, cvg_hog_grids grids, int cols)
{
    return grids.step ? grids.step : (size_t)cols * hog->values;
}

typedef struct cvg_hog_job {
    cvg_hog_geometry hog;
    cvg_mat frame;
    cvg_hog_grids out;
    /* If there are locations, each row of `out` is a descriptor, and there are no levels. */
    const cvg_point *locations;
    int location_count;
    bool by_rows;
    float weights[2][CVG_HOG_BLOCK]; /* for column votes: [cell][pixel], on either axis */
} cvg_hog_job;

/* A lattice of blocks on one image, and where their values go. */
typedef struct cvg_hog_area {
    cvg_mat image;
    cvg_point origin;
    cvg_size count, pitch;
    float *out;
    size_t col_step, row_step;
} cvg_hog_area;

/* Up to CVG_MOST_TOGETHER areas, all grey or all in colour. A job with locations has none. */
typedef struct cvg_hog_areas {
    const cvg_hog_area *items;
    int count;
    int concurrent_frames; /* as in cvg_task */
} cvg_hog_areas;

CVG_INLINE cvg_size cvg_hog_block_stride(const cvg_hog_geometry *hog)
{
    const cvg_size stride = {hog->pitch.width * hog->block_step.width,
                             hog->pitch.height * hog->block_step.height};
    return stride;
}

/* A window whose descriptor is that row of the job's `out`. */
CVG_INLINE cvg_hog_area cvg_hog_area_of_window(const cvg_hog_job *job, cvg_mat image,
                                               cvg_point origin, int row)
{
    const cvg_hog_geometry *const hog = &job->hog;
    const cvg_size count = hog->window_blocks;
    const cvg_hog_area area = {image,
                               origin,
                               count,
                               cvg_hog_block_stride(hog),
                               job->out.values + row * job->out.step,
                               (size_t)hog->values * (job->by_rows ? 1 : count.height),
                               (size_t)hog->values * (job->by_rows ? count.width : 1)};
    return area;
}

CVG_INLINE cvg_hog_area cvg_hog_area_of_location(const cvg_hog_job *job, int index)
{
    return cvg_hog_area_of_window(job, job->frame, job->locations[index], index);
}

/* Areas are worked on in tiles of so many blocks. */
CVG_INLINE int cvg_hog_tile_count(cvg_size tile, cvg_size blocks)
{
    return cvg_ceil_div(blocks.width, tile.width) * cvg_ceil_div(blocks.height, tile.height);
}

CVG_INLINE cvg_hog_area cvg_hog_area_of_tile(cvg_hog_area area, cvg_size tile, int index)
{
    const int across = cvg_ceil_div(area.count.width, tile.width);
    const int col = index % across * tile.width;
    const int row = index / across * tile.height;
    area.origin.x += col * area.pitch.width;
    area.origin.y += row * area.pitch.height;
    area.out += col * area.col_step + row * area.row_step;
    area.count.width = cvg_min(area.count.width - col, tile.width);
    area.count.height = cvg_min(area.count.height - row, tile.height);
    return area;
}

/* Column votes make blocks 8 pixels apart, so a pitch of 4, 2 or 1 takes several interleaved
 * phases. This is the logarithm of their number along one axis. */
CVG_INLINE int cvg_hog_phase_bits(int pitch)
{
    return 3 - (pitch >> 1) + (pitch >> 3);
}

CVG_INLINE int cvg_hog_phase_count(const cvg_hog_geometry *hog)
{
    return 1 << (cvg_hog_phase_bits(hog->pitch.width) + cvg_hog_phase_bits(hog->pitch.height));
}

CVG_INLINE cvg_hog_area cvg_hog_phase(cvg_hog_area area, int phase)
{
    const int across = cvg_hog_phase_bits(area.pitch.width);
    const int down = cvg_hog_phase_bits(area.pitch.height);
    const int col = phase & ((1 << across) - 1), row = phase >> across;
    area.origin.x += col * area.pitch.width;
    area.origin.y += row * area.pitch.height;
    area.out += col * area.col_step + row * area.row_step;
    area.count.width = (area.count.width + (1 << across) - 1 - col) >> across;
    area.count.height = (area.count.height + (1 << down) - 1 - row) >> down;
    area.col_step <<= across;
    area.row_step <<= down;
    area.pitch.width = area.pitch.height = CVG_HOG_CELL;
    return area;
}

/* OpenCV centres the Gaussian on a pixel, but measures cells between pixel centres. */
CVG_INLINE float cvg_hog_gaussian(int pixel, int block_side, float falloff)
{
    const float distance = (float)pixel - 0.5F * (float)block_side;
    return expf(-distance * distance * falloff);
}

/* Below 0 for a pixel with no share in the cell. */
CVG_INLINE float cvg_hog_share(int pixel, int cell, float per_cell_side)
{
    return 1 - fabsf(((float)pixel + 0.5F) * per_cell_side - ((float)cell + 0.5F));
}

/* The pixels of a block, along one axis, that have a share in the cell. */
CVG_INLINE int cvg_hog_cell_begin(int cell, int side)
{
    return cvg_max(cell * side - side / 2, 0);
}

CVG_INLINE int cvg_hog_cell_end(int cell, int side, int block_side)
{
    return cvg_min((cell + 1) * side + side / 2, block_side);
}

/* From this column on, past its last full vector, OpenCV gives ties to the later channel. */
CVG_INLINE int cvg_hog_first_backwards(const cvg_hog_geometry *hog, const cvg_mat *image)
{
    return (image->cols + 2 * hog->padding.width) / 4 * 4 - hog->padding.width;
}

cvg_status cvg_hog_cells_on_cpu(const cvg_hog_job *job, cvg_hog_areas areas);
CVG_GPU_ONLY int cvg_launch_hog_cells(const cvg_hog_job *job, cvg_hog_areas areas, void *stream);

cvg_status cvg_hog_column_votes_on_cpu(const cvg_hog_job *plan, cvg_hog_areas areas);
CVG_GPU_ONLY int cvg_launch_hog_column_votes(const cvg_hog_job *job, cvg_hog_areas areas,
                                             void *stream);

/* A window at the top left of an image. The margins say whether pixels lie beyond its sides. */
typedef struct __attribute__((aligned(16))) cvg_hog_crop {
    const uint8_t *pixels;
    uint32_t step;
    uint8_t left, top, right, bottom;
} cvg_hog_crop;

enum { CVG_HOG_STRIP_BLOCKS = 30 }; /* column votes take no wider crop */

/* Each crop's descriptor is a row of the job's `out`. */
typedef struct cvg_hog_crops {
    const cvg_hog_crop *items;
    int count, channels;
    bool in_words; /* every pixel is an aligned word */
} cvg_hog_crops;

CVG_INLINE cvg_mat cvg_hog_image_of_crop(cvg_hog_crops crops, int index, cvg_size window)
{
    const cvg_hog_crop crop = crops.items[index];
    const cvg_mat image = {(void *)crop.pixels,
                           crop.step,
                           window.height,
                           window.width,
                           CVG_8U,
                           crops.channels,
                           CVG_MEMORY_DEVICE,
                           {crop.left, crop.top, crop.right, crop.bottom},
                           nullptr};
    return image;
}

CVG_GPU_ONLY int cvg_launch_hog_crops(const cvg_hog_job *job, cvg_hog_crops crops, void *stream);

/* Scales, clips and scales one block on the CPU. */
void cvg_hog_normalise(const cvg_hog_geometry *hog, float *values);

CVG_END_C

#endif
