/* Inside a stream: its scratch, and the streams that stand in for NULL. */
#ifndef CVG_CORE_STREAM_H
#define CVG_CORE_STREAM_H

#include "core/buffer.h"

/* Each use of scratch has a slot of its own, so that one cannot move another's memory. */
enum {
    CVG_STAGED_PLANES = 4,

    CVG_SLOT_WORK = 0,
    CVG_SLOT_INPUT,
    CVG_SLOT_OUTPUT,
    CVG_SLOT_CONVERTED,
    CVG_SLOT_FIRST_PLANE,
    CVG_SLOT_COUNT = CVG_SLOT_FIRST_PLANE + CVG_STAGED_PLANES
};

enum { CVG_MOST_LANES = 8 };

struct cvg_stream {
    int device;
    void *cuda;
    bool owns_cuda;
    bool frozen; /* a captured graph holds addresses in the scratch */
    cvg_buffer scratch[CVG_SLOT_COUNT];
    cvg_stream *lanes[CVG_MOST_LANES];
    void *event; /* for forking and joining */
    cvg_stream *next_of_thread;
};

cvg_status cvg_stream_new(int device, void *cuda, cvg_stream **stream);

/* Makes the first `lanes` lanes follow the stream's work so far. The join makes the stream follow
 * theirs. It comes after a failure too, and returns `status` or its own failure. */
cvg_status cvg_stream_fork(cvg_stream *stream, int lanes);
cvg_status cvg_stream_join(cvg_stream *stream, int lanes, cvg_status status);

/* This thread's stream for calls with a null stream on that device. */
cvg_status cvg_stream_of_thread(int device, cvg_stream **stream);

/* Memory on the stream's device, valid for the work queued until the slot is asked for again. */
cvg_status cvg_stream_scratch(cvg_stream *stream, int slot, size_t size, void **data);

/* Sets *frozen if the stream is being captured, and refuses `growing` once that is set. */
cvg_status cvg_stream_check_growth(const cvg_stream *stream, bool *frozen, bool growing);

#endif
