/* A stream's lanes: side streams on which the frames of a batch overlap. */
#include "core/cuda_runtime_seam.h"
#include "core/status.h"
#include "core/stream.h"

static cvg_status provide_event(cvg_stream *stream)
{
    return stream->event
               ? CVG_OK
               : cvg_from_cuda(cvg_cuda_event_create(&stream->event), "creating an event");
}

static cvg_status provide_lane(cvg_stream *stream, cvg_stream **lane)
{
    if (!*lane)
        CVG_TRY(cvg_stream_new(stream->device, NULL, lane));
    if (!(*lane)->owns_cuda)
        CVG_TRY(
            cvg_from_cuda(cvg_cuda_lane_create(stream->cuda, &(*lane)->cuda), "creating a stream"));
    (*lane)->owns_cuda = true;
    return provide_event(*lane);
}

cvg_status cvg_stream_fork(cvg_stream *stream, int lanes)
{
    CVG_TRY(provide_event(stream));
    for (int i = 0; i < lanes; i++)
        CVG_TRY(provide_lane(stream, &stream->lanes[i]));
    int error = cvg_cuda_event_mark(stream->event, stream->cuda);
    for (int i = 0; i < lanes && !error; i++)
        error = cvg_cuda_stream_follow(stream->lanes[i]->cuda, stream->event);
    return cvg_from_cuda(error, "spreading a batch over streams");
}

cvg_status cvg_stream_join(cvg_stream *stream, int lanes, cvg_status status)
{
    for (int i = 0; i < lanes; i++) {
        const cvg_stream *const lane = stream->lanes[i];
        int error = cvg_cuda_event_mark(lane->event, lane->cuda);
        if (!error)
            error = cvg_cuda_stream_follow(stream->cuda, lane->event);
        if (status == CVG_OK)
            status = cvg_from_cuda(error, "joining a batch's streams");
    }
    return status;
}
