/* Batches give the bits of single calls made in turn. */
#include <stdlib.h>

#include "suites.h"

enum { MOST = 70 }; /* more than share a launch */

typedef struct frames {
    int count;
    cvg_mat mats[MOST];
    guarded_mat guarded[MOST];
} frames;

typedef enum placing { ALIGNED, ANYHOW, SOME_ON_HOST, PLACINGS } placing;

/* Real areas of mixed sizes, some with a parent. No channels means a mix of them. */
static frames *make_frames(int count, cvg_size least, cvg_size most, cvg_depth depth, int channels,
                           placing how)
{
    frames *const made = calloc(1, sizeof *made);
    ck_assert_ptr_nonnull(made);
    made->count = count;
    for (int i = 0; i < count; i++) {
        const int margin = random_int(0, 2);
        const cvg_rect area = {random_int(0, 900), random_int(0, 300),
                               random_int(least.width, most.width) + 2 * margin,
                               random_int(least.height, most.height) + margin};
        cvg_mat bytes = real_frame(area, channels ? channels : (int[]){1, 3, 4}[i / 5 % 3]);
        cvg_mat host =
            inset(with_depth(&bytes, depth, 1, 0), (cvg_margins){margin, 0, margin, margin});
        made->guarded[i] = guarded_copy(
            &host, how == SOME_ON_HOST && i % 3 == 1 ? CVG_MEMORY_HOST : test_memory,
            how == ALIGNED ? (mat_layout){0, ALIGNED_ROWS} : random_layout(cvg_depth_bytes(depth)));
        made->mats[i] = made->guarded[i].mat;
        cvg_mat_release(&bytes);
        cvg_mat_release(&host);
    }
    return made;
}

static void release_frames(frames *all)
{
    for (int i = 0; i < all->count; i++)
        check_guards_and_release(&all->guarded[i]);
    free(all);
}

static void assert_same_and_release(cvg_mat *got, cvg_mat *expected)
{
    assert_close(got, expected, 0);
    cvg_mat_release(got);
    cvg_mat_release(expected);
}

static const double uneven[] = {1, -2, 3, 4, 5.5, 6, 7, 8, 9};

/* One for each engine, and one that takes two passes. */
static const struct {
    cvg_depth depth;
    int channels, gaussian;
} filters[] = {{CVG_8U, 4, 5},  {CVG_8U, 3, 31}, {CVG_8U, 1, 0},
               {CVG_32F, 1, 7}, {CVG_16S, 3, 0}, {CVG_8U, 1, 41}};

START_TEST(filters_match_single_calls)
{
    seed_random(_i);
    const int row = _i / PLACINGS;
    const int size = filters[row].gaussian;
    cvg_filter_params params = filter_params(filters[row].depth, filters[row].channels);
    params.channel_mask = _i % 2 ? 1 : CVG_ALL_CHANNELS;
    params.isolated = _i % 4 == 2;
    cvg_kernel kernel = size ? cvg_kernel_gaussian(size, size, 0, 0) : cvg_kernel_2d(uneven, 3, 3);
    kernel.normalize = !size;
    cvg_filter *const filter = make_filter(params, kernel);
    frames *const in = make_frames(MOST, (cvg_size){1, 1}, (cvg_size){300, 150}, params.depth,
                                   params.channels, _i % PLACINGS);
    cvg_mat out[MOST] = {0};
    ASSERT_OK(cvg_filter_apply_batch(filter, in->mats, out, MOST, NULL));
    for (int i = 0; i < MOST; i++) {
        cvg_mat single = {0};
        ASSERT_OK(cvg_filter_apply(filter, &in->mats[i], &single, NULL));
        assert_same_and_release(&out[i], &single);
    }
    release_frames(in);
    cvg_filter_destroy(filter);
}
END_TEST

