/* Descriptors, scores and detection. */
#include <math.h>
#include <pthread.h>

#include "suites.h"

/* A frame on the test's device, and its blocks. */
typedef struct scene {
    cvg_hog_params params;
    cvg_hog *hog;
    cvg_hog_shape shape;
    cvg_mat host, blocks;
    guarded_mat frame;
} scene;

static cvg_hog_scan_params every_window_above(double threshold)
{
    cvg_hog_scan_params params = cvg_hog_scan_defaults();
    params.scale_factor = 1;
    params.threshold = threshold;
    params.min_neighbors = 0;
    return params;
}

static scene make_scene(cvg_hog_params params, cvg_mat host)
{
    scene made = {params, make_hog(params), .host = host};
    made.frame = guarded_copy(&host, test_memory, random_layout(1));
    ASSERT_OK(cvg_hog_get_shape(made.hog, (cvg_size){host.cols, host.rows}, &made.shape));
    ASSERT_OK(cvg_hog_blocks(made.hog, &made.frame.mat, &made.blocks, NULL));
    return made;
}

static scene random_scene(int row)
{
    seed_random(row);
    const cvg_hog_params params = random_hog_params(row % 2);
    return make_scene(params, random_hog_frame(&params));
}

static void release_scene(scene *used)
{
    check_guards_and_release(&used->frame);
    cvg_mat_release(&used->blocks);
    cvg_mat_release(&used->host);
    cvg_hog_destroy(used->hog);
}

static void reorder_by_rows(const scene *in, const cvg_mat *descriptors)
{
    const int values = in->shape.values;
    const int down =
        (in->params.window.height - in->params.block.height) / in->params.block_stride.height + 1;
    const int across = descriptors->cols / values / down;
    cvg_mat old = {0};
    ASSERT_OK(cvg_mat_download(descriptors, &old, NULL));
    for (int window = 0; window < old.rows; window++)
        for (int block = 0; block < across * down; block++)
            memcpy(cvg_mat_at(descriptors, block * values, window),
                   cvg_mat_at(&old, (block % across * down + block / across) * values, window),
                   values * sizeof(float));
    cvg_mat_release(&old);
}

static void assert_descriptors(const scene *in, bool from_blocks, const cvg_point *locations,
                               int count)
{
    const cvg_hog_order order = (cvg_hog_order)random_int(0, 1);
    cvg_mat expected = {0};
    oracle_hog_descriptors(&in->params, &in->host, locations, count, &expected);
    if (order == CVG_HOG_BY_ROWS)
        reorder_by_rows(in, &expected);
    guarded_mat out = guarded_output(&expected, test_memory, random_layout(sizeof(float)));
    ASSERT_OK(from_blocks ? cvg_hog_descriptors_from_blocks(in->hog, &in->blocks, locations, count,
                                                            order, &out.mat, NULL)
                          : cvg_hog_descriptors(in->hog, &in->frame.mat, locations, count, order,
                                                &out.mat, NULL));
    assert_close(&out.mat, &expected, 1e-4);
    check_guards_and_release(&out);
    cvg_mat_release(&expected);
}

START_TEST(descriptors_match_opencv)
{
    scene in = random_scene(_i);
    assert_descriptors(&in, _i % 4 < 2, NULL, 0);

    cvg_point anywhere[11];
    cvg_point on_lattice[COUNT_OF(anywhere)];
    const cvg_point origin = in.shape.origin;
    for (int i = 0; i < COUNT_OF(anywhere); i++) {
        const int x = random_int(0, in.host.cols - 2 * origin.x - in.params.window.width);
        const int y = random_int(0, in.host.rows - 2 * origin.y - in.params.window.height);
        anywhere[i] = (cvg_point){origin.x + x, origin.y + y};
        on_lattice[i] = (cvg_point){origin.x + x - x % in.shape.pitch.width,
                                    origin.y + y - y % in.shape.pitch.height};
    }
    assert_descriptors(&in, false, anywhere, COUNT_OF(anywhere));
    assert_descriptors(&in, true, on_lattice, COUNT_OF(on_lattice));
    release_scene(&in);
}
END_TEST

