/* The checks of a request that need no device. */
#include "core/call.h"

cvg_status cvg_check_count(int count)
{
    return count < 0 ? CVG_FAIL(CVG_ERROR_ARGUMENT, "count is %d, not 0 or more", count) : CVG_OK;
}

cvg_status cvg_about_frame(cvg_status status, int index, int count)
{
    if (status == CVG_OK || count == 1)
        return status;
    return CVG_FAIL(status, "frame %d of the batch: %s", index, cvg_last_error());
}

cvg_status cvg_about_mat(cvg_status status, const char *name, int index, int count)
{
    if (status == CVG_OK || count == 1)
        return status;
    return CVG_FAIL(status, "%ss[%d]: %s", name, index, cvg_last_error());
}

int cvg_overlapping_output(const cvg_request *request, int frame, const cvg_mat *input)
{
    if (!input->data || !request->outputs_each)
        return -1;
    const cvg_mat read = cvg_mat_surroundings(input, request->reach);
    const cvg_mat *const outputs = request->outputs + frame * request->outputs_each;
    for (int i = 0; i < request->outputs_each; i++)
        if (outputs[i].data && cvg_mat_overlap(&read, &outputs[i]))
            return i;
    return -1;
}

static cvg_status check_no_overlap(const cvg_request *request, int frame, int input)
{
    const char *const input_name = request->operation->input_name;
    const char *const output_name = request->operation->output_name;
    const int output =
        cvg_overlapping_output(request, frame, cvg_inputs_of(request, frame) + input);
    if (output < 0)
        return CVG_OK;
    cvg_set_error("%s overlaps %s", output_name, input_name);
    cvg_about_mat(CVG_ERROR_ARGUMENT, output_name, output, request->outputs_each);
    return cvg_about_mat(CVG_ERROR_ARGUMENT, input_name, input, request->inputs_each);
}

static cvg_status check_frame(const cvg_request *request, int frame)
{
    const cvg_operation *const operation = request->operation;
    if (request->inputs_each && !request->inputs)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "%s is null", operation->input_name);
    const cvg_mat *const inputs = cvg_inputs_of(request, frame);
    if (operation->check)
        CVG_TRY(operation->check(request->arguments, inputs));
    if (request->outputs_each && !request->outputs)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "%s is null", operation->output_name);
    for (int i = 0; i < request->outputs_each; i++) {
        const cvg_mat shape = operation->output_shape(request->arguments, inputs, i);
        const cvg_mat *const output = &request->outputs[frame * request->outputs_each + i];
        CVG_TRY(cvg_about_mat(cvg_mat_check_output(operation->output_name, output, &shape),
                              operation->output_name, i, request->outputs_each));
    }
    for (int i = 0; request->refuses_overlap && i < request->inputs_each; i++)
        CVG_TRY(check_no_overlap(request, frame, i));
    return CVG_OK;
}

cvg_status cvg_check_request(const cvg_request *request)
{
    CVG_TRY(cvg_check_count(request->count));
    for (int frame = 0; frame < request->count; frame++)
        CVG_TRY(cvg_about_frame(check_frame(request, frame), frame, request->count));
    return CVG_OK;
}
