#include "hog/row_votes.h"

#include "core/avx2.h"

typedef struct gradients {
    float dx[CVG_HOG_ROW_COLUMNS], dy[CVG_HOG_ROW_COLUMNS], energy[CVG_HOG_ROW_COLUMNS];
} gradients;

void cvg_hog_fill_levels(const cvg_hog_geometry *hog, float levels[256])
{
    for (int pixel = 0; pixel < 256; pixel++)
        levels[pixel] = cvg_hog_level(pixel, hog->gamma);
}

/* y counts from the origin. */
static void read_row(cvg_row_reader *reader, int y)
{
    const cvg_mat *const image = reader->image;
    const float *const levels = reader->levels;
    const uint8_t *const row =
        cvg_parent_origin(image) +
        cvg_parent_row(image, reader->origin.y + y, CVG_BORDER_REFLECT_101) * image->step;
    float (*const out)[CVG_HOG_ROW_COLUMNS + 2] = reader->rows[(y + 3) % 3];
    const int count = reader->columns + 2;
    if (image->channels == 1) {
        for (int x = 0; x < count; x++)
            out[0][x] = levels[row[reader->offsets[x]]];
        return;
    }
    for (int x = 0; x < count; x++) {
        const uint8_t *const pixel = row + reader->offsets[x];
        for (int channel = 0; channel < 3; channel++)
            out[channel][x] = levels[pixel[channel]];
    }
}

void cvg_start_rows(cvg_row_reader *reader, const cvg_hog_geometry *hog, const cvg_mat *image,
                    const float *levels, cvg_point origin, int columns)
{
    *reader = (cvg_row_reader){hog, image, levels, origin, .columns = columns};
    for (int x = 0; x < columns + 2; x++)
        reader->offsets[x] =
            image->channels * cvg_parent_column(image, origin.x + x - 1, CVG_BORDER_REFLECT_101);
    read_row(reader, -1);
    read_row(reader, 0);
}

static void try_channel(const cvg_row_reader *reader, int channel, int begin, int end,
                        gradients *restrict best)
{
    const float *const up = reader->rows[(reader->y + 2) % 3][channel] + 1;
    const float *const here = reader->rows[reader->y % 3][channel] + 1;
    const float *const down = reader->rows[(reader->y + 1) % 3][channel] + 1;
    for (int x = begin; x < end; x++) {
        const cvg_gradient stronger =
            cvg_hog_stronger((cvg_gradient){best->dx[x], best->dy[x], best->energy[x]},
                             cvg_hog_gradient(here[x + 1] - here[x - 1], down[x] - up[x]));
        best->dx[x] = stronger.dx;
        best->dy[x] = stronger.dy;
        best->energy[x] = stronger.energy;
    }
}

/* `is_signed` is a constant in each call. */
static inline void share_out(const gradients *best, int columns, float bins, bool is_signed,
                             cvg_row_votes *restrict votes)
{
    for (int x = 0; x < columns; x++) {
        const cvg_gradient gradient = {best->dx[x], best->dy[x], best->energy[x]};
        const float direction = cvg_hog_direction(gradient, bins, is_signed);
        const float magnitude = cvg_hog_sqrt(gradient.energy);
        votes->bin[x] = (int)direction;
        votes->upper[x] = magnitude * (direction - (float)votes->bin[x]);
        votes->lower[x] = magnitude - votes->upper[x];
    }
}

CVG_ALSO_AVX2 static void vote_row(cvg_row_reader *reader, cvg_row_votes *votes)
{
    const cvg_hog_geometry *const hog = reader->hog;
    const int columns = reader->columns;
    const int colours = cvg_min(reader->image->channels, 3);
    const int forwards = cvg_min(
        cvg_max(cvg_hog_first_backwards(hog, reader->image) - reader->origin.x, 0), columns);
    read_row(reader, reader->y + 1);
    gradients best;
    for (int x = 0; x < columns; x++) {
        best.dx[x] = best.dy[x] = 0;
        best.energy[x] = -1;
    }
    for (int turn = 0; turn < colours; turn++) {
        try_channel(reader, turn, 0, forwards, &best);
        try_channel(reader, colours - 1 - turn, forwards, columns, &best);
    }
    if (hog->signed_gradients)
        share_out(&best, columns, (float)hog->bins, true, votes);
    else
        share_out(&best, columns, (float)hog->bins, false, votes);
}

/* GCC would export the clones of a function that is not static. */
void cvg_next_row(cvg_row_reader *reader, cvg_row_votes *votes)
{
    vote_row(reader, votes);
    reader->y++;
}
