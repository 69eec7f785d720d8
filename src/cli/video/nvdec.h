/* Decoding on the GPU that the job runs on. */
#ifndef CVG_CLI_VIDEO_NVDEC_H
#define CVG_CLI_VIDEO_NVDEC_H

#include "cli/video/libav.h"

/* Before the decoder is opened. It may then give AV_PIX_FMT_CUDA frames, of which the caller holds
 * at most `held`. FFmpeg itself decodes in software what the GPU turns down. */
void offer_nvdec(AVCodecContext *decoder, int gpu, int held);

#endif
