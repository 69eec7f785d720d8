/* One cvg_run in progress, as the files of core share it. */
#ifndef CVG_CORE_CALL_H
#define CVG_CORE_CALL_H

#include <stdint.h>

#include "core/operation.h"
#include "core/stream.h"

/* How a group of up to CVG_MOST_TOGETHER frames runs. */
typedef enum cvg_spread { CVG_IN_TURN, CVG_ON_SIDE_STREAMS, CVG_IN_ONE_TASK } cvg_spread;

typedef struct cvg_group {
    int first, count;
    cvg_spread spread;
    bool is_joined; /* it has the scratch of side streams, and runs without them */
    size_t side_bytes[CVG_MOST_SIDE_STREAMS]; /* each side stream's part of the arena */
} cvg_group;

typedef struct cvg_call {
    const cvg_request *request;
    cvg_stream *stream;
    bool on_gpu;
    enum : char { CVG_NOT_ASKED, CVG_CAPTURED, CVG_NOT_CAPTURED } capture;
    uintptr_t known_granule; /* one that is the memory of the call's GPU, or 0 */

    /* In the stream's memory for plans. */
    void *plan;
    cvg_group *groups;
    cvg_mat *input_views, *output_views;

    /* What the plans come to. */
    int group_count, side_streams;
    size_t scratch_bytes;
    cvg_engine_choice choice;
    bool needs_reserving;
    void *graph_scratch; /* in place of the arena, while a graph's own is allocated */

    cvg_task task;      /* the latest to be planned */
    bool task_is_ready; /* it is the only one, and nothing has been allocated since */
    bool has_planned, uses_own_memory, must_wait;
} cvg_call;

static inline const cvg_mat *cvg_inputs_of(const cvg_request *request, int frame)
{
    return frame ? request->inputs + frame * request->inputs_each : request->inputs;
}

/* check.c */

cvg_status cvg_check_request(const cvg_request *request);

/* The first of that frame's outputs to overlap what is read of the input, or -1. */
int cvg_overlapping_output(const cvg_request *request, int frame, const cvg_mat *input);

/* placement.c: where the mats are. */

/* For a request without a device. */
cvg_status cvg_find_device(const cvg_request *request, const cvg_stream *stream, int *device);

/* Refuses device memory that the call's device cannot reach. */
cvg_status cvg_check_memory(cvg_call *call);

/* staging.c: a task's own mats. */

/* The output at that index in the request, or its shape if it is empty. */
cvg_mat cvg_output_or_shape(const cvg_request *request, int index);

/* Sets the task's inputs and outputs, and takes scratch for those that need a copy. */
void cvg_plan_views(cvg_task *task);
cvg_status cvg_copy_in(const cvg_task *task);
cvg_status cvg_copy_out(const cvg_task *task);

/* batch.c */

/* The fastest that the frames' overlaps and memory allow. */
cvg_spread cvg_choose_spread(const cvg_call *call, int first, int count);

#endif
