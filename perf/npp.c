/* NPP. Its filters with a border know only the replicated one. */
#include <stdio.h>
#include <stdlib.h>

#include <cuda_runtime_api.h>
#include <nppi.h>

#include "perf.h"

typedef struct setup {
    NppStreamContext context;
    cvg_mat taps;
    bool fixed_mask;
} setup;

static NppStreamContext context_of(cvg_stream *stream)
{
    struct cudaDeviceProp gpu;
    cudaGetDeviceProperties(&gpu, cvg_stream_device(stream));
    return (NppStreamContext){.hStream = cvg_stream_cuda(stream),
                              .nCudaDeviceId = cvg_stream_device(stream),
                              .nMultiProcessorCount = gpu.multiProcessorCount,
                              .nMaxThreadsPerMultiProcessor = gpu.maxThreadsPerMultiProcessor,
                              .nMaxThreadsPerBlock = gpu.maxThreadsPerBlock,
                              .nSharedMemPerBlock = gpu.sharedMemPerBlock,
                              .nCudaDevAttrComputeCapabilityMajor = gpu.major,
                              .nCudaDevAttrComputeCapabilityMinor = gpu.minor};
}

static bool is_dense(const oracle_kernel *kernel)
{
    return kernel->taps && !kernel->column_taps;
}

static void *create(const job *work, cvg_stream *stream)
{
    if (work->kind == JOB_HOG || work->kind == JOB_HAAR)
        return NULL;
    setup *const made = calloc(1, sizeof *made);
    if (!made)
        return NULL;
    made->context = context_of(stream);
    if (work->kind == JOB_FILTER) {
        const oracle_kernel *const kernel = &work->kernel;
        const int count = kernel->width * (is_dense(kernel) ? kernel->height : 1);
        cvg_mat host;
        must(cvg_mat_create(1, count, CVG_32F, 1, CVG_MEMORY_HOST, &host));
        for (int i = 0; i < count; i++) /* the values do not change the time */
            ((float *)host.data)[i] = 1 / (float)count;
        must(cvg_mat_upload(&host, &made->taps, NULL));
        cvg_mat_release(&host);
    }
    return made;
}

/* NPP has a second Gaussian, with its own taps, which is faster at some sizes. */
static void *create_fixed_mask(const job *work, cvg_stream *stream)
{
    if (work->kind != JOB_FILTER || work->kernel.taps || work->kernel.width > 7)
        return NULL;
    setup *const made = create(work, stream);
    if (made)
        made->fixed_mask = true;
    return made;
}

#define FOR_CHANNELS(count, name)                                                                  \
    ((count) == 1 ? name##C1R_Ctx : (count) == 3 ? name##C3R_Ctx : name##C4R_Ctx)

static NppStatus run_filter(const setup *with, const job *work, const cvg_mat *src,
                            const cvg_mat *dst)
{
    const NppiSize size = {src->cols, src->rows};
    const NppiPoint origin = {0, 0};
    const int side = work->kernel.width;
    if (with->fixed_mask)
        return FOR_CHANNELS(work->channels, nppiFilterGaussBorder_8u_)(
            src->data, (int)src->step, size, origin, dst->data, (int)dst->step, size,
            side == 3   ? NPP_MASK_SIZE_3_X_3
            : side == 5 ? NPP_MASK_SIZE_5_X_5
                        : NPP_MASK_SIZE_7_X_7,
            NPP_BORDER_REPLICATE, with->context);
    if (!is_dense(&work->kernel))
        return FOR_CHANNELS(work->channels, nppiFilterGaussAdvancedBorder_8u_)(
            src->data, (int)src->step, size, origin, dst->data, (int)dst->step, size, side,
            with->taps.data, NPP_BORDER_REPLICATE, with->context);
    return (work->spares_alpha ? nppiFilterBorder32f_8u_AC4R_Ctx
                               : FOR_CHANNELS(work->channels, nppiFilterBorder32f_8u_))(
        src->data, (int)src->step, size, origin, dst->data, (int)dst->step, size, with->taps.data,
        (NppiSize){side, side}, (NppiPoint){side / 2, side / 2}, NPP_BORDER_REPLICATE,
        with->context);
}

static void run(void *state, const job *work, frame_set *mats)
{
    const setup *const with = state;
    const NppiSize size = {mats->frame.cols, mats->frame.rows};
    Npp8u *planes[4];
    for (int i = 0; i < 4; i++)
        planes[i] = mats->planes[i].data;
    const int plane_step = (int)mats->planes[0].step;
    NppStatus status;
    if (work->kind == JOB_SPLIT)
        status = (work->channels == 3 ? nppiCopy_8u_C3P3R_Ctx : nppiCopy_8u_C4P4R_Ctx)(
            mats->frame.data, (int)mats->frame.step, planes, plane_step, size, with->context);
    else if (work->kind == JOB_MERGE)
        status = (work->channels == 3 ? nppiCopy_8u_P3C3R_Ctx : nppiCopy_8u_P4C4R_Ctx)(
            (const Npp8u *const *)planes, plane_step, mats->result.data, (int)mats->result.step,
            size, with->context);
    else
        status = run_filter(with, work, &mats->frame, &mats->result);
    if (status < 0) {
        fprintf(stderr, "%s: NPP failed with status %d\n", work->name, status);
        exit(EXIT_FAILURE);
    }
}

static void destroy(void *state)
{
    cvg_mat_release(&((setup *)state)->taps);
    free(state);
}

const contender npp = {create, run, destroy};
const contender npp_fixed_mask = {create_fixed_mask, run, destroy};
