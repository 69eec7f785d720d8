#include <limits.h>
#include <stdint.h>
#include <stdlib.h>

#include "suites.h"

START_TEST(pixels_survive_a_round_trip)
{
    seed_random(_i);
    const cvg_depth depth = (cvg_depth)(_i % 8);
    cvg_mat host = random_mat(random_int(1, 40), random_int(1, 40), depth, random_int(1, 6));
    guarded_mat there = guarded_output(&host, test_memory, random_layout(cvg_depth_bytes(depth)));
    ASSERT_OK(cvg_mat_upload(&host, &there.mat, NULL));
    cvg_mat back = {0};
    ASSERT_OK(cvg_mat_download(&there.mat, &back, NULL));
    ck_assert_int_eq(back.memory, CVG_MEMORY_HOST);
    ck_assert_mem_eq(back.data, host.data, host.step * host.rows);
    check_guards_and_release(&there);
    cvg_mat_release(&back);
    cvg_mat_release(&host);
}
END_TEST

START_TEST(an_empty_upload_goes_to_the_gpu)
{
    cvg_mat host = random_mat(5, 7, CVG_8U, 3);
    cvg_mat device = {0};
    ASSERT_OK(cvg_mat_upload(&host, &device, NULL));
    ck_assert_int_eq(device.memory, CVG_MEMORY_DEVICE);
    assert_close(&device, &host, 0);
    cvg_mat_release(&device);
    cvg_mat_release(&host);
}
END_TEST

START_TEST(a_roi_knows_its_parent_and_outlives_it)
{
    cvg_mat host = random_mat(10, 12, CVG_16U, 2);
    cvg_mat parent;
    cvg_mat outer;
    cvg_mat inner;
    ASSERT_OK(cvg_mat_create(10, 12, CVG_16U, 2, test_memory, &parent));
    ASSERT_OK(cvg_mat_upload(&host, &parent, NULL));
    ASSERT_OK(cvg_mat_roi(&parent, (cvg_rect){1, 2, 9, 7}, &outer));
    ASSERT_OK(cvg_mat_roi(&outer, (cvg_rect){2, 0, 3, 4}, &inner));
    const cvg_margins margins = {3, 2, 6, 4};
    ck_assert(!memcmp(&inner.parent, &margins, sizeof margins));
    cvg_mat_release(&parent);
    cvg_mat_release(&outer);
    ck_assert_ptr_null(parent.data);

    host = inset(host, margins);
    assert_close(&inner, &host, 0);
    cvg_mat_release(&inner);
    cvg_mat_release(&host);
}
END_TEST

START_TEST(a_copy_between_overlapping_rois_moves_the_old_pixels)
{
    cvg_mat host = inset(random_mat(30, 40, CVG_8U, 1), (cvg_margins){0, 0, 3, 2});
    guarded_mat from = guarded_copy(&host, test_memory, (mat_layout){0, 0});
    cvg_mat to = from.mat;
    to.data = cvg_mat_at(&to, 3, 2);
    to.parent = (cvg_margins){0};
    ASSERT_OK(cvg_mat_upload(&from.mat, &to, NULL));
    assert_close(&to, &host, 0);
    cvg_mat_release(&from.storage);
    cvg_mat_release(&from.before);
    cvg_mat_release(&host);
}
END_TEST

