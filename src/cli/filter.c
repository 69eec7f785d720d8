/* cvgpu filter */
#include <stdlib.h>

#include "frames.h"

typedef struct job {
    const char *input;
    cvg_filter *filter;
    cvg_mat result;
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

static int create_gaussian(const char *option, const cvg_filter_params *params, cvg_filter **filter)
{
    const char *text = option;
    double numbers[2] = {0, 0};
    if (read_numbers(&text, "", numbers, 2) < 1 || !is_count(numbers[0]))
        return wrong_usage("--gaussian is '%s', not K or K,SIGMA with a whole K", option);
    const int size = (int)numbers[0];
    return exit_status_of_creation(
        cvg_filter_create_gaussian(params, size, size, numbers[1], 0, filter));
}

/* "0,5 0,5" is two numbers with decimal commas, not four. */
static bool mixes_separators(const char *row, const char *end, int numbers)
{
    int commas = 0;
    for (; row < end; row++)
        commas += *row == ',';
    return commas > 0 && commas != numbers - 1;
}

static int create_2d(const char *text, const cvg_filter_params *params, cvg_filter **filter)
{
    static double taps[(CVG_MAX_2D_SIDE + 1) * CVG_MAX_2D_SIDE];
    int width = 0;
    int height = 0;
    for (; *text && height <= CVG_MAX_2D_SIDE; text += *text != '\0') {
        const char *const row = text;
        const int count =
            read_numbers(&text, ";\n", taps + (ptrdiff_t)height * width, CVG_MAX_2D_SIDE);
        if (count < 0)
            return wrong_usage("row %d of --kernel is not a list of up to %d numbers", height + 1,
                               CVG_MAX_2D_SIDE);
        if (mixes_separators(row, text, count))
            return wrong_usage("row %d of --kernel has commas between some numbers and spaces "
                               "between others: write decimals with a point",
                               height + 1);
        if (count == 0)
            continue;
        if (height > 0 && count != width)
            return wrong_usage("row %d of --kernel has %d numbers, and row 1 has %d", height + 1,
                               count, width);
        width = count;
        height++;
    }
    return exit_status_of_creation(cvg_filter_create_2d(params, taps, width, height, filter));
}

static bool filter_frame(void *context, long index, const cvg_mat *frame, media_writer *writer)
{
    (void)index;
    job *const work = context;
    return succeeded(cvg_filter_apply(work->filter, frame, &work->result, NULL), work->input) &&
           media_write(writer, &work->result);
}

int run_filter(const arguments *args)
{
    const char *const gaussian = args->options[OPTION_GAUSSIAN];
    const char *const kernel = args->options[OPTION_KERNEL];
    const char *const channels = args->options[OPTION_CHANNELS];
    if (!gaussian == !kernel)
        return wrong_usage("filter needs either --gaussian or --kernel");
    cvg_filter_params params = cvg_filter_defaults();
    params.device = args->device;
    params.normalize = args->options[OPTION_NORMALIZE] != NULL;
    if (channels && !read_channel_mask(channels, &params.channel_mask))
        return wrong_usage("--channels is '%s', not a list of numbers from 0 to 3", channels);

    job work = {.input = args->paths[0]};
    int status = gaussian ? create_gaussian(gaussian, &params, &work.filter)
                          : create_2d(kernel, &params, &work.filter);
    if (status == EXIT_SUCCESS)
        status = for_each_frame(work.input, args->paths[1], cvg_filter_device(work.filter),
                                filter_frame, &work);
    cvg_mat_release(&work.result);
    cvg_filter_destroy(work.filter);
    return status;
}
