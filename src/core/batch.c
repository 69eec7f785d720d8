/* Which frames of a batch may be on the GPU at one time. The results have to be those of single
 * calls made in turn. */
#include "core/arithmetic.h"
#include "core/call.h"

typedef struct span {
    uintptr_t begin, end;
} span;

/* An empty mat's meets no other. */
static span span_of(const cvg_mat *mat)
{
    if (!mat->data)
        return (span){};
    return (span){(uintptr_t)mat->data, (uintptr_t)cvg_mat_at(mat, mat->cols, mat->rows - 1)};
}

static bool spans_meet(span a, span b)
{
    return (a.begin < b.end) & (b.begin < a.end);
}

typedef enum overlap { NO_OVERLAP, WITH_OWN_FRAMES, WITH_OTHER_FRAMES } overlap;

/* Of the outputs. Most pairs are told apart by their spans alone. */
static overlap find_overlap(const cvg_request *request, int first, int count)
{
    const cvg_mat *const outputs = request->outputs + first;
    cvg_mat inputs[CVG_MOST_TOGETHER];
    span read[CVG_MOST_TOGETHER], written[CVG_MOST_TOGETHER];
    for (int i = 0; i < count; i++) {
        inputs[i] = cvg_mat_surroundings(&request->inputs[first + i], request->reach);
        read[i] = span_of(&inputs[i]);
        written[i] = span_of(&outputs[i]);
    }
    overlap found = NO_OVERLAP;
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < count; j++)
            if (spans_meet(written[i], read[j]) && cvg_mat_overlap(&outputs[i], &inputs[j])) {
                if (i != j)
                    return WITH_OTHER_FRAMES;
                found = WITH_OWN_FRAMES;
            }
        for (int j = 0; j < i; j++)
            if (spans_meet(written[i], written[j]) && cvg_mat_overlap(&outputs[i], &outputs[j]))
                return WITH_OTHER_FRAMES;
    }
    return found;
}

static bool all_on_device(const cvg_request *request, int first, int count)
{
    for (int i = first; i < first + count; i++)
        if (request->inputs[i].memory != CVG_MEMORY_DEVICE ||
            cvg_output_or_shape(request, i).memory != CVG_MEMORY_DEVICE)
            return false;
    return true;
}

cvg_spread cvg_choose_spread(const cvg_call *call, int first, int count)
{
    const cvg_request *const request = call->request;
    if (!call->on_gpu || count == 1 || request->inputs_each != 1 || request->outputs_each > 1)
        return CVG_IN_TURN;
    if (!request->outputs_each)
        return CVG_ON_SIDE_STREAMS;
    const overlap found = find_overlap(request, first, count);
    if (found == WITH_OTHER_FRAMES)
        return CVG_IN_TURN;
    const bool shared = found == NO_OVERLAP && request->operation->shares_launches &&
                        all_on_device(request, first, count);
    return shared ? CVG_IN_ONE_TASK : CVG_ON_SIDE_STREAMS;
}
