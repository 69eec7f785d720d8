#include "image/colour.h"

#include "core/operation.h"
#include "opencv/seam.h"

cvg_status cvg_convert_colour(const cvg_task *task, const cvg_mat *colour, const cvg_mat *converted)
{
    if (task->on_gpu)
        return cvg_from_cuda(cvg_launch_convert(colour, converted, task->cuda),
                             "converting colour");
    return cvg_from_opencv(cvg_opencv_grey(colour, converted), "converting colour");
}
