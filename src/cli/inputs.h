/* The inputs that the command line names, and an output's name for each. */
#ifndef CVG_CLI_INPUTS_H
#define CVG_CLI_INPUTS_H

#include "cli/output_file.h"
#include "cli/source.h"

typedef struct output_name {
    const char *given;     /* a file, or for several inputs a folder; null for no output */
    const char *role;      /* for messages */
    const char *extension; /* of its files in a folder; null for --format's or the input's */
} output_name;

typedef struct input_job {
    /* Complains if it fails. An output that was not given is null. */
    bool (*run)(void *context, source *from, const char *const *outputs,
                const media_options *options);
    void *context;
    bool prints;
    output_name outputs[MOST_OUTPUTS];
} input_job;

/* Takes the first `count` paths, with folders opened, in sorted order. Each input's outputs are
 * kept if it succeeds, and a failure stops no other. Returns the exit status. */
int for_each_input(const arguments *args, int count, const input_job *job);

#endif
