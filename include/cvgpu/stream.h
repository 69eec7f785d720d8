/* Streams. A cvg_stream owns all that changes from call to call: a CUDA stream and the scratch
 * memory of the work queued on it. One thread uses it at a time.
 *
 * Scratch only grows. Once a stream has seen a job at some frame size, that job on device mats up
 * to that size only queues work, with no allocation and no wait. A batch is warm in that way when
 * it comes again with the same count and no frame larger than the one in its place. Capture into a
 * CUDA graph freezes the scratch, and a call that needs more then fails.
 *
 * Every call that takes a stream also takes NULL, which waits for the result. Such a call runs on
 * cudaStreamPerThread, so it follows work on CUDA's default stream, and its scratch is kept until
 * the thread ends. On the CPU all work is done when the call returns. */
#ifndef CVGPU_STREAM_H
#define CVGPU_STREAM_H

#include "device.h"

CVG_BEGIN_C

typedef struct cvg_stream cvg_stream;

/* Like cv::cuda::Stream, the new CUDA stream is ordered with CUDA's default stream. */
CVG_API cvg_status cvg_stream_create(int device, cvg_stream **stream);

/* Borrows a cudaStream_t of the given GPU, which must outlive the calls made on it. With
 * CVG_DEVICE_AUTO it is one of the current GPU. cv::cuda::Stream::cudaPtr() gives such a handle. */
CVG_API cvg_status cvg_stream_wrap(int gpu, void *cuda_stream, cvg_stream **stream);

CVG_API cvg_status cvg_stream_wait(cvg_stream *stream);

CVG_API int cvg_stream_device(const cvg_stream *stream);

/* The cudaStream_t, for queueing the caller's own work. */
CVG_API void *cvg_stream_cuda(const cvg_stream *stream);

/* Waits for the stream's work first. A borrowed CUDA stream is not touched: if there is scratch to
 * free, this waits for its whole GPU. Takes NULL. */
CVG_API void cvg_stream_destroy(cvg_stream *stream);

/* Frees the scratch of this thread's calls with a null stream. Call it before cudaDeviceReset, or
 * before the GpuMat allocator that served those calls goes away. */
CVG_API void cvg_release_thread_scratch(void);

CVG_END_C

#endif
