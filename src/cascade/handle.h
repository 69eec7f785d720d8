#ifndef CVG_CASCADE_HANDLE_H
#define CVG_CASCADE_HANDLE_H

#include <cvgpu/cascade.h>

#include "cascade/scan.h"
#include "core/buffer.h"
#include "core/constants.h"
#include "core/engine.h"

struct cvg_cascade {
    int device;
    cvg_model on_host, on_device; /* the same for the CPU */
    cvg_buffer host_memory;
    cvg_constants *gpu_memory;
};

/* The scan of one group of levels. */
typedef struct cvg_cascade_plan {
    const cvg_model *model;
    cvg_mat grey;
    cvg_level_group group;
    cvg_scan_output out;
    void *scratch;
} cvg_cascade_plan;

extern const cvg_engine cvg_cascade_engines[];

#endif
