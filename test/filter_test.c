/* Filters on real frames, and the cases that users run into. */
#include <math.h>

#include "suites.h"

static const double uneven[] = {.8, .8, .8, .9, .9, .9, .7, .7, .7};
static const double sharpen[] = {0, -1, 0, -1, 5, -1, 0, -1, 0};
static const mat_layout packed = {0, 0};

START_TEST(real_frames_match_imgproc)
{
    cvg_kernel normalised = cvg_kernel_2d(uneven, 3, 3);
    normalised.normalize = true;
    const unsigned all = CVG_ALL_CHANNELS;
    const struct {
        cvg_kernel kernel;
        cvg_size size;
        int channels;
        unsigned mask;
        int padding;
        cvg_depth depth, out_depth;
        double tolerance;
    } cases[] = {
        {cvg_kernel_gaussian(5, 5, 0, 0), {1920, 1080}, 4, all, ALIGNED_ROWS, CVG_8U, CVG_8U, 0},
        {cvg_kernel_gaussian(31, 31, 0, 0), {1920, 1080}, 3, all, ALIGNED_ROWS, CVG_8U, CVG_8U, 0},
        {cvg_kernel_gaussian(7, 7, 1.5, 0), {1279, 719}, 3, 0x5, 0, CVG_8U, CVG_8U, 0},
        {cvg_kernel_2d(sharpen, 3, 3), {1920, 1080}, 4, 0x7, ALIGNED_ROWS, CVG_8U, CVG_8U, 0},
        {normalised, {33, 17}, 4, 0x7, 12, CVG_8U, CVG_8U, 1},
        {cvg_kernel_2d(uneven, 3, 3), {33, 17}, 4, 0x7, 12, CVG_8U, CVG_8U, 1},
        {cvg_kernel_gaussian(33, 33, 0, 0), {640, 480}, 3, all, 0, CVG_8U, CVG_8U, 0},
        {cvg_kernel_gaussian(0, 0, 6, 0), {640, 480}, 1, all, 0, CVG_8U, CVG_8U, 0},
        {cvg_kernel_gaussian(0, 0, 2, 0), {640, 480}, 1, all, 0, CVG_16U, CVG_16U, 0},
        {cvg_kernel_gaussian(4095, 4095, 0, 0), {300, 20}, 4, all, 0, CVG_8U, CVG_8U, 0},
        {cvg_kernel_gaussian(5, 5, 0, 0), {10, 10}, 1, all, 502, CVG_8U, CVG_8U, 0},
        {cvg_kernel_gaussian(5, 5, 0, 0), {10, 10}, 1, all, 3, CVG_8U, CVG_8U, 0},
        {cvg_kernel_gaussian(7, 7, 0, 0), {3, 1}, 1, all, 0, CVG_8U, CVG_8U, 0},
        {cvg_kernel_box(15, 15, true), {1280, 720}, 2, all, 0, CVG_8U, CVG_8U, 0},
        {cvg_kernel_sobel(1, 0, 3), {640, 480}, 3, all, 0, CVG_8U, CVG_16S, 0},
        {cvg_kernel_scharr(0, 1), {640, 480}, 1, all, 0, CVG_64F, CVG_64F, 1e-9},
        {cvg_kernel_laplacian(5), {640, 480}, 1, all, 0, CVG_32F, CVG_32F, 1e-2}};
    cvg_filter_params params = filter_params(cases[_i].depth, cases[_i].channels);
    params.channel_mask = cases[_i].mask;
    params.out_depth = cases[_i].out_depth;
    cvg_mat bytes = real_frame((cvg_rect){480, 0, cases[_i].size.width, cases[_i].size.height},
                               params.channels);
    cvg_mat frame = with_depth(&bytes, params.depth, params.depth == CVG_16U ? 257 : 1, 0);
    const mat_layout layout = {0, cases[_i].padding};
    cvg_mat result = run_filter(&params, &cases[_i].kernel, 1, &frame, layout, layout);
    cvg_mat expected = {0};
    oracle_filter(&cases[_i].kernel, &params, &frame, &expected);
    assert_close(&result, &expected, cases[_i].tolerance);
    cvg_mat_release(&expected);
    cvg_mat_release(&result);
    cvg_mat_release(&frame);
    cvg_mat_release(&bytes);
}
END_TEST

START_TEST(a_roi_reads_its_parent_unless_isolated)
{
    cvg_filter_params params = filter_params(CVG_32F, 1);
    params.border_x = params.border_y = CVG_BORDER_CONSTANT;
    params.isolated = _i;
    cvg_mat noise = random_mat(3, 4, CVG_8U, 1);
    cvg_mat ones = inset(with_depth(&noise, CVG_32F, 0, 1), (cvg_margins){1, 0, 0, 0});
    cvg_filter *const filter = make_filter(params, cvg_kernel_box(3, 1, false));
    cvg_mat sums = {0};
    ASSERT_OK(cvg_filter_apply(filter, &ones, &sums, NULL));
    const float *const row = sums.data;
    ck_assert(row[0] == (params.isolated ? 2 : 3) && row[1] == 3 && row[2] == 2);
    cvg_mat_release(&sums);
    cvg_mat_release(&ones);
    cvg_mat_release(&noise);
    cvg_filter_destroy(filter);
}
END_TEST