/* In place on areas of one frame: far apart, within each other's reach, and overlapping. */
START_TEST(areas_that_share_pixels_are_filtered_in_turn)
{
    enum { AREAS = 6 };
    const int spacing = (int[]){120, 101, 60}[_i];
    cvg_filter *const filter =
        make_filter(filter_params(CVG_8U, 3), cvg_kernel_gaussian(15, 15, 0, 0));
    cvg_mat host = real_frame((cvg_rect){0, 0, 800, 400}, 3);
    guarded_mat batched = guarded_copy(&host, test_memory, (mat_layout){0, ALIGNED_ROWS});
    guarded_mat in_turn = guarded_copy(&host, test_memory, (mat_layout){0, ALIGNED_ROWS});
    cvg_mat areas[AREAS];
    for (int i = 0; i < AREAS; i++) {
        const cvg_rect area = {spacing * i, 10 * i, 100, 300};
        ASSERT_OK(cvg_mat_roi(&in_turn.mat, area, &areas[i]));
        ASSERT_OK(cvg_filter_apply(filter, &areas[i], &areas[i], NULL));
        cvg_mat_release(&areas[i]);
        ASSERT_OK(cvg_mat_roi(&batched.mat, area, &areas[i]));
    }
    ASSERT_OK(cvg_filter_apply_batch(filter, areas, areas, AREAS, NULL));
    assert_close(&batched.mat, &in_turn.mat, 0);
    for (int i = 0; i < AREAS; i++)
        cvg_mat_release(&areas[i]);
    check_guards_and_release(&batched);
    check_guards_and_release(&in_turn);
    cvg_mat_release(&host);
    cvg_filter_destroy(filter);
}
END_TEST

START_TEST(blocks_match_single_calls)
{
    seed_random(_i);
    cvg_hog_params params = hog_params();
    params.bins = _i / PLACINGS == 1 ? 12 : 9;
    if (_i / PLACINGS == 2)
        params.padding = params.window_stride = (cvg_size){4, 4};
    cvg_hog *const hog = make_hog(params);
    frames *const in =
        make_frames(MOST, (cvg_size){16, 16}, (cvg_size){300, 150}, CVG_8U, 0, _i % PLACINGS);
    cvg_mat out[MOST] = {0};
    ASSERT_OK(cvg_hog_blocks_batch(hog, in->mats, out, MOST, NULL));
    for (int i = 0; i < MOST; i++) {
        cvg_mat single = {0};
        ASSERT_OK(cvg_hog_blocks(hog, &in->mats[i], &single, NULL));
        assert_same_and_release(&out[i], &single);
    }
    release_frames(in);
    cvg_hog_destroy(hog);
}
END_TEST

static const struct {
    cvg_size window;
    int less, more; /* a crop's sides than the window's */
    int bins, cell;
} crops[] = {{{64, 128}, 0, 0, 9, 8}, {{64, 128}, 2, 12, 9, 8}, {{48, 96}, 0, 7, 9, 8},
             {{16, 16}, 0, 1, 9, 8},  {{248, 24}, 0, 1, 9, 8},  {{256, 24}, 0, 1, 9, 8},
             {{32, 32}, 0, 1, 6, 8},  {{28, 28}, 0, 0, 9, 7},   {{30, 20}, 1, 6, 18, 5},
             {{300, 24}, 0, 2, 9, 6}};

START_TEST(descriptors_match_single_calls)
{
    seed_random(_i);
    const int row = _i / PLACINGS;
    const cvg_hog_order order = _i % 2;
    const cvg_size window = crops[row].window;
    cvg_hog_params params = hog_params();
    params.window = window;
    params.bins = crops[row].bins;
    params.cell = params.block_stride = (cvg_size){crops[row].cell, crops[row].cell};
    params.block = (cvg_size){2 * crops[row].cell, 2 * crops[row].cell};
    cvg_hog *const hog = make_hog(params);
    frames *const in =
        make_frames(MOST, (cvg_size){window.width - crops[row].less, window.height},
                    (cvg_size){window.width + crops[row].more, window.height + crops[row].more},
                    CVG_8U, row == 3 ? 1 : 0, _i % PLACINGS);
    cvg_mat all = {0};
    ASSERT_OK(cvg_hog_descriptors_batch(hog, in->mats, MOST, order, &all, NULL));
    int rows = 0;
    for (int i = 0; i < MOST; i++) {
        cvg_mat single = {0};
        cvg_mat part;
        ASSERT_OK(cvg_hog_descriptors(hog, &in->mats[i], NULL, 0, order, &single, NULL));
        if (!single.data)
            continue;
        ASSERT_OK(cvg_mat_roi(&all, (cvg_rect){0, rows, all.cols, single.rows}, &part));
        rows += single.rows;
        assert_same_and_release(&part, &single);
    }
    ck_assert_int_eq(all.rows, rows);
    cvg_mat_release(&all);
    release_frames(in);
    cvg_hog_destroy(hog);
}
END_TEST

