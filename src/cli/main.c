/* The cvgpu command: from the command line to a subcommand. */
#include <getopt.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/help.h"
#include "cli/interrupt.h"
#include "cli/progress.h"

static const struct option long_options[] = {
    [OPTION_DEVICE] = {"device", required_argument, nullptr, 0},
    [OPTION_OUTPUT] = {"output", required_argument, nullptr, 0},
    [OPTION_PICTURE] = {"picture", required_argument, nullptr, 0},
    [OPTION_CELL] = {"cell", required_argument, nullptr, 0},
    [OPTION_BLOCK] = {"block", required_argument, nullptr, 0},
    [OPTION_STRIDE] = {"stride", required_argument, nullptr, 0},
    [OPTION_BINS] = {"bins", required_argument, nullptr, 0},
    [OPTION_SIGNED] = {"signed", no_argument, nullptr, 0},
    [OPTION_NO_GAMMA] = {"no-gamma", no_argument, nullptr, 0},
    [OPTION_WINDOW] = {"window", required_argument, nullptr, 0},
    [OPTION_GAUSSIAN] = {"gaussian", required_argument, nullptr, 0},
    [OPTION_KERNEL] = {"kernel", required_argument, nullptr, 0},
    [OPTION_SEPARABLE] = {"separable", required_argument, nullptr, 0},
    [OPTION_BOX] = {"box", required_argument, nullptr, 0},
    [OPTION_SOBEL] = {"sobel", required_argument, nullptr, 0},
    [OPTION_MORPH] = {"morph", required_argument, nullptr, 0},
    [OPTION_MEDIAN] = {"median", required_argument, nullptr, 0},
    [OPTION_RESIZE] = {"resize", required_argument, nullptr, 0},
    [OPTION_GREY] = {"grey", no_argument, nullptr, 0},
    [OPTION_ELEMENT] = {"element", required_argument, nullptr, 0},
    [OPTION_ITERATIONS] = {"iterations", required_argument, nullptr, 0},
    [OPTION_INTERPOLATION] = {"interpolation", required_argument, nullptr, 0},
    [OPTION_NORMALIZE] = {"normalize", no_argument, nullptr, 0},
    [OPTION_BORDER] = {"border", required_argument, nullptr, 0},
    [OPTION_CHANNELS] = {"channels", required_argument, nullptr, 0},
    [OPTION_PARTIAL] = {"partial", no_argument, nullptr, 0},
    [OPTION_DURATION] = {"duration", required_argument, nullptr, 0},
    [OPTION_LIVE] = {"live", no_argument, nullptr, 0},
    [OPTION_ALL_FRAMES] = {"all-frames", no_argument, nullptr, 0},
    [OPTION_INPUT_FORMAT] = {"input-format", required_argument, nullptr, 0},
    [OPTION_INPUT_OPTIONS] = {"input-options", required_argument, nullptr, 0},
    [OPTION_CODEC] = {"codec", required_argument, nullptr, 0},
    [OPTION_ENCODER_OPTIONS] = {"encoder-options", required_argument, nullptr, 0},
    [OPTION_FORMAT] = {"format", required_argument, nullptr, 0},
    [OPTION_QUALITY] = {"quality", required_argument, nullptr, 0},
    [OPTION_CASCADE] = {"cascade", required_argument, nullptr, 0},
    [OPTION_MIN_SIZE] = {"min-size", required_argument, nullptr, 0},
    [OPTION_MAX_SIZE] = {"max-size", required_argument, nullptr, 0},
    [OPTION_EQUALIZE] = {"equalize", no_argument, nullptr, 0},
    [OPTION_PEOPLE] = {"people", no_argument, nullptr, 0},
    [OPTION_HOG] = {"hog", required_argument, nullptr, 0},
    [OPTION_WIN_STRIDE] = {"win-stride", required_argument, nullptr, 0},
    [OPTION_THRESHOLD] = {"threshold", required_argument, nullptr, 0},
    [OPTION_PADDING] = {"padding", required_argument, nullptr, 0},
    [OPTION_SCALE] = {"scale", required_argument, nullptr, 0},
    [OPTION_MIN_NEIGHBORS] = {"min-neighbors", required_argument, nullptr, 0},
    [OPTION_DRAW] = {"draw", required_argument, nullptr, 0},
    [OPTION_BLUR] = {"blur", required_argument, nullptr, 0},
    [OPTION_MARGIN] = {"margin", required_argument, nullptr, 0},
    [OPTION_HOLD] = {"hold", required_argument, nullptr, 0},
    [OPTION_COUNT] = {"help", no_argument, nullptr, 'h'},
    {"version", no_argument, nullptr, 'V'},
    {0}};