/* Depth maps mark their holes with NaN, and some programs pack colours into a float channel. */
START_TEST(a_nan_reaches_only_its_own_windows_and_kept_bits_stay)
{
    cvg_filter_params params = filter_params(CVG_32F, 3);
    params.channel_mask = 0x3;
    static double ones[11 * 11];
    for (int i = 0; i < COUNT_OF(ones); i++)
        ones[i] = 1;
    const int side = (const int[]){11, 11, 51}[_i];
    const cvg_kernel kernels[] = {cvg_kernel_box(3, 1, true),
                                  _i == 1 ? cvg_kernel_2d(ones, side, side)
                                          : cvg_kernel_box(side, side, true),
                                  {0}};
    cvg_mat frame = random_mat(110, 120, CVG_32F, 3);
    for (int i = 0; i < 110 * 120; i++)
        ((float *)frame.data)[3 * i] = ((float *)frame.data)[3 * i + 1] =
            i == 55 * 120 + 61 ? NAN : 1;
    cvg_mat result = run_filter(&params, kernels, 3, &frame, packed, packed);
    int nans[2] = {0, 0};
    int changed = 0;
    for (int i = 0; i < 110 * 120; i++) {
        for (int channel = 0; channel < 2; channel++)
            nans[channel] += isnan(((float *)result.data)[3 * i + channel]) != 0;
        changed += ((uint32_t *)result.data)[3 * i + 2] != ((uint32_t *)frame.data)[3 * i + 2];
    }
    ck_assert(nans[0] == 3 && nans[1] == side * side && changed == 0);
    cvg_mat_release(&result);
    cvg_mat_release(&frame);
}
END_TEST

START_TEST(each_channel_has_its_own_gaussian)
{
    const cvg_filter_params params = filter_params(CVG_8U, 3);
    const cvg_kernel kernels[] = {cvg_kernel_gaussian(3, 3, 0, 0), cvg_kernel_gaussian(9, 5, 2, 0),
                                  cvg_kernel_gaussian(1, 37, 0, 0)};
    cvg_mat frame = real_frame((cvg_rect){480, 0, 200, 100}, 3);
    cvg_mat result = run_filter(&params, kernels, 3, &frame, packed, packed);
    for (int channel = 0; channel < 3; channel++) {
        cvg_filter_params alone = params;
        alone.channel_mask = 1U << channel;
        cvg_mat next = {0};
        oracle_filter(&kernels[channel], &alone, &frame, &next);
        cvg_mat_release(&frame);
        frame = next;
    }
    assert_close(&result, &frame, 0);
    cvg_mat_release(&result);
    cvg_mat_release(&frame);
}
END_TEST

/* In place, shifted by a little, and beside the input but within the kernel's reach. */
START_TEST(the_output_may_overlap_the_input)
{
    const int shifts[][2] = {{0, 0}, {3, 1}, {-2, -4}, {200, 0}, {0, 70}};
    const cvg_kernel kernel = cvg_kernel_gaussian(_i % 2 ? 5 : 61, 5, 0, 0);
    cvg_filter_params params = filter_params(CVG_8U, 3);
    params.channel_mask = 0x3;
    cvg_filter *const filter = make_filter(params, kernel);
    cvg_mat frame = inset(random_mat(150, 410, CVG_8U, 3), (cvg_margins){5, 5, 205, 75});
    cvg_mat expected = {0};
    oracle_filter(&kernel, &params, &frame, &expected);

    guarded_mat guarded = guarded_copy(&frame, test_memory, (mat_layout){0, ALIGNED_ROWS});
    const cvg_mat src = guarded.mat;
    guarded.mat.data = cvg_mat_at(&src, shifts[_i][0], shifts[_i][1]);
    ASSERT_OK(cvg_filter_apply(filter, &src, &guarded.mat, NULL));
    assert_close(&guarded.mat, &expected, 0);
    check_guards_and_release(&guarded);
    cvg_mat_release(&expected);
    cvg_mat_release(&frame);
    cvg_filter_destroy(filter);
}
END_TEST

START_TEST(extreme_shapes_match_imgproc)
{
    const cvg_filter_params params = filter_params(_i / 2 ? CVG_16U : CVG_8U, 1);
    const cvg_kernel kernel = cvg_kernel_gaussian(9, 9, 0, 0);
    cvg_mat frame = random_mat(_i % 2 ? 1 : 2200000, _i % 2 ? 2200000 : 1, params.depth, 1);
    cvg_mat result = run_filter(&params, &kernel, 1, &frame, packed, packed);
    cvg_mat expected = {0};
    oracle_filter(&kernel, &params, &frame, &expected);
    assert_close(&result, &expected, 0);
    cvg_mat_release(&expected);
    cvg_mat_release(&result);
    cvg_mat_release(&frame);
}
END_TEST

