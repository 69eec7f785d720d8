#include "image/type.h"

#include "core/mat.h"
#include "core/status.h"

cvg_status cvg_check_image_type(const char *name, cvg_depth depth, int channels)
{
    if (cvg_is_image_type(depth, channels))
        return CVG_OK;
    return CVG_FAIL(CVG_ERROR_ARGUMENT, "%s is %sC%d, not 8U, 16U, 16S or 32F with 1 to 4 channels",
                    name, (unsigned)depth <= CVG_16F ? cvg_depth_name(depth) : "?", channels);
}
