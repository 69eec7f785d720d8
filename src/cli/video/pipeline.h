/* A job's way through one video. */
#ifndef CVG_CLI_VIDEO_PIPELINE_H
#define CVG_CLI_VIDEO_PIPELINE_H

#include "cli/frames.h"
#include "cli/source.h"

/* `output` may be null. Complains if it fails. */
bool run_pipeline(source *from, const char *output, const media_options *options,
                  const frame_job *job, cvg_stream *stream);

#endif
