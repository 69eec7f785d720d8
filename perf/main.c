#include <getopt.h>
#include <math.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "perf.h"

static const struct {
    const char *name;
    cvg_size size;
} sizes[SIZE_COUNT] = {{"480p", {640, 480}}, {"1080p", {1920, 1080}}, {"4K", {3840, 2160}}};

static int usage(void)
{
    fputs("Usage: cvgpu-perf [--no-cpu] [--chart FILE.svg] [REGEX]\n"
          "Times the rows whose \"job size\" matches, such as 'HOG.*1080p'. The chart has the\n"
          "1080p rows that have a peer. CVGPU_DATA names another folder of pictures, made by\n"
          "cvgpu-make-data.\n",
          stderr);
    return 2;
}

static row gpu_row(const job *work, int size, const timings *times)
{
    const bool npp_wins = times->npp < times->opencv_cuda || isnan(times->opencv_cuda);
    const double slower = npp_wins ? times->opencv_cuda : times->npp;
    row made = {work->name,        sizes[size].name,
                times->gpu_engine, npp_wins ? "NPP" : "cv::cuda",
                times->ours,       fmin(times->opencv_cuda, times->npp),
                times->copy,       .goal = work->targets[size]};
    if (is_detection(work))
        snprintf(made.note, sizeof made.note, "boxes: %zu", times->box_count);
    else if (!isnan(slower))
        snprintf(made.note, sizeof made.note, "%s: %.1f", npp_wins ? "cv::cuda" : "NPP", slower);
    return made;
}

/* The CPU path of the filters is imgproc itself, and has no target, but for large kernels. */
static row cpu_row(const job *work, int size, const timings *times)
{
    const char *const model = work->kind == JOB_CASCADE ? work->cascade : nullptr;
    const bool is_lbp_or_trees = model && (strstr(model, "lbp/") || strstr(model, "alt2") ||
                                           strstr(model, "2splits") || strstr(model, "eye_tree"));
    const double goal = moves_like_a_copy(work) ? work->cpu_only
                        : !model                ? 2
                        : is_lbp_or_trees       ? 2.5
                                                : 4;
    return (row){work->name,      sizes[size].name,  times->cpu_engine, "OpenCV",
                 times->ours_cpu, times->opencv_cpu, .goal = {goal, 0}};
}

int main(int argc, char **argv)
{
    int without_cpu = 0;
    const char *chart = NULL;
    const struct option options[] = {
        {"no-cpu", no_argument, &without_cpu, 1}, {"chart", required_argument, NULL, 'c'}, {0}};
    for (int letter; (letter = getopt_long(argc, argv, "", options, NULL)) != -1;)
        if (letter == 'c')
            chart = optarg;
        else if (letter)
            return usage();
    regex_t wanted;
    if (argc - optind > 1 || regcomp(&wanted, optind < argc ? argv[optind] : ".", REG_EXTENDED))
        return usage();

    cvg_stream *gpu = NULL;
    cvg_stream *cpu = NULL;
    if (cvg_gpu_count())
        must(cvg_stream_create(0, &gpu));
    if (!without_cpu)
        must(cvg_stream_create(CVG_DEVICE_CPU, &cpu));
    print_machine();
    if (gpu)
        print_heading("GPU");
    bar *const bars = zeroed(job_count, sizeof *bars);
    row *const cpu_rows = zeroed(job_count * SIZE_COUNT, sizeof *cpu_rows);
    int bar_count = 0;
    int row_count = 0;
    for (const job *work = jobs; work < jobs + job_count; work++)
        for (int size = 0; size < SIZE_COUNT; size++) {
            char label[128];
            snprintf(label, sizeof label, "%s %s", work->name, sizes[size].name);
            if (regexec(&wanted, label, 0, NULL, 0) || (work->cpu_only && !cpu))
                continue;
            if (gpu && !*cvg_stream_engine(gpu)) /* a process's first row would be far slower */
                measure(jobs, sizes[1].size, gpu, nullptr);
            const timings times =
                measure(work, sizes[size].size, work->cpu_only ? nullptr : gpu, cpu);
            const row on_gpu = gpu_row(work, size, &times);
            if (gpu && !work->cpu_only)
                print_row(&on_gpu);
            if (sizes[size].size.height == 1080 && on_gpu.peers > 0)
                bars[bar_count++] = (bar){work->name, on_gpu.peers / on_gpu.ours};
            if (cpu)
                cpu_rows[row_count++] = cpu_row(work, size, &times);
        }
    if (cpu)
        print_heading("CPU path");
    for (int i = 0; i < row_count; i++)
        print_row(&cpu_rows[i]);
    free(cpu_rows);
    cvg_stream_destroy(gpu);
    cvg_stream_destroy(cpu);
    regfree(&wanted);
    const bool failed = chart && !write_chart(chart, bars, bar_count);
    if (failed)
        perror(chart);
    free(bars);
    return failed;
}
