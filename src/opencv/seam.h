/* What the C sources ask of OpenCV. No exception leaves these functions: one that fails returns a
 * status, and cvg_opencv_error then says why. */
#ifndef CVG_OPENCV_SEAM_H
#define CVG_OPENCV_SEAM_H

#include <cvgpu/mat.h>

CVG_BEGIN_C

/* runtime.cpp */

const char *cvg_opencv_error(void);
const char *cvg_opencv_version(void);
bool cvg_opencv_has_cuda(void);

/* Whether the program has replaced GpuMat's default allocator. */
bool cvg_opencv_has_users_allocator(void);

/* Calls task(context, i) for every i below count, on OpenCV's threads. */
cvg_status cvg_opencv_parallel(int count, void (*task)(void *context, int index), void *context);

/* memory.cpp */

/* Gives memory to a mat whose shape, type and kind of memory are set. Only pageable memory is to
 * be had without cvg_opencv_has_cuda. */
cvg_status cvg_opencv_allocate(cvg_mat *mat);

/* Makes the mat the owner of its data, which is freed at once on failure. */
cvg_status cvg_opencv_adopt(cvg_mat *mat, void (*free_data)(void *));

void cvg_owner_retain(cvg_owner *owner);
void cvg_owner_release(cvg_owner *owner);

/* imgproc.cpp. All mats are on the host, allocated, and taken without their parents. */

cvg_status cvg_opencv_copy(const cvg_mat *src, const cvg_mat *dst);
cvg_status cvg_opencv_grey(const cvg_mat *colour, const cvg_mat *grey);
cvg_status cvg_opencv_equalize(const cvg_mat *src, const cvg_mat *dst);
/* The largest level comes first. */
cvg_status cvg_opencv_resize_exact(const cvg_mat *src, const cvg_mat *levels, int count);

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
