/* Resizing and colour: seeded sweeps against imgproc, surfaces, and bad input. */
#include "suites.h"

static cvg_status resize(const void *params, const cvg_mat *src, cvg_mat *dst, cvg_stream *stream)
{
    return cvg_resize(params, src, dst, stream);
}

static void choose_scale(cvg_resize_params *params, const cvg_mat *frame)
{
    const int kind = random_int(0, 5);
    if (kind < 2) {
        params->size = (cvg_size){random_int(1, kind ? frame->cols : 300),
                                  random_int(1, kind ? frame->rows : 90)};
        return;
    }
    params->factor_x = kind == 2   ? 0.5
                       : kind == 3 ? 1.0 / random_int(1, 20)
                                   : random_real(0.02, kind - 3);
    params->factor_y = kind == 3 ? 1.0 / random_int(1, 20) : params->factor_x;
    if (frame->cols * params->factor_x < 0.6 || frame->rows * params->factor_y < 0.6)
        params->size = (cvg_size){1, 1};
}

START_TEST(resizing_matches_imgproc)
{
    seed_random(_i);
    const cvg_depth depth = (const cvg_depth[]){CVG_8U, CVG_8U, CVG_16U, CVG_16S, CVG_32F}[_i % 5];
    cvg_resize_params params = cvg_resize_defaults(0, 0);
    params.interpolation =
        (const cvg_interpolation[]){CVG_NEAREST, CVG_LINEAR, CVG_AREA, CVG_LINEAR_EXACT}[_i % 4];
    cvg_mat frame = random_frame(depth, random_int(1, 4)), expected = {};
    choose_scale(&params, &frame);
    oracle_resize(&params, &frame, &expected);
    /* OpenCV sums a cell of over 256 16-bit values in floats that round. */
    const bool rounds = depth != CVG_8U && params.interpolation == CVG_AREA &&
                        frame.cols * frame.rows > 200 * expected.cols * expected.rows;
    assert_every_engine_gives(resize, &params, &frame, &expected, depth == CVG_32F ? 2e-3 : rounds);
    cvg_mat_release(&frame);
    cvg_mat_release(&expected);
}
END_TEST

static cvg_status convert(const void *given, const cvg_mat *src, cvg_mat *dst, cvg_stream *stream)
{
    const cvg_pixel_format *const formats = given;
    return cvg_convert_colour(src, formats[0], dst, formats[1], stream);
}

static cvg_mat frame_of_format(cvg_pixel_format from, bool even, cvg_depth depth)
{
    const int row_unit = from >= CVG_NV12 && from <= CVG_I420 ? 3 : 1 + even;
    cvg_mat frame = {};
    do {
        cvg_mat_release(&frame);
        frame = random_frame(depth, (const int[]){1, 3, 3, 4, 4, 1, 1, 1, 2}[from]);
    } while (frame.cols < 2 || frame.rows < 3);
    return inset(frame, (cvg_margins){0, 0, frame.cols % (1 + even), frame.rows % row_unit});
}

START_TEST(colour_has_the_bits_of_imgproc)
{
    seed_random(_i);
    const cvg_pixel_format formats[] = {_i % 9, _i / 9 % 9};
    const bool has_yuv = formats[0] >= CVG_NV12 || formats[1] >= CVG_NV12;
    const cvg_depth depth =
        has_yuv ? CVG_8U : (const cvg_depth[]){CVG_8U, CVG_16U, CVG_32F}[_i / 81 % 3];
    cvg_mat frame = frame_of_format(formats[0], has_yuv, depth), expected = {};
    if (formats[1] >= CVG_NV12 && frame.channels < 3) {
        ASSERT_FAILS(convert(formats, &frame, &expected, NULL), CVG_ERROR_ARGUMENT,
                     "there is no conversion from");
    } else {
        /* Where OpenCV writes no YUYV, the next test has the CPU path's values. */
        if (!oracle_convert_colour(&frame, formats[0], &expected, formats[1]))
            ASSERT_OK(convert(formats, &frame, &expected, NULL));
        assert_every_engine_gives(convert, formats, &frame, &expected,
                                  depth == CVG_32F && formats[1] == CVG_GREY ? 1e-3 : 0);
    }
    cvg_mat_release(&frame);
    cvg_mat_release(&expected);
}
END_TEST

