/* cvgpu filter */
#include <stdlib.h>
#include <string.h>

#include "cli/frames.h"
#include "cli/kept_mat.h"
#include "cli/kernel_option.h"
#include "cli/morphology_option.h"

typedef struct job {
    option_id operation;
    unsigned channels;        /* the mask of --channels, or 0 */
    cvg_filter_params params; /* its device and border serve the rank filters too */
    cvg_kernel kernel;
    cvg_morphology_params morphology;
    int median_size;
    cvg_resize_params resizing;
    cvg_filter *filter;
    kept_mat result, grey;
} job;

static bool read_channel_mask(const char *text, unsigned *mask)
{
    double channels[4];
    const int count = read_numbers(&text, "", channels, 4);
    *mask = 0;
    for (int i = 0; i < count; i++) {
        if (!is_count(channels[i]) || channels[i] > 3)
            return false;
        *mask |= 1U << (int)channels[i];
    }
    return count > 0;
}

static bool read_border(const char *text, job *work)
{
    static const char *const names[] = {"constant", "replicate",  "reflect",
                                        "wrap",     "reflect101", nullptr};
    const size_t length = strcspn(text, ",");
    const int border = find_name(names, text, length);
    double value = 0;
    if (border < 0 || (text[length] &&
                       !(border == CVG_BORDER_CONSTANT && read_number(text + length + 1, &value))))
        return false;
    work->params.border_x = work->params.border_y = work->morphology.border = border;
    for (int channel = 0; channel < 4; channel++)
        work->params.border_value[channel] = work->morphology.border_value[channel] = value;
    return true;
}

/* Replaces the filter by one for frames of that type. */
static cvg_status make_filter(job *work, cvg_depth depth, int channels)
{
    cvg_filter_destroy(work->filter);
    work->filter = nullptr;
    cvg_median_params median = cvg_median_defaults(depth, channels);
    cvg_morphology_params *const morphology = &work->morphology;
    median.size = work->median_size;
    median.device = morphology->device = work->params.device;
    const unsigned colours = channels == 1 ? 1 : 7;
    median.channel_mask = morphology->channel_mask = work->params.channel_mask =
        work->channels ? work->channels : colours;
    work->params.depth = work->params.out_depth = morphology->depth = depth;
    work->params.channels = morphology->channels = channels;
    if (work->operation == OPTION_MEDIAN)
        return cvg_filter_create_median(&median, &work->filter);
    if (work->operation == OPTION_MORPH)
        return cvg_filter_create_morphology(morphology, &work->filter);
    if (work->kernel.kind == CVG_KERNEL_DERIVATIVE) /* or half of it would saturate to black */
        work->kernel.delta = depth == CVG_8U ? 1 << 7 : depth == CVG_16U ? 1 << 15 : 0;
    return cvg_filter_create(&work->params, &work->kernel, 1, &work->filter);
}

/* With alpha, the grey goes into all three colours. */
static cvg_status make_grey(job *work, const cvg_mat *pixels, cvg_mat *result)
{
    if (pixels->channels < 4)
        return cvg_convert_colour(pixels, format_of(pixels), result, CVG_GREY, nullptr);
    cvg_mat *const grey = result_for(&work->grey, pixels);
    g_auto(cvg_mat) alpha = {};
    cvg_status status = cvg_convert_colour(pixels, CVG_BGRA, grey, CVG_GREY, nullptr);
    if (status == CVG_OK)
        status = cvg_extract_channel(pixels, 3, &alpha, nullptr);
    return status == CVG_OK ? cvg_merge((cvg_mat[]){*grey, *grey, *grey, alpha}, 4, result, nullptr)
                            : status;
}

static cvg_status apply(job *work, const cvg_mat *pixels, cvg_mat *result)
{
    if (work->operation == OPTION_RESIZE)
        return cvg_resize(&work->resizing, pixels, result, nullptr);
    if (work->operation == OPTION_GREY)
        return make_grey(work, pixels, result);
    const bool has_filter = work->filter && work->params.depth == pixels->depth &&
                            work->params.channels == pixels->channels;
    const cvg_status status =
        has_filter ? CVG_OK : make_filter(work, pixels->depth, pixels->channels);
    return status == CVG_OK ? cvg_filter_apply(work->filter, pixels, result, nullptr) : status;
}

