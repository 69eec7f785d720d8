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
    cvg_mat doubles = with_depth(&walk->latest, CVG_64F, 1, 0);
    const double *const got = doubles.data;
    const double *const expected = walk->general.data;
    const size_t count = (size_t)doubles.rows * doubles.cols * doubles.channels;
    double largest = 1;
    for (size_t i = 0; i < count; i++)
        largest = isfinite(expected[i]) ? fmax(largest, fabs(expected[i])) : largest;
    const double tolerance = fmax(share * largest, result->depth < CVG_32F);
    for (size_t i = 0; i < count; i++)
        if (!(got[i] == expected[i] || fabs(got[i] - expected[i]) <= tolerance ||
              (isnan(got[i]) && isnan(expected[i]))))
            ck_abort_msg("%s gives %g for value %zu of %dx%d, and the general engine %g",
                         walk->engine, got[i], i, result->cols, result->rows, expected[i]);
    cvg_mat_release(&doubles);
}
