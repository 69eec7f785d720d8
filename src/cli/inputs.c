#include "cli/inputs.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "cli/interrupt.h"
#include "cli/overwrites.h"

static bool is_folder(const char *path)
{
    return !is_standard_stream(path) && g_file_test(path, G_FILE_TEST_IS_DIR);
}

static bool add_folder(GPtrArray *inputs, const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, nullptr);
    if (!folder)
        return complain("cannot read %s: %s", path, strerror(errno));
    const unsigned before = inputs->len;
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *entry = g_build_filename(path, name, NULL);
        struct stat file;
        if (*name != '.' && !stat(entry, &file) && !S_ISREG(file.st_mode))
            complain("%s is not a file, and is left out", entry);
        else if (*name != '.')
            g_ptr_array_add(inputs, g_steal_pointer(&entry));
    }
    return inputs->len > before || complain("cannot read %s: the folder has no files", path);
}

static int by_name(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

/* An extension suggests that a file was meant, or that OUT was forgotten. */
static int make_folder(const char *path)
{
    if (is_folder(path))
        return EXIT_SUCCESS;
    if (is_standard_stream(path) || *output_extension(path, &(media_options){}, "") ||
        g_file_test(path, G_FILE_TEST_EXISTS))
        return wrong_usage("several inputs need a folder for their outputs, and %s is none", path);
    return mkdir(path, 0777) && !complain("cannot write %s: %s", path, strerror(errno));
}

static char *name_in_folder(const output_name *output, const char *input, const char *format)
{
    const char *const extension = output->extension ? output->extension : format;
    g_autofree char *name = g_path_get_basename(input);
    char *const dot = strrchr(name, '.');
    if (extension && dot)
        *dot = '\0';
    g_autofree char *entry = g_strjoin(".", name, extension, NULL);
    return g_build_filename(output->given, entry, NULL);
}

typedef struct batch {
    GPtrArray *inputs;
    GPtrArray *outputs; /* MOST_OUTPUTS for each input */
    bool uses_folders;
} batch;

static int name_outputs(batch *files, const input_job *job, const media_options *options)
{
    for (const output_name *output = job->outputs; output < job->outputs + MOST_OUTPUTS; output++) {
        const int status =
            output->given && files->uses_folders ? make_folder(output->given) : EXIT_SUCCESS;
        if (status != EXIT_SUCCESS)
            return status;
    }
    for (unsigned i = 0; i < files->inputs->len * MOST_OUTPUTS; i++) {
        const output_name *const output = &job->outputs[i % MOST_OUTPUTS];
        g_ptr_array_add(
            files->outputs,
            output->given && files->uses_folders
                ? name_in_folder(output, files->inputs->pdata[i / MOST_OUTPUTS], options->format)
                : g_strdup(output->given));
    }
    return EXIT_SUCCESS;
}

static bool loses_no_file(const arguments *args, const batch *files, const input_job *job)
{
    g_autoptr(GHashTable) used = new_file_uses();
    for (unsigned i = 0; i < files->inputs->len; i++)
        use_for_reading(used, files->inputs->pdata[i], "the input");
    use_for_reading(used, args->options[OPTION_CASCADE], "the model");
    use_for_reading(used, args->options[OPTION_HOG], "the model");
    const char *const first = job->outputs->given;
    bool safe = !job->prints || (first && is_standard_stream(first)) ||
                use_for_writing(used, "-", "standard output");
    for (unsigned i = 0; safe && i < files->outputs->len; i++)
        safe = use_for_writing(used, files->outputs->pdata[i],
                               files->uses_folders ? "another input's output"
                                                   : job->outputs[i % MOST_OUTPUTS].role);
    return safe;
}

static bool run_one(const batch *files, unsigned index, const input_job *job,
                    const media_options *options)
{
    source from;
    const bool well =
        source_open(&from, files->inputs->pdata[index], options) &&
        job->run(job->context, &from,
                 (const char *const *)files->outputs->pdata + (size_t)index * MOST_OUTPUTS,
                 options);
    source_close(&from);
    /* A recording that was interrupted is whole, but may be less than what it would replace. */
    return outputs_end(!well                                     ? DISCARD_OUTPUTS
                       : interrupt_signal() && !options->partial ? KEEP_OLD_FILES_TOO
                                                                 : KEEP_OUTPUTS);
}

static int run_batch(const arguments *args, batch *files, int count, const input_job *job,
                     const media_options *options)
{
    bool well = true;
    for (int i = 0; i < count; i++)
        if (is_folder(args->paths[i]) && !reads_no_file(options)) {
            files->uses_folders = true;
            well &= add_folder(files->inputs, args->paths[i]);
        } else {
            g_ptr_array_add(files->inputs, g_strdup(args->paths[i]));
        }
    g_ptr_array_sort(files->inputs, by_name);
    const int status = name_outputs(files, job, options);
    if (status != EXIT_SUCCESS || !loses_no_file(args, files, job))
        return status == EXIT_SUCCESS ? EXIT_FAILURE : status;
    unsigned failures = 0;
    for (unsigned i = 0; i < files->inputs->len && !interrupt_signal() && !ferror(stdout); i++)
        failures += !run_one(files, i, job, options);
    if (failures && files->inputs->len > 1)
        complain("%u of %u files failed", failures, files->inputs->len);
    if (interrupt_signal())
        return 128 + interrupt_signal();
    return well && !failures ? EXIT_SUCCESS : EXIT_FAILURE;
}

int for_each_input(const arguments *args, int count, const input_job *job)
{
    media_options options;
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) outputs = g_ptr_array_new_with_free_func(g_free);
    const char *const first = job->outputs->given;
    batch files = {inputs, outputs, count > 1 || (first && g_str_has_suffix(first, "/"))};
    const int status = read_media_options(args, &options)
                           ? run_batch(args, &files, count, job, &options)
                           : EXIT_USAGE;
    release_media_options(&options);
    return status;
}
