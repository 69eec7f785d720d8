#include "detect/model_file.h"

#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/status.h"

static cvg_status file_error(void)
{
    return CVG_FAIL(CVG_ERROR_FILE, "%s", strerror(errno));
}

cvg_status cvg_check_model_size(size_t size)
{
    if (size > CVG_MAX_MODEL_BYTES)
        return CVG_FAIL(CVG_ERROR_LIMIT, "it is larger than %d MiB", CVG_MAX_MODEL_BYTES >> 20);
    return CVG_OK;
}

cvg_status cvg_load_model_file(const char *path,
                               cvg_status (*parse)(void *context, const char *bytes, size_t size),
                               void *context)
{
    CVG_REQUIRE(path);
    /* One read serves pipes too, and pages that it does not reach cost nothing. */
    const size_t room = (size_t)CVG_MAX_MODEL_BYTES + 1;
    char *const bytes = malloc(room);
    if (!bytes)
        return cvg_out_of_memory("reading a model");
    FILE *const file = fopen(path, "rb");
    const size_t size = file ? fread(bytes, 1, room, file) : 0;
    cvg_status status = !file || ferror(file) ? file_error() : cvg_check_model_size(size);
    if (file)
        fclose(file);
    if (status == CVG_OK)
        status = parse(context, bytes, size);
    free(bytes);
    return status == CVG_OK ? CVG_OK
                            : CVG_FAIL(status, "cannot load %.600s: %s", path, cvg_last_error());
}

static cvg_status replace_file(const char *path, cvg_status (*write)(const void *, FILE *),
                               const void *context)
{
    static atomic_uint saves;
    char target[PATH_MAX];
    struct stat old;
    const bool exists = !stat(path, &old) && realpath(path, target);
    if (exists && !S_ISREG(old.st_mode))
        return CVG_FAIL(CVG_ERROR_FILE, "it is not a regular file");
    if (exists)
        path = target;
    char temporary[PATH_MAX + 32];
    snprintf(temporary, sizeof temporary, "%s.%ld-%u.part", path, (long)getpid(), saves++);
    FILE *const file = fopen(temporary, "wbx");
    if (!file)
        return file_error();
    if (exists)
        fchmod(fileno(file), old.st_mode & 0777);
    cvg_status status = write(context, file);
    const bool written = !fflush(file) && !ferror(file) && !fsync(fileno(file));
    if ((fclose(file) || !written) && status == CVG_OK)
        status = file_error();
    if (status == CVG_OK && rename(temporary, path))
        status = file_error();
    if (status != CVG_OK)
        remove(temporary);
    return status;
}

cvg_status cvg_save_model_file(const char *path,
                               cvg_status (*write)(const void *context, FILE *file),
                               const void *context)
{
    const cvg_status status = replace_file(path, write, context);
    return status == CVG_OK ? CVG_OK
                            : CVG_FAIL(status, "cannot save %.600s: %s", path, cvg_last_error());
}

bool cvg_has_extension(const char *path, const char *extension)
{
    const char *const dot = strrchr(path, '.');
    return dot && !strcasecmp(dot, extension);
}
