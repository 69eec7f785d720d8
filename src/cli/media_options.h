/* The options that say how pictures and video are read and written. */
#ifndef CVG_CLI_MEDIA_OPTIONS_H
#define CVG_CLI_MEDIA_OPTIONS_H

#include "cli/cli.h"

typedef struct media_options {
    const struct AVInputFormat *input_format; /* these are null or 0 if they are not given */
    struct AVDictionary *input_options, *encoder_options;
    const char *format, *codec;
    int quality;
    double duration; /* in seconds */
    bool partial, live, all_frames;
    bool hides; /* no copy of the old picture may stay in the metadata */
} media_options;

/* False after wrong_usage. Release them even then. */
bool read_media_options(const arguments *args, media_options *options);
void release_media_options(media_options *options);

/* Whether --input-format names a device or a generator, for which an input is not a file's name. */
bool reads_no_file(const media_options *options);

/* "-" */
bool is_standard_stream(const char *name);

/* That of --format, or of the name, or `usual` for standard output. It has no dot. */
const char *output_extension(const char *name, const media_options *options, const char *usual);

#endif
