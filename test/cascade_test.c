#include <math.h>
#include <stdlib.h>

#include "suites.h"

static const struct {
    cvg_rect area;
    int channels;
    double scale_factor;
    int min_neighbors;
    cvg_size min_size, max_size;
    size_t least_boxes;
} face_cases[] = {{{0, 0, 1920, 1080}, 1, 1.1, 0, {0}, {0}, 300},
                  {{0, 0, 1920, 1080}, 3, 1.1, 3, {0}, {0}, 8},
                  {{900, 0, 1001, 733}, 4, 1.25, 1, {0}, {0}, 2},
                  {{0, 0, 480, 360}, 3, 1.02, 0, {0}, {0}, 100}, /* several batches of levels */
                  {{0, 0, 480, 360}, 1, 1.02, 5, {0}, {0}, 1},
                  {{0, 0, 960, 720}, 1, 1.1, 0, {60, 60}, {130, 130}, 10},
                  {{0, 0, 480, 360}, 1, 1.3, 0, {100, 100}, {100, 100}, 0}, /* no such scale */
                  {{0, 0, 480, 360}, 1, 2, 0, {0}, {0}, 1},
                  {{100, 100, 24, 24}, 1, 1.1, 0, {0}, {0}, 0},
                  {{100, 100, 23, 200}, 3, 1.1, 3, {0}, {0}, 0}};

START_TEST(faces_are_opencvs)
{
    seed_random(_i);
    cvg_scan_params params = cvg_scan_defaults();
    params.scale_factor = face_cases[_i].scale_factor;
    params.min_neighbors = face_cases[_i].min_neighbors;
    params.min_size = face_cases[_i].min_size;
    params.max_size = face_cases[_i].max_size;
    cvg_mat frame = real_frame(face_cases[_i].area, face_cases[_i].channels);
    ck_assert_uint_ge(
        assert_detects_like_opencv(cascade_path("frontalface_default").text, &params, &frame),
        face_cases[_i].least_boxes);
    cvg_mat_release(&frame);
}
END_TEST

/* The last two find nothing in these pictures, in OpenCV too. */
static const char *const shipped[] = {"eye",
                                      "eye_tree_eyeglasses",
                                      "frontalcatface",
                                      "frontalcatface_extended",
                                      "frontalface_alt",
                                      "frontalface_alt2",
                                      "fullbody",
                                      "lefteye_2splits",
                                      "lowerbody",
                                      "profileface",
                                      "righteye_2splits",
                                      "smile",
                                      "upperbody",
                                      "frontalface_alt_tree",
                                      "russian_plate_number"};

START_TEST(other_shipped_cascades_are_opencvs)
{
    seed_random(_i);
    cvg_scan_params params = cvg_scan_defaults();
    params.scale_factor = 1.2;
    params.min_neighbors = 0;
    cvg_mat frame = inset(real_frame((cvg_rect){0, 0, 1440, 500}, 1), (cvg_margins){1, 2, 3, 4});
    ck_assert_uint_ge(assert_detects_like_opencv(cascade_path(shipped[_i]).text, &params, &frame),
                      _i < COUNT_OF(shipped) - 2);
    cvg_mat_release(&frame);
}
END_TEST

/* Weak cascades pass thousands of windows, which shows every rule of the scan and the grouping. */
START_TEST(random_cascades_are_opencvs)
{
    seed_random(_i);
    const cascade_recipe recipe = {.window = {random_int(4, 56), random_int(4, 56)},
                                   .stages = random_int(1, 9),
                                   .tree_nodes = _i % 3 ? 1 : 4,
                                   .tilted = _i % 2,
                                   .huge_leaves = _i % 5 == 0};
    char *const xml = random_cascade_xml(recipe);
    cvg_scan_params params = cvg_scan_defaults();
    params.scale_factor = random_real(1.08, 1.7);
    params.min_neighbors = random_int(0, 1) * random_int(1, 4);
    const int most = params.min_neighbors ? 130 : 330; /* OpenCV's grouping is quadratic */
    const cvg_rect area = {random_int(0, 3500), random_int(0, 1800), random_int(60, most),
                           random_int(60, most)};
    cvg_mat frame = real_frame(area, 1);
    assert_detects_like_opencv(xml, &params, &frame);
    cvg_mat_release(&frame);
    free(xml);
}
END_TEST

/* At 640x464, OpenCV's stripes lose the last row of windows at scale 1. */
START_TEST(no_window_is_dropped_or_added)
{
    seed_random(1);
    const cvg_size windows[] = {{24, 24}, {40, 35}, {85, 85}};
    char *const xml =
        random_cascade_xml((cascade_recipe){.window = windows[_i], .stages = 1, .tree_nodes = 1});
    cvg_scan_params params = cvg_scan_defaults();
    params.scale_factor = 1.5;
    params.min_neighbors = 0;
    cvg_mat frame = random_mat(464, 640, CVG_8U, 1);
    ck_assert_uint_gt(assert_detects_like_opencv(xml, &params, &frame), 10000);
    cvg_mat_release(&frame);
    free(xml);
}
END_TEST

