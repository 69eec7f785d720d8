/* Flat memory that only grows. It is allocated as mats are, so GpuMat's allocator sees it. */
#ifndef CVG_CORE_BUFFER_H
#define CVG_CORE_BUFFER_H

#include <cvgpu/mat.h>

enum { CVG_BUFFER_ALIGNMENT = 128 };

typedef struct cvg_buffer {
    void *data;
    size_t size;
    cvg_mat storage;
} cvg_buffer;

/* Growth loses the contents, and no queued work may be using them. */
cvg_status cvg_buffer_reserve(cvg_buffer *buffer, size_t size, cvg_memory memory);

/* Fills a buffer on a GPU with the bytes, and waits until they are there. */
cvg_status cvg_buffer_upload(cvg_buffer *buffer, int gpu, const void *bytes, size_t size);

void cvg_buffer_release(cvg_buffer *buffer);

#endif
