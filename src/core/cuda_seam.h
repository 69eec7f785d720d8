/* What the C sources ask of the CUDA runtime. A function here or a launcher that returns int
 * returns a cudaError_t. Streams and events are void pointers, and the context is the current one.
 * None of them disturbs a graph capture on another stream. */
#ifndef CVG_CORE_CUDA_SEAM_H
#define CVG_CORE_CUDA_SEAM_H

#include "opencv/seam.h"

/* Marks a function of cuda/ that only work on a GPU calls. Without CUDA no work gets that far, so
 * the function needs no stand-in: the linker leaves it null. */
#ifdef CVG_WITHOUT_CUDA
#define CVG_GPU_ONLY [[gnu::weak, gnu::visibility("hidden")]]
#else
#define CVG_GPU_ONLY
#endif

CVG_BEGIN_C

/* These may be called with no GPU. without_cuda.c has them too. */

/* The runtime keeps a failure for the next cudaGetLastError, where cv::cuda would throw it. */
void cvg_cuda_forget_error(void);
cvg_status cvg_cuda_status(int error);
/* No driver or too old a one, no GPU, or no code for it. */
bool cvg_cuda_means_no_gpu(int error);
const char *cvg_cuda_error_text(int error);
int cvg_cuda_version(void);
int cvg_cuda_count(int *count);
int cvg_cuda_current(int *gpu);
bool cvg_cuda_is_default_stream(void *stream);
/* The GPU that can read `address`: CVG_DEVICE_AUTO for any, and CVG_DEVICE_CPU for none. */
int cvg_cuda_locate(const void *address, int *gpu);

/* While any thread captures a graph, CUDA takes an allocation or a wait for a mistake and ends the
 * capture. Between these two it does not. The second takes what the first returned. */
int cvg_cuda_relax_capture(void);
void cvg_cuda_restore_capture(int mode);

CVG_GPU_ONLY int cvg_cuda_describe(int gpu, cvg_gpu_info *info);
/* Fails unless this build holds code that the GPU runs. */
CVG_GPU_ONLY int cvg_cuda_probe(void);

/* Of the thread's context: 0 and CVG_DEVICE_CPU if it has none, or a dead one. */
CVG_GPU_ONLY uint64_t cvg_cuda_context_id(void);
CVG_GPU_ONLY int cvg_cuda_context_gpu(void);
/* Sets all but the device. */
CVG_GPU_ONLY int cvg_cuda_describe_context(cvg_context *context);
/* 0 if nothing is allocated there. */
CVG_GPU_ONLY uint64_t cvg_cuda_allocation_id(const void *address);
CVG_GPU_ONLY int cvg_cuda_primary_context(int gpu, void **handle);
CVG_GPU_ONLY int cvg_cuda_stream_context(void *stream, void **handle);
CVG_GPU_ONLY int cvg_cuda_push_context(void *handle);
CVG_GPU_ONLY void cvg_cuda_pop_context(void);

/* Sets data and step of a pinned or device mat. */
CVG_GPU_ONLY int cvg_cuda_allocate(cvg_mat *mat);
/* Waits for the whole GPU. The caller has relaxed captures. */
CVG_GPU_ONLY void cvg_cuda_free(void *data, cvg_memory memory);
/* The pool's memory belongs to a GPU, not to a context: it outlives them, and all can use it. */
CVG_GPU_ONLY bool cvg_cuda_has_pool(void);
CVG_GPU_ONLY int cvg_cuda_pool_allocate(void **data, size_t bytes, void *stream);
CVG_GPU_ONLY int cvg_cuda_pool_free(void *data, void *stream);
/* With no stream and in any context, once the memory is idle. */
CVG_GPU_ONLY void cvg_cuda_pool_release(void *data);
/* Locks the pages for every GPU, unless they are locked. */
CVG_GPU_ONLY int cvg_cuda_pin(void *pages, size_t bytes);

CVG_GPU_ONLY int cvg_cuda_copy(const cvg_mat *src, const cvg_mat *dst, void *stream);
/* Between two mats of the current GPU that do not overlap. */
CVG_GPU_ONLY int cvg_cuda_copy_within(const cvg_mat *src, const cvg_mat *dst, void *stream);
CVG_GPU_ONLY int cvg_cuda_copy_bytes(const void *src, void *dst, size_t bytes, void *stream);
/* 8-byte words to the GPU. They have been read when this returns, also in a capture. */
CVG_GPU_ONLY int cvg_cuda_store(const void *src, void *dst, size_t bytes, void *stream);
CVG_GPU_ONLY int cvg_cuda_zero(void *data, size_t bytes, void *stream);
CVG_GPU_ONLY int cvg_cuda_zero_mat(const cvg_mat *mat, void *stream);

CVG_GPU_ONLY void *cvg_cuda_thread_stream(void);
CVG_GPU_ONLY int cvg_cuda_stream_create(void **stream);
/* Not ordered with CUDA's default stream. */
CVG_GPU_ONLY int cvg_cuda_side_stream_create(int priority, void **stream);
CVG_GPU_ONLY int cvg_cuda_stream_priority(void *stream, int *priority);
/* The stream's later work waits for the event; the host does not. */
CVG_GPU_ONLY int cvg_cuda_stream_follow(void *stream, void *event);
/* These two say no if the stream is broken, which the next work on it reports. */
CVG_GPU_ONLY bool cvg_cuda_stream_is_captured(void *stream);
CVG_GPU_ONLY bool cvg_cuda_stream_is_idle(void *stream);
CVG_GPU_ONLY int cvg_cuda_stream_wait(void *stream);
CVG_GPU_ONLY void cvg_cuda_stream_destroy(void *stream);

CVG_GPU_ONLY int cvg_cuda_event_create(void **event);
/* In a capture, this and cvg_cuda_stream_follow make an edge of the graph. */
CVG_GPU_ONLY int cvg_cuda_event_record(void *event, void *stream);
/* Only in a capture: every replay of the graph records the event. */
CVG_GPU_ONLY int cvg_cuda_event_record_in_replays(void *event, void *stream);
CVG_GPU_ONLY int cvg_cuda_event_poll(void *event, bool *done);
CVG_GPU_ONLY int cvg_cuda_event_wait(void *event);
CVG_GPU_ONLY void cvg_cuda_event_destroy(void *event);

CVG_END_C

#endif
