/* Seeded sweeps over type, size, kernel, anchor, border, ROI and pitch. */
#include "suites.h"

static const cvg_depth depths[] = {CVG_8U, CVG_16U, CVG_16S, CVG_32S, CVG_32F, CVG_64F};

static cvg_filter_params random_params(cvg_depth depth, cvg_depth out_depth, int channels)
{
    cvg_filter_params params = filter_params(depth, channels);
    params.out_depth = out_depth;
    params.border_x = (cvg_border)random_int(0, 4);
    params.border_y = one_in(3) ? (cvg_border)random_int(0, 4) : params.border_x;
    params.isolated = one_in(4);
    if (one_in(3))
        params.channel_mask = (unsigned)random_int(0, (1 << channels) - 1);
    for (int channel = 0; channel < channels && one_in(2); channel++)
        params.border_value[channel] = random_int(-20, 300);
    return params;
}

static cvg_mat run_in_random_layouts(const cvg_filter_params *params, const cvg_kernel *kernels,
                                     int count, const cvg_mat *frame)
{
    const mat_layout src_layout = random_layout(cvg_depth_bytes(params->depth));
    return run_filter(params, kernels, count, frame, src_layout,
                      random_layout(cvg_depth_bytes(params->out_depth)));
}

static int random_side(int most)
{
    return one_in(5) ? random_int(1, most) : random_int(1, 8);
}

enum { MOST_SIDE = 45 };

static cvg_kernel random_own_taps(bool separable, double *taps)
{
    const int width = random_side(MOST_SIDE);
    const int height = random_side(MOST_SIDE);
    const int count = separable ? width + height : width * height;
    const int style = random_int(0, 3);
    for (int i = 0; i < count; i++)
        taps[i] = style == 0   ? random_int(-2, 2) * (random_int(0, count) < 5)
                  : style == 1 ? random_int(1, one_in(9) ? 400 : 6)
                  : style == 2 ? random_real(0.1, 9)
                               : random_real(-1, 3) / (separable ? count / 2.0 : count);
    cvg_kernel kernel = separable ? cvg_kernel_separable(taps, width, taps + width, height)
                                  : cvg_kernel_2d(taps, width, height);
    kernel.normalize = style == 2 || (style == 1 && !one_in(3));
    return kernel;
}

static cvg_kernel random_named_kernel(cvg_kernel_kind kind)
{
    const int width = random_side(MOST_SIDE);
    const int height = one_in(2) ? width : random_side(MOST_SIDE);
    if (kind == CVG_KERNEL_BOX)
        return cvg_kernel_box(width, height, !one_in(4));
    if (kind == CVG_KERNEL_GAUSSIAN) {
        const double sigma_x = one_in(2) ? 0 : random_real(0.1, 6);
        return cvg_kernel_gaussian(width | 1, height | 1, sigma_x,
                                   one_in(2) ? 0 : random_real(0.1, 6));
    }
    const int size = random_side(15) | 1;
    if (kind == CVG_KERNEL_LAPLACIAN)
        return cvg_kernel_laplacian(size);
    const int dx = random_int(0, 2);
    if (one_in(5))
        return cvg_kernel_derivative(dx % 2, 1 - dx % 2, CVG_SCHARR, one_in(2));
    const int dy = random_int(!dx, 2);
    return cvg_kernel_derivative(dx, dy, size, one_in(3));
}

static cvg_kernel random_kernel(double taps[MOST_SIDE * MOST_SIDE])
{
    const cvg_kernel_kind kind = (cvg_kernel_kind)random_int(0, CVG_KERNEL_LAPLACIAN);
    cvg_kernel kernel = kind <= CVG_KERNEL_SEPARABLE
                            ? random_own_taps(kind == CVG_KERNEL_SEPARABLE, taps)
                            : random_named_kernel(kind);
    if (one_in(3)) {
        kernel.anchor_x = kind >= CVG_KERNEL_DERIVATIVE ? 0 : random_int(0, kernel.width - 1);
        kernel.anchor_y = kind >= CVG_KERNEL_DERIVATIVE ? 0 : random_int(0, kernel.height - 1);
    }
    if (one_in(3)) {
        kernel.scale = one_in(2) ? random_int(-3, 3) : random_real(-1, 2);
        kernel.delta = one_in(2) ? random_int(-9, 130) : random_real(-9, 130);
    }
    return kernel;
}

/* A fixed-point Gaussian is OpenCV's taps, not the formula's. */
static void avoid_fixed_point(cvg_kernel *kernel)
{
    if (kernel->kind == CVG_KERNEL_GAUSSIAN && kernel->delta == 0)
        kernel->delta = 1;
}

/* Half the rows are 8U to 8U, which has engines of its own; the rest take all 36 pairs in turn. */
START_TEST(any_kernels_and_types_match_the_formula)
{
    seed_random(_i);
    const int pair = _i % 2 ? 0 : _i / 2 % 36;
    const int channels = random_int(1, 4);
    const cvg_filter_params params = random_params(depths[pair / 6], depths[pair % 6], channels);
    static double taps[4][MOST_SIDE * MOST_SIDE];
    cvg_kernel kernels[4];
    const int count = one_in(4) ? channels : 1;
    for (int i = 0; i < count; i++) {
        kernels[i] = random_kernel(taps[i]);
        avoid_fixed_point(&kernels[i]);
    }
    cvg_mat frame = random_frame(params.depth, channels);
    cvg_mat result = run_in_random_layouts(&params, kernels, count, &frame);
    assert_matches_formula(&params, kernels, count, &frame, &result);
    cvg_mat_release(&result);
    cvg_mat_release(&frame);
}
END_TEST

