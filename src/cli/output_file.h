/* An output is written under a temporary name and takes its own only when it is whole. */
#ifndef CVG_CLI_OUTPUT_FILE_H
#define CVG_CLI_OUTPUT_FILE_H

#include <limits.h>

#include "cli.h"

CVG_BEGIN_C

typedef struct output_file {
    const char *name;       /* as the user gave it */
    char target[PATH_MAX];  /* with links followed */
    char writing[PATH_MAX]; /* write here; it has the name's extension */
} output_file;

/* Complains if not. */
bool output_differs_from_input(const char *name, const char *input);

/* Refuses to replace the file `input`. One output is open at a time. */
bool output_begin(output_file *file, const char *name, const char *input);

/* Puts the file in place if `whole`, and removes it if not. Returns whether it is in place. */
bool output_end(output_file *file, bool whole);

/* Writes the two parts, one after the other, to the file's temporary name. */
bool output_write(const output_file *file, const void *head, size_t head_size, const void *body,
                  size_t body_size);

CVG_END_C

#endif
