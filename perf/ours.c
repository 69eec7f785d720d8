/* cvgpu, through its public calls, on the stream's device. */
#include <stdlib.h>

#include "perf.h"

typedef struct handles {
    cvg_stream *stream;
    cvg_filter *filter;
    cvg_hog *hog;
    cvg_hog_detector *people;
    cvg_cascade *cascade;
    cvg_detections *detections[BATCH_FRAMES];
} handles;

static void *create(const job *work, cvg_stream *stream)
{
    handles *const made = zeroed(1, sizeof *made);
    made->stream = stream;
    const int device = cvg_stream_device(stream);
    if (work->kind == JOB_FILTER) {
        const cvg_filter_params params = filter_params_of(work, device);
        const cvg_kernel kernel = kernel_of(work);
        must(cvg_filter_create(&params, &kernel, 1, &made->filter));
    } else if (work->kind == JOB_MORPHOLOGY) {
        const cvg_morphology_params params = morphology_of(work, device);
        must(cvg_filter_create_morphology(&params, &made->filter));
    } else if (work->kind == JOB_MEDIAN) {
        const cvg_median_params params = median_of(work, device);
        must(cvg_filter_create_median(&params, &made->filter));
    } else if (work->kind == JOB_BLOCKS || work->kind == JOB_DESCRIPTORS) {
        const cvg_hog_params params = hog_params_of(work, device);
        must(cvg_hog_create(&params, &made->hog));
    } else if (work->kind == JOB_PEOPLE) {
        const cvg_hog_params params = hog_params_of(work, device);
        must(cvg_hog_detector_create(&params, people_coefficients(), &made->people));
    } else if (work->kind == JOB_CASCADE) {
        cvg_cascade_params params = cvg_cascade_defaults();
        params.device = device;
        must(cvg_cascade_load(&params, cascade_path(work->cascade).text, &made->cascade));
    }
    for (int i = 0; i < BATCH_FRAMES; i++)
        must(cvg_detections_create(&made->detections[i]));
    return made;
}

/* BT.601, which OpenCV can check. Every matrix takes the same time. */
static cvg_status convert_by_matrix(const job *work, frame_set *mats, cvg_stream *stream)
{
    cvg_yuv_params params = cvg_yuv_defaults();
    params.matrix = CVG_BT601;
    params.planes = 2;
    const cvg_mat *const frame = &mats->frame;
    const bool to_bgr = work->to == CVG_BGR;
    if (!to_bgr && !mats->result.data)
        must(cvg_mat_create(frame->rows / 2 * 3, frame->cols, CVG_8U, 1, frame->memory,
                            &mats->result));
    cvg_mat planes[2];
    must(cvg_surface_planes(to_bgr ? frame : &mats->result, 0, planes));
    return to_bgr ? cvg_yuv_to_bgr(&params, planes, &mats->result, stream)
                  : cvg_bgr_to_yuv(&params, frame, planes, stream);
}

static void run(void *state, const job *work, frame_set *mats)
{
    const handles *const with = state;
    switch (work->kind) {
    case JOB_FILTER:
    case JOB_MORPHOLOGY:
    case JOB_MEDIAN:
        must(cvg_filter_apply(with->filter, &mats->frame, &mats->result, with->stream));
        break;
    case JOB_RESIZE: {
        const cvg_resize_params params = resizing_of(work);
        must(cvg_resize(&params, &mats->frame, &mats->result, with->stream));
        break;
    }
    case JOB_COLOUR:
        must(work->by_matrix ? convert_by_matrix(work, mats, with->stream)
                             : cvg_convert_colour(&mats->frame, work->from, &mats->result, work->to,
                                                  with->stream));
        break;
    case JOB_EQUALIZE:
        must(cvg_equalize_histogram(&mats->frame, &mats->result, with->stream));
        break;
    case JOB_SPLIT:
        must(cvg_split(&mats->frame, mats->planes, work->channels, with->stream));
        break;
    case JOB_MERGE:
        must(cvg_merge(mats->planes, work->channels, &mats->result, with->stream));
        break;
    case JOB_BLOCKS:
        must(cvg_hog_blocks(with->hog, &mats->frame, &mats->result, with->stream));
        break;
    case JOB_DESCRIPTORS:
        must(cvg_hog_descriptors(with->hog, &mats->frame, NULL, 0, CVG_HOG_BY_COLUMNS,
                                 &mats->result, with->stream));
        break;
    case JOB_PEOPLE:
        must(cvg_hog_detect(with->people, NULL, &mats->frame, *with->detections, with->stream));
        break;
    case JOB_CASCADE:
        must(
            cvg_cascade_detect(with->cascade, NULL, &mats->frame, *with->detections, with->stream));
        break;
    }
    if (is_detection(work))
        must(cvg_detections_fetch(*with->detections, &mats->boxes, &mats->box_count));
}

void queue_our_batch(void *state, const job *work, const cvg_mat *frames, cvg_mat *results,
                     int count)
{
    const handles *const with = state;
    cvg_stream *const stream = with->stream;
    if (has_filter(work))
        must(cvg_filter_apply_batch(with->filter, frames, results, count, stream));
    else if (work->kind == JOB_BLOCKS)
        must(cvg_hog_blocks_batch(with->hog, frames, results, count, stream));
    else if (work->kind == JOB_DESCRIPTORS)
        must(cvg_hog_descriptors_batch(with->hog, frames, count, CVG_HOG_BY_COLUMNS, results,
                                       stream));
    else if (work->kind == JOB_PEOPLE)
        must(cvg_hog_detect_batch(with->people, NULL, frames, with->detections, count, stream));
    else
        must(
            cvg_cascade_detect_batch(with->cascade, NULL, frames, with->detections, count, stream));
}

size_t fetch_our_batch(void *state, int count)
{
    const handles *const with = state;
    size_t total = 0;
    for (int i = 0; i < count; i++) {
        const cvg_box *boxes;
        size_t found;
        must(cvg_detections_fetch(with->detections[i], &boxes, &found));
        total += found;
    }
    return total;
}

size_t run_our_batch(void *state, const job *work, const cvg_mat *frames, cvg_mat *results,
                     int count)
{
    queue_our_batch(state, work, frames, results, count);
    return is_detection(work) ? fetch_our_batch(state, count) : 0;
}

static void destroy(void *state)
{
    handles *const with = state;
    cvg_filter_destroy(with->filter);
    cvg_hog_destroy(with->hog);
    cvg_hog_detector_destroy(with->people);
    cvg_cascade_destroy(with->cascade);
    for (int i = 0; i < BATCH_FRAMES; i++)
        cvg_detections_destroy(with->detections[i]);
    free(with);
}

const contender ours = {create, run, destroy};
