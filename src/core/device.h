/* Choosing a device, and working on it without disturbing the thread's current GPU. */
#ifndef CVG_CORE_DEVICE_H
#define CVG_CORE_DEVICE_H

#include <cvgpu/device.h>

/* Turns a caller's choice into the CPU or a usable GPU. */
cvg_status cvg_device_resolve(int wanted, int *device);

/* Makes a GPU current, and does nothing for the CPU. cvg_device_leave(*previous) undoes it, also
 * after a failure. */
cvg_status cvg_device_enter(int device, int *previous);
void cvg_device_leave(int previous);

typedef struct cvg_device_name {
    char text[16];
} cvg_device_name;

/* "the CPU" or "GPU 0", for messages. */
cvg_device_name cvg_name_device(int device);

#endif