START_TEST(thousands_of_crops_are_the_frames_windows)
{
    cvg_hog *const hog = make_hog(hog_params());
    cvg_mat host = real_frame((cvg_rect){0, 0, 640, 600}, 1);
    guarded_mat frame = guarded_copy(&host, test_memory, (mat_layout){0, ALIGNED_ROWS});
    cvg_hog_shape shape;
    ASSERT_OK(cvg_hog_get_shape(hog, (cvg_size){host.cols, host.rows}, &shape));
    const int count = shape.window_rows * shape.window_cols;
    cvg_mat *const windows = calloc(count, sizeof *windows);
    ck_assert_ptr_nonnull(windows);
    for (int i = 0; i < count; i++) {
        const cvg_rect area = {i % shape.window_cols * 8, i / shape.window_cols * 8, 64, 128};
        ASSERT_OK(cvg_mat_roi(&frame.mat, area, &windows[i]));
    }
    cvg_mat got = {0};
    cvg_mat expected = {0};
    ASSERT_OK(cvg_hog_descriptors_batch(hog, windows, count, CVG_HOG_BY_COLUMNS, &got, NULL));
    ASSERT_OK(cvg_hog_descriptors(hog, &frame.mat, NULL, 0, CVG_HOG_BY_COLUMNS, &expected, NULL));
    assert_same_and_release(&got, &expected);
    for (int i = 0; i < count; i++)
        cvg_mat_release(&windows[i]);
    free(windows);
    check_guards_and_release(&frame);
    cvg_mat_release(&host);
    cvg_hog_destroy(hog);
}
END_TEST

typedef struct detector {
    cvg_cascade *cascade;
    cvg_hog_detector *hog;
    double scale_factor;
} detector;

/* The HOG has random weights, so that it needs no model and many windows pass. */
static detector make_detector(bool cascade)
{
    if (cascade)
        return (detector){load_cascade(cascade_path("frontalface_default").text), NULL, 1.2};
    cvg_hog_params params = hog_params();
    params.padding = (cvg_size){8, 8};
    float weights[3780];
    for (int i = 0; i < COUNT_OF(weights); i++)
        weights[i] = (float)random_real(-1, 1);
    cvg_mat coefficients;
    detector made = {.scale_factor = 1.2};
    ASSERT_OK(cvg_mat_wrap(weights, 0, 1, 3780, CVG_32F, 1, CVG_MEMORY_HOST, &coefficients));
    ASSERT_OK(cvg_hog_detector_create(&params, &coefficients, &made.hog));
    return made;
}

static cvg_status detect(detector with, const cvg_mat *mats, cvg_detections *const *found,
                         int count, cvg_stream *stream)
{
    cvg_scan_params faces = cvg_scan_defaults();
    cvg_hog_scan_params people = cvg_hog_scan_defaults();
    faces.min_neighbors = people.min_neighbors = 0;
    faces.scale_factor = people.scale_factor = with.scale_factor;
    faces.equalize = true;
    return with.cascade ? cvg_cascade_detect_batch(with.cascade, &faces, mats, found, count, stream)
                        : cvg_hog_detect_batch(with.hog, &people, mats, found, count, stream);
}

static void destroy_detector(detector with)
{
    cvg_cascade_destroy(with.cascade);
    cvg_hog_detector_destroy(with.hog);
}

