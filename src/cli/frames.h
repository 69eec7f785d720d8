/* The loop over a file's frames. */
#ifndef CVG_CLI_FRAMES_H
#define CVG_CLI_FRAMES_H

#include "media.h"

/* Runs on the caller's thread, frame after frame, and may change `frame`. If there is an output,
 * `result` is to hold what is written; it is empty, or an earlier result to reuse or release.
 * Returns false, after complaining, to stop. */
typedef bool (*frame_handler)(void *context, long index, const cvg_mat *frame, cvg_mat *result);

/* Reads the first path, and returns the exit status. `output` may be null; `device` is for the
 * progress line. */
int for_each_frame(const arguments *args, const char *output, int device, frame_handler handle,
                   void *context);

#endif
