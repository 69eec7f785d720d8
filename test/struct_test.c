/* The structs that may grow, as callers of other versions and other languages fill them. */
#include "suites.h"

START_TEST(a_zeroed_or_half_filled_struct_is_refused)
{
    const cvg_status bad = CVG_ERROR_ARGUMENT;
    const char *const words = _i ? "did not start from" : "struct_size is 0";
    const cvg_filter_params good_params = cvg_filter_defaults(CVG_8U, 3);
    const cvg_kernel good_kernel = cvg_kernel_box(3, 3, true);
    const cvg_filter_params params = {_i * sizeof params, .channels = 3};
    const cvg_kernel kernel = {_i * sizeof kernel, .kind = CVG_KERNEL_BOX, .width = 3, .height = 3};
    cvg_filter *filter;
    ASSERT_FAILS(cvg_filter_create(&params, &good_kernel, 1, &filter), bad, words);
    ASSERT_FAILS(cvg_filter_create(&good_params, &kernel, 1, &filter), bad, words);

    cvg_hog_params blocks = {_i * sizeof blocks, .bins = 9};
    cvg_hog *hog;
    cvg_mat weights = {};
    ASSERT_FAILS(cvg_hog_create(&blocks, &hog), bad, words);
    ASSERT_FAILS(cvg_hog_get_people(CVG_PEOPLE_64X128, &blocks, &weights), bad, words);

    const data_path path = cascade_path("lbp/frontalface");
    cvg_cascade *cascade;
    const cvg_cascade_params loading = {.struct_size = _i * sizeof loading};
    ASSERT_FAILS(cvg_cascade_load(&loading, path.text, &cascade), bad, words);

    cvg_mat frame = random_mat(128, 64, CVG_8U, 1);
    cvg_detections *found;
    ASSERT_OK(cvg_detections_create(&found));
    cascade = load_cascade(path.text);
    const cvg_scan_params scan = {_i * sizeof scan, .scale_factor = 1.2};
    ASSERT_FAILS(cvg_cascade_detect(cascade, &scan, &frame, found, nullptr), bad, words);

    static float zeros[3780];
    cvg_hog_detector *detector;
    const cvg_hog_scan_params hog_scan = {_i * sizeof hog_scan, .scale_factor = 1.2};
    ASSERT_OK(cvg_mat_wrap(zeros, 0, 1, COUNT_OF(zeros), CVG_32F, 1, CVG_MEMORY_HOST, &weights));
    ASSERT_OK(cvg_hog_detector_create(nullptr, &weights, &detector));
    ASSERT_FAILS(cvg_hog_detect(detector, &hog_scan, &frame, found, nullptr), bad, words);
    cvg_hog_detector_destroy(detector);
    cvg_cascade_destroy(cascade);
    cvg_detections_destroy(found);
    cvg_mat_release(&frame);
}
END_TEST

START_TEST(parameters_of_another_type_are_refused)
{
    const cvg_scan_params other = cvg_scan_defaults();
    cvg_hog *hog;
    ASSERT_FAILS(cvg_hog_create((const cvg_hog_params *)&other, &hog), CVG_ERROR_ARGUMENT,
                 "did not start from");
}
END_TEST

START_TEST(an_earlier_struct_is_neither_written_nor_read_past_its_end)
{
    cvg_hog_params params = {.clip = -1};
    ASSERT_OK(cvg_hog_params_init(&params, offsetof(cvg_hog_params, clip)));
    ck_assert(params.bins == 9 && params.clip == -1 && params.window.width == 0);
    cvg_hog *const hog = make_hog(params);

    cvg_hog_shape shape = {offsetof(cvg_hog_shape, values), .values = -1};
    ASSERT_OK(cvg_hog_query_shape(hog, (cvg_size){64, 128}, &shape));
    ck_assert(shape.rows == 15 && shape.cols == 7 && shape.values == -1);
    ASSERT_OK(cvg_hog_get_shape(hog, (cvg_size){64, 128}, &shape));
    ck_assert(shape.struct_size == sizeof shape && shape.descriptor_values == 3780);
    cvg_hog_destroy(hog);
}
END_TEST

START_TEST(a_later_struct_is_refused)
{
    struct {
        cvg_hog_params known;
        double added;
    } params;
    cvg_hog *hog;
    ASSERT_FAILS(cvg_hog_params_init(&params.known, sizeof params), CVG_ERROR_ARGUMENT,
                 "struct_size");
    ASSERT_FAILS(cvg_hog_create(&params.known, &hog), CVG_ERROR_ARGUMENT, CVG_VERSION);
    ASSERT_FAILS(cvg_hog_params_init(nullptr, sizeof params.known), CVG_ERROR_ARGUMENT, "is null");
    ASSERT_FAILS(cvg_query_build_info(&(cvg_build_info){}), CVG_ERROR_ARGUMENT, "struct_size is 0");
}
END_TEST

/* The array's stride is the caller's size, also when the first kernel is all zero. */
START_TEST(an_array_of_earlier_kernels_is_read_at_its_own_stride)
{
    constexpr size_t size = offsetof(cvg_kernel, dx);
    alignas(cvg_kernel) char kernels[3][size] = {};
    for (int i = 1; i < 3; i++)
        ASSERT_OK(cvg_kernel_init_box((cvg_kernel *)kernels[i], size, 1 + i, 1, false));
    cvg_filter_params params = filter_params(CVG_8U, 3);
    params.channel_mask = 6;
    cvg_filter *filter;
    ASSERT_OK(cvg_filter_create(&params, (cvg_kernel *)kernels, 3, &filter));
    uint8_t pixel[3] = {1, 1, 1};
    cvg_mat mat;
    ASSERT_OK(cvg_mat_wrap(pixel, 0, 1, 1, CVG_8U, 3, CVG_MEMORY_HOST, &mat));
    ASSERT_OK(cvg_filter_apply(filter, &mat, &mat, nullptr));
    ck_assert_mem_eq(pixel, "\1\2\3", 3);
    cvg_filter_destroy(filter);
}
END_TEST

void add_struct_suite(void)
{
    start_suite("structs");
    add_test(ON_CPU, a_zeroed_or_half_filled_struct_is_refused, 2);
    add_test(ON_CPU, parameters_of_another_type_are_refused, 1);
    add_test(ON_CPU, an_earlier_struct_is_neither_written_nor_read_past_its_end, 1);
    add_test(ON_CPU, a_later_struct_is_refused, 1);
    add_test(ON_CPU, an_array_of_earlier_kernels_is_read_at_its_own_stride, 1);
}
