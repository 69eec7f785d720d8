/* Devices, streams and threads. */
#include <pthread.h>

#include "suites.h"

static cvg_hog *hog_on(int device)
{
    cvg_hog_params params = cvg_hog_defaults();
    params.device = device;
    cvg_hog *hog = NULL;
    ASSERT_OK(cvg_hog_create(&params, &hog));
    return hog;
}

START_TEST(automatic_means_a_gpu_if_there_is_one)
{
    const int expected = cvg_gpu_count() ? 0 : CVG_DEVICE_CPU;
    cvg_hog *const hog = hog_on(CVG_DEVICE_AUTO);
    cvg_stream *stream;
    ASSERT_OK(cvg_stream_create(CVG_DEVICE_AUTO, &stream));
    ck_assert_int_eq(cvg_hog_device(hog), expected);
    ck_assert_int_eq(cvg_stream_device(stream), expected);
    cvg_stream_destroy(stream);
    cvg_hog_destroy(hog);

    cvg_gpu_info info;
    ASSERT_FAILS(cvg_stream_create(99, &stream), CVG_ERROR_DEVICE, "no GPU 99");
    ASSERT_FAILS(cvg_stream_create(-7, &stream), CVG_ERROR_DEVICE, "no GPU -7");
    ASSERT_FAILS(cvg_gpu_get_info(cvg_gpu_count(), &info), CVG_ERROR_DEVICE, "no GPU");
    ASSERT_FAILS(cvg_stream_wrap(CVG_DEVICE_CPU, NULL, &stream), CVG_ERROR_DEVICE, "needs a GPU");
}
END_TEST

START_TEST(memory_of_the_wrong_device_is_refused_and_the_gpu_still_works)
{
    cvg_hog *const gpu_hog = hog_on(0);
    cvg_hog *const cpu_hog = hog_on(CVG_DEVICE_CPU);
    cvg_mat host = random_mat(32, 32, CVG_8U, 1);
    cvg_mat device = {0};
    cvg_mat blocks = {0};
    cvg_stream *cpu_stream;
    ASSERT_OK(cvg_mat_upload(&host, &device, NULL));
    ASSERT_OK(cvg_stream_create(CVG_DEVICE_CPU, &cpu_stream));

    cvg_mat disguised = host;
    disguised.memory = CVG_MEMORY_DEVICE;
    ASSERT_FAILS(cvg_hog_blocks(gpu_hog, &disguised, &blocks, NULL), CVG_ERROR_DEVICE, "the host");
    ASSERT_FAILS(cvg_mat_download(&disguised, &blocks, NULL), CVG_ERROR_DEVICE, "the host");
    ASSERT_FAILS(cvg_hog_blocks(cpu_hog, &device, &blocks, NULL), CVG_ERROR_DEVICE, "the CPU");
    ASSERT_FAILS(cvg_hog_blocks(gpu_hog, &device, &blocks, cpu_stream), CVG_ERROR_DEVICE, "stream");
    ck_assert_ptr_null(blocks.data);
    ASSERT_OK(cvg_hog_blocks(gpu_hog, &device, &blocks, NULL));

    cvg_mat_release(&blocks);
    cvg_mat_release(&device);
    cvg_mat_release(&host);
    cvg_stream_destroy(cpu_stream);
    cvg_hog_destroy(cpu_hog);
    cvg_hog_destroy(gpu_hog);
}
END_TEST

START_TEST(memory_of_another_gpu_is_refused)
{
    cvg_hog *const hog = hog_on(1);
    cvg_mat frame;
    cvg_mat blocks = {0};
    ASSERT_OK(cvg_mat_create(32, 32, CVG_8U, 1, CVG_MEMORY_DEVICE, &frame));
    ASSERT_FAILS(cvg_hog_blocks(hog, &frame, &blocks, NULL), CVG_ERROR_DEVICE, "is on GPU 0");
    cvg_mat_release(&frame);
    cvg_hog_destroy(hog);
}
END_TEST

START_TEST(host_mats_are_staged)
{
    const cvg_memory memory = _i ? CVG_MEMORY_PINNED : CVG_MEMORY_HOST;
    const cvg_hog_params params = cvg_hog_defaults();
    cvg_hog *const hog = hog_on(0);
    cvg_stream *stream;
    ASSERT_OK(cvg_stream_create(0, &stream));
    for (int side = 40; side < 400; side += 130) { /* growing, so that scratch is replaced */
        cvg_mat host =
            inset(real_frame((cvg_rect){0, 0, side, side}, 3), (cvg_margins){3, 0, 5, 8});
        guarded_mat frame = guarded_copy(&host, memory, (mat_layout){1, 3});
        cvg_mat blocks = {0};
        cvg_mat expected = {0};
        oracle_hog_blocks(&params, &host, &expected);
        ASSERT_OK(cvg_hog_blocks(hog, &frame.mat, &blocks, stream));
        ck_assert_int_eq(blocks.memory, memory);
        if (memory == CVG_MEMORY_PINNED)
            ASSERT_OK(cvg_stream_wait(stream));
        ck_assert(largest_difference(&blocks, &expected) <= 1e-4);
        check_guards_and_release(&frame);
        cvg_mat_release(&blocks);
        cvg_mat_release(&expected);
        cvg_mat_release(&host);
    }
    cvg_stream_destroy(stream);
    cvg_hog_destroy(hog);
}
END_TEST

