/* Blocks of any geometry, cell by cell. A tile of blocks first stores its pixels' votes, unless
 * even one block has too many; then each cell adds up the votes within its reach. */
#ifndef CVG_HOG_CELLS_H
#define CVG_HOG_CELLS_H

#include "hog/blocks.h"

CVG_BEGIN_C

/* A stored row has the pixels of each remainder by the pitch together, so that the same pixel of
 * neighbouring blocks is adjacent. */
typedef struct cvg_hog_tile {
    cvg_size blocks;
    int group;     /* pixels with one remainder */
    int row_votes; /* 0 if votes are not stored */
} cvg_hog_tile;

typedef struct __attribute__((aligned(8))) cvg_vote {
    float magnitude, direction;
} cvg_vote;

CVG_INLINE cvg_vote cvg_hog_vote_at(const cvg_hog_geometry *hog, const cvg_mat *image,
                                    const float *levels, int x, int y)
{
    const cvg_border border = CVG_BORDER_REFLECT_101;
    const uint8_t *rows[3];
    int columns[3];
    for (int i = 0; i < 3; i++) {
        rows[i] = cvg_parent_origin(image) + cvg_parent_row(image, y + i - 1, border) * image->step;
        columns[i] = cvg_parent_column(image, x + i - 1, border) * image->channels;
    }
    /* OpenCV gives ties to the later channel in the columns past its last full vector. */
    const bool backwards = x + hog->padding.width >= (image->cols + 2 * hog->padding.width) / 4 * 4;
    const int colours = cvg_min(image->channels, 3);
    cvg_gradient best = {0, 0, -1};
    for (int i = 0; i < colours; i++) {
        const int c = backwards ? colours - 1 - i : i;
        best = cvg_hog_stronger(
            best,
            cvg_hog_gradient(levels[rows[1][columns[2] + c]] - levels[rows[1][columns[0] + c]],
                             levels[rows[2][columns[1] + c]] - levels[rows[0][columns[1] + c]]));
    }
    const cvg_vote vote = {cvg_hog_sqrt(best.energy),
                           cvg_hog_direction(best, (float)hog->bins, hog->signed_gradients)};
    return vote;
}

/* Everything that the cells of one tile read. */
typedef struct cvg_hog_tile_view {
    const cvg_hog_geometry *hog;
    cvg_hog_tile tile;
    cvg_hog_area area; /* cut down to the tile */
    const float *levels;
    const float *gaussian; /* along x, then along y */
    cvg_vote *votes;
} cvg_hog_tile_view;

CVG_INLINE int cvg_hog_tile_count(cvg_hog_tile tile, cvg_size blocks)
{
    return cvg_ceil_div(blocks.width, tile.blocks.width) *
           cvg_ceil_div(blocks.height, tile.blocks.height);
}

CVG_INLINE cvg_hog_area cvg_hog_area_of_tile(cvg_hog_area area, cvg_hog_tile tile, int index)
{
    const int across = cvg_ceil_div(area.count.width, tile.blocks.width);
    const int col = index % across * tile.blocks.width;
    const int row = index / across * tile.blocks.height;
    area.origin.x += col * area.pitch.width;
    area.origin.y += row * area.pitch.height;
    area.out += col * area.col_step + row * area.row_step;
    area.count.width = cvg_min(area.count.width - col, tile.blocks.width);
    area.count.height = cvg_min(area.count.height - row, tile.blocks.height);
    return area;
}

CVG_INLINE int cvg_hog_stored_column(const cvg_hog_tile_view *view, int x)
{
    return x % view->area.pitch.width * view->tile.group + x / view->area.pitch.width;
}

/* Every stride-th of the tile's votes, from `first` on. */
CVG_INLINE void cvg_hog_store_votes(const cvg_hog_tile_view *view, int first, int stride)
{
    const cvg_hog_area *const area = &view->area;
    const int width = (area->count.width - 1) * area->pitch.width + view->hog->block.width;
    const int height = (area->count.height - 1) * area->pitch.height + view->hog->block.height;
    for (int i = first; view->tile.row_votes && i < width * height; i += stride) {
        const int x = i % width;
        const int y = i / width;
        view->votes[y * view->tile.row_votes + cvg_hog_stored_column(view, x)] = cvg_hog_vote_at(
            view->hog, &area->image, view->levels, area->origin.x + x, area->origin.y + y);
    }
}

/* The histogram of one cell of the tile's block (col, row). Its bins lie `stride` apart. */
CVG_INLINE void cvg_hog_sum_cell(const cvg_hog_tile_view *view, int col, int row, int cell,
                                 float *bins, int stride)
{
    const cvg_hog_geometry *const hog = view->hog;
    const cvg_size side = hog->cell;
    const int cell_x = cell / (hog->block.height / side.height);
    const int cell_y = cell % (hog->block.height / side.height);
    const int top = cvg_max(cell_y * side.height - side.height / 2, 0);
    const int bottom = cvg_min((cell_y + 1) * side.height + side.height / 2, hog->block.height);
    const int right = cvg_min((cell_x + 1) * side.width + side.width / 2, hog->block.width);
    const int block_x = col * view->area.pitch.width;
    const int block_y = row * view->area.pitch.height;
    const float per_width = 1 / (float)side.width;
    const float per_height = 1 / (float)side.height;
    for (int bin = 0; bin < hog->bins; bin++)
        bins[bin * stride] = 0;
    for (int x = cvg_max(cell_x * side.width - side.width / 2, 0); x < right; x++) {
        const float across = view->gaussian[x] * cvg_hog_share(x, cell_x, per_width);
        const cvg_vote *const column = view->votes + cvg_hog_stored_column(view, block_x + x);
        for (int y = top; y < bottom; y++) {
            const cvg_vote vote = view->tile.row_votes
                                      ? column[(block_y + y) * view->tile.row_votes]
                                      : cvg_hog_vote_at(hog, &view->area.image, view->levels,
                                                        view->area.origin.x + block_x + x,
                                                        view->area.origin.y + block_y + y);
            const float amount = vote.magnitude * across * view->gaussian[hog->block.width + y] *
                                 cvg_hog_share(y, cell_y, per_height);
            const int bin = cvg_min((int)vote.direction, hog->bins - 1);
            const float upper = amount * (vote.direction - (float)bin);
            bins[bin * stride] += amount - upper;
            bins[(bin + 1 == hog->bins ? 0 : bin + 1) * stride] += upper;
        }
    }
}

/* Entry i of the view's Gaussian. */
CVG_INLINE float cvg_hog_gaussian_entry(const cvg_hog_geometry *hog, int i)
{
    return i < hog->block.width
               ? cvg_hog_gaussian(i, hog->block.width, hog->falloff)
               : cvg_hog_gaussian(i - hog->block.width, hog->block.height, hog->falloff);
}

/* `batch` is null for a job with places. */
cvg_status cvg_hog_cells_on_cpu(const cvg_hog_job *job, cvg_hog_tile tile,
                                const cvg_pyramid_batch *batch);
int cvg_launch_hog_cells(const cvg_hog_job *job, cvg_hog_tile tile, const cvg_pyramid_batch *batch,
                         void *stream);

CVG_END_C

#endif
