/* From frames to packets, with the input's look and times. */
#ifndef CVG_CLI_VIDEO_ENCODER_H
#define CVG_CLI_VIDEO_ENCODER_H

#include "cli/video/decoder.h"
#include "cli/video/muxer.h"

enum { MOST_DELAYED_FRAMES = 1024 };

/* The codec sees evenly spaced frames, because some take only certain rates. Its packets then get
 * the frames' own times. It starts as zeros. */
typedef struct encoder {
    muxer *output;
    AVCodecContext *codec;
    graph chain;
    int64_t frames;
    int64_t times[MOST_DELAYED_FRAMES]; /* in the output's time base, by the frame's number */
    int64_t last_duration;
} encoder;

/* For results like `pixels`, made from the decoder's first frame. It starts the muxer. */
bool encoder_open(encoder *video, muxer *output, const decoder *from, const AVFrame *frame,
                  const cvg_mat *pixels, const media_options *options);

/* Gives a frame without pixels the format and the colour description that the encoder wants. */
void encoder_describe(const encoder *video, AVFrame *frame);

/* Null ends the video. */
int encoder_write(encoder *video, AVFrame *frame);

void encoder_close(encoder *video);

#endif