static cvg_status try_kernel(cvg_filter_params params, cvg_kernel kernel)
{
    cvg_filter *filter = NULL;
    const cvg_status status = cvg_filter_create(&params, &kernel, 1, &filter);
    ck_assert_ptr_null(filter);
    return status;
}

START_TEST(bad_kernels_are_named)
{
    const cvg_filter_params params = filter_params(CVG_8U, 2);
    const cvg_status bad = CVG_ERROR_ARGUMENT;
    ASSERT_FAILS(try_kernel(params, cvg_kernel_gaussian(4, 5, 0, 0)), bad, "width is 4");
    ASSERT_FAILS(try_kernel(params, cvg_kernel_gaussian(5, 0, 0, 0)), bad, "height is 0");
    ASSERT_FAILS(try_kernel(params, cvg_kernel_gaussian(5, 5, NAN, 0)), bad, "sigma");
    ASSERT_FAILS(try_kernel(params, cvg_kernel_gaussian(0, 0, 1e300, 0)), CVG_ERROR_LIMIT, "4095");
    ASSERT_FAILS(try_kernel(params, cvg_kernel_box(4096, 1, true)), CVG_ERROR_LIMIT, "4095");
    ASSERT_FAILS(try_kernel(params, cvg_kernel_2d(sharpen, 128, 1)), CVG_ERROR_LIMIT, "127");
    ASSERT_FAILS(try_kernel(params, cvg_kernel_2d(NULL, 3, 3)), bad, "taps is null");
    ASSERT_FAILS(try_kernel(params, cvg_kernel_separable(sharpen, 3, (const double[]){1, NAN}, 2)),
                 bad, "column_taps[1]");
    ASSERT_FAILS(try_kernel(params, cvg_kernel_sobel(3, 0, 3)), bad, "orders are 3 and 0");
    ASSERT_FAILS(try_kernel(params, cvg_kernel_scharr(1, 1)), bad, "Scharr");
    ASSERT_FAILS(try_kernel(params, cvg_kernel_laplacian(33)), bad, "size is 33");
    cvg_kernel kernel = cvg_kernel_2d((const double[]){.1, .2, -.3}, 3, 1);
    kernel.normalize = true;
    ASSERT_FAILS(try_kernel(params, kernel), bad, "sum to zero");
    kernel.anchor_x = 3;
    ASSERT_FAILS(try_kernel(params, kernel), bad, "anchor is (3, -1)");
    kernel.delta = INFINITY;
    ASSERT_FAILS(try_kernel(params, kernel), bad, "delta inf");

    cvg_filter *filter;
    const cvg_kernel mixed[] = {cvg_kernel_laplacian(1), cvg_kernel_box(200, 1, true)};
    ASSERT_FAILS(cvg_filter_create(&params, mixed, 2, &filter), CVG_ERROR_LIMIT, "kernels[1]");
    ASSERT_FAILS(cvg_filter_create(&params, mixed, 3, &filter), bad, "count is 3");
}
END_TEST

START_TEST(bad_params_and_mats_are_named)
{
    const cvg_kernel box = cvg_kernel_box(3, 3, true);
    const cvg_status bad = CVG_ERROR_ARGUMENT;
    ASSERT_FAILS(try_kernel(filter_params(CVG_8S, 1), box), bad, "depth is 1");
    ASSERT_FAILS(try_kernel(filter_params(CVG_8U, 5), box), bad, "channels is 5");
    cvg_filter_params params = filter_params(CVG_8U, 3);
    params.border_y = (cvg_border)5;
    ASSERT_FAILS(try_kernel(params, box), bad, "border_y 5");
    params.channel_mask = 0x9;
    ASSERT_FAILS(try_kernel(params, box), bad, "channel 3");

    cvg_filter *const filter = make_filter(filter_params(CVG_8U, 4), box);
    cvg_mat bgr = random_mat(4, 4, CVG_8U, 3);
    cvg_mat bgra = random_mat(4, 4, CVG_8U, 4);
    ASSERT_FAILS(cvg_filter_apply(filter, &bgr, &bgr, NULL), bad, "made for 8UC4");
    ASSERT_FAILS(cvg_filter_apply(filter, &bgra, &bgr, NULL), bad, "8UC3, not 4x4 8UC4");
    cvg_mat_release(&bgr);
    cvg_mat_release(&bgra);
    cvg_filter_destroy(filter);
}
END_TEST

void add_filter_suite(void)
{
    start_suite("filter");
    add_test(ON_BOTH, real_frames_match_imgproc, 17);
    add_test(ON_BOTH, a_roi_reads_its_parent_unless_isolated, 2);
    add_test(ON_BOTH, a_nan_reaches_only_its_own_windows_and_kept_bits_stay, 3);
    add_test(ON_BOTH, each_channel_has_its_own_gaussian, 1);
    add_test(ON_BOTH, the_output_may_overlap_the_input, 5);
    add_test(ON_BOTH, extreme_shapes_match_imgproc, 4);
    add_test(ON_BOTH, bad_kernels_are_named, 1);
    add_test(ON_BOTH, bad_params_and_mats_are_named, 1);
}
