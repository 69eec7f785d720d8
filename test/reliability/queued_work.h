/* For the tests of work that is still queued on a GPU: warm jobs, a gate, and graphs. */
#ifndef CVG_TEST_QUEUED_WORK_H
#define CVG_TEST_QUEUED_WORK_H

#include <stdatomic.h>

#include <cuda_runtime_api.h>

#include "reliability/suites.h"

#define EXPECT_CUDA(name, call)                                                                    \
    do {                                                                                           \
        const cudaError_t error = (call);                                                          \
        EXPECT(!error, "%s: %s: %s", name, #call, cudaGetErrorString(error));                      \
    } while (0)

/* A job whose stream and outputs have been through scene 0. */
typedef struct warm_job {
    job opened;
    cvg_stream *stream;
    cvg_mat first, next;
    uint64_t first_digest, next_digest;
    results out;
} warm_job;

/* It borrows the CUDA stream, unless that is null. */
warm_job warm_up(int index, cudaStream_t borrowed);
void finish(warm_job *warm);

/* The gate holds a stream back until somebody waits for the GPU. If nobody is seen to, it gives
 * way after a while, so that a wait inside another CUDA call fails the test instead of hanging. */
extern atomic_bool gate_is_open, gate_gave_way, gate_was_passed;

void close_gate(const warm_job *warm);
void open_gate(void);

void begin_capture(const warm_job *warm);
/* Takes the status of what was captured, because the capture has to end before the test can. */
cudaGraphExec_t end_capture(const warm_job *warm, cvg_status status);
uint64_t digest_of_replay(warm_job *warm, cudaGraphExec_t replay);

#endif
