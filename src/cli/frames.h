/* The loop over a file's frames. */
#ifndef CVG_CLI_FRAMES_H
#define CVG_CLI_FRAMES_H

#include "media.h"

/* `writer` is null without an output. Returns false, after complaining, to stop. */
typedef bool (*frame_handler)(void *context, long index, const cvg_mat *frame,
                              media_writer *writer);

/* Returns the exit status. `output` may be null; `device` is for the progress line. */
int for_each_frame(const char *input, const char *output, int device, frame_handler handle,
                   void *context);

#endif
