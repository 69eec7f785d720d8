#include "core/host_work.h"

#include <math.h>

#include "core/device.h"
#include "core/status.h"
#include "opencv/seam.h"

/* Fitted to `perf/suite.py package`, which times each job on both devices, on 16 cores and an H200.
 */
constexpr double GPU_CALL_NANOSECONDS = 50e3;
constexpr double BYTES_A_NANOSECOND = 9; /* through pinned memory, with one thread */
constexpr double LEAST_NANOSECONDS_A_THREAD = 100e3;
constexpr double GAIN_OF_A_THREAD = 0.35;

static bool gpu_is_faster(cvg_host_work work)
{
    const double threads = cvg_opencv_threads();
    const double busy = fmin(threads, 1 + work.cpu_nanoseconds / LEAST_NANOSECONDS_A_THREAD);
    const double copying = fmin(fmin(threads, 8), 1 + work.copied_bytes / (2 << 20));
    return GPU_CALL_NANOSECONDS + work.copied_bytes / (BYTES_A_NANOSECOND * sqrt(copying)) <
           work.cpu_nanoseconds / (1 + GAIN_OF_A_THREAD * (busy - 1));
}

cvg_status cvg_device_for_host_work(int wanted, cvg_host_work work, int *device)
{
    if (wanted == CVG_DEVICE_AUTO && !cvg_environment_names_a_device() && !gpu_is_faster(work))
        wanted = CVG_DEVICE_CPU;
    return cvg_device_resolve(wanted, device);
}
