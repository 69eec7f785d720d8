/* Between FFmpeg's frames and the mats that jobs take: grey, BGR or BGRA, of 8 or 16 bits. The
 * library converts the usual YUV, on the job's device. */
#ifndef CVG_CLI_VIDEO_PLANES_H
#define CVG_CLI_VIDEO_PLANES_H

#include "cli/kept_mat.h"
#include "cli/video/libav.h"

/* That format, if the functions below take it, or the one that loses least of it. */
enum AVPixelFormat nearest_workable_format(enum AVPixelFormat format);

bool is_full_range(const AVFrame *frame);

/* It starts as zeros. */
typedef struct frame_pixels {
    cvg_mat view; /* the result, which may lie in the frame and is not to be changed */
    kept_mat planes[3], converted;
} frame_pixels;

cvg_status pixels_of_frame(const AVFrame *frame, cvg_stream *stream, frame_pixels *pixels);
void frame_pixels_release(frame_pixels *pixels);

/* `frame` has no pixels yet, but the format and the colour description that are wanted. If the
 * library cannot make that format from this mat, the frame gets the mat's own. */
cvg_status frame_of_pixels(const cvg_mat *pixels, kept_mat *colour, AVFrame *frame);

#endif
