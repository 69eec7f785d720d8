/* Filters at the ends of their ranges: huge values, and huge kernels. */
#include <float.h>
#include <math.h>

#include "suites.h"

static const mat_layout packed = {0, 0};

static cvg_mat flat(int rows, int cols, cvg_depth depth, int channels, double value)
{
    cvg_mat noise = random_mat(rows, cols, CVG_8U, channels);
    cvg_mat doubles = with_depth(&noise, CVG_64F, 0, value);
    const cvg_mat made = with_depth(&doubles, depth, 1, 0);
    cvg_mat_release(&doubles);
    cvg_mat_release(&noise);
    return made;
}

/* It releases the frame. */
static void assert_formula(const cvg_filter_params *params, cvg_kernel kernel, cvg_mat frame)
{
    cvg_mat result = run_filter(params, &kernel, 1, &frame, packed, packed);
    assert_matches_formula(params, &kernel, 1, &frame, &result);
    cvg_mat_release(&result);
    cvg_mat_release(&frame);
}

START_TEST(a_large_delta_saturates_every_column)
{
    const double deltas[] = {32700, -32900, 32768, 65536, 1e9, -1e12};
    const cvg_filter_params params = filter_params(CVG_8U, 1);
    cvg_kernel kernel = cvg_kernel_gaussian(3, 3, 0, 0);
    kernel.delta = deltas[_i];
    cvg_mat frame = flat(5, 61, CVG_8U, 1, 180);
    cvg_mat expected = flat(5, 61, CVG_8U, 1, kernel.delta > 0 ? 255 : 0);
    cvg_mat result = run_filter(&params, &kernel, 1, &frame, packed, packed);
    assert_close(&result, &expected, 0);
    cvg_mat_release(&result);
    cvg_mat_release(&expected);
    cvg_mat_release(&frame);
}
END_TEST

START_TEST(a_delta_that_cancels_a_large_sum_leaves_it_exact)
{
    cvg_filter_params params = filter_params(CVG_16U, 1);
    params.out_depth = _i ? CVG_16S : CVG_8U;
    cvg_kernel kernel = cvg_kernel_2d((const double[]){100001, 1}, 2, 1);
    kernel.delta = 77 - 100002.0 * 60001;
    assert_formula(&params, kernel, flat(3, 70, CVG_16U, 1, 60001));
}
END_TEST

static cvg_kernel mean_of(int side)
{
    static double ones[CVG_MAX_2D_SIDE * CVG_MAX_2D_SIDE];
    for (int i = 0; i < side * side; i++)
        ones[i] = 1;
    cvg_kernel kernel = cvg_kernel_2d(ones, side, side);
    kernel.normalize = true;
    return kernel;
}

/* The left half has no data, marked by the lowest number. The right half has ones. */
START_TEST(an_average_of_the_lowest_floats_is_finite_and_stays_near_them)
{
    const cvg_kernel kernels[] = {cvg_kernel_box(3, 3, true),
                                  cvg_kernel_box(7, 7, true),
                                  cvg_kernel_box(25, 25, true),
                                  cvg_kernel_box(45, 7, true),
                                  cvg_kernel_gaussian(3, 3, 0, 0),
                                  cvg_kernel_gaussian(11, 11, 2, 0),
                                  mean_of(7),
                                  mean_of(35)};
    const bool doubles = _i / COUNT_OF(kernels);
    const double lowest = doubles ? -DBL_MAX : -FLT_MAX;
    const cvg_filter_params params = filter_params(doubles ? CVG_64F : CVG_32F, 1);
    cvg_mat marked = flat(90, 200, CVG_64F, 1, 1);
    for (int i = 0; i < 90 * 100; i++)
        *(double *)cvg_mat_at(&marked, i % 100, i / 100) = lowest;
    cvg_mat frame = with_depth(&marked, params.depth, 1, 0);
    cvg_filter *const filter = make_filter(params, kernels[_i % COUNT_OF(kernels)]);
    cvg_mat result = {};
    ASSERT_OK(cvg_filter_apply(filter, &frame, &result, nullptr));
    cvg_mat values = with_depth(&result, CVG_64F, 1, 0);
    int wrong = 0;
    for (int i = 0; i < 90 * 200; i++) {
        const int x = i % 200;
        const double value = *(const double *)cvg_mat_at(&values, x, i / 200);
        wrong += !isfinite(value) || (x < 75 && fabs(value / lowest - 1) > 1e-4) ||
                 (x > 125 && fabs(value - 1) > 1e-4);
    }
    ck_assert_int_eq(wrong, 0);
    cvg_mat_release(&values);
    cvg_mat_release(&result);
    cvg_mat_release(&frame);
    cvg_mat_release(&marked);
    cvg_filter_destroy(filter);
}
END_TEST

START_TEST(a_constant_border_keeps_its_digits_in_a_wider_result)
{
    cvg_filter_params params = filter_params(CVG_32F, 1);
    params.out_depth = CVG_64F;
    params.border_x = params.border_y = CVG_BORDER_CONSTANT;
    params.border_value[0] = _i < 3 ? 0.1 : 1e60;
    const cvg_kernel kernels[] = {cvg_kernel_box(3, 3, false), cvg_kernel_box(31, 3, true),
                                  mean_of(3)};
    assert_formula(&params, kernels[_i % 3], flat(9, 40, CVG_32F, 1, 0));
}
END_TEST

