/* Which device a call is for, and whether that device can reach its mats. */
#include "core/call.h"
#include "core/cuda_seam.h"
#include "core/device.h"
#include "core/host_work.h"

static bool in_device_memory(const cvg_mat *mat)
{
    return mat->data && mat->memory == CVG_MEMORY_DEVICE;
}

/* A kernel that read a host pointer would end the CUDA context, so ask before launching. */
static cvg_status locate(const char *name, const cvg_mat *mat, int *gpu)
{
    CVG_TRY(cvg_check_not_forked());
    CVG_TRY(cvg_from_cuda(cvg_cuda_locate(mat->data, gpu), "locating device memory"));
    if (*gpu == CVG_DEVICE_CPU)
        return CVG_FAIL(CVG_ERROR_DEVICE,
                        "%s is declared as device memory, but %p is an address of the host", name,
                        mat->data);
    return CVG_OK;
}

static cvg_status follow_mats(const char *name, const cvg_mat *mats, int count, int *device)
{
    for (int i = 0; i < count && *device == CVG_DEVICE_CPU; i++)
        if (in_device_memory(&mats[i])) {
            CVG_TRY(cvg_mat_check_alive(name, &mats[i], 0));
            CVG_TRY(locate(name, &mats[i], device));
        }
    return *device == CVG_DEVICE_AUTO ? cvg_gpu_for_memory(device) : CVG_OK;
}

cvg_status cvg_gpu_of_mat(const char *name, const cvg_mat *mat, int *gpu)
{
    *gpu = mat->data ? CVG_DEVICE_CPU : CVG_DEVICE_AUTO;
    return follow_mats(name, mat, 1, gpu);
}

cvg_status cvg_find_device(const cvg_request *request, const cvg_stream *stream, int *device)
{
    const cvg_operation *const operation = request->operation;
    const int outputs = request->count * request->outputs_each;
    *device = stream ? stream->context.device : CVG_DEVICE_CPU;
    CVG_TRY(follow_mats(operation->input_name, request->inputs,
                        request->count * request->inputs_each, device));
    CVG_TRY(follow_mats(operation->output_name, request->outputs, outputs, device));
    for (int i = 0; i < outputs && *device == CVG_DEVICE_CPU; i++)
        if (cvg_output_or_shape(request, i).memory == CVG_MEMORY_DEVICE)
            CVG_TRY(cvg_gpu_for_memory(device));
    return CVG_OK;
}

static cvg_status check_device_mat(cvg_call *call, const char *name, const cvg_mat *mat)
{
    if (!call->on_gpu)
        return CVG_FAIL(CVG_ERROR_DEVICE, "%s is in device memory, but the work is for the CPU",
                        name);
    /* CUDA maps a GPU's memory in granules of 2 MiB, so a batch of crops needs few questions. */
    const uintptr_t granule = ((uintptr_t)mat->data >> 21) + 1;
    if (granule == call->known_granule)
        return CVG_OK;
    int gpu;
    CVG_TRY(locate(name, mat, &gpu));
    if (gpu == call->stream->context.device)
        call->known_granule = granule;
    else if (gpu != CVG_DEVICE_AUTO)
        return CVG_FAIL(CVG_ERROR_DEVICE, "%s is on GPU %d, but the work is for GPU %d", name, gpu,
                        call->stream->context.device);
    return CVG_OK;
}

static cvg_status check_mats(cvg_call *call, const char *name, const cvg_mat *mats, int each)
{
    const int frames = call->request->count;
    for (int i = 0; i < frames * each; i++) {
        cvg_status status = cvg_mat_check_alive(name, &mats[i], call->stream->context.id);
        if (status == CVG_OK && in_device_memory(&mats[i]))
            status = check_device_mat(call, name, &mats[i]);
        if (status != CVG_OK)
            return cvg_about_frame(cvg_about_mat(status, name, i % each, each), i / each, frames);
    }
    return CVG_OK;
}

cvg_status cvg_check_memory(cvg_call *call)
{
    const cvg_request *const request = call->request;
    const cvg_operation *const operation = request->operation;
    CVG_TRY(check_mats(call, operation->input_name, request->inputs, request->inputs_each));
    return check_mats(call, operation->output_name, request->outputs, request->outputs_each);
}