START_TEST(detections_match_single_calls)
{
    seed_random(_i);
    const int count = test_device == CVG_DEVICE_CPU ? 12 : MOST;
    detector with = make_detector(_i % 2 || _i >= 4);
    if (_i == 6)
        with.scale_factor = 1.05;
    /* A cascade's small frames are joined: till the scratch is full, or a launch's tables. */
    const cvg_size most = _i < 4   ? (cvg_size){500, 400}
                          : _i < 6 ? (cvg_size){300, 300}
                                   : (cvg_size){150, 150};
    frames *const in =
        make_frames(count, (cvg_size){10, 10}, most, CVG_8U, 0, _i / 2 % 2 ? SOME_ON_HOST : ANYHOW);
    cvg_stream *stream;
    cvg_detections *found[MOST + 1];
    ASSERT_OK(cvg_stream_create(test_device, &stream));
    for (int i = 0; i <= count; i++)
        ASSERT_OK(cvg_detections_create(&found[i]));
    ASSERT_OK(detect(with, in->mats + 1, found, count - 1, stream));
    ASSERT_OK(detect(with, in->mats, found, count, stream));
    size_t total = 0;
    for (int i = 0; i < count; i++) {
        const cvg_box *got, *expected;
        size_t got_count, expected_count;
        ASSERT_OK(detect(with, &in->mats[i], &found[count], 1, NULL));
        ASSERT_OK(cvg_detections_fetch(found[i], &got, &got_count));
        ASSERT_OK(cvg_detections_fetch(found[count], &expected, &expected_count));
        ck_assert_uint_eq(got_count, expected_count);
        ck_assert_mem_eq(got, expected, got_count * sizeof *got);
        total += got_count;
        cvg_detections_destroy(found[i]);
    }
    ck_assert_uint_gt(total, 0);
    cvg_detections_destroy(found[count]);
    cvg_stream_destroy(stream);
    release_frames(in);
    destroy_detector(with);
}
END_TEST

/* A host copy of bytes on the test's device. */
static cvg_mat brought_home(const void *bytes, size_t size)
{
    cvg_mat there;
    cvg_mat here = {0};
    ASSERT_OK(cvg_mat_wrap((void *)bytes, 0, 1, (int)size, CVG_8U, 1, test_memory, &there));
    ASSERT_OK(cvg_mat_download(&there, &here, NULL));
    return here;
}

START_TEST(raw_boxes_are_the_ungrouped_boxes)
{
    seed_random(_i);
    const detector with = make_detector(_i);
    cvg_mat frame = real_frame((cvg_rect){0, 0, 480, 360}, 1);
    cvg_stream *stream;
    cvg_detections *found;
    cvg_raw_boxes raw;
    bool ready;
    ASSERT_OK(cvg_stream_create(test_device, &stream));
    ASSERT_OK(cvg_detections_create(&found));
    ASSERT_FAILS(cvg_detections_poll(found, &ready), CVG_ERROR_ARGUMENT, "no result");
    ASSERT_FAILS(cvg_detections_raw(found, &raw, stream), CVG_ERROR_ARGUMENT, "no result");
    ASSERT_OK(detect(with, &frame, &found, 1, stream));
    ASSERT_OK(cvg_detections_raw(found, &raw, NULL));
    ASSERT_OK(cvg_detections_poll(found, &ready));
    ck_assert(ready);

    cvg_mat counter = brought_home(raw.count, sizeof *raw.count);
    const uint32_t count = *(uint32_t *)counter.data;
    ck_assert_uint_gt(count, 0);
    cvg_mat hits = brought_home(raw.hits, count * sizeof *raw.hits);
    cvg_mat scales = brought_home(raw.scales, raw.scale_count * sizeof *raw.scales);
    raw.hits = hits.data;
    raw.scales = scales.data;
    cvg_box *const boxes = calloc(count, sizeof *boxes);
    ck_assert_ptr_nonnull(boxes);
    for (uint32_t i = 0; i < count; i++)
        boxes[i] = cvg_raw_box(&raw, i);
    const cvg_box *fetched;
    size_t fetched_count;
    ASSERT_OK(cvg_detections_fetch(found, &fetched, &fetched_count));
    ck_assert(same_boxes(boxes, count, fetched, fetched_count, 0));

    free(boxes);
    cvg_mat *const mats[] = {&frame, &counter, &hits, &scales};
    for (int i = 0; i < COUNT_OF(mats); i++) // NOLINT(bugprone-sizeof-expression)
        cvg_mat_release(mats[i]);
    cvg_detections_destroy(found);
    cvg_stream_destroy(stream);
    destroy_detector(with);
}
END_TEST

