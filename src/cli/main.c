/* The cvgpu command: from the command line to a subcommand. */
#include <getopt.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "output_file.h"
#include "overwrites.h"
#include "progress.h"

static const char help[] =
    "Usage:\n"
    "  cvgpu hog IMAGE -o blocks.npy [OPTIONS]\n"
    "  cvgpu filter IN OUT OPERATION [OPTIONS]\n"
    "  cvgpu detect IN (--cascade FILE | --people | --hog FILE) [OPTIONS]\n"
    "  cvgpu cascade FILE [-o OUT.xml|OUT.nvbin]\n"
    "  cvgpu info\n"
    "\n"
    "IN is a picture or a video, and OUT's extension chooses its format. A SIZE is N or WxH.\n"
    "\n"
    "hog: writes the HOG blocks as float32 (block rows, block columns, values a block)\n"
    "  -o, --output FILE     the NumPy file\n"
    "  --picture FILE        also draw the histograms over the image\n"
    "  --cell SIZE           (default: 8)\n"
    "  --block SIZE          (default: two cells each way)\n"
    "  --stride SIZE         from one block to the next (default: one cell)\n"
    "  --bins N              (default: 9)\n"
    "  --signed              bins over 360 degrees, not 180\n"
    "  --no-gamma            take the pixels, not their square roots\n"
    "\n"
    "filter: filters some channels and leaves the others. OPERATION is one of\n"
    "  --gaussian K[,SIGMA]  K taps each way; either may be 0 to follow from the other\n"
    "  --box SIZE            the mean of that many pixels\n"
    "  --sobel DX,DY[,K]     the derivative of those orders (default K: 3); 0 is mid-grey\n"
    "  --separable \"row taps\" \"column taps\"\n"
    "  --kernel \"a b c; d e f; g h i\"\n"
    "  --morph NAME          erode, dilate, open, close, gradient, tophat, blackhat, hitmiss\n"
    "    --element E         SIZE; rect, cross, ellipse or diamond with ,SIZE; or rows such\n"
    "                        as \"0 1 0; 1 1 1\" (default: 3)\n"
    "    --iterations N      (default: 1)\n"
    "  --median K            the median of K by K pixels\n"
    "  --resize SIZE         all channels\n"
    "    --interpolation I   linear (default), nearest, area or linear-exact\n"
    "  --grey                from colour to one channel\n"
    " and the options are\n"
    "  --normalize           divide by the kernel's sum\n"
    "  --channels 0,1,2      0 is blue or grey, 1 green, 2 red, 3 alpha (default: all)\n"
    "  --border NAME         reflect101 (default), reflect, replicate, wrap, constant[,V];\n"
    "                        by default, morphology leaves out what lies outside\n"
    "\n"
    "detect: prints a line for each frame\n"
    "  {\"frame\":0,\"boxes\":[[x,y,w,h],...],\"neighbors\":[...],\"scores\":[...]}\n"
    "  --cascade FILE        a Haar or LBP cascade: XML, YAML, JSON or nvbin\n"
    "    --min-size SIZE, --max-size SIZE\n"
    "    --equalize          equalise the frame's histogram first\n"
    "  --people              OpenCV's HOG people detector\n"
    "  --hog FILE            a detector saved by cv::HOGDescriptor; or a linear cv::ml::SVM\n"
    "                        or a list of weights, with hog's options from --cell on and\n"
    "    --window SIZE       (default: 64x128)\n"
    "    --win-stride SIZE   (default: the block stride)\n"
    "  --scale FACTOR        from one size to the next (default: 1.1; HOG: 1.05)\n"
    "  --min-neighbors N     a box needs more windows than this (default: 3; HOG: 2)\n"
    "  --draw OUT            also write the frames with their boxes\n"
    "\n"
    "cascade: describes a model, or converts it\n"
    "info: prints versions and devices\n"
    "\n"
    "  --device auto|cpu|N   where to run (default: $CVGPU_DEVICE, or a GPU if there is one)\n"
    "  --partial             filter, detect: accept a video that ends early\n"
    "  -h, --help\n"
    "  --version\n"
    "\n"
    "The exit status is 0 on success, 1 on failure and 2 for wrong usage.\n";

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
    [OPTION_CASCADE] = {"cascade", required_argument, nullptr, 0},
    [OPTION_MIN_SIZE] = {"min-size", required_argument, nullptr, 0},
    [OPTION_MAX_SIZE] = {"max-size", required_argument, nullptr, 0},
    [OPTION_EQUALIZE] = {"equalize", no_argument, nullptr, 0},
    [OPTION_PEOPLE] = {"people", no_argument, nullptr, 0},
    [OPTION_HOG] = {"hog", required_argument, nullptr, 0},
    [OPTION_WIN_STRIDE] = {"win-stride", required_argument, nullptr, 0},
    [OPTION_SCALE] = {"scale", required_argument, nullptr, 0},
    [OPTION_MIN_NEIGHBORS] = {"min-neighbors", required_argument, nullptr, 0},
    [OPTION_DRAW] = {"draw", required_argument, nullptr, 0},
    [OPTION_COUNT] = {"help", no_argument, nullptr, 'h'},
    {"version", no_argument, nullptr, 'V'},
    {0}};

