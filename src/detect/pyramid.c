#include "detect/pyramid.h"

#include <math.h>

#include "core/call.h"
#include "core/status.h"
#include "opencv/seam.h"

void cvg_level_set_scale(cvg_level *level, cvg_size frame, float scale)
{
    level->scale = scale;
    level->width = (int)lrintf((float)frame.width / scale);
    level->height = (int)lrintf((float)frame.height / scale);
    /* Two divisions, as in cv::resize: one would round differently. */
    level->ratio_x = 1 / ((double)level->width / frame.width);
    level->ratio_y = 1 / ((double)level->height / frame.height);
}

cvg_status cvg_make_grey(const cvg_call *call, const cvg_mat *colour, const cvg_mat *grey)
{
    if (call->on_gpu)
        return cvg_from_cuda(cvg_launch_grey(colour, grey, call->stream->cuda), "making grey");
    return cvg_from_opencv(cvg_opencv_grey(colour, grey), "making grey");
}

cvg_status cvg_make_levels(const cvg_call *call, const cvg_mat *grey,
                           const cvg_pyramid_batch *batch)
{
    if (call->on_gpu)
        return cvg_from_cuda(cvg_launch_resize(grey, batch, call->stream->cuda), "resizing");
    for (int i = 0; i < batch->count; i++) {
        const cvg_level *const level = &batch->levels[i];
        const cvg_mat resized = {.data = batch->pixels + level->offset,
                                 .step = (size_t)cvg_level_pitch(level),
                                 .rows = level->height,
                                 .cols = level->width,
                                 .depth = CVG_8U,
                                 .channels = 1};
        CVG_TRY(cvg_from_opencv(cvg_opencv_resize_exact(grey, &resized), "resizing"));
    }
    return CVG_OK;
}
