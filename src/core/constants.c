#include "core/constants.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "core/buffer.h"
#include "core/context.h"
#include "core/cuda_seam.h"
#include "core/mat.h"
#include "core/status.h"

/* A stream that is never seen idle waits for its work when it holds this many. */
constexpr int MOST_ABANDONED = 16;

struct cvg_constants {
    atomic_int references;
    atomic_bool abandoned;
    cvg_buffer memory;
};

struct cvg_held_constants {
    cvg_constants *constants;
    cvg_held_constants *next;
    bool captured; /* a graph may read them for as long as the stream lives */
};

/* On a stream of its own, which follows no other work. */
static cvg_status upload(cvg_buffer *memory, const void *bytes, size_t size)
{
    void *stream;
    CVG_TRY(cvg_from_cuda(cvg_cuda_side_stream_create(0, &stream), "creating a stream"));
    cvg_status status = cvg_buffer_renew_on_gpu(memory, size, stream);
    if (status == CVG_OK) {
        const int error = cvg_cuda_copy_bytes(bytes, memory->data, size, stream);
        status = cvg_from_cuda(error ? error : cvg_cuda_stream_wait(stream), "uploading");
    }
    cvg_cuda_stream_destroy(stream);
    return status;
}

void cvg_constants_retain(cvg_constants *constants)
{
    constants->references++;
}

void cvg_constants_release(cvg_constants *constants)
{
    if (!constants || --constants->references)
        return;
    cvg_buffer_release(&constants->memory);
    free(constants);
}

cvg_status cvg_constants_upload(int gpu, const void *bytes, size_t size, cvg_constants **constants)
{
    cvg_constants *const made = calloc(1, sizeof *made);
    if (!made)
        return cvg_out_of_memory("a handle");
    made->references = 1;
    bool entered;
    cvg_status status = cvg_enter_device(gpu, &entered);
    if (status == CVG_OK)
        status = upload(&made->memory, bytes, size);
    cvg_leave(entered);
    if (status == CVG_OK) {
        *constants = made;
        return CVG_OK;
    }
    cvg_buffer_release(&made->memory);
    free(made);
    return status;
}

void *cvg_constants_data(const cvg_constants *constants)
{
    return constants->memory.data;
}

cvg_status cvg_constants_check(const cvg_constants *constants)
{
    return constants ? cvg_mat_check_alive("the handle", &constants->memory.storage, 0) : CVG_OK;
}

void cvg_constants_abandon(cvg_constants *constants)
{
    if (!constants)
        return;
    constants->abandoned = true;
    cvg_constants_release(constants);
}

static void drop_first(cvg_held_constants **held)
{
    cvg_held_constants *const first = *held;
    *held = first->next;
    cvg_constants_release(first->constants);
    free(first);
}

static bool is_abandoned(const cvg_held_constants *entry)
{
    return entry->constants->abandoned && !entry->captured;
}

void cvg_constants_drop_abandoned(cvg_held_constants **held)
{
    while (*held)
        if (is_abandoned(*held))
            drop_first(held);
        else
            held = &(*held)->next;
}

void cvg_constants_drop_all(cvg_held_constants **held)
{
    while (*held)
        drop_first(held);
}

/* Keeps a program that makes a handle for each frame from gathering them. */
static cvg_status tidy_up(cvg_held_constants **held, void *cuda_stream)
{
    int abandoned = 0;
    for (const cvg_held_constants *each = *held; each; each = each->next)
        abandoned += is_abandoned(each);
    if (!abandoned)
        return CVG_OK;
    if (abandoned >= MOST_ABANDONED)
        CVG_TRY(cvg_from_cuda(cvg_cuda_stream_wait(cuda_stream), "waiting for a stream"));
    else if (!cvg_cuda_stream_is_idle(cuda_stream))
        return CVG_OK;
    cvg_constants_drop_abandoned(held);
    return CVG_OK;
}

cvg_status cvg_constants_hold(cvg_held_constants **held, cvg_constants *constants,
                              void *cuda_stream, bool captured)
{
    cvg_held_constants **link = held;
    while (*link && (*link)->constants != constants)
        link = &(*link)->next;
    cvg_held_constants *entry = *link;
    if (entry) {
        *link = entry->next;
        captured |= entry->captured;
    } else {
        if (!captured)
            CVG_TRY(tidy_up(held, cuda_stream));
        entry = malloc(sizeof *entry);
        if (!entry)
            return cvg_out_of_memory("a stream");
        cvg_constants_retain(constants);
    }
    *entry = (cvg_held_constants){constants, *held, captured};
    *held = entry;
    return CVG_OK;
}
