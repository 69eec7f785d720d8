#include "cli/video/nvdec.h"

#include <dlfcn.h>

/* With this defined, FFmpeg's header does without <cuda.h>. */
#define CUDA_VERSION 13000
typedef struct CUctx_st *CUcontext;
typedef struct CUstream_st *CUstream;
#include <libavutil/hwcontext_cuda.h>

/* NVDEC has at most 32 surfaces, and each thread takes one. */
constexpr int THREADS = 3;

/* The library's. FFmpeg would make another, or refuse this one for its flags. */
static CUcontext primary_context(int gpu)
{
    void *const driver = dlopen("libcuda.so.1", RTLD_NOW);
    int (*get_device)(int *, int);
    int (*retain)(CUcontext *, int);
    if (!driver)
        return nullptr;
    *(void **)&get_device = dlsym(driver, "cuDeviceGet");
    *(void **)&retain = dlsym(driver, "cuDevicePrimaryCtxRetain");
    int device;
    CUcontext context;
    return get_device(&device, gpu) || retain(&context, device) ? nullptr : context;
}

/* NVDEC would halve the chroma of 4:2:2, and JPEG's values differ from one decoder to the next. */
static bool suits_nvdec(const AVCodecContext *decoder)
{
    const AVPixFmtDescriptor *const format = av_pix_fmt_desc_get(decoder->pix_fmt);
    const AVCodecHWConfig *config;
    for (int i = 0; (config = avcodec_get_hw_config(decoder->codec, i)); i++)
        if (config->device_type == AV_HWDEVICE_TYPE_CUDA)
            return format && format->log2_chroma_h == 1 && decoder->codec_id != AV_CODEC_ID_MJPEG &&
                   decoder->width % 2 == 0 && decoder->height % 2 == 0;
    return false;
}

void offer_nvdec(AVCodecContext *decoder, int gpu, int held)
{
    if (gpu == CVG_DEVICE_CPU || !suits_nvdec(decoder))
        return;
    AVBufferRef *device = av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA);
    if (!device)
        return;
    AVCUDADeviceContext *const cuda = ((AVHWDeviceContext *)device->data)->hwctx;
    cuda->cuda_ctx = primary_context(gpu);
    if (!cuda->cuda_ctx || av_hwdevice_ctx_init(device) < 0) {
        av_buffer_unref(&device);
        return;
    }
    decoder->hw_device_ctx = device;
    decoder->extra_hw_frames = held;
    decoder->thread_count = THREADS;
}
