/* Pictures and video, through OpenCV. A function that fails has complained. */
#ifndef CVG_CLI_MEDIA_H
#define CVG_CLI_MEDIA_H

#include "cli.h"

CVG_BEGIN_C

typedef struct media_reader media_reader;
typedef struct media_writer media_writer;

media_reader *media_open(const char *path);
bool media_is_video(const media_reader *reader);
/* What the file claims, or 0. */
long media_frame_count(const media_reader *reader);
/* `frame`, which the caller releases, is empty or an earlier frame to reuse. After the last it is
 * empty. */
bool media_read(media_reader *reader, cvg_mat *frame);
/* After the last frame: complains if the file says that it has more. */
bool media_read_it_all(const media_reader *reader);
void media_close(media_reader *reader);

/* A picture or a video, whichever `source` is. */
media_writer *media_create(const char *path, const media_reader *source);
bool media_write(media_writer *writer, const cvg_mat *frame);
/* Returns whether `complete` is true and the file is complete too. Takes null. */
bool media_finish(media_writer *writer, bool complete);

/* Makes `canvas`, which the caller releases, the frame in BGR times `brightness`. Without a zoom it
 * may be made in the frame's own pixels. */
bool media_canvas(const cvg_mat *frame, double zoom, double brightness, cvg_mat *canvas);
void media_draw_box(const cvg_mat *canvas, cvg_rect box);
void media_draw_stroke(const cvg_mat *canvas, double x, double y, double dx, double dy);

CVG_END_C

#endif
