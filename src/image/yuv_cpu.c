/* A video's colour on the CPU. Work goes by pieces of the rows that share chroma, and each loop has
 * one stride, so that it vectorises. */
#include "core/avx2.h"
#include "core/status.h"
#include "image/yuv.h"

constexpr int PIECE = 512;

typedef struct workspace {
    float terms[3][PIECE];
    int columns[3][PIECE], sums[3][PIECE];
} workspace;

typedef struct piece {
    const cvg_yuv_plan *plan;
    workspace *room;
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

CVG_INLINE cvg_bgr colour_at(piece at, const void *row, ptrdiff_t x)
{
    return (cvg_bgr){load(at, row, 3 * x), load(at, row, 3 * x + 1), load(at, row, 3 * x + 2)};
}

CVG_INLINE void *chroma_at(piece at, int plane)
{
    const cvg_size shared = at.plan->shared;
    return cvg_mat_at(&at.plan->chroma[plane], at.x / shared.width, at.y / shared.height);
}

/* For each pixel of a row. `spacing` is 2 if U and V share a plane, and it and `across` are
 * constants. */
CVG_INLINE void find_terms(piece at, int spacing, int across, float terms[3][PIECE])
{
    const cvg_colour_matrix matrix = at.plan->matrix;
    const void *const u = chroma_at(at, 0);
    const void *const v = chroma_at(at, spacing == 1);
    for (ptrdiff_t i = 0; i < cvg_ceil_div(at.width, across); i++)
        for (int colour = 0; colour < 3; colour++)
            terms[colour][across * i] = terms[colour][across * i + across - 1] = cvg_chroma_term(
                &matrix, colour, load(at, u, spacing * i), load(at, v, spacing * i + spacing - 1));
}

CVG_INLINE void make_bgr(piece at)
{
    const cvg_yuv_plan *const plan = at.plan;
    const cvg_colour_matrix matrix = plan->matrix;
    float (*const terms)[PIECE] = at.room->terms;
    if (plan->shared.width == 1)
        find_terms(at, plan->chroma[0].channels, 1, terms);
    else if (plan->chroma[1].data)
        find_terms(at, 1, 2, terms);
    else
        find_terms(at, 2, 2, terms);
    for (int y = at.y; y < cvg_min(at.y + plan->shared.height, plan->bgr.rows); y++) {
        const void *const luma = cvg_mat_at(&plan->luma, at.x, y);
        void *const bgr = cvg_mat_at(&plan->bgr, at.x, y);
        CVG_INDEPENDENT_STEPS
        for (ptrdiff_t x = 0; x < at.width; x++)
            for (int colour = 0; colour < 3; colour++)
                store(at, bgr, 3 * x + colour,
                      cvg_colour_by_matrix(&matrix, load(at, luma, x), terms[colour][x]));
    }
}

/* Writes the luma, and leaves each column's sum over two rows. A single row is taken twice. */
CVG_INLINE void make_luma(piece at, int sums[3][PIECE])
{
    const cvg_yuv_plan *const plan = at.plan;
    const cvg_colour_matrix matrix = plan->matrix;
    const int last = cvg_min(at.y + plan->shared.height, plan->bgr.rows) - 1;
    const void *const bgr[] = {cvg_mat_at(&plan->bgr, at.x, at.y),
                               cvg_mat_at(&plan->bgr, at.x, last)};
    void *const luma[] = {cvg_mat_at(&plan->luma, at.x, at.y), cvg_mat_at(&plan->luma, at.x, last)};
    CVG_INDEPENDENT_STEPS
    for (ptrdiff_t x = 0; x < at.width; x++) {
        const cvg_bgr upper = colour_at(at, bgr[0], x);
        const cvg_bgr lower = colour_at(at, bgr[1], x);
        store(at, luma[0], x, cvg_yuv_by_matrix(&matrix, 0, upper));
        store(at, luma[1], x, cvg_yuv_by_matrix(&matrix, 0, lower));
        sums[0][x] = upper.blue + lower.blue;
        sums[1][x] = upper.green + lower.green;
        sums[2][x] = upper.red + lower.red;
    }
}

CVG_INLINE void make_planes(piece at)
{
    const cvg_yuv_plan *const plan = at.plan;
    const cvg_colour_matrix matrix = plan->matrix;
    const ptrdiff_t samples = cvg_ceil_div(at.width, plan->shared.width);
    int (*const columns)[PIECE] = at.room->columns;
    int (*const sums)[PIECE] = at.room->sums;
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

CVG_ALSO_AVX2 static void convert_run(void *context, int index, void *room)
{
    const cvg_yuv_plan *const plan = context;
    const int first = index * rows_in_a_run(plan);
    const int end = cvg_min(first + rows_in_a_run(plan), plan->bgr.rows);
    for (int y = first; y < end; y += plan->shared.height)
        for (int x = 0; x < plan->bgr.cols; x += PIECE) {
            const int width = cvg_min(PIECE, plan->bgr.cols - x);
            if (plan->bgr.depth == CVG_8U)
                convert_piece((piece){plan, room, x, y, width, .deep = false});
            else
                convert_piece((piece){plan, room, x, y, width, .deep = true});
        }
}

cvg_status cvg_yuv_on_cpu(const void *given)
{
    cvg_yuv_plan plan = *(const cvg_yuv_plan *)given;
    return cvg_from_opencv(cvg_opencv_parallel(cvg_ceil_div(plan.bgr.rows, rows_in_a_run(&plan)),
                                               convert_run, &plan, sizeof(workspace)),
                           "converting colour");
}
