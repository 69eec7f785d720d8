#include "output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

constexpr int MAX_OUTPUTS = 2;

static output_file outputs[MAX_OUTPUTS];
static atomic_int output_count;

static void remove_and_die(int signal_number)
{
    for (int i = 0; i < output_count; i++)
        if (outputs[i].temporary)
            unlink(outputs[i].writing);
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

const output_file *output_begin(const char *name)
{
    output_file *const file = &outputs[output_count];
    file->name = name;
    file->temporary = !cvg_file_is_special(name);
    file->writing = file->temporary ? file->atomic.temporary : name;
    remove_on_signals();
    if (file->temporary && !cvg_atomic_begin(&file->atomic, name)) {
        cannot_write(file);
        return nullptr;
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

bool output_has_room(const output_file *file)
{
    const int descriptor = open(file->writing, O_WRONLY);
    if (descriptor < 0)
        return cannot_write(file);
    const off_t end = lseek(descriptor, 0, SEEK_END);
    const bool has_room =
        (write(descriptor, "", 1) == 1 && !ftruncate(descriptor, end)) || cannot_write(file);
    close(descriptor);
    return has_room;
}

bool outputs_end(bool keep)
{
    const output_file *const end = outputs + output_count;
    for (const output_file *file = outputs; keep && file < end; file++)
        keep = !file->temporary || cvg_atomic_flush(&file->atomic) || cannot_write(file);
    for (const output_file *file = outputs; file < end; file++)
        if (file->temporary && !cvg_atomic_end(&file->atomic, keep) && keep)
            keep = cannot_write(file);
    output_count = 0;
    return keep;
}
