#include "core/stream.h"

#include <pthread.h>
#include <stdlib.h>

#include "core/cuda_runtime_seam.h"
#include "core/device.h"
#include "core/status.h"

cvg_status cvg_stream_new(int device, void *cuda, cvg_stream **stream)
{
    cvg_stream *const made = calloc(1, sizeof *made);
    if (!made)
        return cvg_out_of_memory("a stream");
    made->device = device;
    made->cuda = cuda;
    *stream = made;
    return CVG_OK;
}

cvg_status cvg_stream_create(int device, cvg_stream **stream)
{
    CVG_REQUIRE(stream);
    CVG_TRY(cvg_device_resolve(device, &device));
    if (device == CVG_DEVICE_CPU)
        return cvg_stream_new(device, NULL, stream);

    void *cuda = NULL;
    int previous;
    cvg_status status = cvg_device_enter(device, &previous);
    if (status == CVG_OK)
        status = cvg_from_cuda(cvg_cuda_stream_create(&cuda), "creating a stream");
    if (status == CVG_OK)
        status = cvg_stream_new(device, cuda, stream);
    if (status == CVG_OK)
        (*stream)->owns_cuda = true;
    else if (cuda)
        cvg_cuda_stream_destroy(cuda);
    cvg_device_leave(previous);
    return status;
}

cvg_status cvg_stream_wrap(int gpu, void *cuda_stream, cvg_stream **stream)
{
    CVG_REQUIRE(stream);
    CVG_TRY(cvg_device_resolve(gpu, &gpu));
    if (gpu == CVG_DEVICE_CPU)
        return CVG_FAIL(CVG_ERROR_DEVICE, "a CUDA stream needs a GPU, and the device is the CPU");
    return cvg_stream_new(gpu, cuda_stream, stream);
}

cvg_status cvg_stream_wait(cvg_stream *stream)
{
    CVG_REQUIRE(stream);
    int previous;
    cvg_status status = cvg_device_enter(stream->device, &previous);
    if (status == CVG_OK && stream->device != CVG_DEVICE_CPU)
        status = cvg_from_cuda(cvg_cuda_stream_wait(stream->cuda), "waiting for a stream");
    cvg_device_leave(previous);
    return status;
}

int cvg_stream_device(const cvg_stream *stream)
{
    return stream ? stream->device : CVG_DEVICE_AUTO;
}

void *cvg_stream_cuda(const cvg_stream *stream)
{
    return stream ? stream->cuda : NULL;
}

static void free_one_stream(cvg_stream *stream)
{
    for (int slot = 0; slot < CVG_SLOT_COUNT; slot++)
        cvg_buffer_release(&stream->scratch[slot]);
    if (stream->event)
        cvg_cuda_event_destroy(stream->event);
    if (stream->owns_cuda)
        cvg_cuda_stream_destroy(stream->cuda);
    free(stream);
}

static void free_stream(cvg_stream *stream)
{
    for (int i = 0; i < CVG_MOST_LANES && stream->lanes[i]; i++)
        free_one_stream(stream->lanes[i]);
    free_one_stream(stream);
}

static bool has_scratch(const cvg_stream *stream)
{
    bool found = stream->lanes[0];
    for (int slot = 0; slot < CVG_SLOT_COUNT; slot++)
        found |= stream->scratch[slot].data != NULL;
    return found;
}

void cvg_stream_destroy(cvg_stream *stream)
{
    if (!stream)
        return;
    /* A borrowed handle may be gone by now, and only scratch makes the wait matter. */
    if (stream->owns_cuda)
        cvg_stream_wait(stream);
    else if (has_scratch(stream))
        cvg_device_wait(stream->device);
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
    pthread_setspecific(thread_streams, NULL);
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
    CVG_TRY(
        cvg_stream_new(device, device == CVG_DEVICE_CPU ? NULL : cvg_cuda_thread_stream(), &made));
    made->next_of_thread = first;
    if (pthread_setspecific(thread_streams, made)) {
        free(made);
        return cvg_out_of_memory("a thread's stream");
    }
    *stream = made;
    return CVG_OK;
}

cvg_status cvg_stream_check_growth(const cvg_stream *stream, bool *frozen, bool growing)
{
    bool capturing = false;
    if (stream->device != CVG_DEVICE_CPU)
        CVG_TRY(cvg_from_cuda(cvg_cuda_stream_capturing(stream->cuda, &capturing),
                              "asking about a stream"));
    if (growing && (capturing || *frozen))
        return CVG_FAIL(CVG_ERROR_LIMIT,
                        "this call needs more scratch memory, which capture into a CUDA graph "
                        "freezes: run it once at the largest frame size before capturing");
    *frozen |= capturing;
    return CVG_OK;
}

cvg_status cvg_stream_scratch(cvg_stream *stream, int slot, size_t size, void **data)
{
    cvg_buffer *const buffer = &stream->scratch[slot];
    const bool growing = size > buffer->size;
    CVG_TRY(cvg_stream_check_growth(stream, &stream->frozen, growing));
    if (growing) {
        if (buffer->data)
            CVG_TRY(cvg_stream_wait(stream));
        CVG_TRY(cvg_buffer_reserve(
            buffer, size, stream->device == CVG_DEVICE_CPU ? CVG_MEMORY_HOST : CVG_MEMORY_DEVICE));
    }
    *data = buffer->data;
    return CVG_OK;
}
