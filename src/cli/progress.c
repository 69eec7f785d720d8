#include "cli/progress.h"

#include <stdio.h>
#include <unistd.h>

#include <cvgpu/device.h>

static bool showing; /* under the lock of stderr */

void progress_show(long done, long total, long dropped, int device)
{
    if (!isatty(STDERR_FILENO))
        return;
    char of_total[32] = "";
    char device_name[32] = "the CPU";
    if (total >= done)
        snprintf(of_total, sizeof of_total, " of %ld", total);
    if (device != CVG_DEVICE_CPU)
        snprintf(device_name, sizeof device_name, "GPU %d", device);
    flockfile(stderr);
    fprintf(stderr, "\rframe %ld%s on %s\033[K", done, of_total, device_name);
    if (dropped)
        fprintf(stderr, ", %ld dropped", dropped);
    showing = true;
    funlockfile(stderr);
}

void progress_clear(void)
{
    flockfile(stderr);
    if (showing)
        fputs("\r\033[K", stderr);
    showing = false;
    funlockfile(stderr);
}
