/* What the C sources ask of the CUDA runtime. A function here or a launcher that returns int
 * returns a cudaError_t. Streams and events are void pointers, and the GPU is the current one. */
#ifndef CVG_CORE_CUDA_RUNTIME_SEAM_H
#define CVG_CORE_CUDA_RUNTIME_SEAM_H

#include <cvgpu/mat.h>

CVG_BEGIN_C

/* The runtime keeps a failure for the next cudaGetLastError, where cv::cuda would throw it. */
void cvg_cuda_forget_error(void);
cvg_status cvg_cuda_status(int error);
const char *cvg_cuda_error_text(int error);
int cvg_cuda_version(int *version);

int cvg_cuda_count(int *count);
int cvg_cuda_describe(int gpu, cvg_gpu_info *info);
int cvg_cuda_current(int *gpu);
int cvg_cuda_select(int gpu);
/* Fails unless this build holds code that the GPU runs. */
int cvg_cuda_probe(void);
int cvg_cuda_wait_for_gpu(void);

/* The GPU that can read `address`: CVG_DEVICE_AUTO for any, and CVG_DEVICE_CPU for none. */
int cvg_cuda_locate(const void *address, int *gpu);
/* Sets data and step of a pinned or device mat. */
int cvg_cuda_allocate(cvg_mat *mat);
void cvg_cuda_free(void *data);
int cvg_cuda_copy(const cvg_mat *src, const cvg_mat *dst, void *stream);
int cvg_cuda_copy_bytes(const void *src, void *dst, size_t bytes, void *stream);
/* Whole 8-byte words to the GPU. They have been read when this returns, also in a capture. */
int cvg_cuda_store(const void *src, void *dst, size_t bytes, void *stream);
int cvg_cuda_zero(void *data, size_t bytes, void *stream);
int cvg_cuda_zero_mat(const cvg_mat *mat, void *stream);

void *cvg_cuda_thread_stream(void);
int cvg_cuda_stream_create(void **stream);
/* With the parent's priority, and not ordered with CUDA's default stream. */
int cvg_cuda_lane_create(void *parent, void **lane);
/* The stream's later work waits for the event; the host does not. */
int cvg_cuda_stream_follow(void *stream, void *event);
int cvg_cuda_stream_capturing(void *stream, bool *capturing);
int cvg_cuda_stream_wait(void *stream);
void cvg_cuda_stream_destroy(void *stream);

int cvg_cuda_event_create(void **event);
/* In a capture, every replay of the graph records the event. */
int cvg_cuda_event_record(void *event, void *stream);
/* Only for cvg_cuda_stream_follow: in a capture, the two make an edge of the graph. */
int cvg_cuda_event_mark(void *event, void *stream);
int cvg_cuda_event_poll(void *event, bool *done);
int cvg_cuda_event_wait(void *event);
void cvg_cuda_event_destroy(void *event);

CVG_END_C

#endif
