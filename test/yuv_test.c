/* A video's colour, against the formulas of ITU-T H.273 in doubles. */
#include <math.h>

#include "suites.h"

static const double blue_weights[] = {0.114, 0.0722, 0.0593},
                    red_weights[] = {0.299, 0.2126, 0.2627};

typedef struct coding {
    cvg_yuv_params params;
    cvg_size shared;
    double white, largest, black, middle, luma_span, chroma_span;
    double blue, red;
} coding;

static coding random_coding(cvg_depth depth)
{
    cvg_yuv_params params = cvg_yuv_defaults();
    params.matrix = random_int(0, 2);
    params.subsampling = random_int(0, 2);
    params.full_range = random_int(0, 1);
    params.bits = random_int(9, 16);
    params.planes = random_int(2, 3);
    const double unit = depth == CVG_8U ? 1 : 1 << (params.bits - 8), largest = 256 * unit - 1;
    return (coding){params,
                    {1 + (params.subsampling != CVG_444), 1 + (params.subsampling == CVG_420)},
                    depth == CVG_8U ? 255 : 65535,
                    largest,
                    params.full_range ? 0 : 16 * unit,
                    128 * unit,
                    params.full_range ? largest : 219 * unit,
                    params.full_range ? largest : 224 * unit,
                    blue_weights[params.matrix],
                    red_weights[params.matrix]};
}

static double value_at(const cvg_mat *mat, int x, int y, int channel)
{
    const void *const pixel = cvg_mat_at(mat, x, y);
    return mat->depth == CVG_8U ? ((const uint8_t *)pixel)[channel]
                                : ((const uint16_t *)pixel)[channel];
}

static double chroma_at(const coding *code, const cvg_mat *planes, int x, int y, int which)
{
    const bool paired = code->params.planes == 2;
    return value_at(&planes[paired ? 1 : 1 + which], x / code->shared.width,
                    y / code->shared.height, paired ? which : 0);
}

static double luma_at(const coding *code, const cvg_mat *bgr, int x, int y)
{
    return (code->blue * value_at(bgr, x, y, 0) + code->red * value_at(bgr, x, y, 2) +
            (1 - code->blue - code->red) * value_at(bgr, x, y, 1)) /
           code->white;
}

static double error_of(double got, double exact, double largest)
{
    return fabs(got - fmin(fmax(exact, 0), largest));
}

static double worst_of_planes(const coding *code, const cvg_mat *bgr, const cvg_mat *planes)
{
    double worst = 0;
    for (int i = 0; i < bgr->rows * bgr->cols; i++) {
        const int x = i % bgr->cols, y = i / bgr->cols;
        worst = fmax(worst, error_of(value_at(planes, x, y, 0),
                                     code->black + code->luma_span * luma_at(code, bgr, x, y),
                                     code->largest));
        for (int which = 0; which < 2; which++) {
            double sum = 0, count = 0;
            const int left = x - x % code->shared.width, top = y - y % code->shared.height;
            for (int row = top; row < top + code->shared.height && row < bgr->rows; row++)
                for (int col = left; col < left + code->shared.width && col < bgr->cols; col++) {
                    sum += value_at(bgr, col, row, 2 * which) / code->white -
                           luma_at(code, bgr, col, row);
                    count++;
                }
            const double chroma = sum / count / (2 - 2 * (which ? code->red : code->blue));
            worst = fmax(worst, error_of(chroma_at(code, planes, x, y, which),
                                         code->middle + code->chroma_span * chroma, code->largest));
        }
    }
    return worst;
}

static double worst_of_bgr(const coding *code, const cvg_mat *planes, const cvg_mat *bgr)
{
    double worst = 0;
    for (int i = 0; i < bgr->rows * bgr->cols; i++) {
        const int x = i % bgr->cols, y = i / bgr->cols;
        const double luma = (value_at(planes, x, y, 0) - code->black) / code->luma_span;
        const double u = (chroma_at(code, planes, x, y, 0) - code->middle) / code->chroma_span;
        const double v = (chroma_at(code, planes, x, y, 1) - code->middle) / code->chroma_span;
        const double blue = luma + u * (2 - 2 * code->blue), red = luma + v * (2 - 2 * code->red);
        const double colours[] = {
            blue, (luma - code->blue * blue - code->red * red) / (1 - code->blue - code->red), red};
        for (int channel = 0; channel < 3; channel++)
            worst = fmax(worst, error_of(value_at(bgr, x, y, channel),
                                         code->white * colours[channel], code->white));
    }
    return worst;
}

