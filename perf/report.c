/* The table, in Markdown. */
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "perf.h"

static void print_time(double time)
{
    if (isnan(time))
        printf(" absent |");
    else
        printf(time < 100 ? " %.1f |" : " %.0f |", time);
}

static void print_ratio(double ratio)
{
    if (isnan(ratio))
        printf(" |");
    else
        printf(ratio < 10 ? " %.2f |" : " %.1f |", ratio);
}

static void print_target(target goal, double times_peer, double of_copy)
{
    if (goal.times_peer)
        printf(" %gx peer%s", goal.times_peer, goal.of_copy ? " or" : "");
    if (goal.of_copy)
        printf(" %gx copy", goal.of_copy);
    const bool met = (goal.times_peer && times_peer >= goal.times_peer) ||
                     (goal.of_copy && of_copy <= goal.of_copy);
    const bool judged = goal.times_peer ? !isnan(times_peer) : goal.of_copy && !isnan(of_copy);
    printf("%s |", met ? ": met" : judged ? ": **missed**" : "");
}

void print_machine(void)
{
    const cvg_build_info build = cvg_get_build_info();
    cvg_gpu_info gpu = {.name = "No GPU"};
    cvg_gpu_get_info(0, &gpu);
    printf("%s, CUDA %d.%d, OpenCV %s %s CUDA, %ld CPU cores.\n", gpu.name,
           build.cuda_version / 1000, build.cuda_version % 1000 / 10, build.opencv_version,
           build.opencv_has_cuda ? "with" : "without", sysconf(_SC_NPROCESSORS_ONLN));
}

void print_heading(void)
{
    puts("Times are microseconds a call. The peer is the faster of cv::cuda and NPP.\n");
    puts("| Job | Size | cvgpu | cv::cuda | NPP | Copy | Peer / cvgpu | cvgpu / copy | Target "
         "| cvgpu CPU | OpenCV CPU | OpenCV / cvgpu CPU |");
    puts("| --- | --- | --: | --: | --: | --: | --: | --: | --- | --: | --: | --: |");
}

double times_peer_of(const timings *times)
{
    return fmin(times->opencv_cuda, times->npp) / times->ours;
}

void print_row(const job *work, int size_index, const char *size_name, const timings *times)
{
    printf("| %s | %s", work->name, size_name);
    if (is_detection(work))
        printf(", %zu boxes", times->box_count);
    printf(" |");
    print_time(times->ours);
    print_time(times->opencv_cuda);
    print_time(times->npp);
    print_time(times->copy);
    const double times_peer = times_peer_of(times);
    print_ratio(times_peer);
    print_ratio(times->ours / times->copy);
    print_target(work->targets[size_index], times_peer, times->ours / times->copy);
    print_time(times->ours_cpu);
    print_time(times->opencv_cpu);
    print_ratio(times->opencv_cpu / times->ours_cpu);
    putchar('\n');
    fflush(stdout);
}
