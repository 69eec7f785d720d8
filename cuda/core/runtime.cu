/* The CUDA runtime, as the C sources see it. */
#include <stdio.h>

#include "core/cuda_runtime_seam.h"

cvg_status cvg_cuda_status(int error)
{
    switch (error) {
    case cudaErrorMemoryAllocation:
        return CVG_ERROR_MEMORY;
    case cudaErrorInsufficientDriver:
    case cudaErrorNoDevice:
    case cudaErrorInvalidDevice:
    case cudaErrorNoKernelImageForDevice:
        return CVG_ERROR_DEVICE;
    default:
        return CVG_ERROR_CUDA;
    }
}

const char *cvg_cuda_error_text(int error)
{
    if (error == cudaErrorInsufficientDriver)
        return "the NVIDIA driver is missing, or too old for this build's CUDA version";
    return cudaGetErrorString((cudaError_t)error);
}

int cvg_cuda_version(int *version)
{
    *version = CUDART_VERSION;
    return cudaSuccess;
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

int cvg_cuda_select(int gpu)
{
    return cudaSetDevice(gpu);
}

static __global__ void probe_kernel()
{
}

int cvg_cuda_probe(void)
{
    cudaFuncAttributes attributes;
    const cudaError_t error = cudaFuncGetAttributes(&attributes, probe_kernel);
    if (error)
        cvg_cuda_forget_error();
    return error;
}

int cvg_cuda_wait_for_gpu(void)
{
    return cudaDeviceSynchronize();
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

void cvg_cuda_free(void *data)
{
    cudaPointerAttributes attributes;
    if (cudaPointerGetAttributes(&attributes, data))
        return;
    if (attributes.type == cudaMemoryTypeHost)
        cudaFreeHost(data);
    else
        cudaFree(data);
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

int cvg_cuda_stream_create(void **stream)
{
    cudaStream_t made = NULL;
    const cudaError_t error = cudaStreamCreate(&made);
    *stream = made;
    return error;
}

int cvg_cuda_lane_create(void *parent, void **lane)
{
    int priority;
    cudaStream_t made = NULL;
    cudaError_t error = cudaStreamGetPriority((cudaStream_t)parent, &priority);
    if (!error)
        error = cudaStreamCreateWithPriority(&made, cudaStreamNonBlocking, priority);
    *lane = made;
    return error;
}

int cvg_cuda_stream_follow(void *stream, void *event)
{
    return cudaStreamWaitEvent((cudaStream_t)stream, (cudaEvent_t)event);
}

int cvg_cuda_stream_capturing(void *stream, bool *capturing)
{
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    const cudaError_t error = cudaStreamIsCapturing((cudaStream_t)stream, &status);
    *capturing = status != cudaStreamCaptureStatusNone;
    return error;
}

int cvg_cuda_stream_wait(void *stream)
{
    return cudaStreamSynchronize((cudaStream_t)stream);
}

void cvg_cuda_stream_destroy(void *stream)
{
    cudaStreamDestroy((cudaStream_t)stream);
}

int cvg_cuda_event_create(void **event)
{
    cudaEvent_t made = NULL;
    const cudaError_t error = cudaEventCreateWithFlags(&made, cudaEventDisableTiming);
    *event = made;
    return error;
}

int cvg_cuda_event_record(void *event, void *stream)
{
    bool capturing;
    const int error = cvg_cuda_stream_capturing(stream, &capturing);
    if (error)
        return error;
    return cudaEventRecordWithFlags((cudaEvent_t)event, (cudaStream_t)stream,
                                    capturing ? cudaEventRecordExternal : cudaEventRecordDefault);
}

int cvg_cuda_event_mark(void *event, void *stream)
{
    return cudaEventRecord((cudaEvent_t)event, (cudaStream_t)stream);
}

int cvg_cuda_event_poll(void *event, bool *done)
{
    const cudaError_t error = cudaEventQuery((cudaEvent_t)event);
    *done = error == cudaSuccess;
    if (error != cudaErrorNotReady)
        return error;
    cvg_cuda_forget_error();
    return cudaSuccess;
}

int cvg_cuda_event_wait(void *event)
{
    return cudaEventSynchronize((cudaEvent_t)event);
}

void cvg_cuda_event_destroy(void *event)
{
    cudaEventDestroy((cudaEvent_t)event);
}
