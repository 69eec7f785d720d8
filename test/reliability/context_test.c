/* Contexts that end or that a decoder made, forks, and streams that differ from thread to thread.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cuda.h>

#include "reliability/queued_work.h"

#define TEXT_OF(name) #name
#define DRIVER(name)                                                                               \
    (*(typeof(name) **)&(void *){dlsym(dlopen("libcuda.so.1", RTLD_NOW), TEXT_OF(name))})

static CUcontext make_context(int gpu)
{
    CUcontext context;
#if CUDA_VERSION >= 13000
    ck_assert_int_eq(DRIVER(cuCtxCreate)(&context, nullptr, 0, gpu), CUDA_SUCCESS);
#else
    ck_assert_int_eq(DRIVER(cuCtxCreate)(&context, 0, gpu), CUDA_SUCCESS);
#endif
    return context;
}

static bool has_primary_context(int gpu)
{
    unsigned flags;
    int active;
    ck_assert_int_eq(DRIVER(cuDevicePrimaryCtxGetState)(gpu, &flags, &active), CUDA_SUCCESS);
    return active;
}

static void on_another_thread(void *(*work)(void *), void *context)
{
    pthread_t thread;
    ck_assert(!pthread_create(&thread, nullptr, work, context) && !pthread_join(thread, nullptr));
}

/* The program's own memory, of the sizes that take the addresses of what the library had. */
enum { BYSTANDERS = 24, MARK = 0xA5 };

static size_t bystander_bytes(int index)
{
    return (size_t)8192 << index % 8;
}

static void place_bystanders(void *blocks[BYSTANDERS])
{
    for (int i = 0; i < BYSTANDERS; i++) {
        EXPECT_CUDA("a bystander", cudaMalloc(&blocks[i], bystander_bytes(i)));
        EXPECT_CUDA("a bystander", cudaMemset(blocks[i], MARK, bystander_bytes(i)));
    }
}

static void expect_unharmed(void *blocks[BYSTANDERS])
{
    static uint8_t bytes[8192 << 7];
    for (int i = 0; i < BYSTANDERS; i++) {
        const size_t size = bystander_bytes(i);
        EXPECT_CUDA("a bystander", cudaMemcpy(bytes, blocks[i], size, cudaMemcpyDeviceToHost));
        EXPECT(*bytes == MARK && !memcmp(bytes, bytes + 1, size - 1), "bystander %d was written",
               i);
        EXPECT_CUDA("a bystander", cudaFree(blocks[i]));
    }
}

/* By a reset or by cuCtxDestroy; with the pool, or with a user's allocator if OpenCV has CUDA. */
START_TEST(nothing_of_an_ended_context_is_touched)
{
    const bool has_allocator = _i / 2 && cvg_get_build_info().opencv_has_cuda;
    watch_gpumats(has_allocator);
    cvg_release_thread_scratch();
    CUcontext context = _i % 2 ? make_context(0) : nullptr;
    const int index = job_named("batch of cascades 0");
    warm_job old = warm_up(index, nullptr);
    cvg_mat host = make_input(&old.opened, test_frame, 0, CVG_MEMORY_HOST);
    cvg_mat pinned = make_input(&old.opened, test_frame, 0, CVG_MEMORY_PINNED);
    ck_assert(expected_digest(&old.opened, &host) == old.first_digest);
    EXPECT_CUDA("starting", cudaFree(nullptr)); /* a reset ends only the thread's current context */
    ck_assert(!(context ? (int)DRIVER(cuCtxDestroy)(context) : (int)cudaDeviceReset()));
    void *bystanders[BYSTANDERS];
    place_bystanders(bystanders);

    uint64_t digest;
    const char *const ended = "cudaDeviceReset";
    job fresh = open_job(index);
    ck_assert(cvg_stream_is_lost(old.stream));
    ASSERT_FAILS(try_job(&fresh, &host, &old.out, old.stream), CVG_ERROR_DEVICE, ended);
    ASSERT_FAILS(cvg_stream_wait(old.stream), CVG_ERROR_DEVICE, ended);
    ASSERT_FAILS(try_digest(&fresh, &old.out, nullptr, &digest), CVG_ERROR_DEVICE, ended);
    ASSERT_FAILS(cvg_mat_download(&old.first, &host, nullptr), CVG_ERROR_DEVICE, ended);
    ASSERT_FAILS(cvg_mat_download(&pinned, &host, nullptr), CVG_ERROR_DEVICE, ended);
    results reused = {.found = {old.out.found[0]}};
    old.out.found[0] = nullptr;
    run_job(&fresh, &host, &reused, nullptr);
    ck_assert(digest_of(&fresh, &reused, nullptr) == old.first_digest);
    if (has_allocator)
        ASSERT_FAILS(try_job(&old.opened, &host, &reused, nullptr), CVG_ERROR_DEVICE, ended);
    else
        ck_assert(expected_digest(&old.opened, &host) == old.first_digest);

    finish(&old);
    cvg_mat_release(&pinned);
    cvg_mat_release(&host);
    release_results(&reused);
    close_job(&fresh);
    cvg_release_thread_scratch();
    expect_unharmed(bystanders);
    watch_gpumats(true);
}
END_TEST

static void *run_next_and_finish(void *context)
{
    warm_job *const warm = context;
    uint64_t digest = 0;
    if (!try_job(&warm->opened, &warm->next, &warm->out, warm->stream))
        try_digest(&warm->opened, &warm->out, warm->stream, &digest);
    warm->first_digest = digest;
    finish(warm);
    return nullptr;
}

