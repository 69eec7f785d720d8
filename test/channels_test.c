#include "suites.h"

enum { MOST_PLANES = 9 };

/* With a GPU, some of the mats are on the host. */
static cvg_memory random_memory(void)
{
    return random_int(0, 4) ? test_memory : CVG_MEMORY_HOST;
}

START_TEST(split_gives_opencvs_planes_and_merge_undoes_it)
{
    seed_random(_i);
    const cvg_depth depth = _i % 2 ? CVG_8U : (cvg_depth)random_int(0, 7);
    const int count = _i % 3 ? random_int(2, 4) : random_int(1, MOST_PLANES);
    const bool aligned = _i % 4 == 1;
    const mat_layout layout =
        aligned ? (mat_layout){0, ALIGNED_ROWS} : random_layout(cvg_depth_bytes(depth));
    cvg_mat host = random_mat(random_int(1, 30), random_int(1, 700), depth, count);
    cvg_mat expected[MOST_PLANES] = {0};
    oracle_split(&host, expected);
    cvg_stream *stream;
    ASSERT_OK(cvg_stream_create(test_device, &stream));

    placed_mat frame = place(&host, random_memory(), layout);
    placed_mat merged = place_output(&host, random_memory(), layout);
    placed_mat placed[MOST_PLANES];
    cvg_mat planes[MOST_PLANES];
    for (int i = 0; i < count; i++) {
        placed[i] = place_output(&expected[i], random_memory(), layout);
        planes[i] = placed[i].mat;
    }
    ASSERT_OK(cvg_split(&frame.mat, planes, count, stream));
    ASSERT_OK(cvg_merge(planes, count, &merged.mat, stream));
    cvg_stream_destroy(stream);

    assert_close(&merged.mat, &host, 0);
    for (int i = 0; i < count; i++) {
        assert_close(&planes[i], &expected[i], 0);
        check_guards_and_release(&placed[i]);
        cvg_mat_release(&expected[i]);
    }
    check_guards_and_release(&frame);
    check_guards_and_release(&merged);
    cvg_mat_release(&host);
}
END_TEST

START_TEST(empty_outputs_are_made_where_the_input_lives)
{
    cvg_mat host = real_frame((cvg_rect){0, 0, 641, 480}, 3);
    placed_mat frame = place(&host, test_memory, (mat_layout){0, ALIGNED_ROWS});
    cvg_mat planes[3] = {0};
    cvg_mat merged = {0};
    ASSERT_OK(cvg_split(&frame.mat, planes, 3, NULL));
    ASSERT_OK(cvg_merge(planes, 3, &merged, NULL));
    ck_assert(planes[2].memory == test_memory && merged.memory == test_memory);
    assert_close(&merged, &host, 0);
    for (int i = 0; i < 3; i++)
        cvg_mat_release(&planes[i]);
    check_guards_and_release(&frame);
    cvg_mat_release(&merged);
    cvg_mat_release(&host);
}
END_TEST

START_TEST(bad_arguments_are_named)
{
    cvg_mat frame = random_mat(4, 6, CVG_8U, 2);
    cvg_mat planes[2] = {random_mat(4, 6, CVG_8U, 1), random_mat(4, 5, CVG_8U, 1)};
    const cvg_status bad = CVG_ERROR_ARGUMENT;
    ASSERT_FAILS(cvg_split(&frame, planes, 3, NULL), bad, "count is 3");
    ASSERT_FAILS(cvg_split(&frame, planes, 2, NULL), bad, "planes[1]: it is 5x4");
    ASSERT_FAILS(cvg_merge(planes, 2, &frame, NULL), bad, "planes[1]: it is 5x4");
    ASSERT_FAILS(cvg_merge(planes, 1, &frame, NULL), bad, "frame is 6x4 8UC2");
    ASSERT_FAILS(cvg_merge(planes, 0, &frame, NULL), bad, "count is 0");
    ASSERT_FAILS(cvg_merge(planes, 1, NULL, NULL), bad, "frame is null");
    cvg_mat_release(&planes[1]);
    ASSERT_FAILS(cvg_merge(planes, 2, &frame, NULL), bad, "planes[1]: it is empty");
    ASSERT_OK(cvg_mat_wrap(frame.data, 0, 4, 6, CVG_8U, 1, CVG_MEMORY_HOST, &planes[1]));
    ASSERT_FAILS(cvg_split(&frame, planes, 2, NULL), bad, "planes[1] overlaps");
    cvg_mat_release(&planes[0]);
    cvg_mat_release(&frame);
}
END_TEST

void add_channels_suite(void)
{
    start_suite("channels");
    add_test(ON_BOTH, split_gives_opencvs_planes_and_merge_undoes_it, 80);
    add_test(ON_BOTH, empty_outputs_are_made_where_the_input_lives, 1);
    add_test(ON_CPU, bad_arguments_are_named, 1);
}
