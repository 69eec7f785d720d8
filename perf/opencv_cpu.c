/* OpenCV's CPU functions, which also give the answers to check against. */
#include "perf.h"

static char stateless;

static void *create(const job *work, cvg_stream *stream)
{
    (void)stream;
    if (work->kind == JOB_HAAR)
        return oracle_cascade_load(cascade_path(work->cascade).text);
    return &stateless;
}

static void run(void *state, const job *work, frame_set *mats)
{
    const cvg_filter_params filter_params = filter_params_of(work, CVG_DEVICE_CPU);
    const cvg_kernel kernel = kernel_of(work);
    const cvg_hog_params hog_params = cvg_hog_defaults();
    const cvg_scan_params scan_params = cvg_scan_defaults();
    switch (work->kind) {
    case JOB_FILTER:
        oracle_filter(&kernel, &filter_params, &mats->frame, &mats->result);
        break;
    case JOB_SPLIT:
        oracle_split(&mats->frame, mats->planes);
        break;
    case JOB_MERGE:
        oracle_merge(mats->planes, work->channels, &mats->result);
        break;
    case JOB_HOG:
        oracle_hog_blocks(&hog_params, &mats->frame, &mats->result);
        break;
    case JOB_HAAR:
        mats->box_count = oracle_detect(state, &scan_params, &mats->frame, false, &mats->boxes);
        break;
    }
}

static void destroy(void *state)
{
    if (state != &stateless)
        oracle_cascade_destroy(state);
}

const contender opencv_cpu = {create, run, destroy};
