/* Work that is still queued on a GPU: what a warm call does, graphs, and destruction. */
#include <stdatomic.h>
#include <time.h>

#include <cuda_runtime_api.h>

#include "reliability/suites.h"

#define EXPECT_CUDA(name, call)                                                                    \
    do {                                                                                           \
        const cudaError_t error = (call);                                                          \
        EXPECT(!error, "%s: %s: %s", name, #call, cudaGetErrorString(error));                      \
    } while (0)

/* A job whose stream and outputs have been through scene 0. */
typedef struct warm_job {
    job opened;
    cvg_stream *stream;
    cvg_mat first, next;
    uint64_t first_digest, next_digest;
    results out;
} warm_job;

static warm_job warm_up(int index)
{
    warm_job warm = {open_job(index), open_stream(),
                     make_input(&jobs[index], usual_frame, 0, CVG_MEMORY_DEVICE),
                     .next = make_input(&jobs[index], usual_frame, 2, CVG_MEMORY_DEVICE)};
    run_job(&warm.opened, &warm.next, &warm.out, warm.stream);
    warm.next_digest = digest_of(&warm.opened, &warm.out, warm.stream);
    run_job(&warm.opened, &warm.first, &warm.out, warm.stream);
    warm.first_digest = digest_of(&warm.opened, &warm.out, warm.stream);
    EXPECT(warm.first_digest != warm.next_digest, "%s: two scenes have one result",
           warm.opened.name);
    return warm;
}

static void finish(warm_job *warm)
{
    cvg_stream_destroy(warm->stream);
    release_results(&warm->out);
    cvg_mat_release(&warm->first);
    cvg_mat_release(&warm->next);
    close_job(&warm->opened);
}

/* The gate holds a stream back until somebody waits for the GPU. If nobody is seen to, it gives
 * way after a while, so that a wait inside another CUDA call fails the test instead of hanging. */
static atomic_bool gate_is_open, gate_gave_way, gate_was_passed;

static void CUDART_CB stand_at_gate(void *unused)
{
    (void)unused;
    const struct timespec nap = {0, 200000};
    for (int naps = 0; !gate_is_open && naps < 10000; naps++)
        nanosleep(&nap, NULL);
    gate_gave_way = !gate_is_open;
    nanosleep(&nap, NULL); /* so that waiting for something else is not enough */
    gate_was_passed = true;
}

static void open_gate(void)
{
    gate_is_open = true;
    before_wait = NULL;
}

static void close_gate(const warm_job *warm)
{
    gate_is_open = gate_gave_way = gate_was_passed = false;
    EXPECT_CUDA(warm->opened.name,
                cudaLaunchHostFunc(cvg_stream_cuda(warm->stream), stand_at_gate, NULL));
    before_wait = open_gate;
}

START_TEST(a_warm_call_neither_allocates_nor_waits)
{
    warm_job warm = warm_up(_i);
    const char *const name = warm.opened.name;
    close_gate(&warm);
    const usage before = usage_now();
    run_job(&warm.opened, &warm.next, &warm.out, warm.stream);
    const usage after = usage_now();
    open_gate();
    EXPECT(digest_of(&warm.opened, &warm.out, warm.stream) == warm.next_digest,
           "%s: the result differs", name);
    for (int kind = 0; kind < RESOURCES; kind++)
        EXPECT(after.allocations[kind] == before.allocations[kind], "%s allocated: %s", name,
               resource_names[kind]);
    EXPECT(after.waits == before.waits, "%s waited %ld times", name, after.waits - before.waits);
    EXPECT(!gate_gave_way, "%s did not return while its stream was held back", name);
    finish(&warm);
}
END_TEST

static void begin_capture(const warm_job *warm)
{
    EXPECT_CUDA(warm->opened.name,
                cudaStreamBeginCapture(cvg_stream_cuda(warm->stream), cudaStreamCaptureModeGlobal));
}

/* Takes the status of what was captured, because the capture has to end before the test can. */
static cudaGraphExec_t end_capture(const warm_job *warm, cvg_status status)
{
    const char *const name = warm->opened.name;
    cudaGraph_t graph = NULL;
    cudaGraphExec_t replay = NULL;
    const cudaError_t capture = cudaStreamEndCapture(cvg_stream_cuda(warm->stream), &graph);
    EXPECT(status == CVG_OK, "%s, in a capture: %s", name, cvg_last_error());
    EXPECT_CUDA(name, capture);
    EXPECT_CUDA(name, cudaGraphInstantiateWithFlags(&replay, graph, 0));
    EXPECT_CUDA(name, cudaGraphDestroy(graph));
    return replay;
}

static uint64_t digest_of_replay(warm_job *warm, cudaGraphExec_t replay)
{
    EXPECT_CUDA(warm->opened.name, cudaGraphLaunch(replay, cvg_stream_cuda(warm->stream)));
    return digest_of(&warm->opened, &warm->out, warm->stream);
}

START_TEST(a_graph_replays_the_call_on_new_pixels)
{
    warm_job warm = warm_up(_i);
    cvg_mat input = make_input(&warm.opened, usual_frame, 0, CVG_MEMORY_DEVICE);
    begin_capture(&warm);
    cudaGraphExec_t replay =
        end_capture(&warm, try_job(&warm.opened, &input, &warm.out, warm.stream));
    for (int round = 0; round < 3; round++) {
        EXPECT_OK(warm.opened.name,
                  cvg_mat_upload(round % 2 ? &warm.first : &warm.next, &input, NULL));
        EXPECT(digest_of_replay(&warm, replay) ==
                   (round % 2 ? warm.first_digest : warm.next_digest),
               "%s: replay %d differs from a call", warm.opened.name, round);
    }
    cudaGraphExecDestroy(replay);
    finish(&warm);
    cvg_mat_release(&input);
}
END_TEST

START_TEST(a_graph_keeps_its_own_copy_of_the_places)
{
    warm_job warm = warm_up(job_named("descriptors 1"));
    cvg_point places[] = {{1, 2}, {30, 4}, {5, 60}};
    const cvg_hog *const hog = warm.opened.hog;
    ASSERT_OK(cvg_hog_descriptors(hog, &warm.first, places, COUNT_OF(places), CVG_HOG_BY_ROWS,
                                  warm.out.mats, warm.stream));
    const uint64_t expected = digest_of(&warm.opened, &warm.out, warm.stream);
    run_job(&warm.opened, &warm.next, &warm.out, warm.stream);
    begin_capture(&warm);
    cudaGraphExec_t replay =
        end_capture(&warm, cvg_hog_descriptors(hog, &warm.first, places, COUNT_OF(places),
                                               CVG_HOG_BY_ROWS, warm.out.mats, warm.stream));
    memset(places, 0, sizeof places);
    ck_assert_msg(digest_of_replay(&warm, replay) == expected,
                  "the replay read the caller's array");
    cudaGraphExecDestroy(replay);
    finish(&warm);
}
END_TEST

/* The detection in between may be refused. */
START_TEST(a_replay_has_its_own_boxes_after_a_smaller_frame)
{
    warm_job warm = warm_up(job_named(_i ? "cascade 1" : "HOG detection 1"));
    begin_capture(&warm);
    cudaGraphExec_t replay =
        end_capture(&warm, try_job(&warm.opened, &warm.first, &warm.out, warm.stream));
    warm.next.cols -= 70;
    const cvg_status between = try_job(&warm.opened, &warm.next, &warm.out, warm.stream);
    ck_assert(between == CVG_OK || between == CVG_ERROR_LIMIT);
    EXPECT_CUDA(warm.opened.name, cudaGraphLaunch(replay, cvg_stream_cuda(warm.stream)));
    uint64_t digest;
    const cvg_status fetched = try_digest(&warm.opened, &warm.out, warm.stream, &digest);
    ck_assert_msg(fetched == CVG_OK ? digest == warm.first_digest : between != CVG_OK,
                  "%s: the replay's boxes are wrong", warm.opened.name);
    ASSERT_OK(cvg_stream_wait(warm.stream));
    cudaGraphExecDestroy(replay);
    finish(&warm);
}
END_TEST

/* cudaFree waits by itself, but a pool behind GpuMat's allocator does not. */
static int early_frees;

static void note_early_free(void)
{
    early_frees += !gate_was_passed;
    open_gate();
}

typedef enum victim { THE_HANDLE, THE_STREAM, THE_DETECTIONS } victim;

static void destroy_under_work(int index, victim which)
{
    static const char *const names[] = {"handle", "stream", "detections"};
    warm_job warm = warm_up(index);
    const char *const name = warm.opened.name;
    close_gate(&warm);
    run_job(&warm.opened, &warm.next, &warm.out, warm.stream);
    EXPECT(!gate_was_passed, "%s: the work is not queued", name);

    early_frees = 0;
    before_gpu_free = note_early_free;
    if (which == THE_HANDLE) {
        close_job(&warm.opened);
    } else if (which == THE_STREAM) {
        cvg_stream_destroy(warm.stream);
        warm.stream = NULL;
    } else {
        release_results(&warm.out);
    }
    before_gpu_free = NULL;
    open_gate();
    EXPECT(!early_frees, "%s: destroying the %s freed memory under its work", name, names[which]);
    if (which == THE_DETECTIONS)
        run_job(&warm.opened, &warm.next, &warm.out, warm.stream);
    EXPECT(digest_of(&warm.opened, &warm.out, warm.stream) == warm.next_digest,
           "%s: the result differs after destroying the %s", name, names[which]);
    finish(&warm);
}

START_TEST(destruction_waits_for_queued_work)
{
    if (jobs[_i].needs != NO_HANDLE)
        destroy_under_work(_i, THE_HANDLE);
    destroy_under_work(_i, THE_STREAM);
    if (jobs[_i].lists)
        destroy_under_work(_i, THE_DETECTIONS);
}
END_TEST

START_TEST(polling_neither_waits_nor_leaves_an_error)
{
    warm_job warm = warm_up(job_named("cascade 0"));
    bool ready[2];
    close_gate(&warm);
    run_job(&warm.opened, &warm.next, &warm.out, warm.stream);
    cudaGetLastError();
    ASSERT_OK(cvg_detections_poll(warm.out.found[0], &ready[0]));
    const cudaError_t left_behind = cudaGetLastError();
    ASSERT_OK(cvg_stream_wait(warm.stream));
    ASSERT_OK(cvg_detections_poll(warm.out.found[0], &ready[1]));
    ck_assert(!ready[0] && ready[1] && !gate_gave_way);
    EXPECT_CUDA("after polling unfinished work", left_behind);
    finish(&warm);
}
END_TEST

START_TEST(a_failure_is_not_left_for_the_callers_next_check)
{
    cvg_mat mat;
    cudaGetLastError();
    refuse_allocation_after(0);
    const cvg_status status = cvg_mat_create(64, 64, CVG_8U, 1, CVG_MEMORY_DEVICE, &mat);
    stop_refusing();
    ASSERT_FAILS(status, CVG_ERROR_MEMORY, "out of memory");
    EXPECT_CUDA("after running out of device memory", cudaGetLastError());
}
END_TEST

void add_queue_suite(void)
{
    start_suite("queues");
    add_test(ON_GPU, a_warm_call_neither_allocates_nor_waits, job_count);
    add_test(ON_GPU, a_graph_replays_the_call_on_new_pixels, job_count);
    add_test(ON_GPU, a_graph_keeps_its_own_copy_of_the_places, 1);
    add_test(ON_GPU, a_replay_has_its_own_boxes_after_a_smaller_frame, 2);
    add_test(ON_GPU, destruction_waits_for_queued_work, job_count);
    add_test(ON_GPU, polling_neither_waits_nor_leaves_an_error, 1);
    add_test(ON_GPU, a_failure_is_not_left_for_the_callers_next_check, 1);
}
