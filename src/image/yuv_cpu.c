/* A video's colour on the CPU. Work goes by pieces of the rows that share chroma, and each loop has
 * one stride, so that it vectorises. */
#include "core/avx2.h"
#include "core/status.h"
#include "image/yuv.h"

constexpr int PIECE = 512;

typedef struct piece {
    const cvg_yuv_plan *plan;
    int x, y, width; /* in pixels */
    bool deep;       /* a constant, once this is inlined */
} piece;

CVG_INLINE int load(piece at, const void *values, ptrdiff_t index)
{
    return at.deep ? ((const uint16_t *)values)[index] : ((const uint8_t *)values)[index];
}

CVG_INLINE void store(piece at, void *values, ptrdiff_t index, int value)
{
    if (at.deep)
        ((uint16_t *)values)[index] = (uint16_t)value;
    else
        ((uint8_t *)values)[index] = (uint8_t)value;
}

CVG_INLINE void *chroma_at(piece at, int plane)
{
    const cvg_size shared = at.plan->shared;
    return cvg_mat_at(&at.plan->chroma[plane], at.x / shared.width, at.y / shared.height);
}

CVG_INLINE void make_bgr(piece at)
{
    const cvg_yuv_plan *const plan = at.plan;
    const cvg_colour_matrix matrix = plan->matrix;
    const ptrdiff_t samples = cvg_ceil_div(at.width, plan->shared.width);
    int stored[2][PIECE];
    int doubled[2][PIECE];
    for (int plane = 0; plane < 2; plane++) {
        const bool paired = !plan->chroma[1].data;
        const void *const chroma = chroma_at(at, paired ? 0 : plane);
        for (ptrdiff_t i = 0; paired && i < samples; i++)
            stored[plane][i] = load(at, chroma, 2 * i + plane);
        for (ptrdiff_t i = 0; !paired && i < samples; i++)
            stored[plane][i] = load(at, chroma, i);
        for (ptrdiff_t i = 0; plan->shared.width == 2 && i < samples; i++)
            doubled[plane][2 * i] = doubled[plane][2 * i + 1] = stored[plane][i];
    }
    int (*const chroma)[PIECE] = plan->shared.width == 2 ? doubled : stored;
    for (int y = at.y; y < cvg_min(at.y + plan->shared.height, plan->bgr.rows); y++) {
        const void *const luma = cvg_mat_at(&plan->luma, at.x, y);
        void *const bgr = cvg_mat_at(&plan->bgr, at.x, y);
        CVG_INDEPENDENT_STEPS
        for (ptrdiff_t x = 0; x < at.width; x++) {
            const cvg_bgr colour =
                cvg_bgr_by_matrix(&matrix, load(at, luma, x), chroma[0][x], chroma[1][x]);
            store(at, bgr, 3 * x, colour.blue);
            store(at, bgr, 3 * x + 1, colour.green);
            store(at, bgr, 3 * x + 2, colour.red);
        }
    }
}

/* Writes the luma, and leaves each column's sum over two rows. */
CVG_INLINE void make_luma(piece at, int sums[3][PIECE])
{
    const cvg_yuv_plan *const plan = at.plan;
    const cvg_colour_matrix matrix = plan->matrix;
    const int rows = cvg_min(plan->shared.height, plan->bgr.rows - at.y);
    for (int row = 0; row < rows; row++) {
        const void *const bgr = cvg_mat_at(&plan->bgr, at.x, at.y + row);
        void *const luma = cvg_mat_at(&plan->luma, at.x, at.y + row);
        CVG_INDEPENDENT_STEPS
        for (ptrdiff_t x = 0; x < at.width; x++) {
            const cvg_bgr colour = {load(at, bgr, 3 * x), load(at, bgr, 3 * x + 1),
                                    load(at, bgr, 3 * x + 2)};
            store(at, luma, x, cvg_yuv_by_matrix(&matrix, 0, colour));
            sums[0][x] += colour.blue << (2 - rows);
            sums[1][x] += colour.green << (2 - rows);
            sums[2][x] += colour.red << (2 - rows);
        }
    }
}

CVG_INLINE void make_planes(piece at)
{
    const cvg_yuv_plan *const plan = at.plan;
    const cvg_colour_matrix matrix = plan->matrix;
    const ptrdiff_t samples = cvg_ceil_div(at.width, plan->shared.width);
    int columns[3][PIECE] = {};
    int sums[3][PIECE];
    make_luma(at, columns);
    for (int channel = 0; channel < 3; channel++) {
        int *const column = columns[channel];
        if (at.width % 2)
            column[at.width] = column[at.width - 1];
        for (ptrdiff_t i = 0; plan->shared.width == 2 && i < samples; i++)
            sums[channel][i] = column[2 * i] + column[2 * i + 1];
        for (ptrdiff_t i = 0; plan->shared.width == 1 && i < samples; i++)
            sums[channel][i] = 2 * column[i];
    }
    int (*const made)[PIECE] = columns; /* they are done with */
    for (ptrdiff_t i = 0; i < samples; i++) {
        const cvg_bgr sum = {sums[0][i], sums[1][i], sums[2][i]};
        made[0][i] = cvg_yuv_by_matrix(&matrix, 1, sum);
        made[1][i] = cvg_yuv_by_matrix(&matrix, 2, sum);
    }
    const bool paired = !plan->chroma[1].data;
    for (int plane = 0; plane < 2 - paired; plane++) {
        void *const chroma = chroma_at(at, plane);
        for (ptrdiff_t i = 0; !paired && i < samples; i++)
            store(at, chroma, i, made[plane][i]);
        for (ptrdiff_t i = 0; paired && i < samples; i++) {
            store(at, chroma, 2 * i, made[0][i]);
            store(at, chroma, 2 * i + 1, made[1][i]);
        }
    }
}

static int rows_in_a_run(const cvg_yuv_plan *plan)
{
    return 2 * ((1 << 15) / plan->bgr.cols + 1);
}

CVG_INLINE void convert_piece(piece at)
{
    if (at.plan->to_bgr)
        make_bgr(at);
    else
        make_planes(at);
}

CVG_ALSO_AVX2 static void convert_run(void *context, int index, void *)
{
    const cvg_yuv_plan *const plan = context;
    const int first = index * rows_in_a_run(plan);
    const int end = cvg_min(first + rows_in_a_run(plan), plan->bgr.rows);
    for (int y = first; y < end; y += plan->shared.height)
        for (int x = 0; x < plan->bgr.cols; x += PIECE) {
            const int width = cvg_min(PIECE, plan->bgr.cols - x);
            if (plan->bgr.depth == CVG_8U)
                convert_piece((piece){plan, x, y, width, .deep = false});
            else
                convert_piece((piece){plan, x, y, width, .deep = true});
        }
}

cvg_status cvg_yuv_on_cpu(const void *given)
{
    cvg_yuv_plan plan = *(const cvg_yuv_plan *)given;
    return cvg_from_opencv(cvg_opencv_parallel(cvg_ceil_div(plan.bgr.rows, rows_in_a_run(&plan)),
                                               convert_run, &plan, 0),
                           "converting colour");
}