/* The CPU path is held to the formulas, and the test's device to the CPU path's bits. */
START_TEST(both_ways_are_the_nearest_values)
{
    seed_random(_i);
    const cvg_depth depth = _i % 2 ? CVG_16U : CVG_8U;
    const coding code = random_coding(depth);
    cvg_mat frame = _i % 10 < 2 ? random_mat(3, 1020 + _i % 7, depth, 3) : random_frame(depth, 3);
    cvg_mat planes[3] = {}, back = {};
    ASSERT_OK(cvg_bgr_to_yuv(&code.params, &frame, planes, NULL));
    ASSERT_OK(cvg_yuv_to_bgr(&code.params, planes, &back, NULL));
    ck_assert_double_lt(worst_of_planes(&code, &frame, planes), 0.53);
    ck_assert_double_lt(worst_of_bgr(&code, planes, &back), 0.53);

    const size_t unit = cvg_depth_bytes(depth);
    guarded_mat colour = guarded_copy(&frame, test_memory, random_layout(unit));
    guarded_mat result = guarded_output(&back, test_memory, random_layout(unit));
    guarded_mat guarded[3];
    cvg_mat placed[3] = {};
    for (int i = 0; i < code.params.planes; i++) {
        guarded[i] = guarded_output(&planes[i], test_memory, random_layout(unit));
        placed[i] = guarded[i].mat;
    }
    ASSERT_OK(cvg_bgr_to_yuv(&code.params, &colour.mat, placed, NULL));
    ASSERT_OK(cvg_yuv_to_bgr(&code.params, placed, &result.mat, NULL));
    assert_close(&result.mat, &back, 0);
    for (int i = 0; i < code.params.planes; i++) {
        assert_close(&placed[i], &planes[i], 0);
        check_guards_and_release(&guarded[i]);
        cvg_mat_release(&planes[i]);
    }
    check_guards_and_release(&colour);
    check_guards_and_release(&result);
    cvg_mat_release(&frame);
    cvg_mat_release(&back);
}
END_TEST

/* The yellow and blue of 100% colour bars in BT.709. */
START_TEST(colour_bars_have_their_known_values)
{
    uint8_t bars[] = {0, 255, 255, 255, 0, 0};
    cvg_mat frame, planes[3] = {};
    cvg_yuv_params params = cvg_yuv_defaults();
    params.subsampling = CVG_444;
    ASSERT_OK(cvg_mat_wrap(bars, 0, 1, 2, CVG_8U, 3, CVG_MEMORY_HOST, &frame));
    ASSERT_OK(cvg_bgr_to_yuv(&params, &frame, planes, NULL));
    for (int i = 0; i < 3; i++) {
        ck_assert_mem_eq(planes[i].data, ((uint8_t[][2]){{219, 32}, {16, 240}, {138, 118}}[i]), 2);
        cvg_mat_release(&planes[i]);
    }
}
END_TEST

START_TEST(bad_planes_are_named)
{
    const cvg_status bad = CVG_ERROR_ARGUMENT;
    cvg_mat grey = random_mat(7, 10, CVG_16U, 1), dst = {};
    const cvg_mat planes[] = {grey, grey, grey};
    cvg_yuv_params params = cvg_yuv_defaults();
    ASSERT_FAILS(cvg_yuv_to_bgr(NULL, planes, &dst, NULL), bad, "planes[1] is 10x7 16UC1, not 5x4");
    ASSERT_FAILS(cvg_bgr_to_yuv(NULL, &grey, (cvg_mat[3]){}, NULL), bad, "src is 16UC1");
    params.bits = 8;
    ASSERT_FAILS(cvg_yuv_to_bgr(&params, planes, &dst, NULL), bad, "bits is 8");
    params.planes = 1;
    ASSERT_FAILS(cvg_yuv_to_bgr(&params, planes, &dst, NULL), bad, "1 planes");
    params.matrix = 7;
    ASSERT_FAILS(cvg_yuv_to_bgr(&params, planes, &dst, NULL), bad, "matrix is 7");
    ck_assert_ptr_null(dst.data);
    cvg_mat_release(&grey);
}
END_TEST

void add_yuv_suite(void)
{
    start_suite("yuv");
    add_test(ON_BOTH, both_ways_are_the_nearest_values, 300);
    add_test(ON_CPU, colour_bars_have_their_known_values, 1);
    add_test(ON_CPU, bad_planes_are_named, 1);
}
