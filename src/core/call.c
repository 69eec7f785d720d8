/* The skeleton of every call: see operation.h. */
#include "core/call.h"

#include "core/arithmetic.h"
#include "core/cuda_seam.h"
#include "core/device.h"

/* The least part of a side stream, so that the parts hold many joined frames at a time. A batch
 * needs the same whether it is joined or not, which keeps a batch of smaller frames warm. */
constexpr size_t LEAST_BYTES_FOR_JOINING = 1 << 20;

static bool is_captured(cvg_call *call)
{
    if (call->capture == CVG_NOT_ASKED)
        call->capture = call->on_gpu && cvg_cuda_stream_is_captured(call->stream->cuda)
                            ? CVG_CAPTURED
                            : CVG_NOT_CAPTURED;
    return call->capture == CVG_CAPTURED;
}

bool cvg_task_is_captured(const cvg_task *task)
{
    return is_captured(task->call);
}

const cvg_context *cvg_task_context(const cvg_task *task)
{
    return &task->call->stream->context;
}

cvg_stream_mode cvg_mode_of(const cvg_stream *stream)
{
    return stream ? stream->mode : CVG_STREAM_RUN;
}

cvg_status cvg_task_reads(const cvg_task *task, cvg_constants *constants)
{
    cvg_stream *const stream = task->call->stream;
    CVG_TRY(cvg_constants_check(constants));
    if (!constants || stream->kind == CVG_STREAM_OF_THREAD)
        return CVG_OK;
    task->call->uses_own_memory = true;
    stream->in_graph |= is_captured(task->call);
    return cvg_constants_hold(&stream->held, constants, stream->cuda, is_captured(task->call));
}

/* Plan */

static cvg_status provide_plan_memory(cvg_call *call)
{
    const cvg_request *const request = call->request;
    const size_t plan_bytes = cvg_align(request->operation->plan_bytes, alignof(max_align_t));
    const size_t outputs =
        (size_t)cvg_min(request->count, CVG_MOST_TOGETHER) * request->outputs_each;
    call->group_count = (request->count - 1) / CVG_MOST_TOGETHER + 1;
    CVG_TRY(cvg_buffer_reserve(&call->stream->plans,
                               plan_bytes + call->group_count * sizeof(cvg_group) +
                                   (outputs + request->inputs_each) * sizeof(cvg_mat)));
    call->plan = call->stream->plans.data;
    call->groups = (cvg_group *)((char *)call->plan + plan_bytes);
    call->output_views = (cvg_mat *)(call->groups + call->group_count);
    call->input_views = call->output_views + outputs;
    return CVG_OK;
}

static int side_stream_count(const cvg_group *group)
{
    return group->spread == CVG_ON_SIDE_STREAMS ? cvg_min(group->count, CVG_MOST_SIDE_STREAMS) : 1;
}

static size_t bytes_of_sides(const cvg_group *group)
{
    size_t bytes = 0;
    for (int side = 0; side < side_stream_count(group); side++)
        bytes += group->side_bytes[side];
    return bytes;
}

static int task_count(const cvg_group *group)
{
    return group->spread == CVG_IN_ONE_TASK ? 1 : group->count;
}

/* A frame too small for any result has none. */
static bool has_work(const cvg_task *task)
{
    const int outputs = task->call->request->outputs_each;
    for (int i = 0; i < outputs; i++)
        if (task->outputs[i].data)
            return true;
    return !outputs;
}

/* Makes the group's task of that index the call's, with its scratch at that offset in the arena. */
static cvg_status plan_task(cvg_call *call, const cvg_group *group, int index, size_t offset)
{
    const cvg_request *const request = call->request;
    char *const arena = call->graph_scratch ? call->graph_scratch : call->stream->arena.data;
    cvg_task *const task = &call->task;
    *task = (cvg_task){.arguments = request->arguments,
                       .plan = call->plan,
                       .is_first_plan = !call->has_planned,
                       .first = group->first + index,
                       .count = group->count / task_count(group),
                       .on_gpu = call->on_gpu,
                       .cuda = call->stream->cuda,
                       .concurrent_frames = side_stream_count(group),
                       .call = call,
                       .scratch = arena ? arena + offset : nullptr};
    cvg_plan_views(task);
    if (!request->operation->plan || !has_work(task))
        return CVG_OK;
    call->has_planned = true;
    return cvg_about_frame(request->operation->plan(task), task->first, request->count);
}

