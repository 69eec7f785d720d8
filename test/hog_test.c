#include <math.h>

#include "suites.h"

static cvg_mat blocks_of(cvg_hog_params params, const cvg_mat *host_frame)
{
    params.device = test_device;
    cvg_hog *hog;
    cvg_hog_shape shape;
    ASSERT_OK(cvg_hog_create(&params, &hog));
    ASSERT_OK(cvg_hog_get_shape(hog, (cvg_size){host_frame->cols, host_frame->rows}, &shape));
    const cvg_mat like = {
        .rows = shape.rows, .cols = shape.cols * shape.values, .depth = CVG_32F, .channels = 1};
    guarded_mat frame = guarded_copy(host_frame, test_memory, random_layout(1));
    const mat_layout layout = random_layout(sizeof(float));
    engine_walk walk = {};
    while (next_engine(&walk)) {
        guarded_mat blocks = guarded_output(&like, test_memory, layout);
        ASSERT_OK(cvg_hog_blocks(hog, &frame.mat, &blocks.mat, walk.stream));
        compare_with_general(&walk, &blocks.mat, 2e-4);
        check_guards_and_release(&blocks);
    }
    check_guards_and_release(&frame);
    cvg_hog_destroy(hog);
    return walk.latest;
}

/* Takes over the frame. */
static void assert_matches_opencv(cvg_hog_params params, cvg_mat frame)
{
    cvg_mat got = blocks_of(params, &frame);
    cvg_mat expected = {0};
    oracle_hog_blocks(&params, &frame, &expected);
    assert_close(&got, &expected, 1e-4);
    cvg_mat_release(&got);
    cvg_mat_release(&expected);
    cvg_mat_release(&frame);
}

static const struct {
    cvg_rect area;
    int channels;
    cvg_margins roi;
} real_cases[] = {{{0, 0, 1920, 1080}, 1, {0}},          {{1920, 1080, 1920, 1080}, 3, {0}},
                  {{1920, 0, 640, 480}, 4, {0}},         {{500, 100, 16, 16}, 1, {0}},
                  {{500, 100, 96, 96}, 3, {0}},          {{500, 100, 77, 101}, 3, {0}},
                  {{300, 300, 257, 64}, 1, {0}},         {{300, 300, 513, 41}, 4, {0}},
                  {{0, 700, 3840, 24}, 1, {0}},          {{700, 0, 24, 2160}, 3, {0}},
                  {{400, 0, 330, 200}, 1, {1, 1, 1, 7}}, {{400, 0, 330, 200}, 3, {0, 9, 10, 0}},
                  {{400, 0, 330, 200}, 4, {10, 0, 0, 8}}};

START_TEST(real_frames_match_opencv)
{
    seed_random(_i);
    assert_matches_opencv(
        cvg_hog_defaults(),
        inset(real_frame(real_cases[_i].area, real_cases[_i].channels), real_cases[_i].roi));
}
END_TEST

/* Few grey levels make many ties: between channels, and between dx and dy. */
START_TEST(noise_with_ties_matches_opencv)
{
    seed_random(_i);
    const int channels[] = {1, 3, 4};
    cvg_mat frame = random_mat(random_int(16, 90), random_int(16, 300), CVG_8U, channels[_i % 3]);
    const int mask = (const int[]){0xFF, 0x03, 0xC0, 0x1B}[_i % 4];
    for (size_t i = 0; i < frame.step * frame.rows; i++)
        ((unsigned char *)frame.data)[i] &= mask;
    cvg_hog_params params = cvg_hog_defaults();
    params.gamma = _i % 5 != 0;
    params.window_sigma = _i % 7 ? 0 : random_real(1, 9);
    assert_matches_opencv(params, frame);
}
END_TEST

START_TEST(any_geometry_matches_opencv)
{
    seed_random(_i);
    const cvg_hog_params params = random_hog_params(_i % 3 == 0);
    cvg_mat frame = random_hog_frame(&params);
    for (int y = 0; y < frame.rows && _i % 4 == 1; y++) /* ties, also in the last columns */
        for (int x = 0; x < frame.cols * frame.channels; x++)
            ((unsigned char *)cvg_mat_at(&frame, 0, y))[x] =
                (unsigned char)(random_int(0, 1) * 100);
    assert_matches_opencv(params, frame);
}
END_TEST

