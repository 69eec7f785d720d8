#include "core/batch.h"

#include "core/common.h"
#include "core/mat.h"
#include "core/status.h"

cvg_status cvg_check_batch_count(int count)
{
    return count < 0 ? CVG_FAIL(CVG_ERROR_ARGUMENT, "count is %d, not 0 or more", count) : CVG_OK;
}

cvg_status cvg_about_frame(cvg_status status, int index, int count)
{
    if (status == CVG_OK || count == 1)
        return status;
    return CVG_FAIL(status, "frame %d of the batch: %s", index, cvg_last_error());
}

static cvg_status check_frame(const cvg_batch *batch, int index, cvg_mat *shape)
{
    const cvg_batch_steps *const steps = batch->steps;
    CVG_TRY(steps->check(batch->job, batch->frames ? &batch->frames[index] : NULL, shape));
    if (!steps->output_name)
        return CVG_OK;
    return cvg_mat_check_output(steps->output_name, batch->outputs ? &batch->outputs[index] : NULL,
                                shape);
}

cvg_status cvg_check_batch_memory(cvg_call *call, const char *name, const cvg_mat *mats, int count)
{
    for (int i = 0; name && i < count; i++)
        CVG_TRY(cvg_about_frame(cvg_call_check_memory(call, name, &mats[i]), i, count));
    return CVG_OK;
}

static cvg_status provide_outputs(const cvg_batch *batch)
{
    for (int i = 0; batch->outputs && i < batch->count; i++) {
        cvg_mat shape;
        if (batch->outputs[i].data)
            continue;
        CVG_TRY(check_frame(batch, i, &shape));
        CVG_TRY(cvg_mat_provide(&batch->outputs[i], &shape));
    }
    return CVG_OK;
}

typedef struct span {
    uintptr_t begin, end;
} span;

static span span_of(const cvg_mat *mat)
{
    return (span){(uintptr_t)mat->data, (uintptr_t)cvg_mat_at(mat, mat->cols, mat->rows - 1)};
}

static bool spans_meet(span a, span b)
{
    return (a.begin < b.end) & (b.begin < a.end);
}

typedef enum sharing { NONE_OVERLAP, OWN_FRAMES_OVERLAP, OTHER_FRAMES_OVERLAP } sharing;

/* What the outputs overlap. Most pairs are told apart by their spans alone. */
static sharing find_sharing(const cvg_batch *batch, int first, int count)
{
    const cvg_mat *const outputs = batch->outputs + first;
    cvg_mat inputs[CVG_MOST_TOGETHER];
    span read[CVG_MOST_TOGETHER], written[CVG_MOST_TOGETHER];
    for (int i = 0; i < count; i++) {
        inputs[i] = cvg_mat_surroundings(&batch->frames[first + i], batch->reach);
        read[i] = span_of(&inputs[i]);
        written[i] = span_of(&outputs[i]);
    }
    sharing found = NONE_OVERLAP;
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < count; j++)
            if (spans_meet(written[i], read[j]) && cvg_mat_overlap(&outputs[i], &inputs[j])) {
                if (i != j)
                    return OTHER_FRAMES_OVERLAP;
                found = OWN_FRAMES_OVERLAP;
            }
        for (int j = 0; j < i; j++)
            if (spans_meet(written[i], written[j]) && cvg_mat_overlap(&outputs[i], &outputs[j]))
                return OTHER_FRAMES_OVERLAP;
    }
    return found;
}

static bool all_on_device(const cvg_mat *mats, int count)
{
    for (int i = 0; i < count; i++)
        if (mats[i].memory != CVG_MEMORY_DEVICE)
            return false;
    return true;
}

static cvg_status run_one(cvg_call *call, const cvg_batch *batch, int index)
{
    return cvg_about_frame(batch->steps->run_one(call, batch, index), index, batch->count);
}

static cvg_status run_on_lanes(cvg_call *call, const cvg_batch *batch, int first, int count)
{
    const int lanes = cvg_min(count, CVG_MOST_LANES);
    CVG_TRY(cvg_stream_fork(call->stream, lanes));
    cvg_status status = CVG_OK;
    cvg_call side = *call;
    side.sharers = lanes;
    for (int i = 0; i < count && status == CVG_OK; i++) {
        side.stream = call->stream->lanes[i % lanes];
        status = run_one(&side, batch, first + i);
    }
    call->must_wait = side.must_wait;
    return cvg_stream_join(call->stream, lanes, status);
}

static cvg_status run_group(cvg_call *call, const cvg_batch *batch, int first, int count)
{
    if (call->on_gpu && count > 1) {
        const sharing overlap = batch->outputs ? find_sharing(batch, first, count) : NONE_OVERLAP;
        if (overlap == NONE_OVERLAP && batch->outputs && batch->steps->run_together &&
            all_on_device(batch->frames + first, count) &&
            all_on_device(batch->outputs + first, count))
            return batch->steps->run_together(call, batch, first, count);
        if (overlap != OTHER_FRAMES_OVERLAP)
            return run_on_lanes(call, batch, first, count);
    }
    for (int i = first; i < first + count; i++)
        CVG_TRY(run_one(call, batch, i));
    return CVG_OK;
}

static cvg_status run(cvg_call *call, const cvg_batch *batch)
{
    CVG_TRY(cvg_check_batch_memory(call, batch->steps->frame_name, batch->frames, batch->count));
    CVG_TRY(cvg_check_batch_memory(call, batch->steps->output_name, batch->outputs, batch->count));
    CVG_TRY(provide_outputs(batch));
    for (int left = batch->count; left > 0; left -= CVG_MOST_TOGETHER)
        CVG_TRY(run_group(call, batch, batch->count - left, cvg_min(left, CVG_MOST_TOGETHER)));
    return CVG_OK;
}

cvg_status cvg_run_batch(const cvg_batch *batch, int device, cvg_stream *stream)
{
    CVG_TRY(cvg_check_batch_count(batch->count));
    cvg_mat shape;
    for (int i = 0; i < batch->count; i++)
        CVG_TRY(cvg_about_frame(check_frame(batch, i, &shape), i, batch->count));
    cvg_call call;
    CVG_TRY(cvg_call_begin(&call, device, stream));
    return cvg_call_end(&call, run(&call, batch));
}
