/* From packets to upright frames, in formats that planes.h takes. */
#ifndef CVG_CLI_VIDEO_DECODER_H
#define CVG_CLI_VIDEO_DECODER_H

#include "cli/video/demuxer.h"
#include "cli/video/graph.h"

typedef struct decoder {
    const demuxer *input;
    AVCodecContext *codec;
    const int32_t *display_matrix; /* the file's, or null */
    graph chain;
    AVFrame *look; /* the first frame's colour description and stored format, without pixels */
    int64_t last_time, period;
    long frames, damaged_frames;
    atomic_long patched_frames; /* may be among the damaged ones */
} decoder;

/* Close it even if this fails. The caller holds at most `held` frames at a time. */
bool decoder_open(decoder *video, const demuxer *input, int device, int held);

/* Null ends the video. Damage is counted, and is no error. */
int decoder_send(decoder *video, const AVPacket *packet);

/* AVERROR(EAGAIN) when it needs a packet, and AVERROR_EOF after the last frame. */
int decoder_receive(decoder *video, AVFrame *frame);

void decoder_close(decoder *video);

#endif
