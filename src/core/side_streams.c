/* The CUDA streams on which the frames of a batch overlap. */
#include "core/cuda_seam.h"
#include "core/status.h"
#include "core/stream.h"

static int provide_event(void **event)
{
    return *event ? 0 : cvg_cuda_event_create(event);
}

static int provide_side(const cvg_stream *stream, cvg_side_stream *side)
{
    int priority;
    int error = provide_event(&side->joined);
    if (error || side->cuda)
        return error;
    error = cvg_cuda_stream_priority(stream->cuda, &priority);
    return error ? error : cvg_cuda_side_stream_create(priority, &side->cuda);
}

cvg_status cvg_stream_reserve_sides(cvg_stream *stream, int count)
{
    int error = provide_event(&stream->forked);
    for (int i = 0; i < count && !error; i++)
        error = provide_side(stream, &stream->sides[i]);
    return cvg_from_cuda(error, "creating a batch's streams");
}

void cvg_stream_free_sides(cvg_stream *stream)
{
    for (int i = 0; i < CVG_MOST_SIDE_STREAMS; i++) {
        if (stream->sides[i].joined)
            cvg_cuda_event_destroy(stream->sides[i].joined);
        if (stream->sides[i].cuda)
            cvg_cuda_stream_destroy(stream->sides[i].cuda);
    }
    if (stream->forked)
        cvg_cuda_event_destroy(stream->forked);
}

cvg_status cvg_stream_fork(const cvg_stream *stream, int count)
{
    int error = cvg_cuda_event_record(stream->forked, stream->cuda);
    for (int i = 0; i < count && !error; i++)
        error = cvg_cuda_stream_follow(stream->sides[i].cuda, stream->forked);
    return cvg_from_cuda(error, "spreading a batch over streams");
}

cvg_status cvg_stream_join(const cvg_stream *stream, int count, cvg_status status)
{
    for (const cvg_side_stream *side = stream->sides; side < stream->sides + count; side++) {
        int error = cvg_cuda_event_record(side->joined, side->cuda);
        if (!error)
            error = cvg_cuda_stream_follow(stream->cuda, side->joined);
        if (status == CVG_OK)
            status = cvg_from_cuda(error, "joining a batch's streams");
    }
    return status;
}
