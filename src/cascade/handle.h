#ifndef CVG_CASCADE_HANDLE_H
#define CVG_CASCADE_HANDLE_H

#include <cvgpu/cascade.h>

#include "cascade/model.h"
#include "core/buffer.h"

struct cvg_cascade {
    int device;
    cvg_model on_host, on_device; /* the same for the CPU */
    cvg_buffer host_memory, gpu_memory;
};

#endif
