/* What every public call that touches pixels goes through: it gets a stream and the right GPU,
 * brings its mats to that device, and waits at the end if it has to. */
#ifndef CVG_CORE_CALL_H
#define CVG_CORE_CALL_H

#include <stdint.h>

#include "core/stream.h"

typedef struct cvg_call {
    cvg_stream *stream;
    bool on_gpu;
    bool must_wait;
    int previous_gpu;
    int sharers;             /* frames that are on the GPU at one time, with this one */
    uintptr_t known_granule; /* one that is the memory of the call's GPU, or 0 */
} cvg_call;

/* After success, cvg_call_end must follow. */
cvg_status cvg_call_begin(cvg_call *call, int device, cvg_stream *stream);

/* Returns `status`, or the failure of the wait. */
cvg_status cvg_call_end(cvg_call *call, cvg_status status);

/* For a call without a handle or a stream: if *device is still the CPU and the mat is in device
 * memory, makes it that memory's GPU. */
cvg_status cvg_follow_memory(const char *name, const cvg_mat *mat, int *device);

/* Refuses device memory that the call's device cannot reach. Takes an empty mat. */
cvg_status cvg_call_check_memory(cvg_call *call, const char *name, const cvg_mat *mat);

/* Gives a view of `mat` that the device can read, with its parent as far as `reach`. It is a copy
 * in the slot if `mat` is on the host, or if writing `output` (may be null) would change it. */
cvg_status cvg_call_input(cvg_call *call, int slot, const cvg_mat *mat, cvg_size reach,
                          const cvg_mat *output, cvg_mat *view);

/* A whole image in the slot, with the size and type of `mat`. */
cvg_status cvg_call_scratch_like(cvg_call *call, int slot, const cvg_mat *mat, cvg_mat *view);

/* Gives a view for the device to write; cvg_call_deliver then gets its pixels to `mat`. */
cvg_status cvg_call_output(cvg_call *call, int slot, const cvg_mat *mat, cvg_mat *view);
cvg_status cvg_call_deliver(cvg_call *call, const cvg_mat *view, const cvg_mat *mat);

#endif
