#include <math.h>

#include "suites.h"

static cvg_filter_params test_params(void)
{
    cvg_filter_params params = cvg_filter_defaults();
    params.device = test_device;
    return params;
}

/* Takes over the frame. Unfiltered channels must be exact whatever the tolerance. */
static void assert_matches_opencv(const oracle_kernel *kernel, const cvg_filter_params *params,
                                  cvg_mat frame, mat_layout src_layout, mat_layout dst_layout,
                                  double tolerance)
{
    cvg_filter *filter;
    ASSERT_OK(create_filter_like(kernel, params, &filter));
    cvg_mat expected = {0};
    oracle_filter(kernel, params, &frame, &expected);
    placed_mat src = place(&frame, test_memory, src_layout);
    placed_mat dst = place_output(&expected, test_memory, dst_layout);
    ASSERT_OK(cvg_filter_apply(filter, &src.mat, &dst.mat, NULL));
    assert_close(&dst.mat, &expected, tolerance);

    ASSERT_OK(cvg_mat_download(&dst.mat, &expected, NULL));
    int changed = 0;
    for (int y = 0; y < frame.rows; y++)
        for (int i = 0; i < frame.cols * frame.channels; i++)
            changed +=
                !(params->channel_mask >> i % frame.channels & 1) &&
                ((char *)cvg_mat_at(&frame, 0, y))[i] != ((char *)cvg_mat_at(&expected, 0, y))[i];
    ck_assert_int_eq(changed, 0);
    check_guards_and_release(&src);
    check_guards_and_release(&dst);
    cvg_mat_release(&expected);
    cvg_mat_release(&frame);
    cvg_filter_destroy(filter);
}

/* Any size, ROI, pitch, border and choice of channels. */
static void assert_matches_in_a_random_setting(const oracle_kernel *kernel, int channels,
                                               bool normalize, double tolerance)
{
    cvg_filter_params params = test_params();
    params.border = (cvg_border)random_int(0, 4);
    params.isolated = random_int(0, 3) == 0;
    params.normalize = normalize;
    if (random_int(0, 1))
        params.channel_mask = (unsigned)random_int(0, (1 << channels) - 1);
    cvg_margins roi = {0};
    if (random_int(0, 1))
        roi = (cvg_margins){random_int(0, 2) * random_int(0, 16), random_int(0, 5),
                            random_int(0, 9), random_int(0, 5)};
    const int near_tile_edge = 512 * random_int(1, 2) / channels + random_int(-6, 6);
    const int cols = (const int[]){random_int(1, 8), random_int(9, 300), near_tile_edge,
                                   16 * random_int(1, 40)}[random_int(0, 3)];
    const int rows = random_int(0, 3) ? random_int(5, 75) : random_int(1, 4);
    const cvg_mat parent =
        random_mat(roi.top + rows + roi.bottom, roi.left + cols + roi.right, CVG_8U, channels);
    const mat_layout src_layout = random_layout(1);
    assert_matches_opencv(kernel, &params, inset(parent, roi), src_layout, random_layout(1),
                          tolerance);
}

static int random_side(int row)
{
    return row % 5 ? random_int(1, 7) : random_int(8, 35);
}

START_TEST(gaussians_are_bit_exact)
{
    seed_random(_i);
    oracle_kernel kernel = {.width = random_side(_i) | 1};
    kernel.height = random_int(0, 1) ? kernel.width : random_side(_i) | 1;
    kernel.sigma_x = random_int(0, 1) * random_real(0.1, 6);
    kernel.sigma_y = random_int(0, 1) * random_real(0.1, 6);
    assert_matches_in_a_random_setting(&kernel, 1 + _i % 4, false, 0);
}
END_TEST

