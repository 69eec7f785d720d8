#include "image/pyramid.h"

#include "core/operation.h"
#include "opencv/seam.h"

cvg_level cvg_level_of_size(cvg_size frame, cvg_size size)
{
    const bool same = size.width == frame.width && size.height == frame.height;
    /* Two divisions, as in cv::resize: one would round differently. */
    return (cvg_level){.ratio_x = 1 / ((double)size.width / frame.width),
                       .ratio_y = 1 / ((double)size.height / frame.height),
                       .offset = same ? CVG_FRAME_ITSELF : 0,
                       .width = size.width,
                       .height = size.height};
}

size_t cvg_level_lay_out(cvg_level *level, int channels, size_t used)
{
    if (level->offset == CVG_FRAME_ITSELF)
        return used;
    level->offset = used;
    return used + cvg_level_step(level, channels) * level->height;
}

bool cvg_gpu_can_resize(const cvg_mat *frame)
{
    return frame->channels == 1 ||
           (frame->channels == 4 && ((uintptr_t)frame->data | frame->step) % 4 == 0);
}

cvg_status cvg_make_pyramid(const cvg_task *task, const cvg_pyramid *pyramid)
{
    if (!pyramid->count)
        return CVG_OK;
    if (task->on_gpu)
        return cvg_from_cuda(cvg_launch_pyramid(pyramid, task->cuda), "resizing");
    cvg_mat images[CVG_LEVELS_A_LAUNCH];
    for (int i = 0; i < pyramid->count; i++)
        images[i] = cvg_level_image(&pyramid->levels[i], &pyramid->frame, pyramid->pixels);
    return cvg_from_opencv(cvg_opencv_resize_exact(&pyramid->frame, images, pyramid->count),
                           "resizing");
}
