/* A file that takes its name only when it is complete. The library and the command each compile
 * this. A function that fails returns false with errno set. */
#ifndef CVG_FILES_ATOMIC_FILE_H
#define CVG_FILES_ATOMIC_FILE_H

#include <limits.h>

#include <cvgpu/api.h>

CVG_BEGIN_C

typedef struct cvg_atomic_file {
    char target[PATH_MAX];    /* with links followed */
    char temporary[PATH_MAX]; /* beside it, with the name's extension */
    int descriptor;           /* of the temporary file, for writing */
} cvg_atomic_file;

/* The file that writing to `name` reaches, which need not exist. */
bool cvg_file_target(const char *name, char target[PATH_MAX]);

/* Whether the name is that of a pipe, a device or a folder, which cannot be replaced. */
bool cvg_file_is_special(const char *name);

/* Makes the temporary file, with the mode of the one that it replaces. */
bool cvg_atomic_begin(cvg_atomic_file *file, const char *name);

/* Some file systems find only now that they are full, and a power cut after the renaming must not
 * leave an empty file where a good one was. */
bool cvg_atomic_flush(const cvg_atomic_file *file);

/* Renames the file if `keep`, and otherwise removes it. Returns whether it has its name. */
bool cvg_atomic_end(const cvg_atomic_file *file, bool keep);

CVG_END_C

#endif
