/* Sixteen threads, each with the bits of a serial run. */
#include <pthread.h>
#include <stdio.h>

#include "reliability/suites.h"

enum { THREADS = 16, CALLS_ON_A_GPU = 100000 };

typedef struct prepared_job {
    job opened;
    cvg_mat inputs[SCENES];
    uint64_t digests[SCENES];
} prepared_job;

typedef struct worker {
    const prepared_job *prepared;
    int number;
    bool shares_handles;
    int stride; /* it takes every stride-th job */
    int calls_a_job, calls;
    char failure[1280];
} worker;

/* Outputs are reused and scenes take turns, so a call that wrote nothing would show. */
static void repeat_job(worker *self, int index, cvg_stream *stream)
{
    const prepared_job *const prepared = &self->prepared[index];
    job opened = self->shares_handles ? prepared->opened : jobs[index];
    cvg_status status = self->shares_handles ? CVG_OK : try_open_job(&opened, test_device);
    results out = {0};
    bool same = true;
    for (int call = 0; call < self->calls_a_job && status == CVG_OK && same; call++) {
        const int scene = (self->number + call) % SCENES;
        uint64_t digest = 0;
        status = try_job(&opened, &prepared->inputs[scene], &out, stream);
        if (status == CVG_OK)
            status = try_digest(&opened, &out, stream, &digest);
        same = digest == prepared->digests[scene];
        self->calls++;
    }
    if (status != CVG_OK || !same)
        snprintf(self->failure, sizeof self->failure, "%s, call %d: %s", opened.name, self->calls,
                 status == CVG_OK ? "not the bits of the serial run" : cvg_last_error());
    if (stream)
        cvg_stream_wait(stream);
    release_results(&out);
    if (!self->shares_handles)
        close_job(&opened);
}

/* Four threads start at each of four places in the table. One of the four has a null stream. */
static void *work(void *argument)
{
    worker *const self = argument;
    cvg_stream *stream = NULL;
    if (self->number % 4 && cvg_stream_create(test_device, &stream) != CVG_OK)
        snprintf(self->failure, sizeof self->failure, "%s", cvg_last_error());
    const int team = self->number / 4;
    for (int i = 0; i < job_count && !*self->failure; i++) {
        const int index = (i + team * job_count / 4) % job_count;
        if (index % self->stride == team % self->stride)
            repeat_job(self, index, stream);
    }
    cvg_stream_destroy(stream);
    return NULL;
}

static void prepare(prepared_job *prepared, int index)
{
    prepared->opened = open_job(index);
    for (int scene = 0; scene < SCENES; scene++) {
        prepared->inputs[scene] = make_input(&jobs[index], test_frame, scene, test_memory);
        prepared->digests[scene] = expected_digest(&prepared->opened, &prepared->inputs[scene]);
    }
}

START_TEST(threads_get_the_bits_of_a_serial_run)
{
    static prepared_job prepared[MOST_JOBS];
    for (int index = 0; index < job_count; index++)
        prepare(&prepared[index], index);

    const bool on_gpu = test_device != CVG_DEVICE_CPU;
    const usage before = usage_now();
    worker workers[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (worker){prepared, i, .shares_handles = _i == 0, .stride = on_gpu ? 1 : 4,
                              .calls_a_job = on_gpu ? CALLS_ON_A_GPU / THREADS / job_count + 1 : 2};
        EXPECT(!pthread_create(&threads[i], NULL, work, &workers[i]), "cannot start a thread");
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    const char *const leaked = changed_holding(&before);

    const char *const handles = _i == 0 ? "shared" : "their own";
    int calls = 0;
    for (int i = 0; i < THREADS; i++) {
        EXPECT(!*workers[i].failure, "thread %d, with %s handles: %s", i, handles,
               workers[i].failure);
        calls += workers[i].calls;
    }
    EXPECT(!leaked, "threads with %s handles left behind: %s", handles, leaked);
    ck_assert_int_ge(calls, on_gpu ? CALLS_ON_A_GPU : job_count);
    printf("threads: %d calls on the %s, with %s handles\n", calls, on_gpu ? "GPU" : "CPU",
           handles);
    for (int index = 0; index < job_count; index++) {
        close_job(&prepared[index].opened);
        for (int scene = 0; scene < SCENES; scene++)
            cvg_mat_release(&prepared[index].inputs[scene]);
    }
}
END_TEST

void add_thread_suite(void)
{
    start_suite("threads");
    add_test(ON_BOTH, threads_get_the_bits_of_a_serial_run, 2);
}
