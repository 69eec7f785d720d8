/* The one check, before any job starts, that no output would destroy another of the job's files. */
#ifndef CVG_CLI_OVERWRITES_H
#define CVG_CLI_OVERWRITES_H

#include "cli.h"

/* Complains if not. `prints` is whether the job writes to standard output. */
bool outputs_are_safe(const arguments *args, bool prints);

#endif