typedef struct worker {
    const cvg_filter *filter;
    const cvg_hog *hog;
    const cvg_cascade *cascade;
    bool own_stream;
    cvg_mat frame, smooth, blocks;
    cvg_detections *detections;
    cvg_status status;
} worker;

/* Check is not thread-safe, so a worker only keeps its first failure. */
static void *run_jobs(void *argument)
{
    worker *const self = argument;
    cvg_stream *stream = NULL;
    cvg_status status = self->own_stream ? cvg_stream_create(test_device, &stream) : CVG_OK;
    for (int round = 0; round < 4; round++) {
        if (status == CVG_OK)
            status = cvg_filter_apply(self->filter, &self->frame, &self->smooth, stream);
        if (status == CVG_OK)
            status = cvg_hog_blocks(self->hog, &self->smooth, &self->blocks, stream);
        if (status == CVG_OK)
            status =
                cvg_cascade_detect(self->cascade, NULL, &self->smooth, self->detections, stream);
    }
    cvg_stream_destroy(stream);
    self->status = status;
    return NULL;
}

static void assert_same_results_and_release(worker *a, worker *b)
{
    ck_assert(a->status == CVG_OK && b->status == CVG_OK);
    assert_close(&a->smooth, &b->smooth, 0);
    assert_close(&a->blocks, &b->blocks, 0);
    worker *const both[] = {a, b};
    const cvg_box *boxes[2];
    size_t counts[2];
    for (int i = 0; i < 2; i++)
        ASSERT_OK(cvg_detections_fetch(both[i]->detections, &boxes[i], &counts[i]));
    ck_assert_uint_eq(counts[0], counts[1]);
    ck_assert_mem_eq(boxes[0], boxes[1], counts[0] * sizeof(cvg_box));
    for (int i = 0; i < 2; i++) {
        cvg_detections_destroy(both[i]->detections);
        cvg_mat_release(&both[i]->smooth);
        cvg_mat_release(&both[i]->blocks);
    }
}

START_TEST(threads_that_share_handles_get_their_serial_results)
{
    enum { THREADS = 3 };
    cvg_filter *const filter =
        make_filter(filter_params(CVG_8U, 3), cvg_kernel_gaussian(3, 3, 0, 0));
    cvg_hog *const hog = hog_on(test_device);
    cvg_cascade *const cascade = load_cascade(cascade_path("frontalface_default").text);

    worker serial[THREADS];
    worker parallel[THREADS];
    guarded_mat frames[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        cvg_mat host = real_frame((cvg_rect){20 * i, 0, 300 + 31 * i, 260}, 3);
        frames[i] = guarded_copy(&host, test_memory, (mat_layout){0, ALIGNED_ROWS});
        cvg_mat_release(&host);
        serial[i] = (worker){filter, hog, cascade, i > 0, .frame = frames[i].mat};
        parallel[i] = serial[i];
        ASSERT_OK(cvg_detections_create(&serial[i].detections));
        ASSERT_OK(cvg_detections_create(&parallel[i].detections));
        run_jobs(&serial[i]);
    }
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, run_jobs, &parallel[i]), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < THREADS; i++) {
        assert_same_results_and_release(&serial[i], &parallel[i]);
        check_guards_and_release(&frames[i]);
    }
    cvg_cascade_destroy(cascade);
    cvg_hog_destroy(hog);
    cvg_filter_destroy(filter);
}
END_TEST

static void *fail_elsewhere(void *unused)
{
    cvg_stream_wait(NULL);
    return unused;
}

START_TEST(each_thread_has_its_own_message)
{
    const cvg_status status = cvg_detections_create(NULL);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, fail_elsewhere, NULL), 0);
    pthread_join(thread, NULL);
    ASSERT_FAILS(status, CVG_ERROR_ARGUMENT, "detections is null");
}
END_TEST

void add_stream_suite(void)
{
    start_suite("stream");
    add_test(ON_CPU, automatic_means_a_gpu_if_there_is_one, 1);
    add_test(ON_GPU, memory_of_the_wrong_device_is_refused_and_the_gpu_still_works, 1);
    add_test_if(cvg_gpu_count() > 1, "two GPUs", ON_GPU, memory_of_another_gpu_is_refused, 1);
    add_test(ON_GPU, host_mats_are_staged, 2);
    add_test(ON_BOTH, threads_that_share_handles_get_their_serial_results, 1);
    add_test(ON_CPU, each_thread_has_its_own_message, 1);
}
