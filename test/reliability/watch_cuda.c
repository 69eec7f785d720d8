/* The stand-ins for the CUDA runtime. */
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

#include <cuda_runtime_api.h>

#include "reliability/watch.h"

enum { MOST_KERNELS = 1024, MOST_PINNED = 1024 };

kernel_record kernel_records[MOST_KERNELS];
int kernel_count;
bool recording_launches;

size_t pool_bytes(void)
{
    cudaMemPool_t pool;
    uint64_t reserved = 0;
    if (!cudaDeviceGetMemPool(&pool, 0))
        cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &reserved);
    return reserved;
}

/* A refusal asks for far too much, so that CUDA fails as it really does. */
static const size_t too_many = (size_t)1 << 22;

WRAP(cudaMalloc);
cudaError_t watched_cudaMalloc(void **data, size_t size)
{
    return real_cudaMalloc(data, note_allocation(DEVICE_MEMORY, size) ? size : too_many * too_many);
}

WRAP(cudaMallocPitch);
cudaError_t watched_cudaMallocPitch(void **data, size_t *pitch, size_t width, size_t height)
{
    if (!note_allocation(DEVICE_MEMORY, width * height))
        width = height = too_many;
    return real_cudaMallocPitch(data, pitch, width, height);
}

WRAP(cudaMallocHost);
cudaError_t watched_cudaMallocHost(void **data, size_t size)
{
    return note_allocation(PINNED_MEMORY, size) ? real_cudaMallocHost(data, size)
                                                : cudaErrorMemoryAllocation;
}

WRAP(cudaMallocAsync);
cudaError_t watched_cudaMallocAsync(void **data, size_t size, cudaStream_t stream)
{
    return real_cudaMallocAsync(
        data, note_allocation(DEVICE_MEMORY, size) ? size : too_many * too_many, stream);
}

WRAP(cudaFreeAsync);
cudaError_t watched_cudaFreeAsync(void *data, cudaStream_t stream)
{
    note_release(DEVICE_MEMORY);
    return real_cudaFreeAsync(data, stream);
}

/* It calls the driver, which the linker does not see. */
void real_cvg_cuda_pool_release(void *data) __asm__("__real_cvg_cuda_pool_release");
void watched_cvg_cuda_pool_release(void *data) __asm__("__wrap_cvg_cuda_pool_release");
void watched_cvg_cuda_pool_release(void *data)
{
    note_release(DEVICE_MEMORY);
    real_cvg_cuda_pool_release(data);
}

/* The library keeps these pages for good, so they do not count as held. */
static void *pinned_pages[MOST_PINNED];
static atomic_int pinned_count;

void unpin_kept_pages(void)
{
    for (int i = 0; i < pinned_count && i < MOST_PINNED; i++)
        cudaHostUnregister(pinned_pages[i]);
}

WRAP(cudaHostRegister);
cudaError_t watched_cudaHostRegister(void *data, size_t size, unsigned flags)
{
    if (!note_allocation(PINNED_MEMORY, size))
        return cudaErrorMemoryAllocation;
    note_release(PINNED_MEMORY);
    const int index = pinned_count++;
    if (index < MOST_PINNED)
        pinned_pages[index] = data;
    return real_cudaHostRegister(data, size, flags);
}

WRAP(cudaFree);
cudaError_t watched_cudaFree(void *data)
{
    if (data)
        note_release(DEVICE_MEMORY);
    return real_cudaFree(data);
}

WRAP(cudaFreeHost);
cudaError_t watched_cudaFreeHost(void *data)
{
    note_release(PINNED_MEMORY);
    return real_cudaFreeHost(data);
}

WRAP(cudaStreamCreateWithPriority);
cudaError_t watched_cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority)
{
    return note_allocation(STREAM_OR_EVENT, 0)
               ? real_cudaStreamCreateWithPriority(stream, flags, priority)
               : cudaErrorMemoryAllocation;
}

WRAP(cudaStreamCreate);
cudaError_t watched_cudaStreamCreate(cudaStream_t *stream)
{
    return watched_cudaStreamCreateWithPriority(stream, cudaStreamDefault, 0);
}

WRAP(cudaStreamDestroy);
cudaError_t watched_cudaStreamDestroy(cudaStream_t stream)
{
    note_release(STREAM_OR_EVENT);
    return real_cudaStreamDestroy(stream);
}

WRAP(cudaEventCreateWithFlags);
cudaError_t watched_cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    return note_allocation(STREAM_OR_EVENT, 0) ? real_cudaEventCreateWithFlags(event, flags)
                                               : cudaErrorMemoryAllocation;
}

WRAP(cudaEventDestroy);
cudaError_t watched_cudaEventDestroy(cudaEvent_t event)
{
    note_release(STREAM_OR_EVENT);
    return real_cudaEventDestroy(event);
}

WRAP(cudaStreamSynchronize);
cudaError_t watched_cudaStreamSynchronize(cudaStream_t stream)
{
    note_wait();
    return real_cudaStreamSynchronize(stream);
}

WRAP(cudaEventSynchronize);
cudaError_t watched_cudaEventSynchronize(cudaEvent_t event)
{
    note_wait();
    return real_cudaEventSynchronize(event);
}

WRAP(cudaDeviceSynchronize);
cudaError_t watched_cudaDeviceSynchronize(void)
{
    note_wait();
    return real_cudaDeviceSynchronize();
}

WRAP(cudaLaunchKernelExC);
cudaError_t watched_cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel,
                                        void **arguments)
{
    for (int i = 0; recording_launches && i < kernel_count; i++) {
        kernel_record *const record = &kernel_records[i];
        struct cudaFuncAttributes attributes;
        if (record->address != kernel || cudaFuncGetAttributes(&attributes, kernel))
            continue;
        const size_t bytes = attributes.sharedSizeBytes + config->dynamicSmemBytes;
        record->launches++;
        if (bytes > record->most_shared_bytes)
            record->most_shared_bytes = bytes;
    }
    return real_cudaLaunchKernelExC(config, kernel, arguments);
}

unsigned error_of_counting, error_of_starting;

WRAP(cudaGetDeviceCount);
cudaError_t watched_cudaGetDeviceCount(int *count)
{
    *count = !error_of_counting;
    return error_of_counting || error_of_starting ? error_of_counting
                                                  : real_cudaGetDeviceCount(count);
}

WRAP(cudaGetDevice);
cudaError_t watched_cudaGetDevice(int *gpu)
{
    *gpu = 0;
    return error_of_starting ? cudaSuccess : real_cudaGetDevice(gpu);
}

WRAP(cudaInitDevice);
cudaError_t watched_cudaInitDevice(int gpu, unsigned device_flags, unsigned flags)
{
    return error_of_starting ? error_of_starting : real_cudaInitDevice(gpu, device_flags, flags);
}

/* nvcc's start-up code calls this for each kernel: see crt/host_runtime.h. */
typedef void registration(void **module, const char *address, char *device_function,
                          const char *name, int thread_limit, void *thread, void *block,
                          void *block_size, void *grid_size, int *warp_size);
registration real_register __asm__("__real___cudaRegisterFunction");
CVG_API registration watched_register __asm__("__wrap___cudaRegisterFunction");

void watched_register(void **module, const char *address, char *device_function, const char *name,
                      int thread_limit, void *thread, void *block, void *block_size,
                      void *grid_size, int *warp_size)
{
    if (kernel_count == MOST_KERNELS)
        abort();
    kernel_records[kernel_count++] = (kernel_record){address, name, 0, 0};
    real_register(module, address, device_function, name, thread_limit, thread, block, block_size,
                  grid_size, warp_size);
}
