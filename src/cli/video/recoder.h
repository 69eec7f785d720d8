/* Sound or subtitles in another codec, for a container that does not take their own. */
#ifndef CVG_CLI_VIDEO_RECODER_H
#define CVG_CLI_VIDEO_RECODER_H

#include "cli/video/libav.h"

typedef struct recoder recoder;

/* `codec` may be null. Subtitles that are pictures cannot become text. */
bool can_recode(const AVCodecParameters *stored, const AVCodec *codec);

/* Fills `made`. Close the result even if this fails. */
int recoder_open(recoder **result, const AVStream *stream, const AVCodec *codec,
                 const AVOutputFormat *container, AVCodecParameters *made);

typedef int packet_writer(void *context, AVPacket *packet, AVRational unit);

/* A null packet ends the stream. */
int recoder_run(recoder *stream, AVPacket *packet, packet_writer *write, void *context);

/* Takes null. */
void recoder_close(recoder *stream);

#endif
