#include "output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_OUTPUTS = 2, MAX_LINKS = 40 };

static output_file outputs[MAX_OUTPUTS];
static atomic_int output_count;

static void remove_temporaries(void)
{
    for (int i = 0; i < output_count; i++)
        if (outputs[i].temporary)
            unlink(outputs[i].writing);
}

static void remove_and_die(int signal_number)
{
    remove_temporaries();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void remove_on_signals(void)
{
    const int signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGPIPE, SIGXCPU};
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

/* Puts `last` in the place of what follows the path's last slash. */
static bool replace_last_part(char path[PATH_MAX], const char *last)
{
    char *const part = strrchr(path, '/') + 1;
    const int room = (int)(path + PATH_MAX - part);
    errno = ENAMETOOLONG;
    return snprintf(part, room, "%s", last) < room;
}

bool output_target(const char *name, char target[PATH_MAX])
{
    char link[PATH_MAX];
    for (int links = 0; links < MAX_LINKS; links++, name = link) {
        /* The leading ./ also keeps FFmpeg from reading a colon in the name as a protocol. */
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

static bool create_temporary(output_file *file, mode_t mode)
{
    const char *const dot = strrchr(file->name, '.');
    const char *const extension = dot && !strchr(dot, '/') ? dot : "";
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, ".cvgpu-XXXXXX%s", extension);
    if (!output_target(file->name, file->target))
        return false;
    memcpy(file->writing, file->target, sizeof file->writing);
    const int descriptor = replace_last_part(file->writing, pattern)
                               ? mkstemps(file->writing, (int)strlen(extension))
                               : -1;
    if (descriptor < 0)
        return false;
    fchmod(descriptor, mode);
    close(descriptor);
    return true;
}

const output_file *output_begin(const char *name)
{
    output_file *const file = &outputs[output_count];
    struct stat old;
    const bool exists = !stat(name, &old);
    file->name = name;
    file->temporary = !exists || S_ISREG(old.st_mode);
    remove_on_signals();
    if (!file->temporary) {
        snprintf(file->writing, sizeof file->writing, "%s", name);
    } else if (!create_temporary(file, exists ? old.st_mode & 0777 : mode_of_new_files())) {
        cannot_write(file);
        return NULL;
    }
    output_count++;
    return file;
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

/* `action` returns 0 on success, and sets errno if not. */
static bool act_on(const output_file *file, int (*action)(int descriptor))
{
    const int descriptor = open(file->writing, O_WRONLY);
    if (descriptor < 0)
        return cannot_write(file);
    const bool done = !action(descriptor) || cannot_write(file);
    close(descriptor);
    return done;
}

static int try_another_byte(int descriptor)
{
    const off_t end = lseek(descriptor, 0, SEEK_END);
    return write(descriptor, "", 1) != 1 || ftruncate(descriptor, end);
}

bool output_has_room(const output_file *file)
{
    return act_on(file, try_another_byte);
}

bool outputs_end(bool keep)
{
    /* Some file systems find only now that they are full, and a power cut after the renaming must
     * not leave an empty file where a good one was. */
    for (int i = 0; keep && i < output_count; i++)
        keep = !outputs[i].temporary || act_on(&outputs[i], fsync);
    for (int i = 0; keep && i < output_count; i++)
        keep = !outputs[i].temporary || !rename(outputs[i].writing, outputs[i].target) ||
               cannot_write(&outputs[i]);
    if (!keep)
        remove_temporaries();
    output_count = 0;
    return keep;
}
