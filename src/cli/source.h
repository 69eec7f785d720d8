/* An input, opened and told apart: a picture for libvips, or a video for FFmpeg. */
#ifndef CVG_CLI_SOURCE_H
#define CVG_CLI_SOURCE_H

#include <glib.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/types.h>

#include "cli/media_options.h"

typedef struct source {
    const char *path;
    char *name; /* for messages and reports: a URL's password is left out */
    bool is_picture, is_camera, is_remote;
    int descriptor;               /* -1 for what FFmpeg opens itself */
    int64_t size;                 /* of a regular file, or -1 */
    GByteArray *head;             /* what was read to tell its kind: all of a picture */
    const char *loader;           /* libvips's for that picture, if it has one */
    size_t head_served;           /* by source_read */
    struct AVIOContext *download; /* while the head is read from the web */
    atomic_bool cancelled;
} source;

bool is_url(const char *path);

/* Complains if it fails. Close it even then. */
bool source_open(source *from, const char *path, const media_options *options);

/* As read and lseek, from the first byte on. Reading ends when the source is stopped. */
ssize_t source_read(source *from, void *bytes, size_t room);
int64_t source_seek(source *from, int64_t offset, int whence);

/* By an interrupt, or by setting `cancelled`. */
bool source_is_stopped(const source *from);

void source_close(source *from);

#endif
