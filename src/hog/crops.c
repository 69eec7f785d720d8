#include "hog/crops.h"

int64_t cvg_hog_count_windows(const cvg_hog *hog, const cvg_mat *frame)
{
    if (frame->cols == hog->params.window.width && frame->rows == hog->params.window.height &&
        !hog->job.hog.padding.width && !hog->job.hog.padding.height)
        return 1;
    const cvg_scan_level level =
        cvg_hog_level_of_frame(&hog->job.hog, (cvg_size){frame->cols, frame->rows});
    return (int64_t)level.rows * level.cols;
}

/* A crop is taken to be as wide as the window, and the width decides how ties between colours are
 * broken past the last multiple of four. */
static bool is_crop(const cvg_hog *hog, const cvg_mat *frame)
{
    const int width = hog->params.window.width;
    return frame->step <= UINT32_MAX && cvg_hog_count_windows(hog, frame) == 1 &&
           (frame->channels == 1 || width % 4 == 0 || frame->cols / 4 == width / 4);
}

int cvg_hog_run_of_crops(const cvg_hog *hog, const cvg_mat *frames, int count)
{
    int run = 0;
    while (run < count && frames[run].channels == frames->channels && is_crop(hog, &frames[run]))
        run++;
    return run;
}

cvg_status cvg_hog_list_crops(const cvg_task *task, const cvg_hog *hog, const cvg_mat *frames,
                              int count, cvg_crop_table *table, cvg_hog_crops *crops)
{
    const cvg_size window = hog->params.window;
    bool in_words = frames->channels == 4;
    for (int left = count; left > 0; left -= CVG_CROPS_A_STORE) {
        const int first = count - left;
        const int stored = cvg_min(left, CVG_CROPS_A_STORE);
        for (int i = 0; i < stored; i++) {
            const cvg_mat *const frame = &frames[first + i];
            table->part[i] = (cvg_hog_crop){frame->data,
                                            (uint32_t)frame->step,
                                            frame->parent.left > 0,
                                            frame->parent.top > 0,
                                            frame->cols + frame->parent.right > window.width,
                                            frame->rows + frame->parent.bottom > window.height};
            in_words &= ((uintptr_t)frame->data | frame->step) % 4 == 0;
        }
        CVG_TRY(cvg_from_cuda(cvg_cuda_store(table->part, table->on_gpu + first,
                                             stored * sizeof *table->part, task->cuda),
                              "listing crops"));
    }
    *crops = (cvg_hog_crops){table->on_gpu, count, frames->channels, in_words};
    return CVG_OK;
}
