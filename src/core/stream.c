#include "core/stream.h"

#include <pthread.h>
#include <stdlib.h>

#include "core/cuda_seam.h"
#include "core/device.h"
#include "core/status.h"

static void free_stream(cvg_stream *stream)
{
    int previous;
    cvg_device_enter(stream->device, &previous);
    cvg_constants_drop_all(&stream->held);
    cvg_buffer_release(&stream->arena);
    cvg_buffer_release(&stream->plans);
    cvg_stream_free_sides(stream);
    if (stream->last_use)
        cvg_cuda_event_destroy(stream->last_use);
    if (stream->kind == CVG_STREAM_OWNED && stream->cuda)
        cvg_cuda_stream_destroy(stream->cuda);
    cvg_device_leave(previous);
    free(stream);
}

static int prepare_for_gpu(cvg_stream *stream)
{
    if (stream->kind == CVG_STREAM_OWNED)
        return cvg_cuda_stream_create(&stream->cuda);
    if (stream->kind == CVG_STREAM_BORROWED)
        return cvg_cuda_event_create(&stream->last_use);
    stream->cuda = cvg_cuda_thread_stream();
    return 0;
}

static cvg_status make_stream(int device, cvg_stream_kind kind, void *borrowed, cvg_stream **stream)
{
    cvg_stream *const made = malloc(sizeof *made);
    if (!made)
        return cvg_out_of_memory("a stream");
    *made = (cvg_stream){.device = device, .kind = kind, .cuda = borrowed};
    int previous;
    cvg_status status = cvg_device_enter(device, &previous);
    if (status == CVG_OK && device != CVG_DEVICE_CPU)
        status = cvg_from_cuda(prepare_for_gpu(made), "creating a stream");
    cvg_device_leave(previous);
    if (status == CVG_OK)
        *stream = made;
    else
        free_stream(made);
    return status;
}

cvg_status cvg_stream_create(int device, cvg_stream **stream)
{
    CVG_REQUIRE(stream);
    CVG_TRY(cvg_device_resolve(device, &device));
    return make_stream(device, CVG_STREAM_OWNED, nullptr, stream);
}

cvg_status cvg_stream_wrap(int gpu, void *cuda_stream, cvg_stream **stream)
{
    CVG_REQUIRE(stream);
    CVG_TRY(cvg_device_resolve(gpu, &gpu));
    if (gpu == CVG_DEVICE_CPU)
        return CVG_FAIL(CVG_ERROR_DEVICE, "a CUDA stream needs a GPU, and the device is the CPU");
    return make_stream(gpu, CVG_STREAM_BORROWED, cuda_stream, stream);
}

cvg_status cvg_stream_finish(cvg_stream *stream)
{
    if (stream->device == CVG_DEVICE_CPU)
        return CVG_OK;
    CVG_TRY(cvg_from_cuda(cvg_cuda_stream_wait(stream->cuda), "waiting for a stream"));
    cvg_constants_drop_abandoned(&stream->held);
    return CVG_OK;
}

cvg_status cvg_stream_mark_use(const cvg_stream *stream)
{
    if (!stream->last_use)
        return CVG_OK;
    return cvg_from_cuda(cvg_cuda_event_record(stream->last_use, stream->cuda),
                         "recording an event");
}

cvg_status cvg_stream_wait(cvg_stream *stream)
{
    CVG_REQUIRE(stream);
    int previous;
    cvg_status status = cvg_device_enter(stream->device, &previous);
    if (status == CVG_OK)
        status = cvg_stream_finish(stream);
    cvg_device_leave(previous);
    return status;
}

int cvg_stream_device(const cvg_stream *stream)
{
    return stream ? stream->device : CVG_DEVICE_AUTO;
}

void *cvg_stream_cuda(const cvg_stream *stream)
{
    return stream ? stream->cuda : nullptr;
}

cvg_status cvg_stream_set_mode(cvg_stream *stream, cvg_stream_mode mode)
{
    CVG_REQUIRE(stream);
    if ((unsigned)mode > CVG_STREAM_RESERVE)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "mode is %d, not a cvg_stream_mode", mode);
    stream->mode = mode;
    return CVG_OK;
}

void cvg_stream_destroy(cvg_stream *stream)
{
    if (!stream)
        return;
    if (stream->last_use)
        cvg_from_cuda(cvg_cuda_event_wait(stream->last_use), "waiting for a stream");
    else
        cvg_stream_wait(stream);
    free_stream(stream);
}

static pthread_key_t thread_streams;
static int thread_streams_error;

/* Every call on these streams has waited, so none has work left. */
static void free_thread_streams(void *first)
{
    for (cvg_stream *stream = first, *next; stream; stream = next) {
        next = stream->next_of_thread;
        free_stream(stream);
    }
}

static void create_thread_streams_key(void)
{
    thread_streams_error = pthread_key_create(&thread_streams, free_thread_streams);
}

static bool have_thread_streams_key(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    return !pthread_once(&once, create_thread_streams_key) && !thread_streams_error;
}

void cvg_release_thread_scratch(void)
{
    if (!have_thread_streams_key())
        return;
    free_thread_streams(pthread_getspecific(thread_streams));
    pthread_setspecific(thread_streams, nullptr);
}

cvg_status cvg_stream_of_thread(int device, cvg_stream **stream)
{
    if (!have_thread_streams_key())
        return cvg_out_of_memory("a thread's stream");
    cvg_stream *const first = pthread_getspecific(thread_streams);
    for (*stream = first; *stream; *stream = (*stream)->next_of_thread)
        if ((*stream)->device == device)
            return CVG_OK;

    cvg_stream *made;
    CVG_TRY(make_stream(device, CVG_STREAM_OF_THREAD, nullptr, &made));
    made->next_of_thread = first;
    if (pthread_setspecific(thread_streams, made)) {
        free(made);
        return cvg_out_of_memory("a thread's stream");
    }
    *stream = made;
    return CVG_OK;
}