/* A few pixel values make channels tie, which OpenCV settles otherwise in a row's last columns. */
START_TEST(a_window_of_one_block_matches_at_any_stride)
{
    seed_random(_i);
    cvg_hog_params params = hog_params();
    params.window = params.block;
    params.window_stride = (cvg_size){1 << _i % 5, 1 << random_int(0, 4)};
    params.padding = (cvg_size){random_int(0, 3), random_int(0, 3)};
    const cvg_mat frame = random_mat(random_int(16, 50), random_int(16, _i % 2 ? 30 : 290), CVG_8U,
                                     (const int[]){3, 3, 1}[_i % 3]);
    for (size_t i = 0; i < frame.step * frame.rows; i++)
        ((uint8_t *)frame.data)[i] &= 9 * random_int(0, 1);
    scene in = make_scene(params, frame);
    assert_descriptors(&in, false, NULL, 0);
    release_scene(&in);
}
END_TEST

START_TEST(a_frame_has_as_many_windows_as_fit)
{
    const struct {
        cvg_size frame, stride, padding;
        int windows;
    } cases[] = {{{72, 136}, {4, 4}, {0, 0}, 9},
                 {{96, 96}, {0, 0}, {0, 0}, 0},
                 {{77, 101}, {0, 0}, {8, 8}, 0}};
    cvg_hog_params params = hog_params();
    params.window_stride = cases[_i].stride;
    params.padding = cases[_i].padding;
    scene in = make_scene(
        params, real_frame((cvg_rect){600, 50, cases[_i].frame.width, cases[_i].frame.height}, 3));
    ck_assert_int_eq(in.shape.window_rows * in.shape.window_cols, cases[_i].windows);
    cvg_mat descriptors = {0};
    ASSERT_OK(cvg_hog_descriptors(in.hog, &in.frame.mat, NULL, 0, CVG_HOG_BY_COLUMNS, &descriptors,
                                  NULL));
    ck_assert_int_eq(descriptors.rows, cases[_i].windows);
    if (descriptors.rows)
        assert_descriptors(&in, false, NULL, 0);

    cvg_mat people;
    cvg_hog_detector *detector;
    cvg_detections *detections;
    const cvg_box *boxes;
    size_t count;
    const cvg_hog_scan_params all = every_window_above(-INFINITY);
    ASSERT_OK(cvg_hog_get_people(CVG_PEOPLE_64X128, &params, &people));
    ASSERT_OK(cvg_hog_detector_create(&params, &people, &detector));
    ASSERT_OK(cvg_detections_create(&detections));
    ASSERT_OK(cvg_hog_detect(detector, &all, &in.frame.mat, detections, NULL));
    ASSERT_OK(cvg_detections_fetch(detections, &boxes, &count));
    ck_assert_uint_eq(count, cases[_i].windows);
    cvg_detections_destroy(detections);
    cvg_hog_detector_destroy(detector);
    cvg_mat_release(&people);
    cvg_mat_release(&descriptors);
    release_scene(&in);
}
END_TEST

static cvg_mat random_coefficients(int values, bool with_bias)
{
    const cvg_mat coefficients = random_mat(values + with_bias, 1, CVG_32F, 1);
    for (int i = 0; i < coefficients.rows; i++)
        ((float *)coefficients.data)[i] = (float)(random_real(-1, 1) * 8 / sqrt(values));
    return coefficients;
}

