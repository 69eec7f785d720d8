#include <getopt.h>
#include <math.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>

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
    print_heading();
    bar *const bars = zeroed(job_count, sizeof *bars);
    int bar_count = 0;
    for (const job *work = jobs; work < jobs + job_count; work++)
        for (int size = 0; size < SIZE_COUNT; size++) {
            char label[128];
            snprintf(label, sizeof label, "%s %s", work->name, sizes[size].name);
            if (regexec(&wanted, label, 0, NULL, 0))
                continue;
            const timings times = measure(work, sizes[size].size, gpu, cpu);
            print_row(work, size, sizes[size].name, &times);
            if (sizes[size].size.height == 1080 && !isnan(times_peer_of(&times)))
                bars[bar_count++] = (bar){work->name, times_peer_of(&times)};
        }
    cvg_stream_destroy(gpu);
    cvg_stream_destroy(cpu);
    regfree(&wanted);
    const bool failed = chart && !write_chart(chart, bars, bar_count);
    if (failed)
        perror(chart);
    free(bars);
    return failed;
}
