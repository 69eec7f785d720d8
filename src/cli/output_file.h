/* Outputs are written under temporary names, and take their own only when the job has succeeded.
 * A function that fails has complained. */
#ifndef CVG_CLI_OUTPUT_FILE_H
#define CVG_CLI_OUTPUT_FILE_H

#include "cli.h"
#include "files/atomic_file.h"

CVG_BEGIN_C

typedef struct output_file {
    const char *name;    /* as the user gave it */
    const char *writing; /* write here; it has the name's extension */
    bool temporary;      /* false for a pipe or a device, which is written as it is */
    cvg_atomic_file atomic;
} output_file;

/* Null on failure. The result lives until outputs_end. */
const output_file *output_begin(const char *name);

/* Writes the two parts, one after the other. */
bool output_write(const output_file *file, const void *head, size_t head_size, const void *body,
                  size_t body_size);

/* For a writer that keeps its errors to itself: fails if the file could not be any longer. */
bool output_has_room(const output_file *file);

/* Puts every output in place if `keep`, and removes them if not. Returns whether they are. */
bool outputs_end(bool keep);

CVG_END_C

#endif
