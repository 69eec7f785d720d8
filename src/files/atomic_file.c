#include "files/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

constexpr int MAX_LINKS = 40;

/* Replaces what follows the path's last slash. */
static bool replace_last_part(char path[PATH_MAX], const char *last)
{
    char *const part = strrchr(path, '/') + 1;
    const int room = (int)(path + PATH_MAX - part);
    errno = ENAMETOOLONG;
    return snprintf(part, room, "%s", last) < room;
}

bool cvg_file_target(const char *name, char target[PATH_MAX])
{
    char link[PATH_MAX];
    for (int links = 0; links < MAX_LINKS; links++, name = link) {
        if (links == 0 || *name == '/')
            memccpy(target, *name == '/' ? "/" : "./", '\0', PATH_MAX);
        if (!replace_last_part(target, name + (*name == '/')))
            return false;
        const ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0)
            return true;
        link[length] = '\0';
    }
    errno = ELOOP;
    return false;
}

bool cvg_file_is_special(const char *name)
{
    struct stat old;
    return !stat(name, &old) && !S_ISREG(old.st_mode);
}

/* Not mkstemps, whose file ignores the umask, which a thread cannot read without changing it. */
bool cvg_atomic_begin(cvg_atomic_file *file, const char *name)
{
    uint64_t random;
    if (!cvg_file_target(name, file->target) || getentropy(&random, sizeof random))
        return false;
    const char *const dot = strrchr(name, '.');
    char last[NAME_MAX + 1];
    snprintf(last, sizeof last, ".cvgpu-%016llx%s", (unsigned long long)random,
             dot && !strchr(dot, '/') ? dot : "");
    memcpy(file->temporary, file->target, sizeof file->temporary);
    if (!replace_last_part(file->temporary, last))
        return false;
    struct stat old;
    const bool exists = !stat(file->target, &old);
    const mode_t mode = exists ? old.st_mode & 0777 : 0666;
    file->descriptor = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (file->descriptor >= 0 && exists)
        fchmod(file->descriptor, mode);
    return file->descriptor >= 0;
}

bool cvg_atomic_flush(const cvg_atomic_file *file)
{
    return !fsync(file->descriptor);
}

bool cvg_atomic_end(const cvg_atomic_file *file, bool keep)
{
    close(file->descriptor);
    if (keep && !rename(file->temporary, file->target))
        return true;
    const int error = errno;
    unlink(file->temporary);
    errno = error;
    return false;
}
