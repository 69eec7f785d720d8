/* Destroying things, and growing scratch, while a GPU works or captures. */
#include <pthread.h>

#include "reliability/queued_work.h"

typedef enum victim { THE_HANDLE, THE_STREAM, THE_DETECTIONS } victim;

static cudaStream_t open_cuda_stream(void)
{
    cudaStream_t stream;
    EXPECT_CUDA("a stream", cudaStreamCreate(&stream));
    return stream;
}

/* cudaFree waits by itself, but a pool behind GpuMat's allocator does not. */
static int early_frees;

static void note_early_free(void)
{
    early_frees += !gate_was_passed;
    open_gate();
}

static void destroy_under_work(int index, victim which, cudaStream_t borrowed)
{
    static const char *const names[] = {"handle", "stream", "detections"};
    warm_job warm = warm_up(index, borrowed);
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

START_TEST(destruction_frees_nothing_under_queued_work)
{
    cudaStream_t borrowed = _i % 2 ? open_cuda_stream() : nullptr;
    const int index = major_jobs[_i / 2];
    if (jobs[index].needs != NO_HANDLE)
        destroy_under_work(index, THE_HANDLE, borrowed);
    if (!borrowed) /* the caller waits for a borrowed one's results: see the next test */
        destroy_under_work(index, THE_STREAM, nullptr);
    if (jobs[index].lists)
        destroy_under_work(index, THE_DETECTIONS, borrowed);
    if (borrowed)
        cudaStreamDestroy(borrowed);
}
END_TEST

START_TEST(a_borrowed_stream_may_go_first_with_its_work_queued)
{
    cudaStream_t borrowed = open_cuda_stream();
    warm_job warm = warm_up(major_jobs[_i], borrowed);
    close_gate(&warm);
    run_job(&warm.opened, &warm.next, &warm.out, warm.stream);
    early_frees = 0;
    before_gpu_free = note_early_free;
    cudaStreamDestroy(borrowed);
    close_job(&warm.opened);
    cvg_stream_destroy(warm.stream);
    warm.stream = nullptr;
    before_gpu_free = nullptr;
    open_gate();
    EXPECT(!early_frees, "%s: memory was freed under its work", warm.opened.name);
    EXPECT_CUDA(warm.opened.name, cudaDeviceSynchronize());
    EXPECT(digest_of(&warm.opened, &warm.out, nullptr) == warm.next_digest,
           "%s: the result differs", warm.opened.name);
    finish(&warm);
}
END_TEST

/* A job's life from creation to destruction, with growing scratch. Its mats outlast it, since
 * freeing a mat is cudaFree. */
typedef struct life {
    job described;
    cudaStream_t borrowed;
    cvg_mat inputs[2];
    results outputs[2];
    cvg_status status;
} life;

static void *live(void *context)
{
    life *const self = context;
    job opened = self->described;
    cvg_stream *stream = nullptr;
    results out = {};
    cvg_status status = try_open_job(&opened, test_device);
    if (status == CVG_OK)
        status = self->borrowed ? cvg_stream_wrap(test_device, self->borrowed, &stream)
                                : cvg_stream_create(test_device, &stream);
    for (int i = 0; i < 2 && status == CVG_OK; i++) {
        memcpy(out.mats, self->outputs[i].mats, sizeof out.mats);
        status = try_job(&opened, &self->inputs[i], &out, stream);
    }
    close_job(&opened);
    memset(out.mats, 0, sizeof out.mats);
    release_results(&out);
    if (status == CVG_OK)
        status = cvg_stream_trim(stream, 0);
    cvg_stream_destroy(stream);
    self->status = status;
    return nullptr;
}

/* It is lived once, since CUDA may wait for the GPU when it first loads a kernel. */
static life prepare_life(int row)
{
    life made = {jobs[major_jobs[row / 2]], .borrowed = row % 2 ? open_cuda_stream() : nullptr};
    job opened = open_job(major_jobs[row / 2]);
    for (int i = 0; i < 2; i++) {
        made.inputs[i] = make_input(&opened, i ? test_frame : (cvg_size){104, 128}, 0, test_memory);
        run_job(&opened, &made.inputs[i], &made.outputs[i], nullptr);
    }
    close_job(&opened);
    live(&made);
    return made;
}

static void release_life(life *done)
{
    EXPECT(done->status == CVG_OK, "%s failed with status %d", done->described.name, done->status);
    for (int i = 0; i < 2; i++) {
        cvg_mat_release(&done->inputs[i]);
        release_results(&done->outputs[i]);
    }
    if (done->borrowed)
        cudaStreamDestroy(done->borrowed);
}

START_TEST(nothing_waits_for_another_streams_work)
{
    cvg_release_thread_scratch();
    watch_gpumats(false); /* what a user's allocator waits for is its own affair */
    life other = prepare_life(_i);
    warm_job held = warm_up(job_named("transfer 0"), nullptr);
    close_gate(&held);
    before_wait = nullptr;
    live(&other);
    const bool waited = gate_was_passed;
    open_gate();
    finish(&held);
    release_life(&other);
    cvg_release_thread_scratch();
    watch_gpumats(true);
    EXPECT(!waited, "%s waited for another stream", other.described.name);
}
END_TEST

/* On another thread, and then on the capturing one, as a garbage collector would. */
START_TEST(nothing_breaks_a_capture)
{
    cvg_release_thread_scratch();
    watch_gpumats(false);
    life other = prepare_life(_i);
    warm_job warm = warm_up(job_named("cascade 0"), nullptr);
    cvg_mat spare = make_input(&warm.opened, test_frame, 0, test_memory);
    begin_capture(&warm);
    const cvg_status status = try_job(&warm.opened, &warm.next, &warm.out, warm.stream);
    pthread_t thread;
    const bool lived =
        !pthread_create(&thread, nullptr, live, &other) && !pthread_join(thread, nullptr);
    if (other.status == CVG_OK)
        live(&other);
    cvg_mat_release(&spare);
    cudaGraphExec_t replay = end_capture(&warm, status);
    EXPECT(lived && digest_of_replay(&warm, replay) == warm.next_digest, "%s: the replay differs",
           other.described.name);
    cudaGraphExecDestroy(replay);
    finish(&warm);
    release_life(&other);
    cvg_release_thread_scratch();
    watch_gpumats(true);
}
END_TEST

START_TEST(a_handle_for_each_frame_gathers_no_memory)
{
    const int index = job_named("separable 8U filter 0");
    warm_job warm = warm_up(index, nullptr);
    const long before = usage_now().held[DEVICE_MEMORY];
    long most = 0;
    for (int frame = 0; frame < 100; frame++) {
        job passing = open_job(index);
        run_job(&passing, &warm.next, &warm.out, warm.stream);
        close_job(&passing);
        const long more = usage_now().held[DEVICE_MEMORY] - before;
        most = more > most ? more : most;
    }
    ck_assert_int_le(most, 16);
    ASSERT_OK(cvg_stream_wait(warm.stream));
    ck_assert_int_eq(usage_now().held[DEVICE_MEMORY], before);
    finish(&warm);
}
END_TEST

void add_lifetime_suite(void)
{
    start_suite("lifetimes");
    add_test(ON_GPU, destruction_frees_nothing_under_queued_work, 2 * major_count);
    add_test(ON_GPU, a_borrowed_stream_may_go_first_with_its_work_queued, major_count);
    add_test(ON_GPU, nothing_waits_for_another_streams_work, 2 * major_count);
    add_test(ON_GPU, nothing_breaks_a_capture, 2 * major_count);
    add_test(ON_GPU, a_handle_for_each_frame_gathers_no_memory, 1);
}
