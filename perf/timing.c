#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "perf.h"

void must(cvg_status status)
{
    if (status == CVG_OK)
        return;
    fprintf(stderr, "%s\n", cvg_last_error());
    exit(EXIT_FAILURE);
}

void must_be_right(bool right, const char *name)
{
    if (right)
        return;
    fprintf(stderr, "%s: the answer is wrong\n", name);
    exit(EXIT_FAILURE);
}

void *zeroed(size_t count, size_t size)
{
    void *const made = calloc(count, size);
    if (made)
        return made;
    perror("calloc");
    exit(EXIT_FAILURE);
}

double microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double percentile(double *times, int count, int percent)
{
    qsort(times, count, sizeof *times, compare_times);
    return times[count * percent / 100];
}

double time_calls(void (*call)(void *context, int number), void *context, int calls, int rounds,
                  cvg_stream *stream)
{
    double times[MOST_ROUNDS + 1];
    for (int round = 0; round <= rounds; round++) {
        const double start = microseconds();
        for (int i = 0; i < calls; i++)
            call(context, round * calls + i);
        must(cvg_stream_wait(stream));
        times[round] = (microseconds() - start) / calls;
    }
    return percentile(times + 1, rounds, 50);
}
