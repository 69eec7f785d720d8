/* cvgpu detect */
#include <stdio.h>
#include <stdlib.h>

#include "frames.h"
#include "progress.h"

typedef struct job {
    const char *input;
    cvg_scan_params params;
    cvg_cascade *cascade;
    cvg_detections *detections;
} job;

static bool print_boxes(long frame, const cvg_box *boxes, size_t count)
{
    progress_clear();
    printf("{\"frame\":%ld,\"boxes\":[", frame);
    for (size_t i = 0; i < count; i++) {
        const cvg_rect rect = boxes[i].rect;
        printf("%s[%d,%d,%d,%d]", i ? "," : "", rect.x, rect.y, rect.width, rect.height);
    }
    puts("]}");
    return !fflush(stdout) || complain("cannot write to standard output");
}

static bool draw_boxes(const cvg_mat *frame, const cvg_box *boxes, size_t count,
                       media_writer *writer)
{
    cvg_mat canvas;
    if (!media_canvas(frame, 1, 1, &canvas))
        return false;
    for (size_t i = 0; i < count; i++)
        media_draw_box(&canvas, boxes[i].rect);
    const bool written = media_write(writer, &canvas);
    cvg_mat_release(&canvas);
    return written;
}

static bool detect_in_frame(void *context, long index, const cvg_mat *frame, media_writer *writer)
{
    const job *const work = context;
    const cvg_box *boxes;
    size_t count;
    return succeeded(
               cvg_cascade_detect(work->cascade, &work->params, frame, work->detections, NULL),
               work->input) &&
           succeeded(cvg_detections_fetch(work->detections, &boxes, &count), work->input) &&
           print_boxes(index, boxes, count) && (!writer || draw_boxes(frame, boxes, count, writer));
}

int run_detect(const arguments *args)
{
    const char *const model = args->options[OPTION_CASCADE];
    const char *const scale = args->options[OPTION_SCALE];
    const char *const neighbors = args->options[OPTION_MIN_NEIGHBORS];
    job work = {.input = args->paths[0], .params = cvg_scan_defaults()};
    if (!model)
        return wrong_usage("detect needs --cascade FILE");
    if (scale && !(read_number(scale, &work.params.scale_factor) && work.params.scale_factor > 1))
        return wrong_usage("--scale is '%s', not a number above 1, such as 1.1", scale);
    double count = work.params.min_neighbors;
    if (neighbors && !(read_number(neighbors, &count) && is_count(count)))
        return wrong_usage("--min-neighbors is '%s', not a whole number of 0 or more", neighbors);
    work.params.min_neighbors = (int)count;

    cvg_cascade_params params = cvg_cascade_defaults();
    params.device = args->device;
    int status = exit_status_of_creation(cvg_cascade_load(&params, model, &work.cascade));
    if (status == EXIT_SUCCESS)
        status = exit_status_of_creation(cvg_detections_create(&work.detections));
    if (status == EXIT_SUCCESS)
        status = for_each_frame(work.input, args->options[OPTION_DRAW],
                                cvg_cascade_device(work.cascade), detect_in_frame, &work);
    cvg_detections_destroy(work.detections);
    cvg_cascade_destroy(work.cascade);
    return status;
}
