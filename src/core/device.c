#include "core/device.h"

#include <stdio.h>

#include "core/cuda_seam.h"
#include "core/sized_struct.h"
#include "core/status.h"
#include "opencv/seam.h"

int cvg_gpu_count(void)
{
    int count = 0;
    return cvg_cuda_count(&count) ? 0 : count;
}

static cvg_status check_gpu_number(int gpu)
{
    int count = 0;
    const int error = cvg_cuda_count(&count);
    if (error)
        return CVG_FAIL(CVG_ERROR_DEVICE, "there is no GPU %d: %s", gpu,
                        cvg_cuda_error_text(error));
    if (gpu < 0 || gpu >= count)
        return CVG_FAIL(CVG_ERROR_DEVICE, "there is no GPU %d: the GPUs are 0 to %d", gpu,
                        count - 1);
    return CVG_OK;
}

CVG_ENDS_WITH(cvg_gpu_info, memory_bytes);

cvg_status cvg_gpu_query_info(int gpu, cvg_gpu_info *info)
{
    CVG_REQUIRE(info);
    CVG_TRY(check_gpu_number(gpu));
    cvg_gpu_info ours = {.struct_size = sizeof ours};
    CVG_TRY(cvg_from_cuda(cvg_cuda_describe(gpu, &ours), "asking about a GPU"));
    return cvg_fill_struct("info", info, &ours);
}

CVG_ENDS_WITH(cvg_build_info, cuda_version);

cvg_status cvg_query_build_info(cvg_build_info *info)
{
    const cvg_build_info ours = {sizeof ours, CVG_VERSION, cvg_opencv_version(),
                                 cvg_opencv_has_cuda(), cvg_cuda_version()};
    return cvg_fill_struct("info", info, &ours);
}

cvg_status cvg_device_resolve(int wanted, int *device)
{
    *device = wanted;
    if (wanted == CVG_DEVICE_CPU)
        return CVG_OK;
    if (wanted == CVG_DEVICE_AUTO) {
        if (cvg_cuda_current(device) || cvg_cuda_probe())
            *device = CVG_DEVICE_CPU;
        return CVG_OK;
    }
    CVG_TRY(check_gpu_number(wanted));
    int previous;
    cvg_status status = cvg_device_enter(wanted, &previous);
    if (status == CVG_OK)
        status = cvg_from_cuda(cvg_cuda_probe(), "loading the kernels");
    cvg_device_leave(previous);
    return status;
}

cvg_status cvg_device_enter(int device, int *previous)
{
    *previous = CVG_DEVICE_CPU;
    if (device == CVG_DEVICE_CPU)
        return CVG_OK;
    int current;
    CVG_TRY(cvg_from_cuda(cvg_cuda_current(&current), "asking for the current GPU"));
    if (current == device)
        return CVG_OK;
    *previous = current;
    return cvg_from_cuda(cvg_cuda_select(device), "selecting a GPU");
}

void cvg_device_leave(int previous)
{
    if (previous != CVG_DEVICE_CPU)
        cvg_cuda_select(previous);
}

cvg_device_name cvg_name_device(int device)
{
    cvg_device_name name = {"the CPU"};
    if (device != CVG_DEVICE_CPU)
        snprintf(name.text, sizeof name.text, "GPU %d", device);
    return name;
}
