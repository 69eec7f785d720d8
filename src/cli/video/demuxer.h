/* A source's packets, with timestamps that never turn back. */
#ifndef CVG_CLI_VIDEO_DEMUXER_H
#define CVG_CLI_VIDEO_DEMUXER_H

#include "cli/source.h"
#include "cli/video/libav.h"

/* In the stream's time base. */
typedef struct stream_clock {
    int64_t last, end; /* the latest packet's decoding time, and the latest end of any */
    int64_t offset;
} stream_clock;

typedef struct demuxer {
    source *from;
    AVFormatContext *file;
    AVIOContext *bytes; /* null if FFmpeg reads them itself */
    AVStream *video;
    AVRational rate; /* of its frames, or the usual one if they are uneven */
    int64_t origin;  /* where it starts, in microseconds */
    double duration; /* of the part to read, in seconds */

    GArray *clocks;
    int64_t latest_offset; /* in microseconds */
    long video_packets;
    int64_t video_bytes_end;
    bool ends_in_error, stopped_short;
    int failure; /* that ended the reading */
} demuxer;

/* Close it even if this fails. */
bool demuxer_open(demuxer *input, source *from, const media_options *options);

/* Any error ends the packets, and demuxer_read_it_all judges it. */
int demuxer_read(demuxer *input, AVPacket *packet);

/* Since the origin. */
double demuxer_seconds(const demuxer *input, int64_t video_time);
double demuxer_latest_seconds(const demuxer *input); /* of the video that has been read */

/* What the file claims, or 0. */
long demuxer_frame_count(const demuxer *input);

/* After the last packet: complains if the file should have gone on. */
bool demuxer_read_it_all(const demuxer *input);

void demuxer_close(demuxer *input);

#endif
