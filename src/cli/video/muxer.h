/* The output's container: the new video, and the input's sound, subtitles, chapters and tags. */
#ifndef CVG_CLI_VIDEO_MUXER_H
#define CVG_CLI_VIDEO_MUXER_H

#include "cli/video/demuxer.h"
#include "cli/video/recoder.h"

/* What becomes of one of the input's other streams. */
typedef struct side_stream {
    AVStream *output; /* null if it is left out */
    AVRational unit;  /* of its packets' times */
    recoder *recoding;
    int64_t last_time;
} side_stream;

typedef struct muxer {
    const char *name;
    const demuxer *input;
    const AVCodec *codec; /* for the video */
    int descriptor;
    AVFormatContext *file;
    AVStream *video;
    int64_t origin; /* the input's time that becomes 0, in microseconds */
    side_stream *sides;
    int side_count;

    GMutex lock; /* for the rest, and for writing */
    bool started;
    GQueue early_packets;
} muxer;

/* Close it even if this fails. */
bool muxer_open(muxer *output, const char *name, const demuxer *input,
                const media_options *options);

/* Writes the header, once the video's encoder is open. */
int muxer_start(muxer *output, const AVCodecContext *encoder);

/* A time of the input's as that stream counts it. */
int64_t muxer_time(const muxer *output, int64_t time, AVRational unit, const AVStream *stream);

/* These two may be on different threads, and take the packet's contents. */
int muxer_write(muxer *output, const AVStream *stream, AVPacket *packet);
int muxer_pass_through(muxer *output, AVPacket *packet);

int muxer_finish(muxer *output);
void muxer_close(muxer *output);

#endif