START_TEST(bad_mats_are_named)
{
    int32_t pixels[24];
    cvg_mat mat = {0};
    cvg_mat part = {0};
    const cvg_memory host = CVG_MEMORY_HOST;
    ASSERT_FAILS(cvg_mat_create(0, 4, CVG_8U, 1, host, &mat), CVG_ERROR_ARGUMENT, "4x0");
    ASSERT_FAILS(cvg_mat_create(4, 4, 9, 1, host, &mat), CVG_ERROR_ARGUMENT, "depth is 9");
    ASSERT_FAILS(cvg_mat_create(4, 4, CVG_8U, 513, host, &mat), CVG_ERROR_ARGUMENT, "channels");
    ASSERT_FAILS(cvg_mat_create(4, 4, CVG_8U, 1, 3, &mat), CVG_ERROR_ARGUMENT, "memory is 3");
    ASSERT_FAILS(cvg_mat_create(4, INT_MAX, CVG_64F, 512, host, &mat), CVG_ERROR_LIMIT, "limit");
    ASSERT_FAILS(cvg_mat_create(4, 4, CVG_8U, 1, host, NULL), CVG_ERROR_ARGUMENT, "mat is null");
    ASSERT_FAILS(cvg_mat_wrap(NULL, 0, 2, 2, CVG_8U, 1, host, &mat), CVG_ERROR_ARGUMENT, "empty");
    ASSERT_FAILS(cvg_mat_wrap(pixels, 8, 2, 3, CVG_32S, 1, host, &mat), CVG_ERROR_ARGUMENT, "step");
    ASSERT_FAILS(cvg_mat_wrap(pixels, SIZE_MAX - 3, 2, 3, CVG_32S, 1, host, &mat),
                 CVG_ERROR_ARGUMENT, "step");
    ASSERT_FAILS(cvg_mat_wrap(pixels, 14, 2, 3, CVG_32S, 1, host, &mat), CVG_ERROR_ARGUMENT,
                 "multiples of 4");
    ck_assert_ptr_null(mat.data);

    ASSERT_OK(cvg_mat_wrap(pixels, 0, 4, 6, CVG_32S, 1, host, &mat));
    ck_assert_uint_eq(mat.step, 24);
    ASSERT_FAILS(cvg_mat_roi(&mat, (cvg_rect){1, 0, 6, 1}, &part), CVG_ERROR_ARGUMENT, "area");
    ASSERT_FAILS(cvg_mat_roi(&mat, (cvg_rect){INT_MAX, 0, 2, 1}, &part), CVG_ERROR_ARGUMENT,
                 "area");
    ASSERT_OK(cvg_mat_roi(&mat, (cvg_rect){0, 0, 2, 2}, &part));
    ASSERT_FAILS(cvg_mat_download(&mat, &part, NULL), CVG_ERROR_ARGUMENT, "2x2 32SC1, not 6x4");
    cvg_mat_release(&mat);
    cvg_mat_release(NULL);
}
END_TEST

START_TEST(without_a_gpu_device_memory_is_an_error)
{
    cvg_mat host = random_mat(2, 2, CVG_8U, 1);
    cvg_mat device = {0};
    ASSERT_FAILS(cvg_mat_upload(&host, &device, NULL), CVG_ERROR_DEVICE, "GPU");
    ASSERT_FAILS(cvg_mat_create(2, 2, CVG_8U, 1, CVG_MEMORY_DEVICE, &device), CVG_ERROR_DEVICE,
                 "GPU");
    cvg_mat_release(&host);
}
END_TEST

START_TEST(too_much_device_memory_is_an_error_and_the_next_call_works)
{
    cvg_mat mat = {0};
    ASSERT_FAILS(cvg_mat_create(1 << 20, 1 << 24, CVG_8U, 1, CVG_MEMORY_DEVICE, &mat),
                 CVG_ERROR_MEMORY, "out of memory");
    ASSERT_OK(cvg_mat_create(8, 8, CVG_8U, 1, CVG_MEMORY_DEVICE, &mat));
    cvg_mat_release(&mat);
}
END_TEST

void add_mat_suite(void)
{
    start_suite("mat");
    add_test(ON_BOTH, pixels_survive_a_round_trip, 16);
    add_test(ON_GPU, an_empty_upload_goes_to_the_gpu, 1);
    add_test(ON_BOTH, a_roi_knows_its_parent_and_outlives_it, 1);
    add_test(ON_BOTH, a_copy_between_overlapping_rois_moves_the_old_pixels, 1);
    add_test(ON_CPU, bad_mats_are_named, 1);
    add_test_if(!cvg_gpu_count(), "a machine with no GPU", ON_CPU,
                without_a_gpu_device_memory_is_an_error, 1);
    add_test_if(!getenv("NV_SANITIZER_INJECTION_PORT_BASE"),
                "a run without compute-sanitizer, which reports the failed allocation", ON_GPU,
                too_much_device_memory_is_an_error_and_the_next_call_works, 1);
}
