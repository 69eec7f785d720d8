/* Upload and download. */
#include "core/operation.h"

static cvg_status check(const void *, const cvg_mat *src)
{
    return cvg_mat_check("src", src);
}

static cvg_mat output_shape(const void *memory, const cvg_mat *src, int)
{
    cvg_mat shape = *src;
    shape.memory = *(const cvg_memory *)memory;
    return shape;
}

static cvg_status run(const cvg_task *task)
{
    return cvg_task_copy(task, task->inputs, task->outputs);
}

static cvg_status transfer(const cvg_mat *src, cvg_mat *dst, cvg_memory memory, cvg_stream *stream)
{
    static const cvg_operation operation = {.input_name = "src",
                                            .output_name = "dst",
                                            .takes_host_mats = true,
                                            .check = check,
                                            .output_shape = output_shape,
                                            .run = run};
    return cvg_run(&(cvg_request){&operation, &memory, CVG_DEVICE_AUTO, .count = 1,
                                  .inputs_each = 1, .outputs_each = 1, .inputs = src,
                                  .outputs = dst},
                   stream);
}

cvg_status cvg_mat_upload(const cvg_mat *src, cvg_mat *dst, cvg_stream *stream)
{
    return transfer(src, dst, CVG_MEMORY_DEVICE, stream);
}

cvg_status cvg_mat_download(const cvg_mat *src, cvg_mat *dst, cvg_stream *stream)
{
    return transfer(src, dst, CVG_MEMORY_HOST, stream);
}
