/* Which container and encoders an output gets. */
#ifndef CVG_CLI_VIDEO_CODEC_CHOICE_H
#define CVG_CLI_VIDEO_CODEC_CHOICE_H

#include "cli/video/demuxer.h"

/* Null after complaining. */
const AVOutputFormat *choose_container(const char *name, const demuxer *input,
                                       const media_options *options);
const AVCodec *choose_video_encoder(const char *name, const AVOutputFormat *container,
                                    const demuxer *input, const media_options *options);

bool container_takes(const AVOutputFormat *container, enum AVCodecID codec);

/* For sound or text that the container does not take as it is. Null if it takes none. */
const AVCodec *choose_side_encoder(const AVOutputFormat *container, enum AVMediaType type);

#endif