START_TEST(a_bad_frame_is_named_and_nothing_is_touched)
{
    const detector with = make_detector(true);
    cvg_hog *const hog = make_hog(hog_params());
    cvg_mat good = random_mat(128, 64, CVG_8U, 1);
    cvg_mat mats[3] = {good, good, good};
    cvg_mat out[3] = {0};
    cvg_detections *found[3] = {0};
    ASSERT_OK(cvg_detections_create(&found[0]));
    ASSERT_OK(cvg_hog_blocks_batch(hog, NULL, NULL, 0, NULL));
    ASSERT_OK(cvg_hog_descriptors_batch(hog, NULL, 0, CVG_HOG_BY_ROWS, out, NULL));
    ASSERT_OK(detect(with, NULL, NULL, 0, NULL));
    ASSERT_FAILS(cvg_hog_blocks_batch(hog, mats, out, -1, NULL), CVG_ERROR_ARGUMENT, "count is -1");
    ASSERT_FAILS(detect(with, mats, found, 2, NULL), CVG_ERROR_ARGUMENT,
                 "frame 1 of the batch: detections is null");
    found[1] = found[0];
    ASSERT_FAILS(detect(with, mats, found, 2, NULL), CVG_ERROR_ARGUMENT, "an earlier frame's too");
    mats[2].rows = 0;
    ASSERT_FAILS(cvg_hog_blocks_batch(hog, mats, out, 3, NULL), CVG_ERROR_ARGUMENT,
                 "frame 2 of the batch: frame is 64x0");
    ASSERT_FAILS(cvg_hog_descriptors_batch(hog, mats, 3, CVG_HOG_BY_ROWS, out, NULL),
                 CVG_ERROR_ARGUMENT, "frame 2 of the batch");
    ck_assert_ptr_null(out[0].data);

    ASSERT_OK(cvg_hog_descriptors_batch(hog, mats, 1, CVG_HOG_BY_ROWS, out, NULL));
    mats[0].data = out[0].data;
    ASSERT_FAILS(cvg_hog_descriptors_batch(hog, mats, 1, CVG_HOG_BY_ROWS, out, NULL),
                 CVG_ERROR_ARGUMENT, "descriptors overlaps frame");
    cvg_mat_release(&out[0]);
    cvg_mat_release(&good);
    cvg_detections_destroy(found[0]);
    cvg_hog_destroy(hog);
    destroy_detector(with);
}
END_TEST

void add_batch_suite(void)
{
    start_suite("batch");
    add_test(ON_BOTH, filters_match_single_calls, COUNT_OF(filters) * PLACINGS);
    add_test(ON_BOTH, areas_that_share_pixels_are_filtered_in_turn, 3);
    add_test(ON_BOTH, blocks_match_single_calls, 3 * PLACINGS);
    add_test(ON_BOTH, descriptors_match_single_calls, COUNT_OF(crops) * PLACINGS);
    add_test(ON_BOTH, thousands_of_crops_are_the_frames_windows, 1);
    add_test(ON_CPU, detections_match_single_calls, 4);
    add_test(ON_GPU, detections_match_single_calls, 8);
    add_test(ON_BOTH, raw_boxes_are_the_ungrouped_boxes, 2);
    add_test(ON_BOTH, a_bad_frame_is_named_and_nothing_is_touched, 1);
}