/* The values are OpenCV 4.14's. */
START_TEST(yuyv_has_the_mean_chroma_of_two_pixels)
{
    cvg_mat frame, expected;
    uint8_t colours[] = {255, 0, 0, 10, 200, 30, 0, 0, 255, 255, 255, 255};
    uint8_t yuyv[] = {41, 155, 125, 88, 82, 109, 235, 184};
    ASSERT_OK(cvg_mat_wrap(colours, 0, 1, 4, CVG_8U, 3, CVG_MEMORY_HOST, &frame));
    ASSERT_OK(cvg_mat_wrap(yuyv, 0, 1, 4, CVG_8U, 2, CVG_MEMORY_HOST, &expected));
    assert_every_engine_gives(convert, (cvg_pixel_format[]){CVG_BGR, CVG_YUYV}, &frame, &expected,
                              0);
}
END_TEST

START_TEST(a_padded_surface_gives_its_picture)
{
    seed_random(_i);
    const cvg_pixel_format from = _i % 2 ? CVG_NV12 : CVG_NV21, to = _i / 2;
    cvg_mat host = random_mat(48 * 3 / 2, 70, CVG_8U, 1), expected = {}, result = {};
    oracle_convert_colour(&host, from, &expected, to);
    expected = inset(expected, (cvg_margins){.bottom = 48 - 38});
    guarded_mat surface = guarded_copy(&host, test_memory, random_layout(1));
    cvg_mat planes[2];
    ASSERT_OK(cvg_surface_planes(&surface.mat, 38, planes));
    ASSERT_OK(cvg_convert_planes(planes, from, &result, to, NULL));
    assert_close(&result, &expected, 0);
    ck_assert_ptr_eq(planes[0].data, surface.mat.data);
    check_guards_and_release(&surface);
    cvg_mat_release(&host);
    cvg_mat_release(&result);
    cvg_mat_release(&expected);
}
END_TEST

START_TEST(bad_input_is_named_and_changes_nothing)
{
    const cvg_status bad = CVG_ERROR_ARGUMENT;
    cvg_mat frame = random_mat(7, 10, CVG_8U, 3), grey = random_mat(7, 10, CVG_8U, 1), before = {};
    ASSERT_OK(cvg_mat_download(&grey, &before, NULL));
    ASSERT_FAILS(cvg_convert_colour(&frame, CVG_BGRA, &grey, CVG_GREY, NULL), bad, "src is 8UC3");
    ASSERT_FAILS(cvg_convert_colour(&frame, CVG_BGR, &grey, 9, NULL), bad, "to 9");
    ASSERT_FAILS(cvg_convert_colour(&frame, CVG_BGR, &grey, CVG_NV12, NULL), bad, "src is 10x7");
    ASSERT_FAILS(cvg_convert_colour(&grey, CVG_I420, &grey, CVG_GREY, NULL), bad, "multiple of 3");
    ASSERT_FAILS(cvg_convert_planes((cvg_mat[]){grey, frame}, CVG_NV12, &grey, CVG_GREY, NULL), bad,
                 "10x7 8UC3");
    ASSERT_FAILS(cvg_surface_planes(&grey, 0, (cvg_mat[2]){}), bad, "10x7");

    cvg_resize_params params = cvg_resize_defaults(10, -7);
    ASSERT_FAILS(cvg_resize(&params, &before, &grey, NULL), bad, "size is 10x-7");
    params = cvg_resize_defaults(0, 0);
    ASSERT_FAILS(cvg_resize(&params, &before, &grey, NULL), bad, "factors are 0 and 0");
    params.factor_x = params.factor_y = 0.01;
    ASSERT_FAILS(cvg_resize(&params, &before, &grey, NULL), bad, "to 0x0");
    params.factor_x = params.factor_y = 1e12;
    ASSERT_FAILS(cvg_resize(&params, &before, &grey, NULL), CVG_ERROR_LIMIT, "1e+12");
    params = cvg_resize_defaults(5, 7);
    ASSERT_FAILS(cvg_resize(&params, &before, &grey, NULL), bad, "not 5x7");
    params.interpolation = 2;
    ASSERT_FAILS(cvg_resize(&params, &before, &grey, NULL), bad, "interpolation is 2");
    assert_close(&grey, &before, 0);
    cvg_mat_release(&frame);
    cvg_mat_release(&grey);
    cvg_mat_release(&before);
}
END_TEST

void add_image_suite(void)
{
    start_suite("image");
    add_test(ON_BOTH, resizing_matches_imgproc, 1000);
    add_test(ON_BOTH, colour_has_the_bits_of_imgproc, 6 * 81);
    add_test(ON_BOTH, yuyv_has_the_mean_chroma_of_two_pixels, 1);
    add_test(ON_BOTH, a_padded_surface_gives_its_picture, 10);
    add_test(ON_CPU, bad_input_is_named_and_changes_nothing, 1);
}
