/* cvgpu detect */
#include <stdlib.h>
#include <string.h>

#include "cli/marks.h"
#include "cli/media_options.h"
#include "cli/report.h"

/* It has either a cascade or a HOG detector. */
typedef struct job {
    int device;
    cvg_cascade *cascade;
    cvg_scan_params cascade_scan;
    cvg_hog_detector *hog;
    cvg_hog_scan_params hog_scan;
    cvg_detections *detections;
    narrowing bytes;
    const char *output;
    marks marking;
} job;

static bool detect_in_frame(void *context, const frame *current)
{
    job *const work = context;
    const cvg_mat *pixels = &current->pixels;
    cvg_status status = in_bytes(&pixels, work->device, &work->bytes);
    if (status == CVG_OK)
        status = work->hog
                     ? cvg_hog_detect(work->hog, &work->hog_scan, pixels, work->detections, nullptr)
                     : cvg_cascade_detect(work->cascade, &work->cascade_scan, pixels,
                                          work->detections, nullptr);
    const cvg_box *boxes;
    size_t count;
    if (!succeeded(status, current->file) ||
        !succeeded(cvg_detections_fetch(work->detections, &boxes, &count), current->file))
        return false;
    marks_note(&work->marking, current, boxes, count);
    return (work->output && is_standard_stream(work->output)) || print_boxes(current, boxes, count);
}

static const cvg_mat *mark_frame(void *context, const frame *current)
{
    job *const work = context;
    return succeeded(marks_render(&work->marking, current), current->file)
               ? &work->marking.canvas.mat
               : nullptr;
}

static bool read_marking_options(const arguments *args, job *work)
{
    const char *const *const options = args->options;
    marks *const marking = &work->marking;
    *marking = (marks){.blurs = options[OPTION_BLUR], .margin = 0.25, .hold = 5};
    work->output = options[marking->blurs ? OPTION_BLUR : OPTION_DRAW];
    if (marking->blurs && options[OPTION_DRAW])
        return !wrong_usage("--draw does not go with --blur");
    for (option_id id = OPTION_MARGIN; id <= OPTION_HOLD; id++)
        if (options[id] && !marking->blurs)
            return !wrong_usage("--%s needs --blur", option_name(id));
    for (option_id id = OPTION_CODEC; id <= OPTION_QUALITY; id++)
        if (options[id] && !work->output)
            return !wrong_usage("--%s needs --draw or --blur", option_name(id));
    return count_option(args, OPTION_HOLD, &marking->hold) &&
           number_option(args, OPTION_MARGIN, &marking->margin) &&
           ((marking->margin >= 0 && marking->margin <= 2) ||
            !wrong_usage("--margin is %g, not a share of the box from 0 to 2", marking->margin));
}

/* The options of both kinds, after refusing those from `first` to `last`, which are the other's. */
static bool read_shared_options(const arguments *args, option_id first, option_id last,
                                double *scale_factor, int *min_neighbors)
{
    for (option_id id = first; id <= last; id++)
        if (args->options[id])
            return !wrong_usage("--%s does not go with this kind of detector", option_name(id));
    const char *const scale = args->options[OPTION_SCALE];
    if (scale && !(read_number(scale, scale_factor) && *scale_factor > 1))
        return !wrong_usage("--scale is '%s', not a number above 1, such as 1.1", scale);
    return count_option(args, OPTION_MIN_NEIGHBORS, min_neighbors);
}

static int prepare_cascade(const arguments *args, job *work)
{
    cvg_scan_params *const scan = &work->cascade_scan;
    *scan = cvg_scan_defaults();
    scan->equalize = args->options[OPTION_EQUALIZE] != nullptr;
    if (!read_shared_options(args, OPTION_PEOPLE, OPTION_NO_GAMMA, &scan->scale_factor,
                             &scan->min_neighbors) ||
        !size_option(args, OPTION_MIN_SIZE, &scan->min_size) ||
        !size_option(args, OPTION_MAX_SIZE, &scan->max_size))
        return EXIT_USAGE;
    cvg_cascade_params params = cvg_cascade_defaults();
    params.device = args->device;
    return exit_status_of_creation(
        cvg_cascade_load(&params, args->options[OPTION_CASCADE], &work->cascade));
}

