#include "detect/pyramid.h"

#include "core/call.h"
#include "core/status.h"
#include "opencv/seam.h"

void cvg_scales_clear(cvg_scales *scales)
{
    scales->count = 0;
    scales->windows = scales->words = 0;
}

void cvg_level_set_size(cvg_level *level, cvg_size frame, cvg_size size, double scale)
{
    /* Two divisions, as in cv::resize: one would round differently. */
    *level = (cvg_level){.scale = scale,
                         .ratio_x = 1 / ((double)size.width / frame.width),
                         .ratio_y = 1 / ((double)size.height / frame.height),
                         .width = size.width,
                         .height = size.height};
}

cvg_status cvg_number_windows(cvg_scales *scales, cvg_level *level, int rows)
{
    level->first_word = (uint32_t)scales->words;
    scales->words += (size_t)rows * cvg_level_words_per_row(level);
    scales->windows += (size_t)rows * level->cols;
    if (scales->words > INT32_MAX / 32)
        return CVG_FAIL(CVG_ERROR_LIMIT, "the scan has more than 2^31 windows: use fewer scales");
    return CVG_OK;
}

size_t cvg_level_place_pixels(cvg_level *level, const cvg_mat *frame, size_t used)
{
    if (level->width == frame->cols && level->height == frame->rows) {
        level->offset = CVG_FRAME_ITSELF;
        return used;
    }
    level->offset = 0;
    const size_t step = cvg_level_image(level, frame, frame->data).step;
    level->offset = used;
    return used + step * level->height;
}

static cvg_status convert(cvg_call *call, int channels, cvg_mat *frame)
{
    const cvg_mat colour = *frame;
    cvg_mat shape = colour;
    shape.channels = channels;
    CVG_TRY(cvg_call_scratch_like(call, CVG_SLOT_CONVERTED, &shape, frame));
    if (call->on_gpu)
        return cvg_from_cuda(cvg_launch_convert(&colour, frame, call->stream->cuda),
                             "converting colour");
    return cvg_from_opencv(cvg_opencv_grey(&colour, frame), "converting colour");
}

cvg_status cvg_make_grey(cvg_call *call, cvg_mat *frame)
{
    return frame->channels == 1 ? CVG_OK : convert(call, 1, frame);
}

cvg_status cvg_equalize(cvg_call *call, cvg_mat *grey)
{
    /* A frame that cvg_make_grey made is in this slot already, and is equalised in place. */
    const cvg_mat src = *grey;
    if (!call->on_gpu && (int64_t)src.rows * src.cols > INT32_MAX) /* OpenCV counts in an int */
        return CVG_FAIL(CVG_ERROR_LIMIT, "frame is %dx%d: the CPU equalises at most 2^31 pixels",
                        src.cols, src.rows);
    CVG_TRY(cvg_call_scratch_like(call, CVG_SLOT_CONVERTED, &src, grey));
    if (!call->on_gpu)
        return cvg_from_opencv(cvg_opencv_equalize(&src, grey), "equalising");
    void *histogram;
    CVG_TRY(cvg_stream_scratch(call->stream, CVG_SLOT_OUTPUT, CVG_HISTOGRAM_BYTES, &histogram));
    return cvg_from_cuda(cvg_launch_equalize(&src, grey, histogram, call->stream->cuda),
                         "equalising");
}

cvg_status cvg_prepare_for_resizing(cvg_call *call, cvg_mat *frame)
{
    const bool in_words = frame->channels == 4 && ((uintptr_t)frame->data | frame->step) % 4 == 0;
    return !call->on_gpu || frame->channels == 1 || in_words ? CVG_OK : convert(call, 4, frame);
}

cvg_status cvg_make_levels(const cvg_call *call, const cvg_mat *frame,
                           const cvg_pyramid_batch *batch)
{
    if (call->on_gpu)
        return cvg_from_cuda(cvg_launch_resize(frame, batch, call->stream->cuda), "resizing");
    cvg_mat resized[CVG_LEVELS_PER_BATCH];
    int count = 0;
    for (const cvg_level *level = batch->levels; level < batch->levels + batch->count; level++)
        if (level->offset != CVG_FRAME_ITSELF)
            resized[count++] = cvg_level_image(level, frame, batch->pixels);
    return cvg_from_opencv(cvg_opencv_resize_exact(frame, resized, count), "resizing");
}