static void assert_matches_imgproc(const cvg_filter_params *params, const cvg_kernel *kernel,
                                   cvg_mat frame, double tolerance)
{
    cvg_mat result = run_in_random_layouts(params, kernel, 1, &frame);
    cvg_mat expected = {0};
    oracle_filter(kernel, params, &frame, &expected);
    assert_close(&result, &expected, tolerance);
    cvg_mat_release(&expected);
    cvg_mat_release(&result);
    cvg_mat_release(&frame);
}

START_TEST(gaussians_are_bit_exact)
{
    seed_random(_i);
    const cvg_depth depth = _i % 3 ? CVG_8U : CVG_16U;
    const cvg_filter_params params = random_params(depth, depth, 1 + _i % 4);
    const cvg_kernel kernel = random_named_kernel(CVG_KERNEL_GAUSSIAN);
    assert_matches_imgproc(&params, &kernel, random_frame(depth, params.channels), 0);
}
END_TEST

/* On 8-bit frames, and with sizes for which imgproc's own floats are within 1. */
START_TEST(named_kernels_match_imgproc)
{
    seed_random(_i);
    const cvg_depth out_depths[] = {CVG_8U, CVG_8U, CVG_16S, CVG_32F};
    const cvg_filter_params params = random_params(CVG_8U, out_depths[_i % 4], random_int(1, 4));
    static double taps[MOST_SIDE * MOST_SIDE];
    cvg_kernel kernel;
    do
        kernel = random_kernel(taps);
    while (kernel.width > 7 || kernel.height > 7 ||
           (kernel.kind == CVG_KERNEL_BOX && kernel.width * kernel.height == 2));
    assert_matches_imgproc(&params, &kernel, random_frame(CVG_8U, params.channels), 1);
}
END_TEST

/* Bytes again, past what one tile holds. Gaussians and means have OpenCV's bits. */
START_TEST(wide_kernels_on_bytes_match)
{
    seed_random(_i);
    static double taps[65 * 65];
    const int channels = random_int(1, 4), kind = _i % 4;
    const int most = kind == 3 ? 65 : one_in(4) ? 255 : 129;
    const int width = random_int(1, most), height = one_in(2) ? width : random_int(1, most);
    for (int i = 0; i < COUNT_OF(taps); i++)
        taps[i] = _i / 4 % 2 ? random_real(-1, 3) : random_int(0, 2);
    taps[0] = taps[width] = 9;
    const cvg_kernel kernels[] = {cvg_kernel_gaussian(width | 1, height | 1, 0, 0),
                                  cvg_kernel_box(width, height, true),
                                  cvg_kernel_separable(taps, width, taps + width, height),
                                  cvg_kernel_2d(taps, width, height)};
    cvg_kernel kernel = kernels[kind];
    kernel.normalize = true;
    if (kind && one_in(3)) {
        kernel.anchor_x = random_int(0, width - 1);
        kernel.anchor_y = random_int(0, height - 1);
    }
    /* The last means of a row round otherwise, so imgproc must be given the very frame. */
    const bool is_plain = kind == 1 && _i / 4 % 2;
    cvg_filter_params params =
        is_plain ? filter_params(CVG_8U, channels) : random_params(CVG_8U, CVG_8U, channels);
    params.isolated |= is_plain;
    cvg_mat frame = kind < 2 && one_in(4) ? inset(random_mat(200, 700, CVG_8U, channels),
                                                  (cvg_margins){260, 3, 0, 30})
                                          : random_frame(CVG_8U, channels);
    if (kind < 2) {
        assert_matches_imgproc(&params, &kernel, frame, kind == 1 && !is_plain);
        return;
    }
    cvg_mat result = run_in_random_layouts(&params, &kernel, 1, &frame);
    assert_matches_formula(&params, &kernel, 1, &frame, &result);
    cvg_mat_release(&result);
    cvg_mat_release(&frame);
}
END_TEST

/* Up to the limits, on frames that such kernels fold round many times. */
START_TEST(the_longest_kernels_match_the_formula)
{
    seed_random(_i);
    static double taps[CVG_MAX_2D_SIDE * CVG_MAX_2D_SIDE];
    for (int i = 0; i < COUNT_OF(taps); i++)
        taps[i] = random_real(0, 1);
    const cvg_kernel kernels[] = {cvg_kernel_separable(taps, 4095, taps + 9, 3),
                                  cvg_kernel_separable(taps, 31, taps + 9, 4095),
                                  cvg_kernel_separable(taps, 1, taps + 9, 4095),
                                  cvg_kernel_separable(taps, 33, taps + 9, 255),
                                  cvg_kernel_box(300, 301, true),
                                  cvg_kernel_2d(taps, 127, 127)};
    cvg_kernel kernel = kernels[_i % COUNT_OF(kernels)];
    kernel.normalize = true;
    const cvg_depth depth = (const cvg_depth[]){CVG_8U, CVG_32F, CVG_64F}[_i / COUNT_OF(kernels)];
    cvg_filter_params params = random_params(depth, depth, depth == CVG_64F ? 4 : random_int(1, 4));
    cvg_mat frame = random_frame(depth, params.channels);
    cvg_mat result = run_in_random_layouts(&params, &kernel, 1, &frame);
    assert_matches_formula(&params, &kernel, 1, &frame, &result);
    cvg_mat_release(&result);
    cvg_mat_release(&frame);
}
END_TEST

void add_filter_sweep_suite(void)
{
    start_suite("filter_sweep");
    add_test(ON_BOTH, any_kernels_and_types_match_the_formula, 1008);
    add_test(ON_BOTH, gaussians_are_bit_exact, 400);
    add_test(ON_BOTH, named_kernels_match_imgproc, 300);
    add_test(ON_BOTH, wide_kernels_on_bytes_match, 200);
    add_test(ON_BOTH, the_longest_kernels_match_the_formula, 18);
}
