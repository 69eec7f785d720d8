/* Many frames of changing sizes on one stream. */
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "reliability/suites.h"

enum { FRAMES_ON_A_GPU = 1000000, MOST_SIZES_A_JOB = 32, MIB = 1 << 20 };

static const cvg_size smallest = {104, 128};
static const cvg_size largest = {200, 168};

/* Its input and outputs are those of the largest frame, and a smaller one takes their corners. */
typedef struct camera {
    job opened;
    cvg_mat input;
    results room;
} camera;

typedef struct frame {
    camera *source;
    cvg_mat input;
    results out;
    uint64_t digest;
} frame;

static cvg_mat corner_of(cvg_mat mat, int cols, int rows)
{
    mat.cols = cols;
    mat.rows = rows;
    mat.owner = NULL;
    return mat;
}

/* Its result is learnt with a null stream, so the soak's stream does not see its size. */
static frame plan_frame(camera *source, results *spare)
{
    const cvg_size size =
        input_size(&source->opened, (cvg_size){random_int(smallest.width, largest.width),
                                               random_int(smallest.height, largest.height)});
    frame planned = {source, corner_of(source->input, size.width, size.height), source->room, 0};
    run_job(&source->opened, &planned.input, spare, NULL);
    planned.digest = digest_of(&source->opened, spare, NULL);
    for (int i = 0; i < MOST_OUTPUTS; i++)
        planned.out.mats[i] =
            corner_of(source->room.mats[i], spare->mats[i].cols, spare->mats[i].rows);
    release_mats(spare);
    return planned;
}

static void check_result(frame *played, long number, cvg_stream *stream)
{
    const job *const opened = &played->source->opened;
    EXPECT(digest_of(opened, &played->out, stream) == played->digest,
           "frame %ld, %s on %dx%d: the result differs", number, opened->name, played->input.cols,
           played->input.rows);
}

/* A fetch's buffers grow with the hits, but a call's only with the frame. */
static void warm_up(frame *frames, int count, cvg_stream *stream)
{
    for (frame *next = frames; next < frames + count; next++) {
        const usage before = usage_now();
        run_job(&next->source->opened, &next->input, &next->out, stream);
        for (int kind = PINNED_MEMORY; kind < RESOURCES; kind++)
            EXPECT(usage_now().allocations[kind] == before.allocations[kind],
                   "a frame smaller than the largest allocated: %s", resource_names[kind]);
        check_result(next, next - frames, stream);
    }
}

/* All boxes are fetched, and the mats of one frame in `check_every`. */
static void play(frame *frames, int count, long total, int check_every, cvg_stream *stream)
{
    for (long number = 0; number < total; number++) {
        frame *const next = &frames[number % count];
        run_job(&next->source->opened, &next->input, &next->out, stream);
        if (next->source->opened.lists || number % check_every == 0)
            check_result(next, number, stream);
    }
    EXPECT_OK("the soak", cvg_stream_wait(stream));
}

typedef struct footprint {
    long heap, resident, device;
    struct timespec time;
} footprint;

static footprint footprint_now(void)
{
    char text[128] = "";
    FILE *const file = fopen("/proc/self/statm", "r");
    EXPECT(file && fgets(text, sizeof text, file), "cannot read /proc/self/statm");
    fclose(file);
    const struct mallinfo2 heap = mallinfo2();
    footprint now = {(long)(heap.uordblks + heap.hblkhd),
                     strtol(text + strcspn(text, " "), NULL, 10) * sysconf(_SC_PAGESIZE),
                     .device = test_device == CVG_DEVICE_CPU ? 0 : (long)pool_bytes()};
    timespec_get(&now.time, TIME_UTC);
    return now;
}

static void soak(frame *frames, int count, cvg_stream *stream)
{
    const bool on_gpu = test_device != CVG_DEVICE_CPU;
    const long total = on_gpu ? FRAMES_ON_A_GPU : 2 * count;
    warm_up(frames, count, stream);
    const usage warm = usage_now();
    const footprint start = footprint_now();
    play(frames, count, total, on_gpu ? 61 : 1, stream);
    const footprint end = footprint_now();

    const char *const leaked = changed_holding(&warm);
    EXPECT(!leaked, "more or less is held than after the warm-up: %s", leaked);
    for (int kind = PINNED_MEMORY; kind < RESOURCES; kind++)
        EXPECT(usage_now().allocations[kind] == warm.allocations[kind],
               "a frame that had been seen allocated: %s", resource_names[kind]);
    const footprint growth = {end.heap - start.heap, end.resident - start.resident,
                              .device = end.device - start.device};
    printf(
        "soak: %ld frames on the %s in %ld s; bytes gained: %ld heap, %ld resident, %ld device\n",
        total, on_gpu ? "GPU" : "CPU", (long)(end.time.tv_sec - start.time.tv_sec), growth.heap,
        growth.resident, growth.device);
    ck_assert_int_le(growth.heap, MIB);
    ck_assert_int_le(growth.device, 2L * MIB);
    if (on_gpu) /* on the CPU path, a sanitizer's quarantine would count */
        ck_assert_int_le(growth.resident, 8L * MIB);
}

START_TEST(memory_stays_flat_and_results_stay_right)
{
    static camera cameras[MOST_JOBS];
    static frame frames[MOST_JOBS * MOST_SIZES_A_JOB];
    cvg_stream *const stream = open_stream();
    for (int index = 0; index < job_count; index++) {
        camera *const made = &cameras[index];
        *made =
            (camera){open_job(index), .input = make_input(&jobs[index], largest, 0, test_memory)};
        run_job(&made->opened, &made->input, &made->room, stream);
    }
    const int count = job_count * (test_device == CVG_DEVICE_CPU ? 2 : MOST_SIZES_A_JOB);
    results spare = {0};
    seed_random(1);
    for (int i = 0; i < count; i++)
        frames[i] = plan_frame(&cameras[i % job_count], &spare);
    release_results(&spare);

    soak(frames, count, stream);
    cvg_stream_destroy(stream);
    for (int index = 0; index < job_count; index++) {
        release_results(&cameras[index].room);
        cvg_mat_release(&cameras[index].input);
        close_job(&cameras[index].opened);
    }
}
END_TEST

void add_soak_suite(void)
{
    start_suite("soak");
    add_test(ON_BOTH, memory_stays_flat_and_results_stay_right, 1);
}