/* On GPU 0, the work is in a context and on a stream like a decoder's. */
static void expect_no_primary_context_on_gpu_0(int gpu)
{
    watch_gpumats(false);
    cvg_release_thread_scratch();
    EXPECT_CUDA("a reset", cudaDeviceReset());
    CUcontext context = gpu ? nullptr : make_context(0);
    test_device = gpu;
    setenv("CVGPU_DEVICE", gpu ? "1" : "", true);
    cudaStream_t borrowed = nullptr;
    if (context)
        EXPECT_CUDA("a stream", cudaStreamCreate(&borrowed));
    warm_job warm = warm_up(job_named("cascade 0"), borrowed);
    on_another_thread(run_next_and_finish, &warm);
    unsetenv("CVGPU_DEVICE");
    test_device = 0;
    CUcontext current;
    ck_assert(!DRIVER(cuCtxGetCurrent)(&current) && (!context || current == context));
    ck_assert(!context || !DRIVER(cuCtxDestroy)(context));
    cvg_release_thread_scratch();
    watch_gpumats(true);
    ck_assert(warm.first_digest == warm.next_digest);
    ck_assert(!has_primary_context(0));
}

START_TEST(work_in_a_decoders_context_starts_no_other)
{
    expect_no_primary_context_on_gpu_0(0);
}
END_TEST

START_TEST(work_on_gpu_1_starts_no_context_on_gpu_0)
{
    expect_no_primary_context_on_gpu_0(1);
}
END_TEST

static bool names_the_fork(cvg_status status)
{
    return status == CVG_ERROR_DEVICE && strstr(cvg_last_error(), "fork");
}

static int live_as_child(warm_job *warm, const cvg_mat *host)
{
    uint64_t digest;
    job fresh = jobs[job_named("cascade 0")];
    int failed = !names_the_fork(try_job(&warm->opened, host, &warm->out, nullptr));
    failed |= !names_the_fork(try_job(&warm->opened, &warm->first, &warm->out, warm->stream)) << 1;
    failed |= !names_the_fork(try_digest(&warm->opened, &warm->out, nullptr, &digest)) << 2;
    failed |= !names_the_fork(try_open_job(&fresh, CVG_DEVICE_AUTO)) << 3;
    failed |= (try_open_job(&fresh, CVG_DEVICE_CPU) != CVG_OK) << 4;
    close_job(&fresh);
    finish(warm);
    cvg_release_thread_scratch();
    return failed;
}

START_TEST(a_forked_child_gets_errors_and_exits_cleanly)
{
    warm_job warm = warm_up(job_named("cascade 0"), nullptr);
    cvg_mat host = make_input(&warm.opened, test_frame, 0, CVG_MEMORY_HOST);
    ck_assert(expected_digest(&warm.opened, &host) == warm.first_digest);
    fflush(nullptr);
    const pid_t child = fork();
    if (!child)
        exit(_i ? live_as_child(&warm, &host) : 0);
    int status;
    ck_assert(child > 0 && waitpid(child, &status, 0) == child);
    ck_assert_int_eq(status, 0);
    ck_assert(expected_digest(&warm.opened, &host) == warm.first_digest);
    cvg_mat_release(&host);
    finish(&warm);
}
END_TEST

static void *queue_next(void *context)
{
    warm_job *const warm = context;
    if (try_job(&warm->opened, &warm->next, &warm->out, warm->stream))
        warm->next_digest = 0;
    return nullptr;
}

/* This thread's work is held back while another thread queues more: into the same result, and then
 * on the same wrapped stream, with its scratch. */
START_TEST(work_on_two_threads_own_streams_keeps_its_order)
{
    warm_job warm = warm_up(job_named("cascade 0"), cudaStreamPerThread);
    warm_job other = warm_up(job_named("cascade 0"), cudaStreamPerThread);
    warm_job second = _i ? warm : other;
    second.out = _i ? other.out : warm.out;
    close_gate(&warm);
    before_wait = nullptr;
    run_job(&warm.opened, &warm.first, &warm.out, warm.stream);
    pthread_t thread; /* its end may wait for its stream */
    ck_assert(!pthread_create(&thread, nullptr, queue_next, &second));
    usleep(100'000);
    bool ready = true;
    const cvg_status status = cvg_detections_poll(second.out.found[0], &ready);
    open_gate();
    ck_assert(!pthread_join(thread, nullptr));
    ck_assert_msg(status == CVG_OK && !ready, "the second thread's work did not wait");
    EXPECT_CUDA("both", cudaDeviceSynchronize());
    ck_assert(digest_of(&second.opened, &second.out, nullptr) == second.next_digest);
    finish(&other);
    finish(&warm);
}
END_TEST

START_TEST(a_null_stream_can_follow_the_threads_own)
{
    warm_job warm = warm_up(job_named("transfer 0"), cudaStreamPerThread);
    cvg_follow_per_thread_streams();
    close_gate(&warm);
    run_job(&warm.opened, &warm.next, &warm.out, nullptr);
    ck_assert(gate_was_passed);
    finish(&warm);
}
END_TEST

void add_context_suite(void)
{
    start_suite("contexts");
    add_test(ON_GPU, nothing_of_an_ended_context_is_touched, 4);
    add_test(ON_GPU, work_in_a_decoders_context_starts_no_other, 1);
    add_test_if(cvg_gpu_count() > 1, "two GPUs", ON_GPU, work_on_gpu_1_starts_no_context_on_gpu_0,
                1);
    add_test(ON_GPU, a_forked_child_gets_errors_and_exits_cleanly, 2);
    /* After the fork, which the driver does not survive once these streams are in use. */
    add_test(ON_GPU, work_on_two_threads_own_streams_keeps_its_order, 2);
    add_test(ON_GPU, a_null_stream_can_follow_the_threads_own, 1);
}
