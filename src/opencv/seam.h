/* What the C sources ask of OpenCV. No exception leaves these functions: one that fails returns a
 * status, and cvg_opencv_error then says why. */
#ifndef CVG_OPENCV_SEAM_H
#define CVG_OPENCV_SEAM_H

#include <stdint.h>

#include <cvgpu/colour.h>
#include <cvgpu/resize.h>

CVG_BEGIN_C

/* runtime.cpp */

const char *cvg_opencv_error(void);
const char *cvg_opencv_version(void);
bool cvg_opencv_has_cuda(void);

/* Whether the program has replaced GpuMat's default allocator. */
bool cvg_opencv_has_users_allocator(void);

int cvg_opencv_threads(void);

/* Calls task(context, i, workspace) for every i below count, on OpenCV's threads. Each thread has
 * so many bytes of workspace, since its stack may be small. */
cvg_status cvg_opencv_parallel(int count, void (*task)(void *context, int index, void *workspace),
                               void *context, size_t workspace_bytes);

/* memory.cpp */

/* Gives memory to a mat whose shape, type and kind of memory are set. Only pageable memory is to
 * be had without cvg_opencv_has_cuda. */
cvg_status cvg_opencv_allocate(cvg_mat *mat);

/* Gives the mat an owner that only counts references. */
cvg_status cvg_opencv_adopt(cvg_mat *mat);

/* A CUDA context: see core/context.h. With an id of 0 it is none. */
typedef struct cvg_context {
    int device;
    uint64_t id;
    void *handle;
    void *witness; /* memory that lives as long as it does */
    uint64_t witness_id;
} cvg_context;

/* What core notes of the pinned and device mats that it allocates. It is zero for others. */
typedef struct cvg_origin {
    cvg_context context;
    void *allocation; /* null if it is OpenCV's to free */
    cvg_memory memory;
} cvg_origin;

cvg_origin *cvg_owner_origin(cvg_owner *owner);
void cvg_owner_retain(cvg_owner *owner);
/* Returns whether that was the last reference. If so, the caller deletes the owner. */
bool cvg_owner_drop(cvg_owner *owner);
/* Whether deleting it would make OpenCV call CUDA. */
bool cvg_owner_frees_with_cuda(const cvg_owner *owner);
/* Memory that is already gone is not freed, now or by a GpuMat that shares it. */
void cvg_owner_delete(cvg_owner *owner, bool memory_is_gone);

/* imgproc.cpp. All mats are on the host, allocated, and taken without their parents. */

cvg_status cvg_opencv_copy(const cvg_mat *src, const cvg_mat *dst);
cvg_status cvg_opencv_equalize(const cvg_mat *src, const cvg_mat *dst);
cvg_status cvg_opencv_resize(const cvg_resize_params *params, const cvg_mat *src,
                             const cvg_mat *dst);
/* The largest level comes first. */
cvg_status cvg_opencv_resize_exact(const cvg_mat *src, const cvg_mat *levels, int count);

/* colour.cpp: as image/colour.h has it, to any format but NV12, NV21 and YUYV. */

cvg_status cvg_opencv_convert_colour(const cvg_mat *src, const cvg_mat *chroma,
                                     cvg_pixel_format from, const cvg_mat *dst,
                                     cvg_pixel_format to);

/* storage.cpp */

/* One value of a FileStorage document. A lone scalar is also a list of one: its own item. */
typedef struct cvg_element {
    const char *name; /* empty in a sequence */
    const char *text; /* empty unless a string */
    double number;    /* NaN unless a number */
    const struct cvg_element *items;
    size_t count;
} cvg_element;

/* Parses a document and calls `read` on its root, which lives for that call. FileStorage recurses,
 * so the caller has bounded the nesting. */
cvg_status cvg_opencv_read_storage(const char *text, size_t size,
                                   void (*read)(void *context, const cvg_element *root),
                                   void *context);

CVG_END_C

#endif
