#include "output_file.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *volatile unfinished;

static void remove_and_die(int signal_number)
{
    if (unfinished)
        unlink(unfinished);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void remove_on_signals(const char *path)
{
    unfinished = path;
    const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        if (signal(signals[i], remove_and_die) == SIG_IGN)
            signal(signals[i], SIG_IGN);
}

static bool cannot_write(const output_file *file)
{
    return complain("cannot write %s: %s", file->name, strerror(errno));
}

static mode_t mode_of_new_files(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

bool output_differs_from_input(const char *name, const char *input)
{
    struct stat old;
    struct stat source;
    return stat(name, &old) || stat(input, &source) || old.st_dev != source.st_dev ||
           old.st_ino != source.st_ino || complain("cannot write %s: it is the input", name);
}

bool output_begin(output_file *file, const char *name, const char *input)
{
    file->name = name;
    if (!output_differs_from_input(name, input))
        return false;
    struct stat old;
    const bool exists = !stat(name, &old);
    if (!exists || !realpath(name, file->target))
        snprintf(file->target, sizeof file->target, "%s", name);
    if (exists && !S_ISREG(old.st_mode)) { /* a pipe or a device is not ours to replace */
        memcpy(file->writing, file->target, sizeof file->writing);
        return true;
    }
    if (exists && access(name, W_OK))
        return cannot_write(file);

    const char *const slash = strrchr(file->target, '/');
    const char *const dot = strrchr(name, '.');
    const char *const extension = dot && !strchr(dot, '/') ? dot : "";
    /* The leading ./ keeps FFmpeg from reading a colon in the name as a protocol. */
    snprintf(file->writing, sizeof file->writing, "%s%.*s.cvgpu-XXXXXX%s",
             *file->target == '/' ? "" : "./", slash ? (int)(slash + 1 - file->target) : 0,
             file->target, extension);
    const int descriptor = mkstemps(file->writing, (int)strlen(extension));
    if (descriptor < 0)
        return cannot_write(file);
    fchmod(descriptor, exists ? old.st_mode & 0777 : mode_of_new_files());
    close(descriptor);
    remove_on_signals(file->writing);
    return true;
}

bool output_end(output_file *file, bool whole)
{
    if (!strcmp(file->writing, file->target))
        return whole;
    const bool in_place = whole && (!rename(file->writing, file->target) || cannot_write(file));
    if (!in_place)
        unlink(file->writing);
    unfinished = NULL;
    return in_place;
}

bool output_write(const output_file *file, const void *head, size_t head_size, const void *body,
                  size_t body_size)
{
    FILE *const stream = fopen(file->writing, "wb");
    if (!stream)
        return cannot_write(file);
    const bool written = fwrite(head, 1, head_size, stream) == head_size &&
                         fwrite(body, 1, body_size, stream) == body_size;
    return (!fclose(stream) && written) || cannot_write(file);
}
