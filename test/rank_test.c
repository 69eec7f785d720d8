/* Morphology and medians: seeded sweeps against imgproc on every engine, NaNs, and bad input. */
#include <math.h>

#include "suites.h"

static const cvg_depth depths[] = {CVG_8U, CVG_8U, CVG_16U, CVG_16S, CVG_32F};

static cvg_filter *make_morphology(cvg_morphology_params params)
{
    cvg_filter *filter = NULL;
    params.device = test_device;
    ASSERT_OK(cvg_filter_create_morphology(&params, &filter));
    return filter;
}

static cvg_median_params median_params(cvg_depth depth, int channels, int size)
{
    cvg_median_params params = cvg_median_defaults(depth, channels);
    params.device = test_device;
    params.size = size;
    return params;
}

static cvg_filter *make_median(cvg_median_params params)
{
    cvg_filter *filter = NULL;
    ASSERT_OK(cvg_filter_create_median(&params, &filter));
    return filter;
}

static cvg_status apply(const void *filter, const cvg_mat *src, cvg_mat *dst, cvg_stream *stream)
{
    return cvg_filter_apply(filter, src, dst, stream);
}

/* Takes over all three. */
static void assert_filter_gives(cvg_filter *filter, cvg_mat frame, cvg_mat expected)
{
    assert_every_engine_gives(apply, filter, &frame, &expected, 0);
    cvg_filter_destroy(filter);
    cvg_mat_release(&frame);
    cvg_mat_release(&expected);
}

/* In noise, every large window has the same extreme. A slope with rare spikes tells them apart. */
static cvg_mat sloping_frame(cvg_depth depth, int channels)
{
    cvg_mat frame = random_frame(depth, channels);
    if (one_in(3))
        return frame;
    const cvg_margins parent = frame.parent;
    cvg_mat values = random_mat(parent.top + frame.rows + parent.bottom,
                                parent.left + frame.cols + parent.right, CVG_32F, channels);
    const double across = random_real(-1, 1), down = random_real(-1, 1);
    for (int y = 0; y < values.rows; y++)
        for (int x = 0; x < values.cols * channels; x++)
            ((float *)cvg_mat_at(&values, 0, y))[x] =
                (float)(one_in(300) ? random_int(0, 255)
                                    : 128 + 90 * sin((across * x / channels + down * y) / 40) +
                                          random_int(-9, 9));
    cvg_mat_release(&frame);
    frame = with_depth(&values, depth, depth == CVG_8U ? 1 : 251, depth >= CVG_16S ? -32000 : 0);
    cvg_mat_release(&values);
    return inset(frame, parent);
}

enum { MOST_SIDE = 150 };

static void choose_element(cvg_morphology_params *params, signed char *cells)
{
    const int most = one_in(8) ? MOST_SIDE : one_in(2) ? 35 : 8;
    params->width = one_in(9) ? 1 : random_int(1, most);
    params->height = one_in(9) ? 1 : one_in(2) ? params->width : random_int(1, most);
    params->iterations = one_in(3) && most < MOST_SIDE ? random_int(0, 4) : 1;
    if (one_in(3)) {
        params->anchor_x = random_int(0, params->width - 1);
        params->anchor_y = random_int(0, params->height - 1);
    }
    if (one_in(2))
        return;
    params->element = cells;
    ASSERT_OK(cvg_structuring_element(random_int(0, CVG_DIAMOND), params->width, params->height, -1,
                                      -1, cells));
    const int rarity = one_in(2) && most < MOST_SIDE ? 0 : random_int(1, 3) * most;
    for (int i = 0; rarity && i < params->width * params->height; i++)
        cells[i] = (signed char)(random_int(0, rarity) < 6 ? random_int(-1, 1) : 0);
}

START_TEST(morphology_has_the_bits_of_imgproc)
{
    seed_random(_i);
    const cvg_morph_operation operation = _i % 8;
    const bool hits = operation == CVG_HIT_OR_MISS;
    cvg_morphology_params params = cvg_morphology_defaults(
        operation, hits ? CVG_8U : depths[_i % 5], hits ? 1 : random_int(1, 4));
    static signed char cells[MOST_SIDE * MOST_SIDE];
    choose_element(&params, cells);
    cvg_mat frame = sloping_frame(params.depth, params.channels);
    params.isolated = one_in(4);
    params.border = one_in(2) ? CVG_BORDER_CONSTANT : random_int(0, 4);
    if (params.border > CVG_BORDER_REPLICATE &&
        (operation > CVG_DILATE || params.iterations != 1)) {
        params.isolated = true; /* the oracle's limits */
        params.border = params.border == CVG_BORDER_WRAP ? CVG_BORDER_REFLECT : params.border;
    }
    for (int i = 0, own = one_in(3); own && i < 4; i++)
        params.border_value[i] = random_int(-20, 300);
    if (one_in(4))
        params.channel_mask = random_int(0, (1 << params.channels) - 1);
    cvg_mat expected = {};
    oracle_morphology(&params, &frame, &expected);
    assert_filter_gives(make_morphology(params), frame, expected);
}
END_TEST

