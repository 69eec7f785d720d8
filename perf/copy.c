/* The floor: as many bytes as the larger frame has, in one run, from device to device. */
#include <cuda_runtime_api.h>

#include "perf.h"

static void *create(const job *work, cvg_stream *stream)
{
    return !moves_like_a_copy(work) ? NULL : stream;
}

/* From the start of the allocation, which is aligned even where the mat is not. */
static void *start_of(const job *work, const cvg_mat *mat)
{
    return cvg_mat_at(mat, -work->misaligned, 0);
}

static void run(void *stream, const job *work, frame_set *mats)
{
    const cvg_mat *const larger = larger_mat(work, mats);
    cudaMemcpyAsync(start_of(work, mats->twin.data ? &mats->twin : &mats->result),
                    start_of(work, larger), cvg_mat_row_bytes(larger) * larger->rows,
                    cudaMemcpyDeviceToDevice, cvg_stream_cuda(stream));
}

static void destroy(void *stream)
{
    (void)stream;
}

const contender device_copy = {create, run, destroy};
