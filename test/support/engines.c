#include "support/engines.h"

#include <math.h>

static void list_engines(engine_walk *walk)
{
    for (const char *name;
         (name = cvg_stream_possible_engine(walk->stream, walk->remaining_count));) {
        ck_assert_int_lt(walk->remaining_count, COUNT_OF(walk->remaining));
        walk->remaining[walk->remaining_count++] = name;
    }
    ck_assert_str_eq(cvg_stream_engine(walk->stream),
                     walk->remaining_count ? walk->remaining[0] : "");
    if (!walk->remaining_count) /* a call without engines still runs once */
        walk->remaining[walk->remaining_count++] = "";
    ASSERT_OK(cvg_stream_set_mode(walk->stream, CVG_STREAM_RUN));
}

bool next_engine(engine_walk *walk)
{
    if (!walk->stream) {
        ASSERT_OK(cvg_stream_create(test_device, &walk->stream));
        ASSERT_OK(cvg_stream_set_mode(walk->stream, CVG_STREAM_PLAN));
        return true;
    }
    if (!walk->engine)
        list_engines(walk);
    if (!walk->remaining_count) {
        cvg_stream_destroy(walk->stream);
        cvg_mat_release(&walk->general);
        return false;
    }
    walk->engine = walk->remaining[--walk->remaining_count];
    ASSERT_OK(cvg_stream_force_engine(walk->stream, walk->engine));
    return true;
}

static size_t value_count(const cvg_mat *mat)
{
    return (size_t)mat->rows * mat->cols * mat->channels;
}

static void assert_engine_gave(const char *engine, const cvg_mat *result, const cvg_mat *doubles,
                               double tolerance)
{
    cvg_mat values = with_depth(result, CVG_64F, 1, 0);
    const double *const got = values.data;
    const double *const expected = doubles->data;
    for (size_t i = 0; i < value_count(result); i++)
        if (!(got[i] == expected[i] || fabs(got[i] - expected[i]) <= tolerance ||
              (isnan(got[i]) && isnan(expected[i]))))
            ck_abort_msg("%s gives %.9g for value %zu of %dx%dx%d, and not %.9g", engine, got[i], i,
                         result->cols, result->rows, result->channels, expected[i]);
    cvg_mat_release(&values);
}

void compare_with_general(engine_walk *walk, const cvg_mat *result, double share)
{
    if (!walk->engine)
        return;
    ck_assert_str_eq(cvg_stream_engine(walk->stream), walk->engine);
    cvg_mat_release(&walk->latest);
    ASSERT_OK(cvg_mat_download(result, &walk->latest, walk->stream));
    if (!walk->general.data) {
        if (walk->remaining_count)
            walk->general = with_depth(&walk->latest, CVG_64F, 1, 0);
        return;
    }
    const double *const expected = walk->general.data;
    double largest = 1;
    for (size_t i = 0; i < value_count(result); i++)
        largest = isfinite(expected[i]) ? fmax(largest, fabs(expected[i])) : largest;
    assert_engine_gave(walk->engine, &walk->latest, &walk->general,
                       fmax(share * largest, result->depth < CVG_32F));
}

void assert_every_engine_gives(frame_call *call, const void *arguments, const cvg_mat *frame,
                               const cvg_mat *expected, double tolerance)
{
    const size_t unit = cvg_depth_bytes(frame->depth);
    const bool in_place = one_in(5) && frame->rows == expected->rows &&
                          frame->cols == expected->cols && frame->channels == expected->channels;
    cvg_mat doubles = with_depth(expected, CVG_64F, 1, 0);
    engine_walk walk = {};
    while (next_engine(&walk)) {
        guarded_mat src = guarded_copy(frame, test_memory, random_layout(unit));
        guarded_mat dst = guarded_output(expected, test_memory, random_layout(unit));
        cvg_mat *const output = in_place ? &src.mat : &dst.mat;
        ASSERT_OK(call(arguments, &src.mat, output, walk.stream));
        if (walk.engine) {
            cvg_mat result = {};
            ASSERT_OK(cvg_mat_download(output, &result, walk.stream));
            assert_engine_gave(walk.engine, &result, &doubles, tolerance);
            cvg_mat_release(&result);
        }
        check_guards_and_release(&dst);
        check_guards_and_release(&src);
    }
    cvg_mat_release(&doubles);
}