static const cvg_mat *filter_frame(void *context, const frame *current)
{
    job *const work = context;
    cvg_mat *const result = result_for(&work->result, &current->pixels);
    return succeeded(apply(work, &current->pixels, result), current->file) ? result : nullptr;
}

static int read_resize_option(const arguments *args, cvg_resize_params *params)
{
    static const char *const names[] = {"linear", "nearest", "area", "linear-exact", nullptr};
    const char *const name = args->options[OPTION_INTERPOLATION];
    const int index = name ? find_name(names, name, strlen(name)) : 0;
    if (index < 0)
        return wrong_usage("--interpolation is '%s', not linear, nearest, area or linear-exact",
                           name);
    params->interpolation =
        (const cvg_interpolation[]){CVG_LINEAR, CVG_NEAREST, CVG_AREA, CVG_LINEAR_EXACT}[index];
    if (!size_option(args, OPTION_RESIZE, &params->size))
        return EXIT_USAGE;
    return exit_status_of_creation(cvg_resized_size(params, params->size, &(cvg_size){}));
}

static int choose_operation(const arguments *args, option_id *operation)
{
    /* The operations that each further option goes with. */
    static const struct {
        option_id option, first, last;
    } uses[] = {{OPTION_NORMALIZE, OPTION_GAUSSIAN, OPTION_SOBEL},
                {OPTION_BORDER, OPTION_GAUSSIAN, OPTION_MORPH},
                {OPTION_CHANNELS, OPTION_GAUSSIAN, OPTION_MEDIAN},
                {OPTION_ELEMENT, OPTION_MORPH, OPTION_MORPH},
                {OPTION_ITERATIONS, OPTION_MORPH, OPTION_MORPH},
                {OPTION_INTERPOLATION, OPTION_RESIZE, OPTION_RESIZE}};
    int given = 0;
    for (option_id id = OPTION_GAUSSIAN; id <= OPTION_GREY; id++)
        if (args->options[id]) {
            given++;
            *operation = id;
        }
    if (given != 1)
        return wrong_usage("filter needs one of --gaussian, --box, --sobel, --separable, --kernel, "
                           "--morph, --median, --resize and --grey");
    for (size_t i = 0; i < sizeof uses / sizeof *uses; i++)
        if (args->options[uses[i].option] &&
            (*operation < uses[i].first || *operation > uses[i].last))
            return wrong_usage("--%s does not go with --%s", option_name(uses[i].option),
                               option_name(*operation));
    return EXIT_SUCCESS;
}

static int read_options(const arguments *args, job *work)
{
    const char *const channels = args->options[OPTION_CHANNELS];
    const char *const border = args->options[OPTION_BORDER];
    if (channels && !read_channel_mask(channels, &work->channels))
        return wrong_usage("--channels is '%s', not a list of numbers from 0 to 3", channels);
    if (border && !read_border(border, work))
        return wrong_usage(
            "--border is '%s', not reflect101, reflect, replicate, wrap or constant[,VALUE]",
            border);
    const int status = choose_operation(args, &work->operation);
    if (status != EXIT_SUCCESS || work->operation == OPTION_GREY)
        return status;
    if (work->operation == OPTION_MEDIAN)
        return count_option(args, OPTION_MEDIAN, &work->median_size) ? EXIT_SUCCESS : EXIT_USAGE;
    return work->operation == OPTION_MORPH    ? read_morphology_option(args, &work->morphology)
           : work->operation == OPTION_RESIZE ? read_resize_option(args, &work->resizing)
                                              : read_kernel_option(args, &work->kernel);
}

int run_filter(const arguments *args)
{
    job work = {.params = cvg_filter_defaults(CVG_8U, 4),
                .morphology = cvg_morphology_defaults(CVG_ERODE, CVG_8U, 4),
                .resizing = cvg_resize_defaults(0, 0)};
    work.params.device = args->device;
    int status = read_options(args, &work);
    /* A first filter finds what is wrong with the options before a file is opened. */
    if (status == EXIT_SUCCESS && work.operation < OPTION_RESIZE)
        status = exit_status_of_creation(make_filter(&work, CVG_8U, 4));
    const int inputs = args->path_count - 1;
    if (status == EXIT_SUCCESS)
        status = for_each_frame(args, inputs, args->paths[inputs],
                                &(frame_job){&work, args->device, .render = filter_frame});
    cvg_filter_destroy(work.filter);
    cvg_mat_release(&work.result.mat);
    cvg_mat_release(&work.grey.mat);
    return status;
}
