#include "support/mats.h"

enum { GUARD_BYTES = 256 };

cvg_mat random_mat(int rows, int cols, cvg_depth depth, int channels)
{
    cvg_mat mat;
    ASSERT_OK(cvg_mat_create(rows, cols, depth, channels, CVG_MEMORY_HOST, &mat));
    for (size_t i = 0; i < mat.step * rows; i++)
        ((unsigned char *)mat.data)[i] = (unsigned char)random_int(0, 255);
    return mat;
}

cvg_mat inset(cvg_mat parent, cvg_margins margins)
{
    const cvg_rect area = {margins.left, margins.top, parent.cols - margins.left - margins.right,
                           parent.rows - margins.top - margins.bottom};
    ASSERT_OK(cvg_mat_roi(&parent, area, &parent));
    return parent;
}

cvg_mat random_frame(cvg_depth depth, int channels)
{
    cvg_margins roi = {0};
    if (one_in(2))
        roi = (cvg_margins){random_int(0, 2) * random_int(0, 16), random_int(0, 5),
                            random_int(0, 9), random_int(0, 5)};
    const int widths[] = {random_int(1, 8), random_int(9, 200),
                          256 * random_int(1, 2) / channels + random_int(-6, 6),
                          16 * random_int(1, 20)};
    const int cols = roi.left + widths[random_int(0, 3)] + roi.right;
    const int rows = roi.top + (one_in(4) ? random_int(1, 4) : random_int(5, 75)) + roi.bottom;
    cvg_mat bits = random_mat(rows, cols, depth < CVG_32F ? depth : CVG_16S, channels);
    if (depth < CVG_32F)
        return inset(bits, roi);
    const cvg_mat floats = with_depth(&bits, depth, 0.1, 0);
    cvg_mat_release(&bits);
    return inset(floats, roi);
}

mat_layout random_layout(size_t unit)
{
    if (random_int(0, 1))
        return (mat_layout){0, ALIGNED_ROWS};
    return (mat_layout){random_int(0, 7) * (int)unit,
                        random_int(0, 1) * random_int(0, 9) * (int)unit};
}

/* The same place in another copy of the storage. */
static char *counterpart(const guarded_mat *guarded, const cvg_mat *copy, int x, int y)
{
    return (char *)copy->data +
           ((char *)cvg_mat_at(&guarded->mat, x, y) - (char *)guarded->storage.data);
}

static guarded_mat make_room(const cvg_mat *like, cvg_memory memory, mat_layout layout)
{
    const cvg_margins parent = like->parent;
    const size_t pixel = cvg_mat_pixel_bytes(like);
    const size_t row_bytes = (size_t)(parent.left + like->cols + parent.right) * pixel;
    const size_t step =
        layout.padding == ALIGNED_ROWS ? (row_bytes + 31) / 32 * 32 : row_bytes + layout.padding;
    const int bytes = (int)step * (parent.top + like->rows + parent.bottom) + 3 * GUARD_BYTES;
    guarded_mat guarded = {.mat = *like, .before = random_mat(1, bytes, CVG_8U, 1)};
    ASSERT_OK(cvg_mat_create(1, bytes, CVG_8U, 1, memory, &guarded.storage));
    guarded.mat.data = (char *)guarded.storage.data + GUARD_BYTES + layout.offset +
                       parent.top * step + parent.left * pixel;
    guarded.mat.step = step;
    guarded.mat.memory = memory;
    guarded.mat.owner = NULL;
    return guarded;
}

guarded_mat guarded_copy(const cvg_mat *host, cvg_memory memory, mat_layout layout)
{
    guarded_mat guarded = make_room(host, memory, layout);
    const cvg_margins parent = host->parent;
    for (int y = -parent.top; y < host->rows + parent.bottom; y++)
        memcpy(counterpart(&guarded, &guarded.before, -parent.left, y),
               cvg_mat_at(host, -parent.left, y),
               (size_t)(parent.left + host->cols + parent.right) * cvg_mat_pixel_bytes(host));
    ASSERT_OK(cvg_mat_upload(&guarded.before, &guarded.storage, NULL));
    return guarded;
}

guarded_mat guarded_output(const cvg_mat *expected, cvg_memory memory, mat_layout layout)
{
    guarded_mat guarded = make_room(expected, memory, layout);
    ASSERT_OK(cvg_mat_upload(&guarded.before, &guarded.storage, NULL));
    return guarded;
}

void check_guards_and_release(guarded_mat *guarded)
{
    cvg_mat after = {0};
    ASSERT_OK(cvg_mat_download(&guarded->storage, &after, NULL));
    for (int y = 0; y < guarded->mat.rows; y++)
        memcpy(counterpart(guarded, &after, 0, y), counterpart(guarded, &guarded->before, 0, y),
               cvg_mat_row_bytes(&guarded->mat));
    ck_assert_msg(largest_difference(&after, &guarded->before) == 0,
                  "a byte outside the mat changed");
    cvg_mat_release(&after);
    cvg_mat_release(&guarded->storage);
    cvg_mat_release(&guarded->before);
}

void assert_close(const cvg_mat *got, const cvg_mat *expected, double tolerance)
{
    cvg_mat copies[2] = {0};
    ASSERT_OK(cvg_mat_download(got, &copies[0], NULL));
    ASSERT_OK(cvg_mat_download(expected, &copies[1], NULL));
    /* Exact means the same bits, and random floats include NaNs. */
    for (int i = 0; i < 2 && tolerance == 0 && got->depth == expected->depth; i++) {
        copies[i].cols *= (int)cvg_depth_bytes(copies[i].depth);
        copies[i].depth = CVG_8U;
    }
    const double difference = largest_difference(&copies[0], &copies[1]);
    cvg_mat_release(&copies[0]);
    cvg_mat_release(&copies[1]);
    ck_assert_msg(difference <= tolerance, "%dx%d with %d channels differs by %g, more than %g",
                  got->cols, got->rows, got->channels, difference, tolerance);
}
