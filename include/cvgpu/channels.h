/* Splitting an interleaved frame into planes, and merging planes.
 *
 *   depths    all
 *   channels  1 to 512 (an empty output: as many as OpenCV allocates)
 *
 * These run on the stream's device. With a null stream they run on the GPU that holds any of the
 * mats, or else on the CPU. A plane may not overlap the frame. */
#ifndef CVGPU_CHANNELS_H
#define CVGPU_CHANNELS_H

#include "mat.h"

CVG_BEGIN_C

/* `count` is the frame's number of channels. Each plane is an output of its own. */
CVG_API cvg_status cvg_split(const cvg_mat *frame, cvg_mat *planes, int count, cvg_stream *stream);

CVG_API cvg_status cvg_merge(const cvg_mat *planes, int count, cvg_mat *frame, cvg_stream *stream);

CVG_END_C

#endif
