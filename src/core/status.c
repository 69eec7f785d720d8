#include "core/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/cuda_seam.h"
#include "opencv/seam.h"

static thread_local char message[1024];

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
