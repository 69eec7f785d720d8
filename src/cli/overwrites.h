/* No output may be a file that the job has another use for, however its name is spelled. */
#ifndef CVG_CLI_OVERWRITES_H
#define CVG_CLI_OVERWRITES_H

#include <glib.h>

GHashTable *new_file_uses(void);

/* Those that are read come first. A name may be null, or "-". */
void use_for_reading(GHashTable *used, const char *name, const char *role);

/* Complains if it has a role already, or cannot be written. */
bool use_for_writing(GHashTable *used, const char *name, const char *role);

#endif
