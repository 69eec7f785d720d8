/* Outputs are written under temporary names, and take their own only when the job has succeeded.
 * A function that fails has complained. */
#ifndef CVG_CLI_OUTPUT_FILE_H
#define CVG_CLI_OUTPUT_FILE_H

#include "cli/cli.h"
#include "files/atomic_file.h"

enum { MOST_OUTPUTS = 2 }; /* at a time */

typedef struct output_file {
    const char *name; /* as the user gave it */
    int descriptor;
    bool temporary; /* false for "-", a pipe or a device, which is written as it is */
    cvg_atomic_file atomic;
} output_file;

/* Null on failure. The result lives until outputs_end. */
const output_file *output_begin(const char *name);

/* Appends. */
bool output_write(const output_file *file, const void *bytes, size_t size);

/* The same, but it sets errno and does not complain. */
bool write_whole(int descriptor, const void *bytes, size_t size);

typedef enum outputs_fate { DISCARD_OUTPUTS, KEEP_OUTPUTS, KEEP_OLD_FILES_TOO } outputs_fate;

/* Returns whether they are kept. */
bool outputs_end(outputs_fate fate);

/* Safe in a signal's handler. */
void remove_unfinished_outputs(void);

#endif