/* On a real picture with a black area, and in turn a NaN and a value that dwarfs the rest. */
START_TEST(a_large_2d_kernel_is_accurate_everywhere)
{
    seed_random(_i);
    static double taps[63 * 40];
    for (int i = 0; i < COUNT_OF(taps); i++)
        taps[i] = _i % 2 ? random_int(-3, 3) : exp(-random_real(0, 30));
    const cvg_depth depths[][2] = {{CVG_32F, CVG_32F}, {CVG_8U, CVG_8U},   {CVG_8U, CVG_32F},
                                   {CVG_16U, CVG_32S}, {CVG_64F, CVG_64F}, {CVG_32F, CVG_32F}};
    cvg_filter_params params = filter_params(depths[_i / 2][0], 1 + _i % 3);
    params.out_depth = depths[_i / 2][1];
    params.border_x = (cvg_border)(_i % 5);
    cvg_mat bytes = real_frame((cvg_rect){1500, 100, 420, 300}, params.channels);
    for (int y = 0; y < 150; y++)
        memset(cvg_mat_at(&bytes, 0, y), 0, (size_t)200 * params.channels);
    cvg_mat frame = with_depth(&bytes, params.depth, 1, 0);
    cvg_mat_release(&bytes);
    if (_i / 2 == 5)
        *(float *)cvg_mat_at(&frame, 300, 200) = 1e30F;
    const cvg_kernel kernel = cvg_kernel_2d(taps, 63, 40);
    cvg_filter *const filter = make_filter(params, kernel);
    cvg_mat result = {};
    ASSERT_OK(cvg_filter_apply(filter, &frame, &result, nullptr));
    assert_matches_formula(&params, &kernel, 1, &frame, &result);
    if (params.depth == CVG_32F) {
        *(float *)cvg_mat_at(&frame, 300, 200) = NAN;
        ASSERT_OK(cvg_filter_apply(filter, &frame, &result, nullptr));
        int nans = 0;
        for (int i = 0; i < 420 * 300 * params.channels; i++)
            nans += isnan(((const float *)result.data)[i]) != 0;
        ck_assert(nans > 0 && nans <= 63 * 40);
    }
    cvg_mat_release(&result);
    cvg_mat_release(&frame);
    cvg_filter_destroy(filter);
}
END_TEST

/* Boxes and separable kernels from far shorter to far longer than the image. */
START_TEST(a_long_kernel_matches_the_formula)
{
    seed_random(_i);
    const cvg_depth depths[] = {CVG_8U, CVG_16U, CVG_16S, CVG_32S, CVG_32F, CVG_64F};
    cvg_filter_params params = filter_params(depths[random_int(0, 5)], random_int(1, 4));
    params.out_depth = random_int(0, 1) ? params.depth : depths[random_int(0, 5)];
    params.border_x = (cvg_border)random_int(0, 4);
    params.border_y = random_int(0, 1) ? params.border_x : (cvg_border)random_int(0, 4);
    params.border_value[0] = random_int(0, 1) * 40;
    if (_i % 4 == 3)
        params.channel_mask = 1;
    static double taps[150];
    for (int i = 0; i < COUNT_OF(taps); i++)
        taps[i] = random_int(-2, 5);
    const bool is_wide = _i % 12 == 4; /* a box and a frame that a GPU takes in parts */
    const cvg_size size = {is_wide ? random_int(400, 1100) : random_int(1, 150),
                           random_int(1, is_wide ? 60 : 150)};
    cvg_kernel kernel = _i % 3 ? cvg_kernel_box(size.width, size.height, _i % 3 == 1)
                               : cvg_kernel_separable(taps, size.width, taps, size.height);
    if (random_int(0, 1)) {
        kernel.anchor_x = random_int(0, size.width - 1);
        kernel.anchor_y = random_int(0, size.height - 1);
    }
    const cvg_margins margins = _i % 5 ? (cvg_margins){}
                                       : (cvg_margins){random_int(0, 90), random_int(0, 9),
                                                       random_int(0, 9), random_int(0, 90)};
    const int longest = _i % 2 ? 6 : 120;
    cvg_mat bytes =
        random_mat(margins.top + random_int(1, is_wide ? 3 : longest) + margins.bottom,
                   margins.left + random_int(1, longest) + is_wide * 470 + margins.right, CVG_8U,
                   params.channels);
    cvg_mat frame = inset(with_depth(&bytes, params.depth, 1, 0), margins);
    cvg_mat_release(&bytes);
    cvg_filter *const filter = make_filter(params, kernel);
    cvg_mat result = {};
    ASSERT_OK(cvg_filter_apply(filter, &frame, &result, nullptr));
    assert_matches_formula(&params, &kernel, 1, &frame, &result);
    cvg_mat_release(&result);
    cvg_mat_release(&frame);
    cvg_filter_destroy(filter);
}
END_TEST

void add_filter_extreme_suite(void)
{
    start_suite("filter_extreme");
    add_test(ON_BOTH, a_large_delta_saturates_every_column, 6);
    add_test(ON_BOTH, a_delta_that_cancels_a_large_sum_leaves_it_exact, 2);
    add_test(ON_BOTH, an_average_of_the_lowest_floats_is_finite_and_stays_near_them, 16);
    add_test(ON_BOTH, a_constant_border_keeps_its_digits_in_a_wider_result, 6);
    add_test(ON_BOTH, a_large_2d_kernel_is_accurate_everywhere, 12);
    add_test(ON_BOTH, a_long_kernel_matches_the_formula, 150);
}
