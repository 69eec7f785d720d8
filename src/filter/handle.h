#ifndef CVG_FILTER_HANDLE_H
#define CVG_FILTER_HANDLE_H

#include "core/buffer.h"
#include "filter/plan.h"
#include "opencv/seam.h"

struct cvg_filter {
    cvg_filter_params params;     /* with the device resolved */
    cvg_opencv_kernel cpu_kernel; /* as the caller described it */
    cvg_filter_plan plan;         /* all but the mats */
    cvg_buffer gpu_taps;
    float taps[];
};

#endif
