/* What the users of FFmpeg's libraries share. In this folder, a function that returns an int gives
 * 0 or an AVERROR code, and one that returns false has complained. */
#ifndef CVG_CLI_VIDEO_LIBAV_H
#define CVG_CLI_VIDEO_LIBAV_H

#include <glib.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>

#include "cli/cli.h"

#define AV_TRY(call)                                                                               \
    do {                                                                                           \
        const int error_ = (call);                                                                 \
        if (error_ < 0)                                                                            \
            return error_;                                                                         \
    } while (0)

#if LIBAVUTIL_VERSION_MAJOR < 58
#define FRAME_DURATION(frame) ((frame)->pkt_duration)
#else
#define FRAME_DURATION(frame) ((frame)->duration)
#endif

/* Registers the devices, and takes over the log. A demuxer whose `opaque` points to a bool has that
 * set if it reports an error at the end of its file. A decoder whose `opaque` points to an
 * atomic_long counts there the frames that it patches up: its threads may flag them too late. */
void libav_start(void);

/* Complains of an error as "cannot VERB NAME", with the reason that this thread last logged. */
bool libav_succeeded(int error, const char *verb, const char *name);
void libav_forget_log(void);

/* From "key=value:key=value", which may be null. */
bool libav_read_options(const char *text, option_id id, AVDictionary **options);

/* Whether a library has taken every option of the user's out of `left`. */
bool libav_took_options(const AVDictionary *left, const AVDictionary *users, option_id id);

/* Has certificates checked and silence end a connection, unless the settings say otherwise. */
void libav_guard_network(AVDictionary **settings, const char *url);

/* What avio_alloc_context made, with its buffer. It may be null. */
void libav_free_bytes(AVIOContext **bytes);

/* Ends the program, as GLib does, if a small allocation has failed. */
void *allocated(void *memory);

#endif
