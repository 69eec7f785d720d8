/* The CUDA runtime, as the C sources see it. */
#include <stdio.h>

#include "core/cuda_seam.h"

struct relaxed_capture {
    const int mode = cvg_cuda_relax_capture();

    ~relaxed_capture()
    {
        cvg_cuda_restore_capture(mode);
    }
};

/* For a question whose failure is an answer. */
static bool succeeds(cudaError_t error)
{
    if (error)
        cvg_cuda_forget_error();
    return !error;
}

bool cvg_cuda_means_no_gpu(int error)
{
    switch (error) {
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
    case cudaErrorNoDevice:
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
        return true;
    default:
        return false;
    }
}

cvg_status cvg_cuda_status(int error)
{
    if (error == cudaErrorMemoryAllocation)
        return CVG_ERROR_MEMORY;
    return cvg_cuda_means_no_gpu(error) || error == cudaErrorInvalidDevice ? CVG_ERROR_DEVICE
                                                                           : CVG_ERROR_CUDA;
}

const char *cvg_cuda_error_text(int error)
{
    switch (error) {
    case cudaErrorInsufficientDriver:
        return "the NVIDIA driver is missing, or too old for this build's CUDA version";
    case cudaErrorNoKernelImageForDevice:
        return "this build has no code for the GPU's architecture";
    case cudaErrorInitializationError:
        return "it cannot start, as in a fork of a process that had started it";
    default:
        return cudaGetErrorString((cudaError_t)error);
    }
}

int cvg_cuda_version(void)
{
    return CUDART_VERSION;
}

void cvg_cuda_forget_error(void)
{
    cudaGetLastError();
}

int cvg_cuda_count(int *count)
{
    return cudaGetDeviceCount(count);
}

int cvg_cuda_describe(int gpu, cvg_gpu_info *info)
{
    cudaDeviceProp properties;
    const cudaError_t error = cudaGetDeviceProperties(&properties, gpu);
    if (error)
        return error;
    snprintf(info->name, sizeof info->name, "%s", properties.name);
    info->compute_capability = 10 * properties.major + properties.minor;
    info->multiprocessors = properties.multiProcessorCount;
    info->memory_bytes = properties.totalGlobalMem;
    return cudaSuccess;
}

int cvg_cuda_current(int *gpu)
{
    return cudaGetDevice(gpu);
}

int cvg_cuda_locate(const void *address, int *gpu)
{
    cudaPointerAttributes attributes;
    const cudaError_t error = cudaPointerGetAttributes(&attributes, address);
    if (error)
        return error;
    if (attributes.type == cudaMemoryTypeDevice)
        *gpu = attributes.device;
    else if (attributes.type != cudaMemoryTypeUnregistered && attributes.devicePointer == address)
        *gpu = CVG_DEVICE_AUTO; /* managed, or mapped from the host */
    else
        *gpu = CVG_DEVICE_CPU;
    return cudaSuccess;
}

int cvg_cuda_allocate(cvg_mat *mat)
{
    mat->step = cvg_mat_row_bytes(mat);
    if (mat->memory == CVG_MEMORY_PINNED)
        return cudaMallocHost(&mat->data, mat->step * mat->rows);
    if (mat->rows == 1 || mat->cols == 1)
        return cudaMalloc(&mat->data, mat->step * mat->rows);
    return cudaMallocPitch(&mat->data, &mat->step, mat->step, mat->rows);
}

void cvg_cuda_free(void *data, cvg_memory memory)
{
    succeeds(memory == CVG_MEMORY_PINNED ? cudaFreeHost(data) : cudaFree(data));
}

bool cvg_cuda_has_pool(void)
{
    int gpu, supported;
    return succeeds(cudaGetDevice(&gpu)) &&
           succeeds(cudaDeviceGetAttribute(&supported, cudaDevAttrMemoryPoolsSupported, gpu)) &&
           supported;
}

int cvg_cuda_pool_allocate(void **data, size_t bytes, void *stream)
{
    const relaxed_capture relaxed;
    return cudaMallocAsync(data, bytes, (cudaStream_t)stream);
}

int cvg_cuda_pool_free(void *data, void *stream)
{
    const relaxed_capture relaxed;
    return cudaFreeAsync(data, (cudaStream_t)stream);
}

