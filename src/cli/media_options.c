#include "cli/media_options.h"

#include <math.h>

#include "cli/video/libav.h"

bool read_media_options(const arguments *args, media_options *options)
{
    const char *const *const given = args->options;
    const char *const input_format = given[OPTION_INPUT_FORMAT];
    libav_start();
    *options = (media_options){
        .input_format = input_format ? av_find_input_format(input_format) : nullptr,
        .format =
            given[OPTION_FORMAT] ? given[OPTION_FORMAT] + (*given[OPTION_FORMAT] == '.') : nullptr,
        .codec = given[OPTION_CODEC],
        .duration = INFINITY,
        .partial = given[OPTION_PARTIAL],
        .live = given[OPTION_LIVE],
        .all_frames = given[OPTION_ALL_FRAMES],
        .hides = given[OPTION_BLUR]};
    if (input_format && !options->input_format)
        return !wrong_usage("--input-format is '%s', which FFmpeg does not have", input_format);
    if (options->format && !g_regex_match_simple("^\\w+$", options->format, 0, 0))
        return !wrong_usage("--format is '%s', not an extension such as mkv", options->format);
    if (options->live && options->all_frames)
        return !wrong_usage("--live does not go with --all-frames");
    if (!count_option(args, OPTION_QUALITY, &options->quality) ||
        !number_option(args, OPTION_DURATION, &options->duration))
        return false;
    if (given[OPTION_QUALITY] && (options->quality < 1 || options->quality > 100))
        return !wrong_usage("--quality is %d, not 1 to 100", options->quality);
    if (options->duration <= 0)
        return !wrong_usage("--duration is %g, not a number of seconds above 0", options->duration);
    return libav_read_options(given[OPTION_INPUT_OPTIONS], OPTION_INPUT_OPTIONS,
                              &options->input_options) &&
           libav_read_options(given[OPTION_ENCODER_OPTIONS], OPTION_ENCODER_OPTIONS,
                              &options->encoder_options);
}

void release_media_options(media_options *options)
{
    av_dict_free(&options->input_options);
    av_dict_free(&options->encoder_options);
}

bool reads_no_file(const media_options *options)
{
    return options->input_format && options->input_format->flags & AVFMT_NOFILE;
}

bool is_standard_stream(const char *name)
{
    return !strcmp(name, "-");
}

const char *output_extension(const char *name, const media_options *options, const char *usual)
{
    const char *const dot = strrchr(name, '.');
    return options->format            ? options->format
           : is_standard_stream(name) ? usual
           : dot && !strchr(dot, '/') ? dot + 1
                                      : "";
}
