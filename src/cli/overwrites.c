#include "overwrites.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output_file.h"

/* What a name stands for, however it is spelled or linked: a file, or a new entry of a folder. */
typedef struct file_identity {
    struct stat file_or_folder;
    char entry[NAME_MAX + 1];
} file_identity;

/* False for pipes and devices, which lose nothing, and for names that lead nowhere. */
static bool locate(const char *name, file_identity *found)
{
    *found->entry = '\0';
    if (!stat(name, &found->file_or_folder))
        return S_ISREG(found->file_or_folder.st_mode);
    char target[PATH_MAX];
    if (!cvg_file_target(name, target))
        return false;
    char *const entry = strrchr(target, '/') + 1;
    if (!memccpy(found->entry, entry, '\0', sizeof found->entry))
        return false;
    *entry = '\0';
    return !stat(target, &found->file_or_folder);
}

/* New names that differ only in case count as one, as they do on a camera's card. */
static bool same_place(const char *first, const char *second)
{
    file_identity a;
    file_identity b;
    return locate(first, &a) && locate(second, &b) &&
           a.file_or_folder.st_dev == b.file_or_folder.st_dev &&
           a.file_or_folder.st_ino == b.file_or_folder.st_ino && !strcasecmp(a.entry, b.entry);
}

bool outputs_are_safe(const arguments *args, bool prints)
{
    const char *const *const options = args->options;
    enum { FIRST_OUTPUT = 3, FIRST_NAMED_OUTPUT };
    const struct {
        const char *name, *role;
    } files[] = {{args->paths[0], "the input"},
                 {options[OPTION_CASCADE], "the model"},
                 {options[OPTION_HOG], "the model"},
                 [FIRST_OUTPUT] = {prints ? "/dev/stdout" : nullptr, "standard output"},
                 [FIRST_NAMED_OUTPUT] = {args->paths[1], "OUT"},
                 {options[OPTION_OUTPUT], "the file of -o"},
                 {options[OPTION_PICTURE], "the file of --picture"},
                 {options[OPTION_DRAW], "the file of --draw"}};
    for (size_t i = FIRST_OUTPUT; i < sizeof files / sizeof *files; i++) {
        const char *const name = files[i].name;
        if (!name)
            continue;
        for (size_t other = 0; other < i; other++)
            if (files[other].name && same_place(name, files[other].name))
                return complain("cannot write %s: it is %s", name, files[other].role);
        /* Renaming over a file would not ask for the right to write it. */
        if (i >= FIRST_NAMED_OUTPUT && access(name, W_OK) && errno != ENOENT)
            return complain("cannot write %s: %s", name, strerror(errno));
    }
    return true;
}
