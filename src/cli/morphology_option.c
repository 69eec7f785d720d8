#include "cli/morphology_option.h"

#include <stdlib.h>
#include <string.h>

#include "cli/kernel_option.h"

static signed char cells[CVG_MAX_ELEMENT_SIDE * CVG_MAX_ELEMENT_SIDE];

static int read_cells(const char *text, cvg_morphology_params *params)
{
    cvg_kernel rows;
    const int status = read_matrix("--element", text, &rows);
    if (status != EXIT_SUCCESS)
        return status;
    params->width = rows.width;
    params->height = rows.height;
    for (int i = 0; i < rows.width * rows.height; i++) {
        if (rows.taps[i] != 0 && rows.taps[i] != 1 && rows.taps[i] != -1)
            return wrong_usage("--element has %g: its cells are 0, 1, or for hitmiss -1",
                               rows.taps[i]);
        cells[i] = (signed char)rows.taps[i];
    }
    return EXIT_SUCCESS;
}

static int read_element(const char *text, cvg_morphology_params *params)
{
    static const char *const shapes[] = {"rect", "cross", "ellipse", "diamond", nullptr};
    const size_t length = strcspn(text, ",");
    const int shape = find_name(shapes, text, length);
    const char *const size_text = shape >= 0 && text[length] ? text + length + 1 : text;
    cvg_size size;
    params->element = cells;
    if (!read_size(size_text, &size))
        return shape < 0 && strpbrk(text, " \t;\n")
                   ? read_cells(text, params)
                   : wrong_usage("--element is '%s', not SIZE, or rect, cross, ellipse or diamond "
                                 "with ,SIZE, or rows such as \"0 1 0; 1 1 1\"",
                                 text);
    if (size.width > CVG_MAX_ELEMENT_SIDE || size.height > CVG_MAX_ELEMENT_SIDE)
        return wrong_usage("--element is %dx%d: the limit of each side is %d", size.width,
                           size.height, CVG_MAX_ELEMENT_SIDE);
    params->width = size.width;
    params->height = size.height;
    return exit_status_of_creation(cvg_structuring_element(shape < 0 ? CVG_RECTANGLE : shape,
                                                           size.width, size.height, -1, -1, cells));
}

int read_morphology_option(const arguments *args, cvg_morphology_params *params)
{
    static const char *const names[] = {"erode",  "dilate",   "open",    "close", "gradient",
                                        "tophat", "blackhat", "hitmiss", nullptr};
    const char *const name = args->options[OPTION_MORPH];
    const int operation = find_name(names, name, strlen(name));
    if (operation < 0)
        return wrong_usage("--morph is '%s', not erode, dilate, open, close, gradient, tophat, "
                           "blackhat or hitmiss",
                           name);
    params->operation = operation;
    if (!count_option(args, OPTION_ITERATIONS, &params->iterations))
        return EXIT_USAGE;
    const char *const element = args->options[OPTION_ELEMENT];
    return element ? read_element(element, params) : EXIT_SUCCESS;
}
