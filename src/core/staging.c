/* Bringing a task's mats to its device, and its results back. */
#include <string.h>

#include "core/arithmetic.h"
#include "core/call.h"
#include "core/cuda_seam.h"
#include "opencv/seam.h"

/* What a plan sees of memory that is not allocated yet: aligned, not null, and never read. */
static char *stand_in_address(void)
{
    return (char *)CVG_BUFFER_ALIGNMENT; // NOLINT(performance-no-int-to-ptr)
}

void *cvg_take_scratch(cvg_task *task, size_t bytes)
{
    char *const start = (task->scratch ? task->scratch : stand_in_address()) + task->scratch_bytes;
    task->scratch_bytes += cvg_align(bytes, CVG_BUFFER_ALIGNMENT);
    return start;
}

cvg_mat cvg_take_scratch_mat(cvg_task *task, const cvg_mat *shape)
{
    cvg_mat mat = cvg_mat_laid_out(shape, cvg_take_scratch(task, cvg_mat_laid_out_bytes(shape)));
    mat.memory = task->on_gpu ? CVG_MEMORY_DEVICE : CVG_MEMORY_HOST;
    return mat;
}

cvg_mat cvg_output_or_shape(const cvg_request *request, int index)
{
    if (request->outputs[index].data)
        return request->outputs[index];
    const cvg_mat shape = request->operation->output_shape(
        request->arguments, cvg_inputs_of(request, index / request->outputs_each),
        index % request->outputs_each);
    return cvg_mat_laid_out(&shape, shape.rows ? stand_in_address() : nullptr);
}

static bool is_out_of_reach(const cvg_task *task, const cvg_mat *mat)
{
    return task->on_gpu && mat->memory != CVG_MEMORY_DEVICE && mat->data &&
           !task->call->request->operation->takes_host_mats;
}

static void plan_input_views(cvg_task *task)
{
    const cvg_request *const request = task->call->request;
    const cvg_mat *const given = task->inputs;
    cvg_mat *const views = task->call->input_views;
    for (int i = 0; i < request->inputs_each; i++) {
        const cvg_mat *const mat = &given[i];
        if (!is_out_of_reach(task, mat) &&
            (request->refuses_overlap || cvg_overlapping_output(request, task->first, mat) < 0))
            continue;
        if (task->inputs == given)
            task->inputs = memcpy(views, given, request->inputs_each * sizeof *views);
        const cvg_mat read = cvg_mat_surroundings(mat, request->reach);
        const cvg_mat copy = cvg_take_scratch_mat(task, &read);
        views[i] = cvg_mat_area(&copy, (cvg_rect){mat->parent.left - read.parent.left,
                                                  mat->parent.top - read.parent.top, mat->cols,
                                                  mat->rows});
    }
}

void cvg_plan_views(cvg_task *task)
{
    const cvg_request *const request = task->call->request;
    task->inputs = cvg_inputs_of(request, task->first);
    if (task->count == 1) /* several share a task only if none needs a copy */
        plan_input_views(task);
    cvg_mat *const views = task->call->output_views;
    for (int i = 0; i < task->count * request->outputs_each; i++) {
        views[i] = cvg_output_or_shape(request, task->first * request->outputs_each + i);
        if (is_out_of_reach(task, &views[i]))
            views[i] = cvg_take_scratch_mat(task, &views[i]);
    }
    task->outputs = views;
}

cvg_status cvg_task_copy(const cvg_task *task, const cvg_mat *from, const cvg_mat *to)
{
    if (from->data == to->data)
        return CVG_OK;
    if (!task->on_gpu)
        return cvg_from_opencv(cvg_opencv_copy(from, to), "copying a mat");
    task->call->must_wait |= to->memory == CVG_MEMORY_HOST;
    cvg_stream *const stream = task->call->stream;
    if (cvg_suits_strips(from, to) && !cvg_task_is_captured(task))
        return cvg_copy_in_strips(&stream->strips, &stream->context, from, to, task->cuda);
    return cvg_from_cuda(cvg_cuda_copy(from, to, task->cuda), "copying a mat");
}

cvg_status cvg_copy_in(const cvg_task *task)
{
    const cvg_request *const request = task->call->request;
    const cvg_mat *const given = cvg_inputs_of(request, task->first);
    for (int i = 0; task->inputs != given && i < request->inputs_each; i++) {
        if (task->inputs[i].data == given[i].data)
            continue;
        const cvg_mat from = cvg_mat_surroundings(&given[i], request->reach);
        const cvg_mat to = cvg_mat_surroundings(&task->inputs[i], request->reach);
        CVG_TRY(from.memory == CVG_MEMORY_DEVICE
                    ? cvg_from_cuda(cvg_cuda_copy_within(&from, &to, task->cuda), "copying a mat")
                    : cvg_task_copy(task, &from, &to));
    }
    const int first = task->first * request->outputs_each;
    for (int i = 0; request->updates_outputs && i < request->outputs_each; i++)
        CVG_TRY(cvg_task_copy(task, &request->outputs[first + i], &task->outputs[i]));
    return CVG_OK;
}

cvg_status cvg_copy_out(const cvg_task *task)
{
    const cvg_request *const request = task->call->request;
    const int first = task->first * request->outputs_each;
    for (int i = 0; i < request->outputs_each; i++)
        CVG_TRY(cvg_task_copy(task, &task->outputs[i], &request->outputs[first + i]));
    return CVG_OK;
}
