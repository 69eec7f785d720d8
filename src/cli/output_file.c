#include "cli/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "cli/media_options.h"

static output_file outputs[MOST_OUTPUTS];
static atomic_int output_count;

void remove_unfinished_outputs(void)
{
    for (int i = 0; i < output_count; i++)
        if (outputs[i].temporary)
            unlink(outputs[i].atomic.temporary);
}

static bool cannot_write(const output_file *file)
{
    return complain("cannot write %s: %s", file->name, strerror(errno));
}

const output_file *output_begin(const char *name)
{
    output_file *const file = &outputs[output_count];
    const bool is_standard = is_standard_stream(name);
    if (is_standard && isatty(STDOUT_FILENO)) {
        complain("cannot write to standard output: it is a terminal");
        return nullptr;
    }
    file->name = name;
    file->temporary = !is_standard && !cvg_file_is_special(name);
    if (file->temporary)
        file->descriptor = cvg_atomic_begin(&file->atomic, name) ? file->atomic.descriptor : -1;
    else
        file->descriptor = is_standard ? dup(STDOUT_FILENO) : open(name, O_WRONLY | O_CLOEXEC);
    if (file->descriptor < 0) {
        cannot_write(file);
        return nullptr;
    }
    output_count++;
    return file;
}

bool write_whole(int descriptor, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count = write(descriptor, (const char *)bytes + done, size - done);
        if (count < 0)
            return false;
        done += count;
    }
    return true;
}

bool output_write(const output_file *file, const void *bytes, size_t size)
{
    return write_whole(file->descriptor, bytes, size) || cannot_write(file);
}

bool outputs_end(outputs_fate fate)
{
    bool keep = fate != DISCARD_OUTPUTS;
    const output_file *const end = outputs + output_count;
    for (const output_file *file = outputs; keep && file < end; file++)
        keep = !file->temporary || cvg_atomic_flush(&file->atomic) || cannot_write(file);
    for (const output_file *file = outputs; file < end; file++)
        if (!file->temporary) {
            close(file->descriptor);
        } else if (keep && fate == KEEP_OLD_FILES_TOO && !access(file->name, F_OK)) {
            complain("%s is as it was, and the new recording is %s", file->name,
                     file->atomic.temporary);
            close(file->descriptor);
        } else if (!cvg_atomic_end(&file->atomic, keep) && keep) {
            keep = cannot_write(file);
        }
    output_count = 0;
    return keep;
}
