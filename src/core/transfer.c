/* Upload and download. */
#include "core/call.h"
#include "core/cuda_runtime_seam.h"
#include "core/mat.h"
#include "core/status.h"

static cvg_status copy(cvg_call *call, const cvg_mat *src, cvg_mat *dst, const cvg_mat *shape)
{
    CVG_TRY(cvg_call_check_memory(call, "src", src));
    CVG_TRY(cvg_call_check_memory(call, "dst", dst));
    CVG_TRY(cvg_mat_provide(dst, shape));
    cvg_mat from = *src;
    if (cvg_mat_overlap(src, dst))
        CVG_TRY(cvg_call_input(call, CVG_SLOT_INPUT, src, (cvg_size){0, 0}, dst, &from));
    return cvg_call_deliver(call, &from, dst);
}

static cvg_status transfer(const cvg_mat *src, cvg_mat *dst, cvg_memory memory, cvg_stream *stream)
{
    CVG_TRY(cvg_mat_check("src", src));
    cvg_mat shape = *src;
    shape.memory = memory;
    CVG_TRY(cvg_mat_check_output("dst", dst, &shape));

    int device = stream ? stream->device : CVG_DEVICE_CPU;
    CVG_TRY(cvg_follow_memory("src", src, &device));
    CVG_TRY(cvg_follow_memory("dst", dst, &device));
    if (device == CVG_DEVICE_CPU && !dst->data && memory == CVG_MEMORY_DEVICE)
        CVG_TRY(cvg_from_cuda(cvg_cuda_current(&device), "looking for a GPU to upload to"));

    cvg_call call;
    CVG_TRY(cvg_call_begin(&call, device, stream));
    return cvg_call_end(&call, copy(&call, src, dst, &shape));
}

cvg_status cvg_mat_upload(const cvg_mat *src, cvg_mat *dst, cvg_stream *stream)
{
    return transfer(src, dst, CVG_MEMORY_DEVICE, stream);
}

cvg_status cvg_mat_download(const cvg_mat *src, cvg_mat *dst, cvg_stream *stream)
{
    return transfer(src, dst, CVG_MEMORY_HOST, stream);
}
