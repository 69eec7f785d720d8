/* Where work runs. A device is a GPU's number, counted from 0, or one of the values below. */
#ifndef CVGPU_DEVICE_H
#define CVGPU_DEVICE_H

#include <stdbool.h>
#include <stddef.h>

#include "status.h"

CVG_BEGIN_C

enum {
    CVG_DEVICE_CPU = -1,
    CVG_DEVICE_AUTO = -2 /* the thread's current GPU if the kernels run on it, else the CPU */
};

typedef struct cvg_gpu_info {
    size_t struct_size;
    char name[256];
    int compute_capability; /* 90 for 9.0 */
    int multiprocessors;
    size_t memory_bytes;
} cvg_gpu_info;

typedef struct cvg_build_info {
    size_t struct_size;
    const char *version;
    const char *opencv_version;
    bool opencv_has_cuda; /* if so, device mats come from GpuMat's allocator */
    int cuda_version;     /* 13000 for 13.0; 0 in a build with the CPU path alone */
} cvg_build_info;

/* 0 without a GPU, without a driver, or in a build with the CPU path alone. */
CVG_API int cvg_gpu_count(void);

CVG_API cvg_status cvg_gpu_query_info(int gpu, cvg_gpu_info *info);

static inline cvg_status cvg_gpu_get_info(int gpu, cvg_gpu_info *info)
{
    if (info)
        info->struct_size = sizeof *info;
    return cvg_gpu_query_info(gpu, info);
}

CVG_API cvg_status cvg_query_build_info(cvg_build_info *info);

static inline cvg_build_info cvg_get_build_info(void)
{
    cvg_build_info info = {sizeof info, "", "", false, 0};
    cvg_query_build_info(&info);
    return info;
}

CVG_END_C

#endif
