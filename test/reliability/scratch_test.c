/* Asking what a call will need, reserving it, and giving it back. */
#include "reliability/suites.h"

static void expect_nothing_allocated(const char *name, const usage *before, resource first)
{
    const usage now = usage_now();
    for (resource kind = first; kind < RESOURCES; kind++)
        EXPECT(now.allocations[kind] == before->allocations[kind], "%s allocated: %s", name,
               resource_names[kind]);
}

/* On a GPU the input is pinned, so that every job needs scratch. */
START_TEST(a_plan_touches_nothing_and_tells_what_the_call_takes)
{
    job opened = open_job(major_jobs[_i]);
    const cvg_memory memory = test_device == CVG_DEVICE_CPU ? CVG_MEMORY_HOST : CVG_MEMORY_PINNED;
    cvg_mat earlier = make_input(&opened, test_frame, 0, memory);
    cvg_mat in = make_input(&opened, test_frame, 2, memory);
    const uint64_t expected = expected_digest(&opened, &in);
    cvg_stream *const stream = open_stream();
    results out = {};
    run_job(&opened, &earlier, &out, nullptr);
    const uint64_t kept = digest_of(&opened, &out, nullptr);

    ASSERT_OK(cvg_stream_set_mode(stream, CVG_STREAM_PLAN));
    const usage before = usage_now();
    run_job(&opened, &in, &out, stream);
    expect_nothing_allocated(opened.name, &before, PINNED_MEMORY);
    EXPECT(digest_of(&opened, &out, nullptr) == kept, "%s: a plan changed the result", opened.name);
    ck_assert_uint_eq(cvg_stream_scratch_held(stream), 0);
    const size_t needed = cvg_stream_scratch_needed(stream);

    ASSERT_OK(cvg_stream_set_mode(stream, CVG_STREAM_RUN));
    for (int round = 0; round < 2; round++) {
        run_job(&opened, &in, &out, stream);
        ck_assert_uint_eq(cvg_stream_scratch_held(stream), needed);
        ASSERT_OK(cvg_stream_trim(stream, 0)); /* under queued work */
        ck_assert_uint_eq(cvg_stream_scratch_held(stream), 0);
        EXPECT(digest_of(&opened, &out, stream) == expected, "%s: the result differs", opened.name);
    }
    cvg_stream_destroy(stream);
    release_results(&out);
    cvg_mat_release(&in);
    cvg_mat_release(&earlier);
    close_job(&opened);
}
END_TEST

START_TEST(a_reserved_call_allocates_nothing_on_the_device)
{
    job opened = open_job(major_jobs[_i]);
    cvg_mat in = make_input(&opened, test_frame, 0, test_memory);
    cvg_stream *const stream = open_stream();
    results out = {};
    reserve_job(&opened, &in, &out, stream);
    const size_t held = cvg_stream_scratch_held(stream);
    const usage before = usage_now();
    run_job(&opened, &in, &out, stream);
    expect_nothing_allocated(opened.name, &before, PINNED_MEMORY);
    ck_assert_uint_eq(cvg_stream_scratch_held(stream), held);
    EXPECT(digest_of(&opened, &out, stream) == expected_digest(&opened, &in),
           "%s: the result differs", opened.name);
    cvg_stream_destroy(stream);
    release_results(&out);
    cvg_mat_release(&in);
    close_job(&opened);
}
END_TEST

START_TEST(reserving_only_grows_and_trimming_only_shrinks)
{
    static const struct {
        cvg_status (*change)(cvg_stream *stream, size_t bytes);
        size_t bytes, held;
    } steps[] = {{cvg_stream_reserve, 5000, 5000},
                 {cvg_stream_reserve, 100, 5000},
                 {cvg_stream_trim, 9000, 5000},
                 {cvg_stream_trim, 300, 300},
                 {cvg_stream_trim, 0, 0}};
    cvg_stream *const stream = open_stream();
    const usage before = usage_now();
    for (int i = 0; i < COUNT_OF(steps); i++) {
        EXPECT_OK("a stream", steps[i].change(stream, steps[i].bytes));
        EXPECT(cvg_stream_scratch_held(stream) == steps[i].held, "step %d", i);
    }
    EXPECT(!changed_holding(&before), "a trimmed stream holds memory");
    ASSERT_FAILS(cvg_stream_reserve(stream, SIZE_MAX), CVG_ERROR_MEMORY, "out of memory");
    ASSERT_FAILS(cvg_stream_set_mode(stream, 3), CVG_ERROR_ARGUMENT, "mode is 3");
    ASSERT_FAILS(cvg_stream_force_engine(stream, "a name that is longer than any engine has"),
                 CVG_ERROR_ARGUMENT, "longer");
    ASSERT_FAILS(cvg_stream_trim(nullptr, 0), CVG_ERROR_ARGUMENT, "stream is null");
    cvg_stream_destroy(stream);
}
END_TEST

void add_scratch_suite(void)
{
    start_suite("scratch");
    add_test(ON_BOTH, a_plan_touches_nothing_and_tells_what_the_call_takes, major_count);
    add_test(ON_BOTH, a_reserved_call_allocates_nothing_on_the_device, major_count);
    add_test(ON_BOTH, reserving_only_grows_and_trimming_only_shrinks, 1);
}