static cvg_status plan_group(cvg_call *call, cvg_group *group)
{
    if (group->spread == CVG_IN_ONE_TASK) {
        CVG_TRY(plan_task(call, group, 0, 0));
        if (!call->task.scratch_bytes && !call->task.needs_reserving)
            return CVG_OK;
        group->spread = CVG_ON_SIDE_STREAMS;
    }
    const int sides = side_stream_count(group);
    group->is_joined = sides > 1 && call->request->operation->run_joined;
    for (int side = 0; side < sides && group->is_joined; side++)
        group->side_bytes[side] = LEAST_BYTES_FOR_JOINING;
    for (int i = 0; i < group->count; i++) {
        CVG_TRY(plan_task(call, group, i, 0));
        group->is_joined &= call->task.may_join;
        size_t *const bytes = &group->side_bytes[i % sides];
        *bytes = cvg_max_size(*bytes, call->task.scratch_bytes);
        call->needs_reserving |= call->task.needs_reserving;
    }
    call->scratch_bytes = cvg_max_size(call->scratch_bytes, bytes_of_sides(group));
    call->side_streams = cvg_max(call->side_streams, sides);
    return CVG_OK;
}

static cvg_status plan(cvg_call *call)
{
    CVG_TRY(provide_plan_memory(call));
    for (int i = 0; i < call->group_count; i++) {
        const int first = i * CVG_MOST_TOGETHER;
        const int count = cvg_min(call->request->count - first, CVG_MOST_TOGETHER);
        call->groups[i] =
            (cvg_group){first, count, .spread = cvg_choose_spread(call, first, count)};
        CVG_TRY(plan_group(call, &call->groups[i]));
    }
    call->task_is_ready = call->group_count == 1 && task_count(call->groups) == 1;
    return CVG_OK;
}

/* Reserve */

static cvg_status reserve_for_operation(cvg_call *call)
{
    const cvg_request *const request = call->request;
    for (const cvg_group *group = call->groups; group < call->groups + call->group_count; group++)
        for (int i = 0; i < task_count(group); i++) {
            CVG_TRY(plan_task(call, group, i, 0));
            if (call->task.needs_reserving)
                CVG_TRY(cvg_about_frame(request->operation->reserve(&call->task), call->task.first,
                                        request->count));
        }
    return CVG_OK;
}

static bool graph_owns_scratch(cvg_call *call)
{
    return call->stream->graphs_own_scratch && call->scratch_bytes && is_captured(call);
}

static cvg_status reserve(cvg_call *call)
{
    const cvg_request *const request = call->request;
    cvg_stream *const stream = call->stream;
    const bool grows = call->scratch_bytes > stream->arena.size && !graph_owns_scratch(call);
    if (grows && (stream->frozen || is_captured(call)))
        return cvg_refuse_frozen("the stream's scratch");
    if (call->needs_reserving)
        CVG_TRY(reserve_for_operation(call));
    if (grows)
        CVG_TRY(cvg_stream_resize_arena(stream, call->scratch_bytes));
    if (call->side_streams > 1)
        CVG_TRY(cvg_stream_reserve_sides(stream, call->side_streams));
    if (grows || call->needs_reserving) {
        call->task_is_ready = false;
        /* So that a graph on any stream may use the new memory. */
        call->must_wait |= stream->mode == CVG_STREAM_RESERVE;
    }
    for (int i = 0; i < request->count * request->outputs_each; i++) {
        cvg_mat *const output = &request->outputs[i];
        const cvg_mat shape = output->data ? (cvg_mat){} : cvg_output_or_shape(request, i);
        if (!shape.rows)
            continue;
        CVG_TRY(call->on_gpu ? cvg_mat_allocate(&shape, output)
                             : cvg_mat_create(shape.rows, shape.cols, shape.depth, shape.channels,
                                              shape.memory, output));
        call->task_is_ready = false;
    }
    return CVG_OK;
}

/* Run */

static cvg_status run_task(const cvg_task *task)
{
    if (!has_work(task))
        return CVG_OK;
    CVG_TRY(cvg_copy_in(task));
    CVG_TRY(task->call->request->operation->run(task));
    return cvg_copy_out(task);
}

static cvg_status run_tasks(cvg_call *call, const cvg_group *group)
{
    const int sides = side_stream_count(group);
    size_t offset = 0;
    for (int i = 0; i < task_count(group); i++) {
        const int side = i % sides;
        offset = side ? offset + group->side_bytes[side - 1] : 0;
        if (!call->task_is_ready)
            CVG_TRY(plan_task(call, group, i, offset));
        if (sides > 1)
            call->task.cuda = call->stream->sides[side].cuda;
        CVG_TRY(cvg_about_frame(run_task(&call->task), call->task.first, call->request->count));
    }
    return CVG_OK;
}

