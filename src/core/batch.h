/* A call on any number of frames. All are checked before any is touched. On a GPU they then share
 * launches if the job can do that, and otherwise run side by side on the stream's lanes. */
#ifndef CVG_CORE_BATCH_H
#define CVG_CORE_BATCH_H

#include "core/call.h"

typedef struct cvg_batch cvg_batch;

typedef struct cvg_batch_steps {
    const char *frame_name, *output_name; /* for messages; no output name, no output mats */
    /* Checks a frame, and gives the shape of its output. */
    cvg_status (*check)(const void *job, const cvg_mat *frame, cvg_mat *shape);
    cvg_status (*run_one)(cvg_call *call, const cvg_batch *batch, int index);
    /* May be null. Takes up to CVG_MOST_TOGETHER frames that are on the GPU and overlap no output.
     */
    cvg_status (*run_together)(cvg_call *call, const cvg_batch *batch, int first, int count);
} cvg_batch_steps;

struct cvg_batch {
    const cvg_batch_steps *steps;
    const void *job;
    const cvg_mat *frames;
    cvg_mat *outputs;
    int count;
    cvg_size reach; /* into a frame's parent */
};

cvg_status cvg_run_batch(const cvg_batch *batch, int device, cvg_stream *stream);

cvg_status cvg_check_batch_count(int count);

/* cvg_call_check_memory for each mat. A null name means that there are none. */
cvg_status cvg_check_batch_memory(cvg_call *call, const char *name, const cvg_mat *mats, int count);

/* Passes on a status. In a batch of several, a failure's message gets the frame's number. */
cvg_status cvg_about_frame(cvg_status status, int index, int count);

#endif