START_TEST(the_longest_rectangles_have_the_bits_of_imgproc)
{
    seed_random(_i);
    const cvg_size sizes[] = {{CVG_MAX_ELEMENT_SIDE, 1}, {3, CVG_MAX_ELEMENT_SIDE}, {401, 333}};
    cvg_morphology_params params = cvg_morphology_defaults(_i % 2, depths[_i % 5], 1 + _i % 4);
    params.width = sizes[_i % 3].width;
    params.height = sizes[_i % 3].height;
    params.anchor_x = params.anchor_y = 0;
    cvg_mat frame = sloping_frame(params.depth, params.channels), expected = {};
    oracle_morphology(&params, &frame, &expected);
    assert_filter_gives(make_morphology(params), frame, expected);
}
END_TEST

/* On an H100, these many bytes choose the two larger tiles. */
START_TEST(large_frames_have_the_bits_of_imgproc)
{
    seed_random(_i);
    const cvg_depth depth = depths[_i % 5];
    const int channels = 1 + _i % 4, bytes = (_i % 3 ? 6 : 18) << 20, rows = random_int(1000, 1100);
    const int cols = bytes / rows / channels / (int)cvg_depth_bytes(depth);
    cvg_mat bits = random_mat(rows, cols, depth == CVG_32F ? CVG_16S : depth, channels),
            expected = {};
    const cvg_mat frame = with_depth(&bits, depth, 1, 0);
    cvg_mat_release(&bits);
    if (_i >= 12) {
        const cvg_median_params median = median_params(depth, channels, 3 + _i / 14 * 2);
        oracle_median(&median, &frame, &expected);
        assert_filter_gives(make_median(median), frame, expected);
        return;
    }
    cvg_morphology_params params = cvg_morphology_defaults(_i % 7, depth, channels);
    params.width = random_int(2, _i % 7 > CVG_DILATE ? 7 : 31);
    params.height = random_int(2, _i % 7 > CVG_DILATE ? 7 : 20);
    oracle_morphology(&params, &frame, &expected);
    assert_filter_gives(make_morphology(params), frame, expected);
}
END_TEST

START_TEST(named_elements_are_those_of_imgproc)
{
    seed_random(_i);
    const cvg_size size = {random_int(1, 70), one_in(4) ? 1 : random_int(1, 70)};
    const cvg_point anchor = {random_int(-1, size.width - 1), random_int(-1, size.height - 1)};
    cvg_mat ours = random_mat(size.height, size.width, CVG_8U, 1), expected = {};
    ASSERT_OK(
        cvg_structuring_element(_i % 3, size.width, size.height, anchor.x, anchor.y, ours.data));
    oracle_structuring_element(_i % 3, size, anchor, &expected);
    assert_close(&ours, &expected, 0);
    cvg_mat_release(&ours);
    cvg_mat_release(&expected);
}
END_TEST

START_TEST(medians_have_the_bits_of_imgproc_or_of_a_sort)
{
    seed_random(_i);
    const int size = _i % 8 < 5 ? 1 + _i % 8 * 2 : random_int(11, _i % 8 == 7 ? 71 : 33) | 1;
    cvg_median_params params = median_params(depths[_i % 5], random_int(1, 4), size);
    if (one_in(4))
        params.channel_mask = random_int(0, (1 << params.channels) - 1);
    cvg_mat frame = sloping_frame(params.depth, params.channels), expected = {};
    if (size > 9) /* or the oracle takes long */
        ASSERT_OK(cvg_mat_roi(&frame,
                              (cvg_rect){0, 0, (frame.cols - 1) % (size > 33 ? 41 : 71) + 1,
                                         (frame.rows - 1) % 43 + 1},
                              &frame));
    oracle_median(&params, &frame, &expected);
    assert_filter_gives(make_median(params), frame, expected);
}
END_TEST

/* OpenCV's own counters overflow from 257 on. */
START_TEST(the_largest_medians_have_the_bits_of_a_sort)
{
    seed_random(_i);
    const cvg_median_params params =
        median_params(depths[1 + _i % 4], 1, _i < 4 ? 257 : CVG_MAX_MEDIAN_SIZE);
    cvg_mat bits = random_mat(_i < 4 ? 9 : 2, _i < 4 ? 35 : 5, CVG_8U, 1), expected = {};
    const cvg_mat frame = with_depth(&bits, params.depth, 1, 0);
    cvg_mat_release(&bits);
    oracle_median(&params, &frame, &expected);
    assert_filter_gives(make_median(params), frame, expected);
}
END_TEST

