/* NPP's rank filters, resizing and colour. */
#include "npp.h"

/* In CUDA 13.0, its medians of 7 in floats and of 15 in bytes end in an illegal access. */
static int largest_median(cvg_depth depth)
{
    return depth == CVG_8U ? 7 : 5;
}

static void *create(const job *work, cvg_stream *stream)
{
    if (work->kind < JOB_MORPHOLOGY || work->kind > JOB_COLOUR || work->to >= CVG_NV12 ||
        (work->kind == JOB_MEDIAN && work->taps > largest_median(work->depth)) ||
        work->operation > CVG_CLOSE)
        return nullptr;
    setup *const made = npp_setup(stream);
    if (work->kind == JOB_MORPHOLOGY) {
        cvg_mat host;
        must(cvg_mat_wrap((void *)morphology_of(work, 0).element, 0, 1, work->taps * work->taps,
                          CVG_8U, 1, CVG_MEMORY_HOST, &host));
        must(cvg_mat_upload(&host, &made->taps, nullptr));
    }
    return made;
}

/* A dilation takes as long as an erosion. */
static NppStatus erode(const setup *with, const job *work, const cvg_mat *src, const cvg_mat *dst)
{
    const NppiSize size = {src->cols, src->rows}, box = {work->taps, work->taps};
    const NppiPoint anchor = {work->taps / 2, work->taps / 2};
    if (work->disc)
        return CALL_TYPED(nppiErodeBorder, with->taps.data, box, anchor);
    return work->taps == 3 ? CALL_TYPED(nppiErode3x3Border, )
                           : CALL_TYPED(nppiFilterMinBorder, box, anchor);
}

static NppStatus open_or_erode(setup *with, const job *work, const cvg_mat *src, const cvg_mat *dst)
{
    if (work->operation < CVG_OPEN)
        return erode(with, work, src, dst);
    if (!with->scratch.data)
        must(cvg_mat_upload(src, &with->scratch, nullptr));
    const NppStatus status = erode(with, work, src, &with->scratch);
    return status < 0 ? status : erode(with, work, &with->scratch, dst);
}

static NppStatus median(setup *with, const job *work, const cvg_mat *src, const cvg_mat *dst)
{
    const NppiSize size = {src->cols, src->rows}, box = {work->taps, work->taps};
    if (!with->scratch.data) {
        Npp32u bytes = 0;
        const NppStatus status =
            (work->depth == CVG_8U ? FOR_CHANNELS(nppiFilterMedianBorderGetBufferSize_8u_)
                                   : FOR_CHANNELS(nppiFilterMedianBorderGetBufferSize_32f_))(
                size, box, &bytes, NPP_BORDER_REPLICATE, with->context);
        if (status < 0)
            return status;
        must(cvg_mat_create((int)(bytes >> 20) + 1, 1 << 20, CVG_8U, 1, CVG_MEMORY_DEVICE,
                            &with->scratch));
    }
    return CALL_TYPED(nppiFilterMedianBorder, box, (NppiPoint){work->taps / 2, work->taps / 2},
                      with->scratch.data);
}

static NppStatus resize(const setup *with, const job *work, const cvg_mat *src, const cvg_mat *dst)
{
    const int how = work->interpolation == CVG_NEAREST ? NPPI_INTER_NN
                    : work->interpolation == CVG_AREA  ? NPPI_INTER_SUPER
                                                       : NPPI_INTER_LINEAR;
#define AREA(mat)                                                                                  \
    (mat)->data, (int)(mat)->step, (NppiSize){(mat)->cols, (mat)->rows}, (NppiRect)                \
    {                                                                                              \
        0, 0, (mat)->cols, (mat)->rows                                                             \
    }
    return work->depth == CVG_8U
               ? FOR_CHANNELS(nppiResize_8u_)(AREA(src), AREA(dst), how, with->context)
               : FOR_CHANNELS(nppiResize_32f_)(AREA(src), AREA(dst), how, with->context);
}

/* Some of these have other coefficients, which do not change the time. */
static NppStatus convert(const setup *with, const job *work, const cvg_mat *src, const cvg_mat *dst)
{
    const NppiSize size = {dst->cols, dst->rows};
    const int from = (int)src->step, to = (int)dst->step;
    if (work->from == CVG_NV12)
        return nppiNV12ToBGR_8u_P2C3R_Ctx(
            (const Npp8u *const[]){src->data, cvg_mat_at(src, 0, dst->rows)}, from, dst->data, to,
            size, with->context);
    if (work->from == CVG_YUYV || work->to == CVG_GREY)
        return (work->to == CVG_GREY ? nppiRGBToGray_8u_C3C1R_Ctx : nppiYUV422ToRGB_8u_C2C3R_Ctx)(
            src->data, from, dst->data, to, size, with->context);
    if (work->to == CVG_RGB)
        return nppiSwapChannels_8u_C3R_Ctx(src->data, from, dst->data, to, size,
                                           (const int[]){2, 1, 0}, with->context);
    return nppiSwapChannels_8u_C3C4R_Ctx(src->data, from, dst->data, to, size,
                                         (const int[]){0, 1, 2, 3}, UINT8_MAX, with->context);
}

static void run(void *state, const job *work, frame_set *mats)
{
    const cvg_mat *const src = &mats->frame, *const dst = &mats->result;
    npp_report(work->kind == JOB_MORPHOLOGY ? open_or_erode(state, work, src, dst)
               : work->kind == JOB_MEDIAN   ? median(state, work, src, dst)
               : work->kind == JOB_RESIZE   ? resize(state, work, src, dst)
                                            : convert(state, work, src, dst),
               work, mats);
}

const contender npp_image = {create, run, npp_destroy};
