/* cvgpu filter */
#include <stdlib.h>
#include <string.h>

#include "frames.h"
#include "kernel_option.h"

typedef struct job {
    const char *input;
    cvg_filter_params params;
    cvg_kernel kernel;
    cvg_filter *filter;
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

static bool read_border(const char *text, cvg_filter_params *params)
{
    static const char *const names[] = {"constant", "replicate", "reflect", "wrap", "reflect101"};
    const size_t length = strcspn(text, ",");
    for (int border = 0; border <= CVG_BORDER_REFLECT_101; border++) {
        if (strlen(names[border]) != length || strncmp(text, names[border], length) != 0)
            continue;
        double value = 0;
        if (text[length] &&
            !(border == CVG_BORDER_CONSTANT && read_number(text + length + 1, &value)))
            return false;
        params->border_x = params->border_y = (cvg_border)border;
        for (int channel = 0; channel < 4; channel++)
            params->border_value[channel] = value;
        return true;
    }
    return false;
}

/* Replaces the filter by one for frames of that type. */
static cvg_status make_filter(job *work, cvg_depth depth, int channels)
{
    cvg_filter_destroy(work->filter);
    work->filter = nullptr;
    work->params.depth = work->params.out_depth = depth;
    work->params.channels = channels;
    if (work->kernel.kind == CVG_KERNEL_DERIVATIVE) /* or half of it would saturate to black */
        work->kernel.delta = depth == CVG_8U ? 1 << 7 : depth == CVG_16U ? 1 << 15 : 0;
    return cvg_filter_create(&work->params, &work->kernel, 1, &work->filter);
}

static bool filter_frame(void *context, long index, const cvg_mat *frame, cvg_mat *result)
{
    job *const work = context;
    return (index > 0 ||
            succeeded(make_filter(work, frame->depth, frame->channels), work->input)) &&
           succeeded(cvg_filter_apply(work->filter, frame, result, nullptr), work->input);
}

int run_filter(const arguments *args)
{
    const char *const channels = args->options[OPTION_CHANNELS];
    const char *const border = args->options[OPTION_BORDER];
    job work = {.input = args->paths[0], .params = cvg_filter_defaults(CVG_8U, 4)};
    work.params.device = args->device;
    if (channels && !read_channel_mask(channels, &work.params.channel_mask))
        return wrong_usage("--channels is '%s', not a list of numbers from 0 to 3", channels);
    if (border && !read_border(border, &work.params))
        return wrong_usage(
            "--border is '%s', not reflect101, reflect, replicate, wrap or constant[,VALUE]",
            border);

    /* A first filter finds what is wrong with the options before a file is opened. */
    int status = read_kernel_option(args, &work.kernel);
    if (status == EXIT_SUCCESS)
        status = exit_status_of_creation(make_filter(&work, CVG_8U, 4));
    if (status == EXIT_SUCCESS)
        status = for_each_frame(args, args->paths[1], cvg_filter_device(work.filter), filter_frame,
                                &work);
    cvg_filter_destroy(work.filter);
    return status;
}
