#include "cli/cli.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/progress.h"

static void print_message(const char *format, va_list values)
{
    flockfile(stderr);
    progress_clear();
    fputs("cvgpu: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    funlockfile(stderr);
}

bool complain(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_message(format, values);
    va_end(values);
    return false;
}

bool succeeded(cvg_status status, const char *path)
{
    return status == CVG_OK || complain("%s: %s", path, cvg_last_error());
}

int wrong_usage(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_message(format, values);
    va_end(values);
    fputs("Try 'cvgpu --help'.\n", stderr);
    return EXIT_USAGE;
}

int exit_status_of_creation(cvg_status status)
{
    if (status == CVG_OK)
        return EXIT_SUCCESS;
    if (status == CVG_ERROR_ARGUMENT)
        return wrong_usage("%s", cvg_last_error());
    complain("%s", cvg_last_error());
    return EXIT_FAILURE;
}

int read_numbers(const char **text, const char *ends, double *numbers, int room)
{
    bool after_comma = false;
    for (int count = 0;; count++) {
        const char *at = *text;
        while (!strchr(ends, *at) && isspace((unsigned char)*at))
            at++;
        if (strchr(ends, *at)) {
            *text = at;
            return after_comma ? -1 : count;
        }
        char *end;
        const double number = strtod(at, &end);
        const bool separated = strchr(ends, *end) || *end == ',' || isspace((unsigned char)*end);
        if (end == at || !separated || !isfinite(number) || count == room)
            return -1;
        numbers[count] = number;
        end += strspn(end, " \t");
        after_comma = *end == ',';
        *text = end + after_comma;
    }
}

bool read_number(const char *text, double *number)
{
    return read_numbers(&text, "", number, 1) == 1;
}

bool is_count(double number)
{
    return number >= 0 && number <= INT_MAX && number == floor(number);
}

bool read_size(const char *text, cvg_size *size)
{
    long sides[2];
    for (int i = 0; i < 2; i++) {
        char *end;
        sides[i] = strtol(text, &end, 10);
        if (end == text || sides[i] < 0 || sides[i] > INT_MAX / 2 ||
            (*end && (i || tolower(*end) != 'x')))
            return false;
        if (*end)
            text = end + 1;
    }
    *size = (cvg_size){(int)sides[0], (int)sides[1]};
    return true;
}

int find_name(const char *const *names, const char *text, size_t length)
{
    for (int i = 0; names[i]; i++)
        if (strlen(names[i]) == length && !strncmp(text, names[i], length))
            return i;
    return -1;
}

bool size_option(const arguments *args, option_id id, cvg_size *size)
{
    const char *const text = args->options[id];
    return !text || read_size(text, size) ||
           !wrong_usage("--%s is '%s', not a size such as 8 or 8x4", option_name(id), text);
}

bool count_option(const arguments *args, option_id id, int *count)
{
    const char *const text = args->options[id];
    double number = *count;
    if (text && !(read_number(text, &number) && is_count(number)))
        return !wrong_usage("--%s is '%s', not a whole number of 0 or more", option_name(id), text);
    *count = (int)number;
    return true;
}

bool number_option(const arguments *args, option_id id, double *number)
{
    const char *const text = args->options[id];
    return !text || read_number(text, number) ||
           !wrong_usage("--%s is '%s', not a number such as 0.5", option_name(id), text);
}

bool hog_options(const arguments *args, cvg_hog_params *params)
{
    params->signed_gradients = args->options[OPTION_SIGNED] != nullptr;
    params->gamma = !args->options[OPTION_NO_GAMMA];
    if (!size_option(args, OPTION_CELL, &params->cell))
        return false;
    params->block = (cvg_size){2 * params->cell.width, 2 * params->cell.height};
    params->block_stride = params->cell;
    return size_option(args, OPTION_WINDOW, &params->window) &&
           size_option(args, OPTION_BLOCK, &params->block) &&
           size_option(args, OPTION_STRIDE, &params->block_stride) &&
           count_option(args, OPTION_BINS, &params->bins);
}