START_TEST(a_nan_spreads_over_exactly_its_windows)
{
    seed_random(_i);
    const int size = 3 + _i % 5 * 2, kind = _i / 5;
    cvg_mat bits = random_mat(40, 90, CVG_16S, 2), expected = {};
    const cvg_mat frame = with_depth(&bits, CVG_32F, 1, 0);
    cvg_mat_release(&bits);
    ((float *)cvg_mat_at(&frame, 70, 9))[0] = INFINITY;
    ((float *)cvg_mat_at(&frame, 80, 30))[1] = -INFINITY;
    const cvg_median_params median = median_params(CVG_32F, 2, size);
    cvg_morphology_params params = cvg_morphology_defaults(kind % 5, CVG_32F, 2);
    params.width = params.height = size;
    if (kind == 5)
        oracle_median(&median, &frame, &expected);
    else
        oracle_morphology(&params, &frame, &expected);

    const int reach = size / 2 * (kind == CVG_OPEN || kind == CVG_CLOSE ? 2 : 1);
    ((float *)cvg_mat_at(&frame, 2, 31))[1] = _i % 2 ? NAN : -NAN;
    for (int y = 31 - reach; y <= 31 + reach && y < frame.rows; y++)
        for (int x = reach < 2; x <= 2 + reach; x++)
            ((float *)cvg_mat_at(&expected, x, y))[1] = NAN;
    assert_filter_gives(kind == 5 ? make_median(median) : make_morphology(params), frame, expected);
}
END_TEST

#define ASSERT_MORPHOLOGY_FAILS(change, status, words)                                             \
    do {                                                                                           \
        cvg_morphology_params params = cvg_morphology_defaults(CVG_OPEN, CVG_16U, 3);              \
        change;                                                                                    \
        ASSERT_FAILS(cvg_filter_create_morphology(&params, &filter), status, words);               \
    } while (0)

START_TEST(bad_parameters_are_named)
{
    cvg_filter *filter = NULL;
    const cvg_status bad = CVG_ERROR_ARGUMENT;
    ASSERT_MORPHOLOGY_FAILS(params.operation = 8, bad, "operation is 8");
    ASSERT_MORPHOLOGY_FAILS(params.operation = CVG_HIT_OR_MISS, bad, "8U only");
    ASSERT_MORPHOLOGY_FAILS(params.depth = CVG_64F, bad, "64FC3");
    ASSERT_MORPHOLOGY_FAILS(params.channels = 5, bad, "16UC5");
    ASSERT_MORPHOLOGY_FAILS(params.channel_mask = 8, bad, "channel 3");
    ASSERT_MORPHOLOGY_FAILS(params.width = 5, bad, "element is 5x0");
    ASSERT_MORPHOLOGY_FAILS(params.anchor_y = 3, bad, "anchor is (-1, 3)");
    ASSERT_MORPHOLOGY_FAILS(params.iterations = -1, bad, "iterations is -1");
    ASSERT_MORPHOLOGY_FAILS(params.iterations = 2048, CVG_ERROR_LIMIT, "span 4097x4097");
    ASSERT_MORPHOLOGY_FAILS(params.height = 4096, CVG_ERROR_LIMIT, "0x4096");
    ASSERT_MORPHOLOGY_FAILS(params.border = 5, bad, "border is 5");
    ASSERT_MORPHOLOGY_FAILS(params.border_value[1] = NAN, bad, "NaN");
    ASSERT_MORPHOLOGY_FAILS(params.stamp = 0, bad, "params");
    cvg_median_params median = median_params(CVG_8U, 1, 4);
    ASSERT_FAILS(cvg_filter_create_median(&median, &filter), bad, "size is 4");
    median.size = CVG_MAX_MEDIAN_SIZE + 2;
    ASSERT_FAILS(cvg_filter_create_median(&median, &filter), CVG_ERROR_LIMIT, "size is 1025");
    ASSERT_FAILS(cvg_structuring_element(4, 3, 3, -1, -1, (signed char[9]){}), bad, "shape is 4");
    ck_assert_ptr_null(filter);
}
END_TEST

void add_rank_suite(void)
{
    start_suite("rank");
    add_test(ON_BOTH, morphology_has_the_bits_of_imgproc, 1200);
    add_test(ON_BOTH, the_longest_rectangles_have_the_bits_of_imgproc, 12);
    add_test(ON_GPU, large_frames_have_the_bits_of_imgproc, 16);
    add_test(ON_CPU, named_elements_are_those_of_imgproc, 90);
    add_test(ON_BOTH, medians_have_the_bits_of_imgproc_or_of_a_sort, 320);
    add_test(ON_BOTH, the_largest_medians_have_the_bits_of_a_sort, 8);
    add_test(ON_BOTH, a_nan_spreads_over_exactly_its_windows, 30);
    add_test(ON_CPU, bad_parameters_are_named, 1);
}
