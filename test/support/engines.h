/* Making one call on every engine that accepts it:
 *
 *   engine_walk walk = {};
 *   while (next_engine(&walk))
 *       ASSERT_OK(call(..., walk.stream));
 *
 * The first round only plans. The general engine comes next, and the fastest last. */
#ifndef CVG_TEST_ENGINES_H
#define CVG_TEST_ENGINES_H

#include "support/mats.h"

CVG_BEGIN_C

typedef struct engine_walk {
    cvg_stream *stream;
    const char *engine; /* null while planning */
    const char *remaining[8];
    int remaining_count;
    cvg_mat general, latest; /* on the host; the caller takes over `latest` */
} engine_walk;

bool next_engine(engine_walk *walk);

/* Asserts that the result is the general engine's, but for `share` of its largest value or 1,
 * whichever is more. Integers may differ by 1. Does nothing while planning. */
void compare_with_general(engine_walk *walk, const cvg_mat *result, double share);

typedef cvg_status frame_call(const void *arguments, const cvg_mat *src, cvg_mat *dst,
                              cvg_stream *stream);

/* Makes the call on a host frame through the test's memory, in random layouts between guard bytes,
 * and sometimes in place. A NaN matches a NaN. */
void assert_every_engine_gives(frame_call *call, const void *arguments, const cvg_mat *frame,
                               const cvg_mat *expected, double tolerance);

CVG_END_C

#endif