/* Two detectors with different windows on one grid, as maps and as hits. */
START_TEST(scores_match_opencv)
{
    scene in = random_scene(_i);
    cvg_hog_params params[2] = {in.params, in.params};
    params[1].window = in.params.block;
    cvg_mat coefficients[2] = {random_coefficients(in.shape.descriptor_values, true),
                               random_coefficients(in.shape.values, false)};
    cvg_hog_detector *detectors[2];
    cvg_mat maps[2] = {0};
    for (int i = 0; i < 2; i++)
        ASSERT_OK(cvg_hog_detector_create(&params[i], &coefficients[i], &detectors[i]));
    ASSERT_OK(
        cvg_hog_scores((const cvg_hog_detector *const *)detectors, 2, &in.blocks, maps, NULL));
    ck_assert(maps[0].rows == in.shape.window_rows && maps[0].cols == in.shape.window_cols);

    cvg_detections *detections;
    ASSERT_OK(cvg_detections_create(&detections));
    for (int i = 0; i < 2; i++) {
        const cvg_hog_scan_params all = every_window_above(-1e9);
        const cvg_box *expected;
        const cvg_box *got;
        size_t count;
        const size_t windows = oracle_hog_detect(&params[i], &coefficients[i], &all, &in.host,
                                                 ORACLE_ONE_SCALE, &expected);
        cvg_mat scores = random_mat(maps[i].rows, maps[i].cols, CVG_32F, 1);
        ck_assert_uint_eq(windows, scores.rows * scores.cols);
        for (size_t window = 0; window < windows; window++)
            ((float *)scores.data)[window] = expected[window].score;
        assert_close(&maps[i], &scores, 1e-3);
        ASSERT_OK(cvg_hog_hits(detectors[i], &in.blocks, all.threshold, detections, NULL));
        ASSERT_OK(cvg_detections_fetch(detections, &got, &count));
        ck_assert(same_boxes(got, count, expected, windows, 1e-3));
        cvg_mat_release(&scores);
        cvg_mat_release(&maps[i]);
        cvg_mat_release(&coefficients[i]);
        cvg_hog_detector_destroy(detectors[i]);
    }
    cvg_detections_destroy(detections);
    release_scene(&in);
}
END_TEST

START_TEST(random_detectors_find_opencvs_boxes)
{
    scene in = random_scene(_i);
    cvg_mat coefficients = random_coefficients(in.shape.descriptor_values, _i % 3);
    cvg_hog_scan_params scan = cvg_hog_scan_defaults();
    scan.scale_factor = _i % 9 ? random_real(1.04, 1.4) : 1.004;
    scan.min_neighbors = random_int(1, 3);
    scan.threshold = 0.4;
    in.params.max_levels = _i % 5 ? 64 : 3;
    assert_hog_detects_like_opencv(&in.params, &coefficients, scan, &in.host);
    cvg_mat_release(&coefficients);
    release_scene(&in);
}
END_TEST

START_TEST(the_people_detectors_find_opencvs_boxes)
{
    const struct {
        cvg_hog_people model;
        cvg_rect area;
        int channels;
        cvg_size stride, padding;
    } cases[] = {{CVG_PEOPLE_64X128, {0, 0, 1920, 1080}, 1, {0, 0}, {0, 0}},
                 {CVG_PEOPLE_64X128, {0, 1080, 1283, 1001}, 3, {8, 8}, {32, 32}},
                 {CVG_PEOPLE_64X128, {1400, 0, 500, 400}, 4, {4, 4}, {8, 8}},
                 {CVG_PEOPLE_DAIMLER_48X96, {480, 0, 640, 480}, 3, {0, 0}, {0, 0}}};
    seed_random(_i);
    cvg_hog_params params = hog_params();
    params.window_stride = cases[_i].stride;
    params.padding = cases[_i].padding;
    cvg_mat people;
    ASSERT_OK(cvg_hog_get_people(cases[_i].model, &params, &people));
    cvg_mat frame = real_frame(cases[_i].area, cases[_i].channels);
    cvg_hog_scan_params scan = cvg_hog_scan_defaults();
    scan.threshold = -0.4;
    ck_assert_uint_gt(assert_hog_detects_like_opencv(&params, &people, scan, &frame), 10);
    cvg_mat_release(&frame);
    cvg_mat_release(&people);
}
END_TEST

typedef struct repeater {
    cvg_hog *hog;
    const cvg_mat *frame;
    cvg_mat first;
    int differing;
} repeater;

static void *repeat_descriptors(void *argument)
{
    repeater *const self = argument;
    cvg_mat again = {0};
    for (int call = 0; call < 1000; call++)
        self->differing += cvg_hog_descriptors(self->hog, self->frame, NULL, 0, CVG_HOG_BY_COLUMNS,
                                               &again, NULL) != CVG_OK ||
                           memcmp(again.data, self->first.data, again.step * again.rows) != 0;
    cvg_mat_release(&again);
    return NULL;
}

