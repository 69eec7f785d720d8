#include "cli/overwrites.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/media_options.h"
#include "files/atomic_file.h"

GHashTable *new_file_uses(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
}

/* New names that differ only in case count as one, as they do on a camera's card. */
static char *identity(const struct stat *file_or_folder, const char *entry)
{
    g_autofree char *lower = g_ascii_strdown(entry, -1);
    return g_strdup_printf("%ju/%ju/%s", (uintmax_t)file_or_folder->st_dev,
                           (uintmax_t)file_or_folder->st_ino, lower);
}

/* What a name stands for: a file, or a new entry of a folder. Null for pipes and devices, which
 * lose nothing, and for names that lead nowhere. */
static char *locate(const char *name, int standard_descriptor)
{
    struct stat found;
    if (!(is_standard_stream(name) ? fstat(standard_descriptor, &found) : stat(name, &found)))
        return S_ISREG(found.st_mode) ? identity(&found, "") : nullptr;
    char target[PATH_MAX];
    if (!cvg_file_target(name, target))
        return nullptr;
    g_autofree char *folder = g_path_get_dirname(target);
    return stat(folder, &found) ? nullptr : identity(&found, strrchr(target, '/') + 1);
}

void use_for_reading(GHashTable *used, const char *name, const char *role)
{
    char *const place = name ? locate(name, STDIN_FILENO) : nullptr;
    if (place)
        g_hash_table_insert(used, place, (void *)role);
}

bool use_for_writing(GHashTable *used, const char *name, const char *role)
{
    if (!name)
        return true;
    const bool is_named = !is_standard_stream(name);
    g_autofree char *place = locate(name, STDOUT_FILENO);
    const char *const other = place ? g_hash_table_lookup(used, place) : nullptr;
    if (other)
        return complain("cannot write %s: it is %s", is_named ? name : "to standard output", other);
    if (place)
        g_hash_table_insert(used, g_steal_pointer(&place), (void *)role);
    /* Renaming over a file would not ask for the right to write it. */
    return !is_named || !access(name, W_OK) || errno == ENOENT ||
           complain("cannot write %s: %s", name, strerror(errno));
}
