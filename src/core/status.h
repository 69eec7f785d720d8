/* Failing: each of these sets the thread's message and gives the status to return. */
#ifndef CVG_CORE_STATUS_H
#define CVG_CORE_STATUS_H

#include <stddef.h>

#include <cvgpu/status.h>

/* Returns from the calling function if `call` fails. */
#define CVG_TRY(call)                                                                              \
    do {                                                                                           \
        const cvg_status try_status = (call);                                                      \
        if (try_status != CVG_OK)                                                                  \
            return try_status;                                                                     \
    } while (0)

/* The arguments may include cvg_last_error(), to put a context before it. */
[[gnu::format(printf, 1, 2)]] void cvg_set_error(const char *format, ...);

/* A macro, so that static analysis sees the status that comes out. */
#define CVG_FAIL(status, ...) (cvg_set_error(__VA_ARGS__), (status))

/* Returns from the calling function if the argument is null. */
#define CVG_REQUIRE(pointer)                                                                       \
    do {                                                                                           \
        if (!(pointer))                                                                            \
            return CVG_FAIL(CVG_ERROR_ARGUMENT, "%s is null", #pointer);                           \
    } while (0)

static inline cvg_status cvg_out_of_memory(const char *what)
{
    return CVG_FAIL(CVG_ERROR_MEMORY, "out of memory for %s", what);
}

/* Pass on the outcome of a call into cuda/ or opencv/. `doing` completes "while ...". */
cvg_status cvg_from_cuda(int error, const char *doing);
cvg_status cvg_from_opencv(cvg_status status, const char *doing);

#endif