/* Whole taps give exact sums; others are within 1. */
START_TEST(callers_kernels_match)
{
    seed_random(_i);
    const bool separable = random_int(0, 1);
    const bool whole = random_int(0, 1);
    const bool normalize = !whole && random_int(0, 1);
    double taps[35 * 35];
    oracle_kernel kernel = {.width = random_side(_i), .height = random_side(_i), .taps = taps};
    const int count = separable ? kernel.width + kernel.height : kernel.width * kernel.height;
    for (int i = 0; i < count; i++)
        taps[i] = whole       ? random_int(-1, 1) * (random_int(0, count) < 5)
                  : normalize ? random_real(0.1, 9)
                              : random_real(-1, 3) / (separable ? count / 2.0 : count);
    if (separable)
        kernel.column_taps = taps + kernel.width;
    assert_matches_in_a_random_setting(&kernel, 1 + _i % 4, normalize, whole ? 0 : 1);
}
END_TEST

static const double uneven[] = {.8, .8, .8, .9, .9, .9, .7, .7, .7};
static const double sharpen[] = {0, -1, 0, -1, 5, -1, 0, -1, 0};

static const struct {
    oracle_kernel kernel;
    cvg_size size;
    int channels;
    unsigned mask;
    bool normalize;
    int padding;
    double tolerance;
} real_cases[] = {
    {{5, 5, 0, 0, NULL, NULL}, {1920, 1080}, 4, CVG_ALL_CHANNELS, false, ALIGNED_ROWS, 0},
    {{7, 7, 1.5, 0, NULL, NULL}, {1279, 719}, 3, 0x5, false, 0, 0},
    {{3, 3, 0, 0, sharpen, NULL}, {1920, 1080}, 4, 0x7, false, ALIGNED_ROWS, 0},
    {{3, 3, 0, 0, uneven, NULL}, {33, 17}, 4, 0x7, true, 12, 1},
    {{3, 3, 0, 0, uneven, NULL}, {33, 17}, 4, 0x7, false, 12, 1},
    {{33, 33, 0, 0, NULL, NULL}, {640, 480}, 3, CVG_ALL_CHANNELS, false, 0, 0},
    {{0, 0, 6, 0, NULL, NULL}, {640, 480}, 1, CVG_ALL_CHANNELS, false, 0, 0},
    {{1023, 1023, 0, 0, NULL, NULL}, {300, 20}, 4, CVG_ALL_CHANNELS, false, 0, 0},
    {{5, 5, 0, 0, NULL, NULL}, {10, 10}, 1, CVG_ALL_CHANNELS, false, 502, 0},
    {{7, 7, 0, 0, NULL, NULL}, {3, 1}, 1, CVG_ALL_CHANNELS, false, 0, 0}};

START_TEST(real_frames_match)
{
    cvg_filter_params params = test_params();
    params.channel_mask = real_cases[_i].mask;
    params.normalize = real_cases[_i].normalize;
    const cvg_size size = real_cases[_i].size;
    const mat_layout layout = {0, real_cases[_i].padding};
    assert_matches_opencv(
        &real_cases[_i].kernel, &params,
        real_frame((cvg_rect){480, 0, size.width, size.height}, real_cases[_i].channels), layout,
        layout, real_cases[_i].tolerance);
}
END_TEST

START_TEST(a_roi_reads_its_parent_unless_isolated)
{
    cvg_filter_params params = test_params();
    params.border = CVG_BORDER_CONSTANT;
    params.isolated = _i;
    cvg_filter *filter;
    ASSERT_OK(cvg_filter_create_2d(&params, (const double[]){1, 1, 1}, 3, 1, &filter));
    cvg_mat ones = random_mat(3, 4, CVG_8U, 1);
    memset(ones.data, 1, 12);
    ones = inset(ones, (cvg_margins){1, 0, 0, 0});
    cvg_mat sums = {0};
    ASSERT_OK(cvg_filter_apply(filter, &ones, &sums, NULL));
    ck_assert_mem_eq(sums.data, params.isolated ? "\2\3\2" : "\3\3\2", 3);
    cvg_mat_release(&sums);
    cvg_mat_release(&ones);
    cvg_filter_destroy(filter);
}
END_TEST

