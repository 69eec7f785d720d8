/* Blocks of any geometry, cell by cell. A tile of blocks first stores its pixels' votes, unless
 * even one block has too many; then each cell adds up the votes within its reach. */
#ifndef CVG_CUDA_HOG_CELLS_CUH
#define CVG_CUDA_HOG_CELLS_CUH

#include "hog/blocks.h"

enum { CVG_HOG_MAX_TILE_VOTES = 5632 };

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

/* Loads are made this many at a time, before the stores that a compiler would not move them past.
 */
enum { CVG_HOG_VOTES_TOGETHER = 4 };

/* The votes of the pixels from (x, y) down. */
CVG_INLINE void cvg_hog_votes_at(const cvg_hog_geometry *hog, const cvg_mat *image,
                                 const float *levels, int x, int y,
                                 cvg_vote votes[CVG_HOG_VOTES_TOGETHER])
{
    const cvg_border border = CVG_BORDER_REFLECT_101;
    const uint8_t *rows[CVG_HOG_VOTES_TOGETHER + 2];
    int columns[3];
    for (int i = 0; i < CVG_HOG_VOTES_TOGETHER + 2; i++)
        rows[i] = cvg_parent_origin(image) + cvg_parent_row(image, y + i - 1, border) * image->step;
    for (int i = 0; i < 3; i++)
        columns[i] = cvg_parent_column(image, x + i - 1, border) * image->channels;

    const bool backwards = x >= cvg_hog_first_backwards(hog, image);
    const int colours = cvg_min(image->channels, 3);
    cvg_gradient best[CVG_HOG_VOTES_TOGETHER] = {{0, 0, -1}, {0, 0, -1}, {0, 0, -1}, {0, 0, -1}};
    for (int turn = 0; turn < colours; turn++) {
        const int c = backwards ? colours - 1 - turn : turn;
        for (int i = 0; i < CVG_HOG_VOTES_TOGETHER; i++)
            best[i] =
                cvg_hog_stronger(best[i], cvg_hog_gradient(levels[rows[i + 1][columns[2] + c]] -
                                                               levels[rows[i + 1][columns[0] + c]],
                                                           levels[rows[i + 2][columns[1] + c]] -
                                                               levels[rows[i][columns[1] + c]]));
    }
    for (int i = 0; i < CVG_HOG_VOTES_TOGETHER; i++) {
        votes[i].magnitude = cvg_hog_sqrt(best[i].energy);
        votes[i].direction = cvg_hog_direction(best[i], (float)hog->bins, hog->signed_gradients);
    }
}

/* Everything that the cells of one tile read. */
typedef struct cvg_hog_tile_view {
    const cvg_hog_geometry *hog;
    cvg_hog_tile tile;
    cvg_hog_area area; /* cut down to the tile */
    const float *levels;
    const float *gaussian;    /* along x, then along y */
    uint16_t *stored_columns; /* of a tile's first block */
    cvg_vote *votes;
} cvg_hog_tile_view;

CVG_INLINE int cvg_hog_stored_column(const cvg_hog_tile_view *view, int x)
{
    return x % view->area.pitch.width * view->tile.group + x / view->area.pitch.width;
}

/* Every stride-th group of the tile's votes, from `first` on. A group goes down a column. */
CVG_INLINE void cvg_hog_store_votes(const cvg_hog_tile_view *view, int first, int stride)
{
    const cvg_hog_area *const area = &view->area;
    const int width = (area->count.width - 1) * area->pitch.width + view->hog->block.width;
    const int height = (area->count.height - 1) * area->pitch.height + view->hog->block.height;
    for (int x = first; view->tile.row_votes && x < view->hog->block.width; x += stride)
        view->stored_columns[x] = (uint16_t)cvg_hog_stored_column(view, x);
    const int groups =
        view->tile.row_votes ? width * cvg_ceil_div(height, CVG_HOG_VOTES_TOGETHER) : 0;
    for (int group = first; group < groups; group += stride) {
        const int x = group % width;
        const int y = group / width * CVG_HOG_VOTES_TOGETHER;
        cvg_vote votes[CVG_HOG_VOTES_TOGETHER];
        cvg_hog_votes_at(view->hog, &area->image, view->levels, area->origin.x + x,
                         area->origin.y + y, votes);
        cvg_vote *const column = view->votes + cvg_hog_stored_column(view, x);
        for (int i = 0; i < CVG_HOG_VOTES_TOGETHER; i++)
            if (y + i < height)
                column[(y + i) * view->tile.row_votes] = votes[i];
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
    const int top = cvg_hog_cell_begin(cell_y, side.height);
    const int bottom = cvg_hog_cell_end(cell_y, side.height, hog->block.height);
    const int right = cvg_hog_cell_end(cell_x, side.width, hog->block.width);
    const int block_x = col * view->area.pitch.width;
    const int block_y = row * view->area.pitch.height;
    const int count = hog->bins;
    const float per_width = 1 / (float)side.width;
    const float per_height = 1 / (float)side.height;
    for (int bin = 0; bin < count; bin++)
        bins[bin * stride] = 0;
    for (int y = top; y < bottom; y += CVG_HOG_VOTES_TOGETHER) {
        float down[CVG_HOG_VOTES_TOGETHER];
        const cvg_vote *stored[CVG_HOG_VOTES_TOGETHER];
        for (int i = 0; i < CVG_HOG_VOTES_TOGETHER; i++) {
            const int at = cvg_min(y + i, bottom - 1);
            down[i] = at == y + i ? view->gaussian[hog->block.width + at] *
                                        cvg_hog_share(at, cell_y, per_height)
                                  : 0;
            stored[i] = view->votes + (block_y + at) * view->tile.row_votes + col;
        }
        for (int x = cvg_hog_cell_begin(cell_x, side.width); x < right; x++) {
            const float across = view->gaussian[x] * cvg_hog_share(x, cell_x, per_width);
            cvg_vote votes[CVG_HOG_VOTES_TOGETHER];
            if (view->tile.row_votes)
                for (int i = 0, column = view->stored_columns[x]; i < CVG_HOG_VOTES_TOGETHER; i++)
                    votes[i] = stored[i][column];
            else
                cvg_hog_votes_at(hog, &view->area.image, view->levels,
                                 view->area.origin.x + block_x + x,
                                 view->area.origin.y + block_y + y, votes);
            for (int i = 0; i < CVG_HOG_VOTES_TOGETHER; i++) {
                const float amount = votes[i].magnitude * across * down[i];
                const int bin = cvg_min((int)votes[i].direction, count - 1);
                const float upper = amount * (votes[i].direction - (float)bin);
                float *const first = bins + bin * stride;
                float *const second = bin + 1 == count ? bins : first + stride;
                const float sums[] = {*first + (amount - upper), *second + upper};
                *first = sums[0];
                *second = sums[1];
            }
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

#endif
