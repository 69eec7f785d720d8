/* What the subcommands share: their arguments, and how they fail. */
#ifndef CVG_CLI_CLI_H
#define CVG_CLI_CLI_H

#include <cvgpu/cvgpu.h>

enum { EXIT_USAGE = 2 };

typedef enum option_id {
    OPTION_DEVICE,
    OPTION_OUTPUT,
    OPTION_PICTURE,
    OPTION_GAUSSIAN,
    OPTION_KERNEL,
    OPTION_SEPARABLE,
    OPTION_BOX,
    OPTION_SOBEL,
    OPTION_MORPH,
    OPTION_MEDIAN,
    OPTION_RESIZE,
    OPTION_GREY,
    OPTION_NORMALIZE,
    OPTION_ELEMENT,
    OPTION_ITERATIONS,
    OPTION_INTERPOLATION,
    OPTION_BORDER,
    OPTION_CHANNELS,
    OPTION_PARTIAL,
    OPTION_DURATION,
    OPTION_LIVE,
    OPTION_ALL_FRAMES,
    OPTION_INPUT_FORMAT,
    OPTION_INPUT_OPTIONS,
    OPTION_CODEC,
    OPTION_ENCODER_OPTIONS,
    OPTION_FORMAT,
    OPTION_QUALITY,
    OPTION_CASCADE,
    OPTION_MIN_SIZE,
    OPTION_MAX_SIZE,
    OPTION_EQUALIZE,
    OPTION_PEOPLE,
    OPTION_HOG,
    OPTION_WIN_STRIDE,
    OPTION_THRESHOLD,
    OPTION_PADDING,
    OPTION_WINDOW,
    OPTION_CELL,
    OPTION_BLOCK,
    OPTION_STRIDE,
    OPTION_BINS,
    OPTION_SIGNED,
    OPTION_NO_GAMMA,
    OPTION_SCALE,
    OPTION_MIN_NEIGHBORS,
    OPTION_DRAW,
    OPTION_BLUR,
    OPTION_MARGIN,
    OPTION_HOLD,
    OPTION_COUNT
} option_id;

typedef struct arguments {
    char *const *paths;
    int path_count;
    const char *options[OPTION_COUNT]; /* null if not given */
    const char *column_taps;           /* the second value of --separable */
    int device;
} arguments;

/* Each returns the exit status. */
int run_hog(const arguments *args);
int run_filter(const arguments *args);
int run_detect(const arguments *args);
int run_cascade(const arguments *args);
int run_info(const arguments *args);

/* Prints the message and returns false. */
bool complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Complains of a library call that failed on the file `path`. */
bool succeeded(cvg_status status, const char *path);

/* Prints the message and returns EXIT_USAGE. */
int wrong_usage(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* For a handle made from options: values that the library refuses are wrong usage. */
int exit_status_of_creation(cvg_status status);

/* Reads numbers separated by commas or white space, up to one of the characters in `ends` or the
 * end of the text. Returns their count, or -1 if there is anything else or more than `room`. */
int read_numbers(const char **text, const char *ends, double *numbers, int room);
bool read_number(const char *text, double *number);
bool is_count(double number);
bool read_size(const char *text, cvg_size *size);

/* The index of the text's first `length` characters in a list that ends with null, or -1. */
int find_name(const char *const *names, const char *text, size_t length);

const char *option_name(option_id id);

/* These leave the value alone if the option is not given, and return false after wrong_usage. A
 * size is "WxH", or "N" for a square. */
bool size_option(const arguments *args, option_id id, cvg_size *size);
bool count_option(const arguments *args, option_id id, int *count);
bool number_option(const arguments *args, option_id id, double *number);

/* Changes default parameters as the options from --window to --no-gamma say. */
bool hog_options(const arguments *args, cvg_hog_params *params);

#endif