START_TEST(scores_are_the_last_stages_sums_and_a_result_is_reusable)
{
    const data_path path = cascade_path("frontalface_default");
    cvg_cascade *const cascade = load_cascade(path.text);
    oracle_cascade *const oracle = oracle_cascade_load(path.text);
    const cvg_scan_params params = cvg_scan_defaults();
    cvg_detections *detections;
    cvg_stream *stream;
    ASSERT_OK(cvg_detections_create(&detections));
    ASSERT_OK(cvg_stream_create(test_device, &stream));
    const int widths[] = {480, 1440, 400};
    for (int i = 0; i < COUNT_OF(widths); i++) {
        cvg_mat frame = real_frame((cvg_rect){0, 0, widths[i], 360}, 3);
        const cvg_box *expected;
        const size_t expected_count = oracle_detect(oracle, &params, &frame, true, &expected);
        ASSERT_OK(cvg_cascade_detect(cascade, NULL, &frame, detections, i == 2 ? NULL : stream));
        for (int fetch = 0; fetch < 2; fetch++) {
            const cvg_box *got;
            size_t count;
            ASSERT_OK(cvg_detections_fetch(detections, &got, &count));
            ck_assert(count > 0 && same_boxes(got, count, expected, expected_count, 1e-3));
        }
        cvg_mat_release(&frame);
    }
    cvg_stream_destroy(stream);
    cvg_detections_destroy(detections);
    oracle_cascade_destroy(oracle);
    cvg_cascade_destroy(cascade);
}
END_TEST

START_TEST(bad_arguments_are_named_and_leave_no_old_boxes)
{
    cvg_cascade *const cascade = load_cascade(cascade_path("frontalface_default").text);
    cvg_mat frame = random_mat(64, 64, CVG_8U, 1);
    cvg_mat pairs = random_mat(64, 64, CVG_8U, 2);
    cvg_detections *found;
    const cvg_box *boxes;
    size_t count;
    const cvg_status bad = CVG_ERROR_ARGUMENT;
    ASSERT_OK(cvg_detections_create(&found));
    ASSERT_FAILS(cvg_detections_fetch(found, &boxes, &count), bad, "no result");
    ASSERT_OK(cvg_cascade_detect(cascade, NULL, &frame, found, NULL));
    ASSERT_FAILS(cvg_cascade_detect(cascade, NULL, &pairs, found, NULL), bad, "8UC2");
    ASSERT_FAILS(cvg_detections_fetch(found, &boxes, &count), bad, "no result");

    cvg_scan_params params = cvg_scan_defaults();
    params.scale_factor = 1;
    ASSERT_FAILS(cvg_cascade_detect(cascade, &params, &frame, found, NULL), bad, "scale_factor");
    params.scale_factor = NAN;
    ASSERT_FAILS(cvg_cascade_detect(cascade, &params, &frame, found, NULL), bad, "scale_factor");
    params.scale_factor = 1.0000001;
    ASSERT_FAILS(cvg_cascade_detect(cascade, &params, &frame, found, NULL), CVG_ERROR_LIMIT,
                 "1024");
    params.scale_factor = 1e300;
    ASSERT_OK(cvg_cascade_detect(cascade, &params, &frame, found, NULL));
    params.min_neighbors = -1;
    ASSERT_FAILS(cvg_cascade_detect(cascade, &params, &frame, found, NULL), bad, "min_neighbors");
    ASSERT_FAILS(cvg_cascade_detect(cascade, NULL, &frame, NULL, NULL), bad, "detections is null");
    cvg_detections_destroy(found);
    cvg_mat_release(&frame);
    cvg_mat_release(&pairs);
    cvg_cascade_destroy(cascade);
}
END_TEST

void add_cascade_suite(void)
{
    start_suite("cascade");
    add_test(ON_BOTH, faces_are_opencvs, COUNT_OF(face_cases));
    add_test(ON_BOTH, other_shipped_cascades_are_opencvs, COUNT_OF(shipped));
    add_test(ON_BOTH, random_cascades_are_opencvs, 90);
    add_test(ON_BOTH, no_window_is_dropped_or_added, 3);
    add_test(ON_BOTH, scores_are_the_last_stages_sums_and_a_result_is_reusable, 1);
    add_test(ON_BOTH, bad_arguments_are_named_and_leave_no_old_boxes, 1);
}
