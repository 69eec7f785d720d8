/* Equalising a grey frame's histogram, with the bits of cv::equalizeHist. */
#ifndef CVG_IMAGE_EQUALIZE_H
#define CVG_IMAGE_EQUALIZE_H

#include <stdint.h>

#include "core/cuda_seam.h"

CVG_BEGIN_C

constexpr size_t CVG_HISTOGRAM_BYTES = 256 * sizeof(uint64_t);

typedef struct cvg_equalize_plan {
    cvg_mat src, dst; /* they may be the same */
    unsigned long long *histogram;
} cvg_equalize_plan;

struct cvg_task;

cvg_status cvg_plan_equalize(struct cvg_task *task, const cvg_mat *src, const cvg_mat *dst,
                             cvg_equalize_plan *plan);
cvg_status cvg_equalize(const struct cvg_task *task, const cvg_equalize_plan *plan);
CVG_GPU_ONLY int cvg_launch_equalize(const cvg_equalize_plan *plan, void *stream);

CVG_END_C

#endif
