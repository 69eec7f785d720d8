#include "image/equalize.h"

#include "core/operation.h"
#include "opencv/seam.h"

cvg_status cvg_plan_equalize(cvg_task *task, const cvg_mat *src, const cvg_mat *dst,
                             cvg_equalize_plan *plan)
{
    if (!task->on_gpu && (int64_t)src->rows * src->cols > INT32_MAX) /* OpenCV counts in an int */
        return CVG_FAIL(CVG_ERROR_LIMIT, "frame is %dx%d: the CPU equalises at most 2^31 pixels",
                        src->cols, src->rows);
    *plan = (cvg_equalize_plan){
        *src, *dst, task->on_gpu ? cvg_take_scratch(task, CVG_HISTOGRAM_BYTES) : nullptr};
    return CVG_OK;
}

cvg_status cvg_equalize(const cvg_task *task, const cvg_equalize_plan *plan)
{
    if (task->on_gpu)
        return cvg_from_cuda(cvg_launch_equalize(plan, task->cuda), "equalising");
    return cvg_from_opencv(cvg_opencv_equalize(&plan->src, &plan->dst), "equalising");
}