START_TEST(two_threads_get_the_same_bits_a_thousand_times)
{
    cvg_mat frame = real_frame((cvg_rect){600, 50, 72, 128}, 3);
    repeater workers[2];
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) {
        cvg_hog_params params = hog_params();
        params.window = i ? (cvg_size){48, 96} : params.window;
        params.signed_gradients = i;
        workers[i] = (repeater){.hog = make_hog(params), .frame = &frame};
        ASSERT_OK(cvg_hog_descriptors(workers[i].hog, &frame, NULL, 0, CVG_HOG_BY_COLUMNS,
                                      &workers[i].first, NULL));
    }
    for (int i = 0; i < 2; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, repeat_descriptors, &workers[i]), 0);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(workers[i].differing, 0);
        cvg_mat_release(&workers[i].first);
        cvg_hog_destroy(workers[i].hog);
    }
    cvg_mat_release(&frame);
}
END_TEST

START_TEST(bad_arguments_are_named)
{
    const cvg_status bad = CVG_ERROR_ARGUMENT;
    const cvg_hog_order order = CVG_HOG_BY_COLUMNS;
    scene in = make_scene(hog_params(), random_mat(140, 80, CVG_8U, 1));
    cvg_mat out = {0};
    const cvg_point locations[] = {{8, 8}, {3, 0}, {17, 0}};
    ASSERT_FAILS(
        cvg_hog_descriptors_from_blocks(in.hog, &in.blocks, locations, 2, order, &out, NULL), bad,
        "locations[1] is (3, 0), off");
    ASSERT_FAILS(cvg_hog_descriptors(in.hog, &in.host, locations, 3, order, &out, NULL), bad,
                 "locations[2] is (17, 0)");
    ASSERT_FAILS(cvg_hog_descriptors_from_blocks(in.hog, &in.host, NULL, 0, order, &out, NULL), bad,
                 "not 32FC1");

    cvg_hog_params params = hog_params();
    cvg_mat coefficients = random_coefficients(3780, true);
    cvg_hog_detector *detectors[2];
    ASSERT_OK(cvg_hog_detector_create(&params, &coefficients, &detectors[0]));
    params.gamma = false;
    ASSERT_OK(cvg_hog_detector_create(&params, &coefficients, &detectors[1]));
    ASSERT_FAILS(cvg_hog_scores((const cvg_hog_detector *const *)detectors, 2, &in.blocks,
                                (cvg_mat[2]){0}, NULL),
                 bad, "detectors[1]");
    cvg_hog_detector_destroy(detectors[1]);
    params.window.width = 48;
    ASSERT_FAILS(cvg_hog_detector_create(&params, &coefficients, &detectors[1]), bad,
                 "3781 coefficients");
    params.window.width = 60;
    ASSERT_FAILS(cvg_hog_detector_create(&params, &coefficients, &detectors[1]), bad,
                 "params.window is 60x128");

    cvg_detections *detections;
    ASSERT_OK(cvg_detections_create(&detections));
    cvg_hog_scan_params scan = cvg_hog_scan_defaults();
    scan.scale_factor = 0.9;
    ASSERT_FAILS(cvg_hog_detect(detectors[0], &scan, &in.host, detections, NULL), bad,
                 "scale_factor");
    ASSERT_FAILS(cvg_hog_hits(detectors[0], &in.blocks, NAN, detections, NULL), bad, "threshold");
    cvg_detections_destroy(detections);
    cvg_hog_detector_destroy(detectors[0]);
    cvg_mat_release(&coefficients);
    release_scene(&in);
}
END_TEST

void add_hog_window_suite(void)
{
    start_suite("hog_window");
    add_test(ON_BOTH, descriptors_match_opencv, 60);
    add_test(ON_BOTH, a_window_of_one_block_matches_at_any_stride, 60);
    add_test(ON_BOTH, a_frame_has_as_many_windows_as_fit, 3);
    add_test(ON_BOTH, scores_match_opencv, 60);
    add_test(ON_BOTH, random_detectors_find_opencvs_boxes, 50);
    add_test(ON_BOTH, the_people_detectors_find_opencvs_boxes, 4);
    add_test(ON_BOTH, two_threads_get_the_same_bits_a_thousand_times, 1);
    add_test(ON_BOTH, bad_arguments_are_named, 1);
}
