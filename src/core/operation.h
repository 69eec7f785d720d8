/* What a job gives core, and gets from it. Every public call that works on pixels is one cvg_run:
 *
 *   check -> plan -> reserve -> run
 *
 * Each step is done for the entire batch before the next begins, and nothing is changed before the
 * reserving. Core chooses the device, checks and allocates outputs, stages host mats, deals with
 * overlap, spreads a batch over the GPU, and waits if it has to. */
#ifndef CVG_CORE_OPERATION_H
#define CVG_CORE_OPERATION_H

#include "core/constants.h"
#include "core/context.h"
#include "core/engine.h"
#include "core/mat.h"
#include "core/status.h"

/* The work on one frame of a batch, or on several that share launches. */
typedef struct cvg_task {
    const void *arguments; /* the request's */
    void *plan;            /* the operation's plan_bytes, as this call's previous task left them */
    bool is_first_plan;    /* of the call: `plan` holds nothing yet */
    int first, count;      /* of the frames */
    /* As the device sees them: host mats are staged, and no input overlaps an output. An output
     * whose shape has no rows is empty. */
    const cvg_mat *inputs, *outputs;

    bool on_gpu;
    void *cuda;            /* the stream to queue on */
    int concurrent_frames; /* on the GPU at one time, with this one */

    const cvg_engine *engine; /* these two are set by cvg_choose_engine */
    void *engine_scratch;
    bool needs_reserving; /* a plan sets it to have the operation's reserve called */
    bool may_join;  /* a plan sets it if the frame is too small to be worth its own launches */
    bool is_joined; /* every frame of its group may join: see run_joined */

    /* Core's own. */
    struct cvg_call *call;
    char *scratch;
    size_t scratch_bytes;
} cvg_task;

typedef struct cvg_operation {
    const char *input_name, *output_name; /* for messages */
    size_t plan_bytes;
    /* Up to CVG_MOST_TOGETHER frames may be one task. That happens if they need no scratch. */
    bool shares_launches;
    bool takes_host_mats; /* on a GPU too, so they are not staged */

    /* These get one frame's inputs. The check is null if the caller has made it. The shape's memory
     * is where an empty output is allocated. */
    cvg_status (*check)(const void *arguments, const cvg_mat *inputs);
    cvg_mat (*output_shape)(const void *arguments, const cvg_mat *inputs, int output);

    /* Fills the plan: chooses the engine and takes scratch. It reads no pixel and changes nothing
     * else. A task may be planned several times, and only the last time before it runs are the
     * addresses real. May be null. */
    cvg_status (*plan)(cvg_task *task);
    /* For memory that is neither scratch nor an output mat. May be null. */
    cvg_status (*reserve)(const cvg_task *task);
    cvg_status (*run)(const cvg_task *task);
    /* For an operation without output mats. The run of a joined task may only note its frame in the
     * plan, and its scratch then lasts until this has queued the work. May be null. */
    cvg_status (*run_joined)(const cvg_task *task);
} cvg_operation;

typedef struct cvg_request {
    const cvg_operation *operation;
    const void *arguments;
    /* The handle's. CVG_DEVICE_AUTO means the stream's, or else the GPU of any of the mats, or else
     * the CPU. */
    int device;

    int count; /* of frames, each with so many inputs and outputs */
    int inputs_each, outputs_each;
    const cvg_mat *inputs;
    cvg_mat *outputs;

    cvg_size reach;       /* of the reads into an input's parent */
    bool refuses_overlap; /* otherwise an input that an output overlaps is copied first */
    bool updates_outputs; /* their pixels are partly kept */
} cvg_request;

cvg_status cvg_run(const cvg_request *request, cvg_stream *stream);

/* The stream may be null. */
cvg_stream_mode cvg_mode_of(const cvg_stream *stream);

cvg_status cvg_check_count(int count);

/* Passes on a status. In a batch of several, a failure's message gets the frame's number. */
cvg_status cvg_about_frame(cvg_status status, int index, int count);

/* The same for one of a frame's `count` inputs or outputs: "plane" becomes "planes[2]". */
cvg_status cvg_about_mat(cvg_status status, const char *name, int index, int count);

/* For a plan. Scratch is on the task's device, and lasts until the task's work is done. */

void *cvg_take_scratch(cvg_task *task, size_t bytes);
cvg_mat cvg_take_scratch_mat(cvg_task *task, const cvg_mat *shape);

/* The first that accepts the plan, or the one that the stream forces. */
cvg_status cvg_choose_engine(cvg_task *task, const cvg_engine *table, const void *plan);

/* For reserving and running. */

const cvg_context *cvg_task_context(const cvg_task *task);
bool cvg_task_is_captured(const cvg_task *task);

/* For a reserve that would move memory that a graph holds, or allocate it during a capture. */
cvg_status cvg_refuse_frozen(const char *what);

/* Keeps a handle's data, which may be null, until the work that is queued next is done. */
cvg_status cvg_task_reads(const cvg_task *task, cvg_constants *constants);

cvg_status cvg_run_engine(const cvg_task *task, const cvg_engine *engine, const void *plan);

/* Between any two kinds of memory. */
cvg_status cvg_task_copy(const cvg_task *task, const cvg_mat *from, const cvg_mat *to);

#endif
