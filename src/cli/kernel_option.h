/* The options of cvgpu filter that describe its kernel. */
#ifndef CVG_CLI_KERNEL_OPTION_H
#define CVG_CLI_KERNEL_OPTION_H

#include "cli/cli.h"

/* These return the exit status. The taps live until the next call. */
int read_kernel_option(const arguments *args, cvg_kernel *kernel);
int read_matrix(const char *option, const char *pasted, cvg_kernel *kernel);

#endif
