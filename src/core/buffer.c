#include "core/buffer.h"

#include <limits.h>
#include <stdint.h>

#include "core/common.h"
#include "core/cuda_runtime_seam.h"
#include "core/device.h"
#include "core/status.h"

cvg_status cvg_buffer_reserve(cvg_buffer *buffer, size_t size, cvg_memory memory)
{
    if (size <= buffer->size)
        return CVG_OK;
    cvg_buffer_release(buffer);

    /* A mat's sides are ints, so a large buffer is several long rows, used as one run of bytes.
     * The spare bytes are for a user's allocator that aligns less than the kernels need. */
    const size_t longest_row = (size_t)1 << 28;
    const size_t padded = size + CVG_BUFFER_ALIGNMENT;
    const size_t rows = padded / longest_row + 1;
    if (rows > INT_MAX)
        return cvg_out_of_memory("scratch");
    CVG_TRY(
        cvg_mat_create((int)rows, (int)(padded / rows + 1), CVG_8U, 1, memory, &buffer->storage));
    const uintptr_t address = (uintptr_t)buffer->storage.data;
    buffer->data =
        (char *)buffer->storage.data + (cvg_align(address, CVG_BUFFER_ALIGNMENT) - address);
    buffer->size = size;
    return CVG_OK;
}

cvg_status cvg_buffer_upload(cvg_buffer *buffer, int gpu, const void *bytes, size_t size)
{
    void *const stream = cvg_cuda_thread_stream();
    int previous;
    cvg_status status = cvg_device_enter(gpu, &previous);
    if (status == CVG_OK)
        status = cvg_buffer_reserve(buffer, size, CVG_MEMORY_DEVICE);
    if (status == CVG_OK)
        status = cvg_from_cuda(cvg_cuda_copy_bytes(bytes, buffer->data, size, stream), "uploading");
    if (status == CVG_OK)
        status = cvg_from_cuda(cvg_cuda_stream_wait(stream), "uploading");
    cvg_device_leave(previous);
    return status;
}

void cvg_buffer_release(cvg_buffer *buffer)
{
    cvg_mat_release(&buffer->storage);
    *buffer = (cvg_buffer){0};
}
