/* Scans with so many hits that a GPU groups them itself. */
#include <math.h>
#include <stdlib.h>

#include "suites.h"

constexpr size_t MANY_HITS = 4096;

START_TEST(many_smiles_are_grouped_as_opencv_does)
{
    const data_path smile = cascade_path("smile");
    cvg_mat frame = real_frame((cvg_rect){480, 0, 480, 360}, 1);
    cvg_scan_params params = cvg_scan_defaults();
    params.scale_factor = 1.03;
    params.min_neighbors = 0;
    ck_assert_uint_gt(assert_detects_like_opencv(smile.text, &params, &frame), MANY_HITS);
    params.min_neighbors = 1 + 20 * _i;
    ck_assert_uint_gt(assert_detects_like_opencv(smile.text, &params, &frame), 1);
    cvg_mat_release(&frame);
}
END_TEST

/* The first is the CPU's, and the second the GPU's. The order of the boxes counts too. */
static void expect_same_groups_and_destroy(cvg_detections *found[2], double tolerance)
{
    const cvg_box *boxes[2];
    size_t counts[2];
    for (int i = 0; i < 2; i++)
        ASSERT_OK(cvg_detections_fetch(found[i], &boxes[i], &counts[i]));
    ck_assert_uint_eq(counts[1], counts[0]);
    for (size_t i = 0; i < counts[0]; i++) {
        ck_assert_mem_eq(&boxes[1][i].rect, &boxes[0][i].rect, sizeof(cvg_rect));
        ck_assert_int_eq(boxes[1][i].neighbors, boxes[0][i].neighbors);
        ck_assert(fabsf(boxes[1][i].score - boxes[0][i].score) <= tolerance);
    }
    cvg_raw_boxes raw;
    ASSERT_OK(cvg_detections_raw(found[0], &raw, nullptr));
    ck_assert_uint_gt(*raw.count, MANY_HITS);
    cvg_detections_destroy(found[0]);
    cvg_detections_destroy(found[1]);
}

/* With small windows, neighbours on the lattice are too far apart to be linked. */
START_TEST(a_weak_cascade_has_the_groups_of_the_cpu)
{
    seed_random(_i);
    const int side = _i % 2 ? 9 : 40;
    char *const xml =
        random_cascade_xml((cascade_recipe){.window = {random_int(4, side), random_int(4, side)},
                                            .stages = random_int(1, 3),
                                            .tree_nodes = 1});
    cvg_scan_params params = cvg_scan_defaults();
    params.scale_factor = _i % 4 ? random_real(1.05, 1.6) : 1.02;
    params.min_neighbors = random_int(1, 4);
    cvg_mat frame = random_mat(random_int(330, 380), random_int(330, 480), CVG_8U, 1);
    cvg_detections *found[2];
    for (int i = 0; i < 2; i++) {
        const int device = test_device;
        test_device = i ? device : CVG_DEVICE_CPU;
        cvg_cascade *const cascade = load_cascade(xml);
        test_device = device;
        ASSERT_OK(cvg_detections_create(&found[i]));
        ASSERT_OK(cvg_cascade_detect(cascade, &params, &frame, found[i], nullptr));
        cvg_cascade_destroy(cascade);
    }
    expect_same_groups_and_destroy(found, 0);
    cvg_mat_release(&frame);
    free(xml);
}
END_TEST

/* Every window passes, so that rounding cannot change the hits. Some start in the padding. */
START_TEST(hog_windows_have_the_groups_of_the_cpu)
{
    seed_random(_i);
    cvg_hog_params params = hog_params();
    params.window = (cvg_size){16, 16 + 8 * (_i % 3)};
    params.window_stride = (cvg_size){4 << _i % 2, 4 << _i / 2 % 2};
    params.padding = (cvg_size){8 * (_i % 4), 16};
    cvg_hog_scan_params scan = cvg_hog_scan_defaults();
    scan.threshold = -INFINITY;
    scan.scale_factor = random_real(1.04, 1.25);
    scan.min_neighbors = 1;
    cvg_mat frame = real_frame((cvg_rect){0, 0, 420, 330}, 1);
    cvg_mat weights = random_mat(1, 36 * (1 + _i % 3), CVG_32F, 1);
    for (int i = 0; i < weights.cols; i++)
        ((float *)weights.data)[i] = (float)random_real(-1, 1);
    cvg_detections *found[2];
    for (int i = 0; i < 2; i++) {
        params.device = i ? test_device : CVG_DEVICE_CPU;
        cvg_hog_detector *detector;
        ASSERT_OK(cvg_hog_detector_create(&params, &weights, &detector));
        ASSERT_OK(cvg_detections_create(&found[i]));
        ASSERT_OK(cvg_hog_detect(detector, &scan, &frame, found[i], nullptr));
        cvg_hog_detector_destroy(detector);
    }
    expect_same_groups_and_destroy(found, 1e-3);
    cvg_mat_release(&weights);
    cvg_mat_release(&frame);
}
END_TEST

void add_grouping_suite(void)
{
    start_suite("grouping");
    add_test(ON_BOTH, many_smiles_are_grouped_as_opencv_does, 2);
    add_test(ON_GPU, a_weak_cascade_has_the_groups_of_the_cpu, 16);
    add_test(ON_GPU, hog_windows_have_the_groups_of_the_cpu, 8);
}
