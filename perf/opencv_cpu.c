/* OpenCV's CPU functions, which also give the answers to check against. */
#include "perf.h"

static char stateless;

static void *create(const job *work, cvg_stream *stream)
{
    (void)stream;
    if (work->kind == JOB_CASCADE)
        return oracle_cascade_load(cascade_path(work->cascade).text);
    return &stateless;
}

static void run(void *state, const job *work, frame_set *mats)
{
    const cvg_filter_params filter_params = filter_params_of(work, CVG_DEVICE_CPU);
    const cvg_kernel kernel = kernel_of(work);
    const cvg_hog_params hog_params = hog_params_of(work, CVG_DEVICE_CPU);
    const cvg_hog_scan_params hog_scan = cvg_hog_scan_defaults();
    const cvg_scan_params scan_params = cvg_scan_defaults();
    switch (work->kind) {
    case JOB_FILTER:
        oracle_filter(&kernel, &filter_params, &mats->frame, &mats->result);
        break;
    case JOB_MORPHOLOGY: {
        const cvg_morphology_params params = morphology_of(work, CVG_DEVICE_CPU);
        oracle_morphology(&params, &mats->frame, &mats->result);
        break;
    }
    case JOB_MEDIAN: {
        const cvg_median_params params = median_of(work, CVG_DEVICE_CPU);
        oracle_median(&params, &mats->frame, &mats->result);
        break;
    }
    case JOB_RESIZE: {
        const cvg_resize_params params = resizing_of(work);
        oracle_resize(&params, &mats->frame, &mats->result);
        break;
    }
    case JOB_COLOUR:
        oracle_convert_colour(&mats->frame, work->from, &mats->result, work->to);
        break;
    case JOB_EQUALIZE:
        oracle_equalize(&mats->frame, &mats->result);
        break;
    case JOB_SPLIT:
        oracle_split(&mats->frame, mats->planes);
        break;
    case JOB_MERGE:
        oracle_merge(mats->planes, work->channels, &mats->result);
        break;
    case JOB_BLOCKS:
        oracle_hog_blocks(&hog_params, &mats->frame, &mats->result);
        break;
    case JOB_DESCRIPTORS:
        oracle_hog_descriptors(&hog_params, &mats->frame, NULL, 0, &mats->result);
        break;
    case JOB_PEOPLE:
        mats->box_count = oracle_hog_detect(&hog_params, people_coefficients(), &hog_scan,
                                            &mats->frame, ORACLE_ALL_SCALES_FAST, &mats->boxes);
        break;
    case JOB_CASCADE:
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
