#include "cli/kernel_option.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/matrix_text.h"

static double taps[(CVG_MAX_2D_SIDE + 1) * CVG_MAX_2D_SIDE];

/* Returns their count, or -1 after complaining. */
static int read_taps(const char *what, const char **text, const char *ends, double *values,
                     int room)
{
    const char *at = *text;
    const int count = read_numbers(text, ends, values, room);
    if (count < 0) {
        wrong_usage("%s is '%.*s', not a list of up to %d numbers such as -0.25", what,
                    (int)strcspn(at, ends), at, room);
        return -1;
    }
    /* "0,5 0,5" is two numbers with decimal commas, not four. */
    int commas = 0;
    for (; at < *text; at++)
        commas += *at == ',';
    if (commas > 0 && commas != count - 1) {
        wrong_usage("%s has commas between some numbers and spaces between others: write "
                    "decimals with a point",
                    what);
        return -1;
    }
    return count;
}

int read_matrix(const char *option, const char *pasted, cvg_kernel *kernel)
{
    g_autofree char *start = plain_matrix_text(pasted);
    const char *text = start;
    int width = 0;
    int height = 0;
    int lines = 0; /* that have numbers */
    bool new_line = true;
    for (; *text && height <= CVG_MAX_2D_SIDE; text += *text != '\0') {
        new_line |= text > start && text[-1] != ';';
        char what[32];
        snprintf(what, sizeof what, "row %d of %s", height + 1, option);
        const int count =
            read_taps(what, &text, ";\r\n", taps + (ptrdiff_t)height * width, CVG_MAX_2D_SIDE);
        if (count < 0)
            return EXIT_USAGE;
        if (count == 0)
            continue;
        if (height > 0 && count != width)
            return wrong_usage("%s has %d numbers, and row 1 has %d", what, count, width);
        width = count;
        height++;
        lines += new_line;
        new_line = false;
    }
    /* "1 2;3 4" over "5 6;7 8" may be two rows or four. */
    if (lines > 1 && lines < height)
        return wrong_usage("%s has semicolons within lines as well as line breaks, and both "
                           "end a row: put spaces between the numbers of a row",
                           option);
    if (height == 0)
        return wrong_usage("%s has no numbers", option);
    *kernel = cvg_kernel_2d(taps, width, height);
    return EXIT_SUCCESS;
}

/* A row or a column of a matrix will do. */
static int read_vector(const char *what, const char *pasted, double *values)
{
    g_autofree char *plain = plain_matrix_text(pasted);
    const char *text = plain;
    return read_taps(what, &text, "", values, CVG_MAX_SEPARABLE_TAPS);
}

static int read_separable(const char *row, const char *column, cvg_kernel *kernel)
{
    double *const column_taps = taps + CVG_MAX_SEPARABLE_TAPS;
    const int width = read_vector("the first value of --separable", row, taps);
    const int height =
        width < 0 ? -1 : read_vector("the second value of --separable", column, column_taps);
    *kernel = cvg_kernel_separable(taps, width, column_taps, height);
    return height < 0 ? EXIT_USAGE : EXIT_SUCCESS;
}

static int read_gaussian(const char *option, cvg_kernel *kernel)
{
    const char *text = option;
    double numbers[2] = {0, 0};
    if (read_numbers(&text, "", numbers, 2) < 1 || !is_count(numbers[0]))
        return wrong_usage("--gaussian is '%s', not K or K,SIGMA with a whole K", option);
    *kernel = cvg_kernel_gaussian((int)numbers[0], (int)numbers[0], numbers[1], 0);
    return EXIT_SUCCESS;
}

static int read_box(const arguments *args, cvg_kernel *kernel)
{
    cvg_size size = {0, 0};
    if (!size_option(args, OPTION_BOX, &size))
        return EXIT_USAGE;
    *kernel = cvg_kernel_box(size.width, size.height, true);
    return EXIT_SUCCESS;
}

static int read_sobel(const char *option, cvg_kernel *kernel)
{
    const char *text = option;
    double numbers[3] = {0, 0, 3};
    if (read_numbers(&text, "", numbers, 3) < 2 || !is_count(numbers[0]) || !is_count(numbers[1]) ||
        !is_count(numbers[2]))
        return wrong_usage("--sobel is '%s', not whole numbers DX,DY or DX,DY,K", option);
    *kernel = cvg_kernel_sobel((int)numbers[0], (int)numbers[1], (int)numbers[2]);
    return EXIT_SUCCESS;
}

int read_kernel_option(const arguments *args, cvg_kernel *kernel)
{
    const char *const *const options = args->options;
    const int status = options[OPTION_GAUSSIAN] ? read_gaussian(options[OPTION_GAUSSIAN], kernel)
                       : options[OPTION_KERNEL]
                           ? read_matrix("--kernel", options[OPTION_KERNEL], kernel)
                       : options[OPTION_BOX] ? read_box(args, kernel)
                       : options[OPTION_SOBEL]
                           ? read_sobel(options[OPTION_SOBEL], kernel)
                           : read_separable(options[OPTION_SEPARABLE], args->column_taps, kernel);
    if (options[OPTION_NORMALIZE])
        kernel->normalize = true;
    return status;
}
