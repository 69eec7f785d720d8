/* The options of cvgpu filter that describe morphology. */
#ifndef CVG_CLI_MORPHOLOGY_OPTION_H
#define CVG_CLI_MORPHOLOGY_OPTION_H

#include "cli/cli.h"

/* Sets the operation, the element and the iterations, and returns the exit status. The element
 * lives until the next call. */
int read_morphology_option(const arguments *args, cvg_morphology_params *params);

#endif