const char *option_name(option_id id)
{
    return long_options[id].name;
}

typedef struct subcommand {
    const char *name, *paths;
    int least_paths, most_paths;
    uint64_t options; /* a bit for each that it takes besides --device */
    int (*run)(const arguments *args);
} subcommand;

#define OPTIONS(first, last) ((2ULL << (last)) - (1ULL << (first)))

static const subcommand subcommands[] = {
    {"hog", "a picture or more", 1, INT_MAX,
     OPTIONS(OPTION_OUTPUT, OPTION_PICTURE) | OPTIONS(OPTION_FORMAT, OPTION_QUALITY) |
         OPTIONS(OPTION_CELL, OPTION_NO_GAMMA),
     run_hog},
    {"filter", "two paths or more, IN... and OUT", 2, INT_MAX,
     OPTIONS(OPTION_GAUSSIAN, OPTION_QUALITY), run_filter},
    {"detect", "a path or more, IN...", 1, INT_MAX, OPTIONS(OPTION_PARTIAL, OPTION_HOLD),
     run_detect},
    {"cascade", "one path, FILE", 1, 1, OPTIONS(OPTION_OUTPUT, OPTION_OUTPUT), run_cascade},
    {"info", "no path", 0, 0, 0, run_info}};

static bool read_device(const char *text, int *device)
{
    double number;
    if (!text || !strcmp(text, "auto"))
        *device = CVG_DEVICE_AUTO;
    else if (!strcmp(text, "cpu"))
        *device = CVG_DEVICE_CPU;
    else if (read_number(text, &number) && is_count(number))
        *device = (int)number;
    else
        return false;
    return true;
}

static int run_subcommand(const subcommand *command, char *const *paths, int path_count,
                          arguments *args)
{
    if (path_count < command->least_paths || path_count > command->most_paths)
        return wrong_usage("%s takes %s, and got %d", command->name, command->paths, path_count);
    for (option_id id = OPTION_DEVICE + 1; id < OPTION_COUNT; id++)
        if (args->options[id] && !(command->options >> id & 1))
            return wrong_usage("%s does not take --%s", command->name, long_options[id].name);
    if (!read_device(args->options[OPTION_DEVICE], &args->device))
        return wrong_usage("--device is '%s', not auto, cpu or a GPU's number",
                           args->options[OPTION_DEVICE]);
    args->paths = paths;
    args->path_count = path_count;
    return command->run(args);
}

static int run(int argc, char **argv)
{
    arguments args = {};
    for (int letter, id = 0; (letter = getopt_long(argc, argv, ":ho:", long_options, &id)) != -1;) {
        if (letter == 'h')
            return !print_help();
        if (letter == 'V')
            return printf("cvgpu %s\n", cvg_get_build_info().version) < 0;
        if (letter == ':')
            return wrong_usage("%s needs a value", argv[optind - 1]);
        if (letter == '?' && optopt)
            return wrong_usage("there is no option -%c", optopt);
        if (letter == '?')
            return wrong_usage("there is no option %s", argv[optind - 1]);
        args.options[letter == 'o' ? OPTION_OUTPUT : id] = optarg ? optarg : "";
        if (letter == 0 && id == OPTION_SEPARABLE) {
            if (optind == argc)
                return wrong_usage("--separable needs two values: row taps, then column taps");
            args.column_taps = argv[optind++];
        }
    }
    if (optind == argc)
        return wrong_usage("name a job: hog, filter, detect, cascade or info");
    for (size_t i = 0; i < sizeof subcommands / sizeof *subcommands; i++)
        if (!strcmp(argv[optind], subcommands[i].name))
            return run_subcommand(&subcommands[i], argv + optind + 1, argc - optind - 1, &args);
    return wrong_usage("there is no job '%s': choose hog, filter, detect, cascade or info",
                       argv[optind]);
}

int main(int argc, char **argv)
{
    catch_interrupts();
    int status = run(argc, argv);
    progress_clear();
    if (status == EXIT_SUCCESS && (fflush(stdout) || ferror(stdout)))
        status = !complain("cannot write to standard output");
    return status;
}