static const struct {
    cvg_size frame, block, stride, cell;
    int bins;
} geometries[] = {
    {{32, 32}, {8, 8}, {8, 8}, {8, 8}, 9},       {{32, 32}, {16, 16}, {8, 8}, {8, 4}, 9},
    {{32, 32}, {32, 32}, {16, 16}, {16, 16}, 9}, {{32, 32}, {16, 16}, {8, 8}, {8, 8}, 4},
    {{43, 31}, {16, 16}, {1, 1}, {8, 8}, 9},     {{230, 140}, {128, 96}, {50, 33}, {64, 32}, 9},
    {{60, 50}, {24, 24}, {9, 9}, {1, 1}, 2},     {{200, 70}, {16, 16}, {8, 8}, {8, 8}, 128},
    {{900, 70}, {8, 8}, {300, 40}, {4, 4}, 6},   {{700, 500}, {8, 8}, {4, 4}, {4, 4}, 9},
    {{700, 500}, {24, 24}, {8, 8}, {8, 8}, 18},  {{700, 500}, {32, 32}, {16, 16}, {16, 16}, 9},
    {{200, 300}, {64, 64}, {8, 8}, {8, 8}, 9},   {{301, 200}, {12, 12}, {6, 3}, {6, 6}, 36}};

START_TEST(unusual_geometries_match_opencv)
{
    cvg_hog_params params = hog_params();
    params.block = geometries[_i].block;
    params.block_stride = geometries[_i].stride;
    params.cell = geometries[_i].cell;
    params.bins = geometries[_i].bins;
    assert_matches_opencv(params, real_frame((cvg_rect){1500, 30, geometries[_i].frame.width,
                                                        geometries[_i].frame.height},
                                             3));
}
END_TEST

/* OpenCV's vector code saturates bin numbers at 127. In one cell, an even ramp has all its votes at
 * one angle, so the formula is short: their weighted sum, shared between two bins. */
START_TEST(the_most_bins_match_the_formula)
{
    cvg_hog_params params = hog_params();
    params.block = params.cell;
    params.bins = 256;
    params.signed_gradients = true;
    params.gamma = params.normalize = false;
    const int dx = (const int[]){3, -3, -1, 4}[_i];
    const int dy = (const int[]){1, 2, -5, -1}[_i];
    cvg_mat parent = random_mat(10, 10, CVG_8U, 1);
    double weight = 0;
    for (int i = 0; i < 100; i++)
        ((unsigned char *)parent.data)[i] = (unsigned char)(100 + i % 10 * dx + i / 10 * dy);
    for (int i = 0; i < 8; i++)
        weight += exp(-(i - 4) * (i - 4) / 8.0) * (1 - fabs((i + 0.5) / 8 - 0.5));
    cvg_mat frame = inset(parent, (cvg_margins){1, 1, 1, 1});
    cvg_mat block = blocks_of(params, &frame);
    const double total = 2 * hypot(dx, dy) * weight * weight;
    const double position = fmod(atan2(dy, dx) / (2 * M_PI) * 256 + 255.5, 256);
    for (int bin = 0; bin < 256; bin++) /* OpenCV's polynomial is 0.007 of a bin from atan2 */
        ck_assert_double_eq_tol(((float *)block.data)[bin] / total,
                                fmax(1 - fabs(bin - position), 0), 0.01);
    cvg_mat_release(&block);
    cvg_mat_release(&frame);
}
END_TEST

/* A ramp in the direction of a bin's centre, and only in one cell of the block. */
START_TEST(values_have_the_documented_order)
{
    const int bin = _i;
    const int cell = _i % 4;
    const double angle = (10 + 20 * bin) * M_PI / 180;
    cvg_mat frame = random_mat(16, 16, CVG_8U, 1);
    for (int y = 0; y < 16; y++)
        for (int x = 0; x < 16; x++) {
            const double dx = x - 3.5 - 8 * (cell >> 1);
            const double dy = y - 3.5 - 8 * (cell & 1);
            const double along = dx * cos(angle) + dy * sin(angle);
            *(unsigned char *)cvg_mat_at(&frame, x, y) =
                (unsigned char)(128 + 60 * along * exp(-(dx * dx + dy * dy) / 8));
        }
    cvg_hog_params params = cvg_hog_defaults();
    params.gamma = false;
    params.clip = 1;
    cvg_mat blocks = blocks_of(params, &frame);
    const float *const values = blocks.data;
    for (int i = 0; i < 36; i++)
        ck_assert_float_le(values[i], values[cell * 9 + bin]);
    cvg_mat_release(&blocks);
    cvg_mat_release(&frame);
}
END_TEST

static double length_of(const double *values, int count)
{
    double squares = 0;
    for (int i = 0; i < count; i++)
        squares += values[i] * values[i];
    return sqrt(squares);
}

