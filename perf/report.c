/* The rows, in Markdown. */
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "perf.h"

static void print_figure(double figure)
{
    if (figure > 0 && isfinite(figure))
        printf(figure < 100 ? " %.2f |" : " %.0f |", figure);
    else
        printf(" |");
}

static void print_target(target goal, double times_peer, double of_copy)
{
    if (goal.times_peer)
        printf(" %gx peer%s", goal.times_peer, goal.of_copy ? " or" : "");
    if (goal.of_copy)
        printf(" %gx copy", goal.of_copy);
    const bool met = (goal.times_peer && times_peer >= goal.times_peer) ||
                     (goal.of_copy && of_copy <= goal.of_copy);
    const bool judged = goal.times_peer ? times_peer > 0 : goal.of_copy && isfinite(of_copy);
    printf("%s |", met ? ": met" : judged ? ": **missed**" : "");
}

void print_machine(void)
{
    const cvg_build_info build = cvg_get_build_info();
    cvg_gpu_info gpu = {.name = "No GPU"};
    cvg_gpu_get_info(0, &gpu);
    printf("Machine: %s, %ld CPU cores, CUDA %d.%d, OpenCV %s %s CUDA, GCC %s, cvgpu %s.\n",
           gpu.name, sysconf(_SC_NPROCESSORS_ONLN), build.cuda_version / 1000,
           build.cuda_version % 1000 / 10, build.opencv_version,
           build.opencv_has_cuda ? "with" : "without", __VERSION__, build.version);
}

void print_heading(const char *title)
{
    printf("\n## %s\n\n", title);
    puts("| Job | Size | Engine | cvgpu, us | Peer | Peer, us | Copy, us | Peer / cvgpu "
         "| cvgpu / copy | Target | Note |\n"
         "| --- | --- | --- | --: | --- | --: | --: | --: | --: | --- | --- |");
}

void print_row(const row *measured)
{
    const double times_peer = measured->peers / measured->ours;
    const double of_copy = measured->ours / measured->copy;
    printf("| %s | %s | %s |", measured->job, measured->size, measured->engine);
    print_figure(measured->ours);
    printf(" %s |", measured->peers > 0 ? measured->peer : "");
    print_figure(measured->peers);
    print_figure(measured->copy);
    print_figure(times_peer);
    print_figure(of_copy);
    print_target(measured->goal, times_peer, of_copy);
    printf(" %s |\n", measured->note);
    fflush(stdout);
}
