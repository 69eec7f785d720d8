/* cvgpu info */
#include <stdio.h>
#include <stdlib.h>

#include "cli/cli.h"

int run_info(const arguments *args)
{
    const cvg_build_info build = cvg_get_build_info();
    printf("cvgpu %s\n", build.version);
    printf("OpenCV %s, %s CUDA\n", build.opencv_version,
           build.opencv_has_cuda ? "with" : "without");
    if (build.cuda_version)
        printf("CUDA %d.%d\n", build.cuda_version / 1000, build.cuda_version % 1000 / 10);
    else
        puts("Built without nvcc: the CPU path alone");

    /* Asking about a GPU 0 that is not there gives the reason. */
    for (int number = 0; number == 0 || number < cvg_gpu_count(); number++) {
        cvg_gpu_info gpu;
        if (cvg_gpu_get_info(number, &gpu) != CVG_OK)
            printf("GPU: %s\n", cvg_last_error());
        else
            printf("GPU %d: %s, sm_%d, %d multiprocessors, %zu MiB\n", number, gpu.name,
                   gpu.compute_capability, gpu.multiprocessors, gpu.memory_bytes >> 20);
    }

    int device = args->device;
    const char *reason = "--device says so";
    cvg_stream *stream = nullptr; /* to see that a chosen GPU works */
    const int status =
        exit_status_of_creation(device == CVG_DEVICE_AUTO ? cvg_auto_device(&device, &reason)
                                                          : cvg_stream_create(device, &stream));
    cvg_stream_destroy(stream);
    if (status == EXIT_SUCCESS && device == CVG_DEVICE_CPU)
        printf("Jobs run on the CPU\nReason: %s\n", reason);
    else if (status == EXIT_SUCCESS)
        printf("Jobs run on GPU %d\nReason: %s\n", device, reason);
    return status;
}
