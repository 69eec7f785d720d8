/* NPP. Its filters with a border know only the replicated one. */
#include <stdio.h>
#include <stdlib.h>

#include <cuda_runtime_api.h>

#include "npp.h"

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

setup *npp_setup(cvg_stream *stream)
{
    setup *const made = zeroed(1, sizeof *made);
    made->context = context_of(stream);
    return made;
}

void npp_report(NppStatus status, const job *work, frame_set *mats)
{
    mats->refused = status < 0;
    if (mats->refused)
        fprintf(stderr, "%s: NPP refuses it with status %d\n", work->name, status);
}

static void *create(const job *work, cvg_stream *stream)
{
    const bool same_depth = !work->out_depth;
    if ((work->kind != JOB_FILTER && work->kind != JOB_SPLIT && work->kind != JOB_MERGE) ||
        !same_depth || work->border)
        return NULL;
    setup *const made = npp_setup(stream);
    if (work->kind == JOB_FILTER) {
        const int count = work->taps * (work->kernel == CVG_KERNEL_2D ? work->taps : 1);
        cvg_mat host;
        must(cvg_mat_create(1, count, CVG_32F, 1, CVG_MEMORY_HOST, &host));
        for (int i = 0; i < count; i++) /* the values do not change the time */
            ((float *)host.data)[i] = 1 / (float)count;
        must(cvg_mat_upload(&host, &made->taps, NULL));
        cvg_mat_release(&host);
    }
    return made;
}

/* NPP also has a Gaussian with its own taps, and a box, which are faster at some sizes. */
static void *create_fixed_mask(const job *work, cvg_stream *stream)
{
    const bool fixed =
        work->kernel == CVG_KERNEL_BOX || (work->kernel == CVG_KERNEL_GAUSSIAN && work->taps <= 15);
    if (work->kind != JOB_FILTER || !fixed)
        return NULL;
    setup *const made = create(work, stream);
    if (made)
        made->fixed_mask = true;
    return made;
}

static NppStatus run_filter(const setup *with, const job *work, const cvg_mat *src,
                            const cvg_mat *dst)
{
    const NppiSize size = {src->cols, src->rows};
    const NppiSize box = {work->taps, work->taps};
    const NppiPoint anchor = {work->taps / 2, work->taps / 2};
    const void *const taps = with->taps.data;
    static const NppiMaskSize masks[] = {[3] = NPP_MASK_SIZE_3_X_3,
                                         [5] = NPP_MASK_SIZE_5_X_5,
                                         [7] = NPP_MASK_SIZE_7_X_7,
                                         [15] = NPP_MASK_SIZE_15_X_15};
    if (with->fixed_mask && work->kernel == CVG_KERNEL_BOX)
        return CALL_TYPED(nppiFilterBoxBorder, box, anchor);
    if (with->fixed_mask)
        return CALL_TYPED(nppiFilterGaussBorder, masks[work->taps]);
    if (work->kernel != CVG_KERNEL_2D)
        return CALL_TYPED(nppiFilterGaussAdvancedBorder, work->taps, taps);
    if (work->spares_alpha)
        return CALL(nppiFilterBorder32f_8u_AC4R_Ctx, taps, box, anchor);
    return work->depth == CVG_8U ? CALL_FOR_CHANNELS(nppiFilterBorder32f_8u_, taps, box, anchor)
                                 : CALL_FOR_CHANNELS(nppiFilterBorder_32f_, taps, box, anchor);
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
    npp_report(status, work, mats);
}

void npp_destroy(void *state)
{
    cvg_mat_release(&((setup *)state)->taps);
    cvg_mat_release(&((setup *)state)->scratch);
    free(state);
}

const contender npp = {create, run, npp_destroy};
const contender npp_fixed_mask = {create_fixed_mask, run, npp_destroy};