int cvg_cuda_pin(void *pages, size_t bytes)
{
    const relaxed_capture relaxed;
    cudaPointerAttributes attributes;
    const cudaError_t error = cudaPointerGetAttributes(&attributes, pages);
    if (error || attributes.type == cudaMemoryTypeHost)
        return error;
    return cudaHostRegister(pages, bytes, cudaHostRegisterPortable | cudaHostRegisterMapped);
}

int cvg_cuda_copy(const cvg_mat *src, const cvg_mat *dst, void *stream)
{
    return cudaMemcpy2DAsync(dst->data, dst->step, src->data, src->step, cvg_mat_row_bytes(src),
                             src->rows, cudaMemcpyDefault, (cudaStream_t)stream);
}

int cvg_cuda_copy_bytes(const void *src, void *dst, size_t bytes, void *stream)
{
    return cudaMemcpyAsync(dst, src, bytes, cudaMemcpyDefault, (cudaStream_t)stream);
}

int cvg_cuda_zero(void *data, size_t bytes, void *stream)
{
    return cudaMemsetAsync(data, 0, bytes, (cudaStream_t)stream);
}

int cvg_cuda_zero_mat(const cvg_mat *mat, void *stream)
{
    return cudaMemset2DAsync(mat->data, mat->step, 0, cvg_mat_row_bytes(mat), mat->rows,
                             (cudaStream_t)stream);
}

void *cvg_cuda_thread_stream(void)
{
    return cudaStreamPerThread;
}

bool cvg_cuda_is_default_stream(void *stream)
{
    return !stream || stream == cudaStreamLegacy || stream == cudaStreamPerThread;
}

int cvg_cuda_stream_create(void **stream)
{
    cudaStream_t made = nullptr;
    const cudaError_t error = cudaStreamCreate(&made);
    *stream = made;
    return error;
}

int cvg_cuda_side_stream_create(int priority, void **stream)
{
    cudaStream_t made = nullptr;
    const cudaError_t error = cudaStreamCreateWithPriority(&made, cudaStreamNonBlocking, priority);
    *stream = made;
    return error;
}

int cvg_cuda_stream_priority(void *stream, int *priority)
{
    return cudaStreamGetPriority((cudaStream_t)stream, priority);
}

int cvg_cuda_stream_follow(void *stream, void *event)
{
    return cudaStreamWaitEvent((cudaStream_t)stream, (cudaEvent_t)event);
}

bool cvg_cuda_stream_is_captured(void *stream)
{
    cudaStreamCaptureStatus status;
    return succeeds(cudaStreamIsCapturing((cudaStream_t)stream, &status)) &&
           status != cudaStreamCaptureStatusNone;
}

bool cvg_cuda_stream_is_idle(void *stream)
{
    const relaxed_capture relaxed;
    return succeeds(cudaStreamQuery((cudaStream_t)stream));
}

int cvg_cuda_stream_wait(void *stream)
{
    const relaxed_capture relaxed;
    return cudaStreamSynchronize((cudaStream_t)stream);
}

void cvg_cuda_stream_destroy(void *stream)
{
    cudaStreamDestroy((cudaStream_t)stream);
}

int cvg_cuda_event_create(void **event)
{
    cudaEvent_t made = nullptr;
    const cudaError_t error = cudaEventCreateWithFlags(&made, cudaEventDisableTiming);
    *event = made;
    return error;
}

int cvg_cuda_event_record(void *event, void *stream)
{
    return cudaEventRecord((cudaEvent_t)event, (cudaStream_t)stream);
}

int cvg_cuda_event_record_in_replays(void *event, void *stream)
{
    return cudaEventRecordWithFlags((cudaEvent_t)event, (cudaStream_t)stream,
                                    cudaEventRecordExternal);
}

int cvg_cuda_event_poll(void *event, bool *done)
{
    const relaxed_capture relaxed;
    const cudaError_t error = cudaEventQuery((cudaEvent_t)event);
    *done = error == cudaSuccess;
    if (error != cudaErrorNotReady)
        return error;
    cvg_cuda_forget_error();
    return cudaSuccess;
}

int cvg_cuda_event_wait(void *event)
{
    const relaxed_capture relaxed;
    return cudaEventSynchronize((cudaEvent_t)event);
}

void cvg_cuda_event_destroy(void *event)
{
    cudaEventDestroy((cudaEvent_t)event);
}
