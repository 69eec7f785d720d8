/* The types that resizing and the rank filters take. */
#ifndef CVG_IMAGE_TYPE_H
#define CVG_IMAGE_TYPE_H

#include <cvgpu/mat.h>

CVG_BEGIN_C

CVG_INLINE bool cvg_is_image_type(int depth, int channels)
{
    return (depth == CVG_8U || depth == CVG_16U || depth == CVG_16S || depth == CVG_32F) &&
           channels >= 1 && channels <= 4;
}

cvg_status cvg_check_image_type(const char *name, cvg_depth depth, int channels);

CVG_END_C

#endif
