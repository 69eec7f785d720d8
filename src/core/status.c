#include "core/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/cuda_runtime_seam.h"
#include "opencv/seam.h"

static _Thread_local char message[1024];

const char *cvg_last_error(void)
{
    return message;
}

void cvg_set_error(const char *format, ...)
{
    char text[sizeof message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(message, text, strlen(text) + 1);
}

cvg_status cvg_from_cuda(int error, const char *doing)
{
    if (!error)
        return CVG_OK;
    cvg_cuda_forget_error();
    return CVG_FAIL(cvg_cuda_status(error), "CUDA failed while %s: %s", doing,
                    cvg_cuda_error_text(error));
}

cvg_status cvg_from_opencv(cvg_status status, const char *doing)
{
    if (status == CVG_OK)
        return CVG_OK;
    return CVG_FAIL(status, "OpenCV failed while %s: %s", doing, cvg_opencv_error());
}

cvg_status cvg_read_params(const void *given, void *params, size_t size)
{
    if (!given)
        return CVG_OK;
    const size_t given_size = *(const size_t *)given;
    if (given_size <= sizeof(size_t) || given_size > size || given_size % sizeof(size_t))
        return CVG_FAIL(CVG_ERROR_ARGUMENT,
                        "params.struct_size is %zu, not %zu: start from the _defaults() function "
                        "of this version or an earlier one",
                        given_size, size);
    memcpy(params, given, given_size);
    return CVG_OK;
}
