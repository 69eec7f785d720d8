#include "core/call.h"

#include "core/common.h"
#include "core/cuda_runtime_seam.h"
#include "core/device.h"
#include "core/mat.h"
#include "core/status.h"
#include "opencv/seam.h"

cvg_status cvg_call_begin(cvg_call *call, int device, cvg_stream *stream)
{
    *call = (cvg_call){stream, device != CVG_DEVICE_CPU, !stream, CVG_DEVICE_CPU, 1, 0};
    if (!stream)
        CVG_TRY(cvg_stream_of_thread(device, &call->stream));
    else if (stream->device != device)
        return CVG_FAIL(CVG_ERROR_DEVICE, "stream is on %s, but the work is for %s",
                        cvg_name_device(stream->device).text, cvg_name_device(device).text);
    return cvg_device_enter(device, &call->previous_gpu);
}

cvg_status cvg_call_end(cvg_call *call, cvg_status status)
{
    /* Half a job may be queued, and no event follows it for a result's destruction to wait on. */
    if (call->on_gpu && (call->must_wait || status == CVG_ERROR_MEMORY)) {
        const int error = cvg_cuda_stream_wait(call->stream->cuda);
        if (status == CVG_OK)
            status = cvg_from_cuda(error, "waiting for the result");
    }
    cvg_device_leave(call->previous_gpu);
    return status;
}

static bool in_device_memory(const cvg_mat *mat)
{
    return mat->data && mat->memory == CVG_MEMORY_DEVICE;
}

/* A kernel that read a host pointer would end the CUDA context, so ask before launching. */
static cvg_status locate(const char *name, const cvg_mat *mat, int *gpu)
{
    CVG_TRY(cvg_from_cuda(cvg_cuda_locate(mat->data, gpu), "locating device memory"));
    if (*gpu == CVG_DEVICE_CPU)
        return CVG_FAIL(CVG_ERROR_DEVICE,
                        "%s is declared as device memory, but %p is an address of the host", name,
                        mat->data);
    return CVG_OK;
}

cvg_status cvg_follow_memory(const char *name, const cvg_mat *mat, int *device)
{
    if (*device != CVG_DEVICE_CPU || !in_device_memory(mat))
        return CVG_OK;
    CVG_TRY(locate(name, mat, device));
    return *device == CVG_DEVICE_AUTO ? cvg_device_resolve(*device, device) : CVG_OK;
}

cvg_status cvg_call_check_memory(cvg_call *call, const char *name, const cvg_mat *mat)
{
    if (!in_device_memory(mat))
        return CVG_OK;
    if (!call->on_gpu)
        return CVG_FAIL(CVG_ERROR_DEVICE, "%s is in device memory, but the work is for the CPU",
                        name);
    /* CUDA maps a GPU's memory in granules of 2 MiB, so a batch of crops needs few questions. */
    const uintptr_t granule = ((uintptr_t)mat->data >> 21) + 1;
    if (granule == call->known_granule)
        return CVG_OK;
    int gpu;
    CVG_TRY(locate(name, mat, &gpu));
    if (gpu == call->stream->device)
        call->known_granule = granule;
    if (gpu != CVG_DEVICE_AUTO && gpu != call->stream->device)
        return CVG_FAIL(CVG_ERROR_DEVICE, "%s is on GPU %d, but the work is for GPU %d", name, gpu,
                        call->stream->device);
    return CVG_OK;
}

static bool out_of_reach(const cvg_call *call, const cvg_mat *mat)
{
    return call->on_gpu && mat->memory != CVG_MEMORY_DEVICE;
}

cvg_status cvg_call_scratch_like(cvg_call *call, int slot, const cvg_mat *mat, cvg_mat *view)
{
    *view = (cvg_mat){.step = cvg_align(cvg_mat_row_bytes(mat), 32),
                      .rows = mat->rows,
                      .cols = mat->cols,
                      .depth = mat->depth,
                      .channels = mat->channels,
                      .memory = call->on_gpu ? CVG_MEMORY_DEVICE : CVG_MEMORY_HOST};
    return cvg_stream_scratch(call->stream, slot, view->step * view->rows, &view->data);
}

cvg_status cvg_call_deliver(cvg_call *call, const cvg_mat *view, const cvg_mat *mat)
{
    if (view->data == mat->data)
        return CVG_OK;
    if (!call->on_gpu)
        return cvg_from_opencv(cvg_opencv_copy(view, mat), "copying a mat");
    call->must_wait |= mat->memory == CVG_MEMORY_HOST;
    return cvg_from_cuda(cvg_cuda_copy(view, mat, call->stream->cuda), "copying a mat");
}

cvg_status cvg_call_input(cvg_call *call, int slot, const cvg_mat *mat, cvg_size reach,
                          const cvg_mat *output, cvg_mat *view)
{
    const cvg_mat needed = cvg_mat_surroundings(mat, reach);
    *view = *mat;
    if (!out_of_reach(call, mat) && !(output && cvg_mat_overlap(&needed, output)))
        return CVG_OK;
    cvg_mat copy;
    CVG_TRY(cvg_call_scratch_like(call, slot, &needed, &copy));
    *view =
        cvg_mat_area(&copy, (cvg_rect){mat->parent.left - needed.parent.left,
                                       mat->parent.top - needed.parent.top, mat->cols, mat->rows});
    return cvg_call_deliver(call, &needed, &copy);
}

cvg_status cvg_call_output(cvg_call *call, int slot, const cvg_mat *mat, cvg_mat *view)
{
    *view = *mat;
    return out_of_reach(call, mat) ? cvg_call_scratch_like(call, slot, mat, view) : CVG_OK;
}
