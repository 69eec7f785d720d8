/* cvgpu cascade */
#include <stdio.h>
#include <stdlib.h>

#include "cli/cli.h"
#include "cli/overwrites.h"

int run_cascade(const arguments *args)
{
    const char *const path = args->paths[0];
    const char *const output = args->options[OPTION_OUTPUT];
    g_autoptr(GHashTable) used = new_file_uses();
    use_for_reading(used, path, "the input");
    if (!use_for_writing(used, output ? output : "-", "the output"))
        return EXIT_FAILURE;
    cvg_cascade_params params = cvg_cascade_defaults();
    params.device = CVG_DEVICE_CPU;
    cvg_cascade *cascade = nullptr;
    cvg_cascade_info info;
    cvg_status status = cvg_cascade_load(&params, path, &cascade);
    if (status == CVG_OK)
        status = output ? cvg_cascade_save(cascade, output) : cvg_cascade_get_info(cascade, &info);
    if (status == CVG_OK && !output)
        printf("Features: %s\nWindow: %dx%d\nStages: %d\nTrees: %d\nNodes: %d\n",
               info.lbp      ? "LBP"
               : info.tilted ? "Haar, some tilted"
                             : "Haar",
               info.window.width, info.window.height, info.stages, info.trees, info.nodes);
    cvg_cascade_destroy(cascade);
    return exit_status_of_creation(status);
}