/* In place, shifted by a little, and beside the input but within the kernel's reach. */
START_TEST(the_output_may_overlap_the_input)
{
    const int shifts[][2] = {{0, 0}, {3, 1}, {-2, -4}, {200, 0}, {0, 70}};
    const oracle_kernel kernel = {.width = _i % 2 ? 5 : 11, .height = 5};
    cvg_filter_params params = test_params();
    params.channel_mask = 0x3;
    cvg_filter *filter;
    ASSERT_OK(create_filter_like(&kernel, &params, &filter));
    cvg_mat frame = inset(random_mat(150, 410, CVG_8U, 3), (cvg_margins){5, 5, 205, 75});
    cvg_mat expected = {0};
    oracle_filter(&kernel, &params, &frame, &expected);

    placed_mat placed = place(&frame, test_memory, (mat_layout){0, ALIGNED_ROWS});
    const cvg_mat src = placed.mat;
    placed.mat.data = cvg_mat_at(&src, shifts[_i][0], shifts[_i][1]);
    ASSERT_OK(cvg_filter_apply(filter, &src, &placed.mat, NULL));
    assert_close(&placed.mat, &expected, 0);
    check_guards_and_release(&placed);
    cvg_mat_release(&expected);
    cvg_mat_release(&frame);
    cvg_filter_destroy(filter);
}
END_TEST

START_TEST(bad_arguments_are_named)
{
    cvg_filter_params params = test_params();
    cvg_filter *filter = NULL;
    const cvg_status bad = CVG_ERROR_ARGUMENT;
    ASSERT_FAILS(cvg_filter_create_gaussian(&params, 4, 5, 0, 0, &filter), bad, "width is 4");
    ASSERT_FAILS(cvg_filter_create_gaussian(&params, 5, 0, 0, 0, &filter), bad, "height is 0");
    ASSERT_FAILS(cvg_filter_create_gaussian(&params, 5, 5, NAN, 0, &filter), bad, "sigma");
    ASSERT_FAILS(cvg_filter_create_gaussian(&params, 0, 0, 1e300, 0, &filter), CVG_ERROR_LIMIT,
                 "1023");
    ASSERT_FAILS(cvg_filter_create_2d(&params, sharpen, 128, 1, &filter), CVG_ERROR_LIMIT, "127");
    ASSERT_FAILS(cvg_filter_create_2d(&params, NULL, 3, 3, &filter), bad, "taps is null");
    ASSERT_FAILS(
        cvg_filter_create_separable(&params, sharpen, 3, (const double[]){1, NAN}, 2, &filter), bad,
        "column_taps[1]");
    params.normalize = true;
    ASSERT_FAILS(cvg_filter_create_2d(&params, (const double[]){.1, .2, -.3}, 3, 1, &filter), bad,
                 "sum to zero");
    params.border = (cvg_border)5;
    ASSERT_FAILS(cvg_filter_create_2d(&params, sharpen, 3, 3, &filter), bad, "border is 5");
    ck_assert_ptr_null(filter);

    params = test_params();
    params.channel_mask = 0x9;
    ASSERT_OK(cvg_filter_create_2d(&params, sharpen, 3, 3, &filter));
    cvg_mat bgr = random_mat(4, 4, CVG_8U, 3);
    cvg_mat bgra = random_mat(4, 4, CVG_8U, 4);
    cvg_mat floats = random_mat(4, 4, CVG_32F, 4);
    ASSERT_FAILS(cvg_filter_apply(filter, &bgr, &bgr, NULL), bad, "channel 3");
    ASSERT_FAILS(cvg_filter_apply(filter, &floats, &floats, NULL), bad, "32FC4");
    ASSERT_FAILS(cvg_filter_apply(filter, &bgra, &bgr, NULL), bad, "8UC3, not 4x4 8UC4");
    cvg_mat_release(&bgr);
    cvg_mat_release(&bgra);
    cvg_mat_release(&floats);
    cvg_filter_destroy(filter);
}
END_TEST

void add_filter_suite(void)
{
    start_suite("filter");
    add_test(ON_BOTH, gaussians_are_bit_exact, 300);
    add_test(ON_BOTH, callers_kernels_match, 400);
    add_test(ON_BOTH, real_frames_match, COUNT_OF(real_cases));
    add_test(ON_BOTH, a_roi_reads_its_parent_unless_isolated, 2);
    add_test(ON_BOTH, the_output_may_overlap_the_input, 5);
    add_test(ON_BOTH, bad_arguments_are_named, 1);
}
