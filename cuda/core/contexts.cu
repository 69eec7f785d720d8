/* Contexts, which only CUDA's driver API knows. The driver is looked up, not linked, so that the
 * library loads without one. Its errors have the numbers of the runtime's. */
#include <dlfcn.h>

#include <cuda.h>

#include "core/cuda_seam.h"

/* Through a second macro, since cuda.h adds versions to some names. */
#define TEXT_OF(name) #name
#define DRIVER(name) driver_function<decltype(&name), __LINE__>(TEXT_OF(name))

template <typename Function, int PLACE>
static Function driver_function(const char *name)
{
    static const auto found = (Function)dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
    return found ? found : [](auto...) { return CUDA_ERROR_STUB_LIBRARY; };
}

/* The runtime's own function would start a context on a thread that has none. */
int cvg_cuda_relax_capture(void)
{
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    DRIVER(cuThreadExchangeStreamCaptureMode)(&mode);
    return mode;
}

void cvg_cuda_restore_capture(int mode)
{
    auto earlier = (CUstreamCaptureMode)mode;
    DRIVER(cuThreadExchangeStreamCaptureMode)(&earlier);
}

/* Each context has a copy, which goes with it. Unlike a dead handle, an address is safe to ask
 * about, and CUDA gives no allocation's id a second time. */
static __device__ char witness;

static __global__ void probe_kernel()
{
}

int cvg_cuda_probe(void)
{
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, probe_kernel);
}

/* Asking for the id of no context is an error, which compute-sanitizer would show to users. */
uint64_t cvg_cuda_context_id(void)
{
    CUcontext current = nullptr;
    unsigned long long id;
    DRIVER(cuCtxGetCurrent)(&current);
    return !current || DRIVER(cuCtxGetId)(nullptr, &id) ? 0 : id + 1;
}

int cvg_cuda_context_gpu(void)
{
    int gpu;
    return cvg_cuda_context_id() && !cudaGetDevice(&gpu) ? gpu : CVG_DEVICE_CPU;
}

uint64_t cvg_cuda_allocation_id(const void *address)
{
    unsigned long long id = 0;
    CUpointer_attribute wanted = CU_POINTER_ATTRIBUTE_BUFFER_ID;
    void *answer = &id;
    return DRIVER(cuPointerGetAttributes)(1, &wanted, &answer, (CUdeviceptr)address) ? 0 : id;
}

int cvg_cuda_describe_context(cvg_context *context)
{
    const cudaError_t error = cudaGetSymbolAddress(&context->witness, witness);
    if (error)
        return error;
    context->witness_id = cvg_cuda_allocation_id(context->witness);
    context->id = cvg_cuda_context_id();
    return DRIVER(cuCtxGetCurrent)((CUcontext *)&context->handle);
}

/* The runtime keeps the context alive. cudaSetDevice would change the thread's GPU for good. */
int cvg_cuda_primary_context(int gpu, void **handle)
{
    CUdevice device;
    int error = cudaInitDevice(gpu, 0, 0);
    if (!error)
        error = DRIVER(cuDeviceGet)(&device, gpu);
    if (!error)
        error = DRIVER(cuDevicePrimaryCtxRetain)((CUcontext *)handle, device);
    return error ? error : (int)DRIVER(cuDevicePrimaryCtxRelease)(device);
}

int cvg_cuda_stream_context(void *stream, void **handle)
{
    return DRIVER(cuStreamGetCtx)((CUstream)stream, (CUcontext *)handle);
}

int cvg_cuda_push_context(void *handle)
{
    return DRIVER(cuCtxPushCurrent)((CUcontext)handle);
}

void cvg_cuda_pop_context(void)
{
    CUcontext left;
    DRIVER(cuCtxPopCurrent)(&left);
}

/* The driver comes first, since it needs no context. It refuses a dead one, which the runtime
 * renews. */
void cvg_cuda_pool_release(void *data)
{
    const int mode = cvg_cuda_relax_capture();
    if (DRIVER(cuMemFree)((CUdeviceptr)data) && cudaFree(data))
        cvg_cuda_forget_error();
    cvg_cuda_restore_capture(mode);
}