/* OpenCV keeps the first threshold of a process, so this is checked against the formula. */
START_TEST(raw_histograms_normalise_to_the_blocks_at_each_threshold)
{
    cvg_mat frame = real_frame((cvg_rect){600, 50, 16, 16}, 1);
    cvg_hog_params params = cvg_hog_defaults();
    params.bins = _i % 2 ? 9 : 7;
    params.clip = (const double[]){0.2, 0.05, 0.9}[_i / 2];
    cvg_mat blocks = blocks_of(params, &frame);
    params.normalize = false;
    cvg_mat raw = blocks_of(params, &frame);
    cvg_mat doubles = with_depth(&raw, CVG_64F, 1, 0);
    double *const values = doubles.data;
    const int count = raw.cols;
    const double first = length_of(values, count) + 0.1 * count;
    for (int i = 0; i < count; i++)
        values[i] = fmin(values[i] / first, params.clip);
    for (int i = 0; i < count; i++)
        ck_assert_double_eq_tol(((float *)blocks.data)[i],
                                values[i] / (length_of(values, count) + 1e-3), 1e-6);
    cvg_mat_release(&doubles);
    cvg_mat_release(&raw);
    cvg_mat_release(&blocks);
    cvg_mat_release(&frame);
}
END_TEST

START_TEST(bad_arguments_are_named)
{
    cvg_hog_params params = cvg_hog_defaults();
    params.device = test_device;
    params.clip = NAN;
    cvg_hog *hog;
    ASSERT_FAILS(cvg_hog_create(&params, &hog), CVG_ERROR_ARGUMENT, "params.clip");
    params.block_stride = (cvg_size){0, 0};
    ASSERT_FAILS(cvg_hog_create(&params, &hog), CVG_ERROR_ARGUMENT, "params.block_stride is 0x0");
    params.cell = (cvg_size){0, 0};
    ASSERT_FAILS(cvg_hog_create(&params, &hog), CVG_ERROR_ARGUMENT, "params.cell is 0x0");
    params = hog_params();
    params.bins = 257;
    ASSERT_FAILS(cvg_hog_create(&params, &hog), CVG_ERROR_ARGUMENT, "params.bins is 257");
    params = hog_params();
    ASSERT_OK(cvg_hog_create(&params, &hog));

    cvg_hog_shape shape;
    ASSERT_OK(cvg_hog_get_shape(hog, (cvg_size){1920, 1080}, &shape));
    ck_assert(shape.cols == 239 && shape.rows == 134 && shape.values == 36);

    cvg_mat small = random_mat(15, 40, CVG_8U, 1);
    cvg_mat deep = random_mat(16, 16, CVG_16U, 1);
    cvg_mat good = random_mat(16, 16, CVG_8U, 1);
    cvg_mat blocks = {0};
    ASSERT_FAILS(cvg_hog_blocks(hog, &small, &blocks, NULL), CVG_ERROR_ARGUMENT, "40x15");
    ASSERT_FAILS(cvg_hog_blocks(hog, &deep, &blocks, NULL), CVG_ERROR_ARGUMENT, "16UC1");
    ASSERT_FAILS(cvg_hog_blocks(hog, &good, &deep, NULL), CVG_ERROR_ARGUMENT, "not 36x1 32FC1");
    ASSERT_FAILS(cvg_hog_blocks(hog, &good, NULL, NULL), CVG_ERROR_ARGUMENT, "blocks is null");
    ASSERT_FAILS(cvg_hog_blocks(NULL, &good, &blocks, NULL), CVG_ERROR_ARGUMENT, "hog is null");
    ck_assert_ptr_null(blocks.data);
    cvg_mat_release(&small);
    cvg_mat_release(&deep);
    cvg_mat_release(&good);
    cvg_hog_destroy(hog);
}
END_TEST

void add_hog_suite(void)
{
    start_suite("hog");
    add_test(ON_BOTH, real_frames_match_opencv, COUNT_OF(real_cases));
    add_test(ON_BOTH, noise_with_ties_matches_opencv, 36);
    add_test(ON_BOTH, the_most_bins_match_the_formula, 4);
    add_test(ON_BOTH, values_have_the_documented_order, 9);
    add_test(ON_BOTH, any_geometry_matches_opencv, 240);
    add_test(ON_BOTH, unusual_geometries_match_opencv, COUNT_OF(geometries));
    add_test(ON_BOTH, raw_histograms_normalise_to_the_blocks_at_each_threshold, 6);
    add_test(ON_BOTH, bad_arguments_are_named, 1);
}