static cvg_status run_joined_tasks(cvg_call *call, const cvg_group *group)
{
    const cvg_request *const request = call->request;
    cvg_task *const task = &call->task;
    size_t offset = 0;
    for (int i = 0; i < group->count; i++, offset += task->scratch_bytes) {
        CVG_TRY(plan_task(call, group, i, offset));
        if (offset + task->scratch_bytes > bytes_of_sides(group)) {
            CVG_TRY(request->operation->run_joined(task));
            offset = 0;
            CVG_TRY(plan_task(call, group, i, offset));
        }
        task->is_joined = true;
        CVG_TRY(cvg_about_frame(run_task(task), task->first, request->count));
    }
    return request->operation->run_joined(task);
}

static cvg_status run_group(cvg_call *call, const cvg_group *group)
{
    if (group->is_joined)
        return run_joined_tasks(call, group);
    const int sides = side_stream_count(group);
    if (sides == 1)
        return run_tasks(call, group);
    CVG_TRY(cvg_stream_fork(call->stream, sides));
    return cvg_stream_join(call->stream, sides, run_tasks(call, group));
}

static cvg_status run_groups(cvg_call *call)
{
    for (int i = 0; i < call->group_count; i++)
        CVG_TRY(run_group(call, &call->groups[i]));
    return CVG_OK;
}

static cvg_status run_in_graphs_scratch(cvg_call *call)
{
    void *const cuda = call->stream->cuda;
    CVG_TRY(cvg_from_cuda(cvg_cuda_pool_allocate(&call->graph_scratch, call->scratch_bytes, cuda),
                          "allocating a graph's scratch"));
    call->task_is_ready = false;
    const cvg_status status = run_groups(call);
    const int error = cvg_cuda_pool_free(call->graph_scratch, cuda);
    return status == CVG_OK ? cvg_from_cuda(error, "freeing a graph's scratch") : status;
}

static cvg_status run(cvg_call *call)
{
    cvg_stream *const stream = call->stream;
    const bool in_graphs_scratch = graph_owns_scratch(call);
    if (call->scratch_bytes && !in_graphs_scratch) {
        call->uses_own_memory = true;
        stream->frozen |= is_captured(call);
        stream->in_graph |= stream->frozen;
    }
    const cvg_status status = in_graphs_scratch ? run_in_graphs_scratch(call) : run_groups(call);
    if (status != CVG_OK) { /* half a job may be queued, with nothing to mark its end */
        call->must_wait = true;
        return status;
    }
    const bool marks = stream->last_use && (call->uses_own_memory || stream->moves_with_thread) &&
                       !is_captured(call);
    return marks ? cvg_stream_mark_use(stream) : CVG_OK;
}

static cvg_status perform(cvg_call *call)
{
    cvg_stream *const stream = call->stream;
    CVG_TRY(cvg_check_memory(call));
    if (call->request->count)
        CVG_TRY(plan(call));
    if (stream->mode != CVG_STREAM_PLAN)
        CVG_TRY(reserve(call));
    if (call->choice.chosen)
        stream->latest_choice = call->choice;
    stream->latest_need = call->scratch_bytes;
    return stream->mode == CVG_STREAM_RUN ? run(call) : CVG_OK;
}

static cvg_status finish(const cvg_call *call, cvg_status status)
{
    if (call->must_wait && status == CVG_OK)
        return cvg_stream_finish(call->stream);
    if (call->must_wait && call->on_gpu && cvg_cuda_stream_wait(call->stream->cuda))
        cvg_cuda_forget_error(); /* the first failure is the one to report */
    return status;
}

cvg_status cvg_run(const cvg_request *request, cvg_stream *stream)
{
    CVG_TRY(cvg_check_request(request));
    int device = request->device;
    if (device == CVG_DEVICE_AUTO)
        CVG_TRY(cvg_find_device(request, stream, &device));
    cvg_call call = {request, stream, device != CVG_DEVICE_CPU, .must_wait = !stream};
    if (stream && stream->context.device != device)
        return CVG_FAIL(CVG_ERROR_DEVICE, "stream is on %s, but the work is for %s",
                        cvg_name_device(stream->context.device).text, cvg_name_device(device).text);

    bool entered;
    CVG_TRY(stream ? cvg_stream_enter(stream, &entered) : cvg_enter_device(device, &entered));
    cvg_status status = stream ? CVG_OK : cvg_stream_of_thread(device, &call.stream);
    if (status == CVG_OK)
        status = finish(&call, perform(&call));
    cvg_leave(entered);
    return status;
}