/* A model that has its own geometry keeps it. */
static int refuse_overruled(const arguments *args, const cvg_hog_params *asked,
                            const cvg_hog_params *got)
{
    const bool differs[OPTION_COUNT] = {
        [OPTION_WINDOW] = memcmp(&asked->window, &got->window, sizeof(cvg_size)) != 0,
        [OPTION_CELL] = memcmp(&asked->cell, &got->cell, sizeof(cvg_size)) != 0,
        [OPTION_BLOCK] = memcmp(&asked->block, &got->block, sizeof(cvg_size)) != 0,
        [OPTION_STRIDE] = memcmp(&asked->block_stride, &got->block_stride, sizeof(cvg_size)) != 0,
        [OPTION_BINS] = asked->bins != got->bins,
        [OPTION_SIGNED] = asked->signed_gradients != got->signed_gradients,
        [OPTION_NO_GAMMA] = asked->gamma != got->gamma};
    for (option_id id = OPTION_WINDOW; id <= OPTION_NO_GAMMA; id++)
        if (args->options[id] && differs[id])
            return wrong_usage("--%s is not what the model itself says", option_name(id));
    return EXIT_SUCCESS;
}

static int prepare_hog(const arguments *args, job *work)
{
    const char *const path = args->options[OPTION_HOG];
    cvg_hog_params params = cvg_hog_defaults();
    params.device = args->device;
    work->hog_scan = cvg_hog_scan_defaults();
    if (!read_shared_options(args, OPTION_CASCADE, OPTION_EQUALIZE, &work->hog_scan.scale_factor,
                             &work->hog_scan.min_neighbors) ||
        !number_option(args, OPTION_THRESHOLD, &work->hog_scan.threshold) ||
        !size_option(args, OPTION_PADDING, &params.padding) ||
        !size_option(args, OPTION_WIN_STRIDE, &params.window_stride) || !hog_options(args, &params))
        return EXIT_USAGE;
    const cvg_hog_params asked = params;
    cvg_mat coefficients = {};
    int status = exit_status_of_creation(
        path ? cvg_hog_load(path, &params, &coefficients)
             : cvg_hog_get_people(CVG_PEOPLE_64X128, &params, &coefficients));
    if (status == EXIT_SUCCESS && !coefficients.data)
        status = !complain("%s has no SVMDetector, so it cannot detect", path);
    if (status == EXIT_SUCCESS)
        status = refuse_overruled(args, &asked, &params);
    if (status == EXIT_SUCCESS)
        status =
            exit_status_of_creation(cvg_hog_detector_create(&params, &coefficients, &work->hog));
    cvg_mat_release(&coefficients);
    return status;
}

int run_detect(const arguments *args)
{
    const char *const *const options = args->options;
    if (!!options[OPTION_CASCADE] + !!options[OPTION_PEOPLE] + !!options[OPTION_HOG] != 1)
        return wrong_usage("detect needs one of --cascade FILE, --people and --hog FILE");
    job work = {};
    if (!read_marking_options(args, &work))
        return EXIT_USAGE;
    int status = options[OPTION_CASCADE] ? prepare_cascade(args, &work) : prepare_hog(args, &work);
    if (status == EXIT_SUCCESS)
        status = exit_status_of_creation(cvg_detections_create(&work.detections));
    if (status == EXIT_SUCCESS) {
        work.device =
            work.hog ? cvg_hog_detector_device(work.hog) : cvg_cascade_device(work.cascade);
        status = for_each_frame(args, args->path_count, work.output,
                                &(frame_job){&work, work.device, detect_in_frame, mark_frame,
                                             marks_lookahead(&work.marking)});
    }
    marks_release(&work.marking);
    narrowing_release(&work.bytes);
    cvg_detections_destroy(work.detections);
    cvg_hog_detector_destroy(work.hog);
    cvg_cascade_destroy(work.cascade);
    return status;
}