const char *option_name(option_id id)
{
    return long_options[id].name;
}

typedef struct subcommand {
    const char *name, *paths;
    int path_count;
    uint64_t options; /* a bit for each that it takes besides --device */
    int (*run)(const arguments *args);
} subcommand;

#define OPTIONS(first, last) ((2ULL << (last)) - (1ULL << (first)))

static const subcommand subcommands[] = {
    {"hog", "one path, IMAGE", 1,
     OPTIONS(OPTION_OUTPUT, OPTION_PICTURE) | OPTIONS(OPTION_CELL, OPTION_NO_GAMMA), run_hog},
    {"filter", "two paths, IN and OUT", 2, OPTIONS(OPTION_GAUSSIAN, OPTION_PARTIAL), run_filter},
    {"detect", "one path, IN", 1, OPTIONS(OPTION_PARTIAL, OPTION_DRAW), run_detect},
    {"cascade", "one path, FILE", 1, OPTIONS(OPTION_OUTPUT, OPTION_OUTPUT), run_cascade},
    {"info", "no path", 0, 0, run_info}};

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
    if (path_count != command->path_count)
        return wrong_usage("%s takes %s, and got %d", command->name, command->paths, path_count);
    for (option_id id = OPTION_DEVICE + 1; id < OPTION_COUNT; id++)
        if (args->options[id] && !(command->options >> id & 1))
            return wrong_usage("%s does not take --%s", command->name, long_options[id].name);
    if (!read_device(args->options[OPTION_DEVICE], &args->device))
        return wrong_usage("--device is '%s', not auto, cpu or a GPU's number",
                           args->options[OPTION_DEVICE]);
    for (int i = 0; i < path_count; i++)
        args->paths[i] = paths[i];
    const bool prints = !args->paths[1] && !args->options[OPTION_OUTPUT];
    return outputs_are_safe(args, prints) ? command->run(args) : EXIT_FAILURE;
}

static int run(int argc, char **argv)
{
    arguments args = {};
    for (int letter, id = 0; (letter = getopt_long(argc, argv, ":ho:", long_options, &id)) != -1;) {
        if (letter == 'h')
            return fputs(help, stdout) == EOF;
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
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size fails a write, as a full disk does */
    int status = run(argc, argv);
    progress_clear();
    if (status == EXIT_SUCCESS && (fflush(stdout) || ferror(stdout)))
        status = !complain("cannot write to standard output");
    if (!outputs_end(status == EXIT_SUCCESS) && status == EXIT_SUCCESS)
        status = EXIT_FAILURE;
    return status;
}
