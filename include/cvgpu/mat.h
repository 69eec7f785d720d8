/* Mats: pitched images in host or device memory.
 *
 * An output argument is either empty (all zero), and is then allocated where the input lives, or
 * has the result's shape and type; any other is an error. Work on a GPU takes host mats too and
 * copies them: a pinned output is filled asynchronously, and a pageable one makes the call wait.
 * The caller keeps every mat alive until the work queued on it is done.
 *
 * A mat, with its parent, has at most 2^30 rows of at most 2^30 bytes. */
#ifndef CVGPU_MAT_H
#define CVGPU_MAT_H

#include <stddef.h>

#include "stream.h"

CVG_BEGIN_C

/* The numbers are those of CV_8U to CV_16F. */
typedef enum cvg_depth {
    CVG_8U,
    CVG_8S,
    CVG_16U,
    CVG_16S,
    CVG_32S,
    CVG_32F,
    CVG_64F,
    CVG_16F
} cvg_depth;

typedef enum cvg_memory {
    CVG_MEMORY_HOST,   /* pageable, as in cv::Mat */
    CVG_MEMORY_PINNED, /* page-locked, as in cv::cuda::HostMem */
    CVG_MEMORY_DEVICE  /* as in cv::cuda::GpuMat */
} cvg_memory;

typedef struct cvg_size {
    int width, height;
} cvg_size;

typedef struct cvg_point {
    int x, y;
} cvg_point;

typedef struct cvg_rect {
    int x, y, width, height;
} cvg_rect;

typedef struct cvg_margins {
    int left, top, right, bottom;
} cvg_margins;

/* A counted reference to the memory under a mat. */
typedef struct cvg_owner cvg_owner;

/* A caller may fill this in by hand. Copying the struct does not take a reference. */
typedef struct cvg_mat {
    void *data;
    size_t step; /* bytes from one row to the next */
    int rows, cols;
    cvg_depth depth;
    int channels;
    cvg_memory memory;
    cvg_margins parent; /* pixels of the parent round a ROI; zero them to isolate it */
    cvg_owner *owner;   /* NULL for the caller's own memory */
} cvg_mat;

/* Bytes in one channel of one pixel. */
CVG_INLINE size_t cvg_depth_bytes(cvg_depth depth)
{
    return depth <= CVG_8S                        ? 1
           : depth == CVG_64F                     ? 8
           : depth == CVG_32S || depth == CVG_32F ? 4
                                                  : 2;
}

CVG_INLINE size_t cvg_mat_pixel_bytes(const cvg_mat *mat)
{
    return cvg_depth_bytes(mat->depth) * (size_t)mat->channels;
}

CVG_INLINE size_t cvg_mat_row_bytes(const cvg_mat *mat)
{
    return cvg_mat_pixel_bytes(mat) * (size_t)mat->cols;
}

/* The address of a pixel. Negative coordinates reach into the parent. */
CVG_INLINE void *cvg_mat_at(const cvg_mat *mat, int x, int y)
{
    return (char *)mat->data + y * (ptrdiff_t)mat->step + x * (ptrdiff_t)cvg_mat_pixel_bytes(mat);
}

/* The next three overwrite *mat without releasing it, and leave it alone when they fail. */

/* Device memory is the current GPU's. The pixels are not initialised. */
CVG_API cvg_status cvg_mat_create(int rows, int cols, cvg_depth depth, int channels,
                                  cvg_memory memory, cvg_mat *mat);

/* Describes the caller's memory. A step of 0 means packed rows. */
CVG_API cvg_status cvg_mat_wrap(void *data, size_t step, int rows, int cols, cvg_depth depth,
                                int channels, cvg_memory memory, cvg_mat *mat);

/* An area of `parent` that shares its pixels and holds a reference of its own. `mat` may be
 * `parent`, whose reference it then takes over. */
CVG_API cvg_status cvg_mat_roi(const cvg_mat *parent, cvg_rect area, cvg_mat *mat);

/* Copy pixels between any two kinds of memory. They differ in where an empty `dst` is allocated:
 * on the GPU (the stream's, or the current one) or in pageable host memory. */
CVG_API cvg_status cvg_mat_upload(const cvg_mat *src, cvg_mat *dst, cvg_stream *stream);
CVG_API cvg_status cvg_mat_download(const cvg_mat *src, cvg_mat *dst, cvg_stream *stream);

/* Drops the reference, if there is one, and empties the mat. Takes NULL. */
CVG_API void cvg_mat_release(cvg_mat *mat);

CVG_END_C

#endif
