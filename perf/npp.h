/* What the files of the NPP contenders share. */
#ifndef CVG_PERF_NPP_H
#define CVG_PERF_NPP_H

#include <nppi.h>

#include "perf.h"

typedef struct setup {
    NppStreamContext context;
    cvg_mat taps, scratch;
    bool fixed_mask;
} setup;

setup *npp_setup(cvg_stream *stream);
void npp_report(NppStatus status, const job *work, frame_set *mats);
void npp_destroy(void *state);

/* Calls the function `name` for the job's type, with the arguments that all filters with a border
 * start with. These need `work`, `with`, `src`, `dst` and `size`. */
#define CALL_TYPED(name, ...)                                                                      \
    (work->depth == CVG_8U    ? CALL_FOR_CHANNELS(name##_8u_, __VA_ARGS__)                         \
     : work->depth == CVG_16U ? CALL_FOR_CHANNELS(name##_16u_, __VA_ARGS__)                        \
                              : CALL_FOR_CHANNELS(name##_32f_, __VA_ARGS__))
#define FOR_CHANNELS(name)                                                                         \
    (work->channels == 1 ? name##C1R_Ctx : work->channels == 3 ? name##C3R_Ctx : name##C4R_Ctx)
#define CALL_FOR_CHANNELS(name, ...) CALL(FOR_CHANNELS(name), __VA_ARGS__)
#define CALL(function, ...)                                                                        \
    (function)(src->data, (int)src->step, size, (NppiPoint){0, 0}, dst->data, (int)dst->step,      \
               size, __VA_OPT__(__VA_ARGS__, ) NPP_BORDER_REPLICATE, with->context)

#endif
