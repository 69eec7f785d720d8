#include "cli/video/planes.h"

#include <libavutil/hwcontext.h>

/* The first are the mats' own, by their channels and then their depth. */
// clang-format off
static const enum AVPixelFormat workable[] = {
    AV_PIX_FMT_GRAY8, AV_PIX_FMT_GRAY16, AV_PIX_FMT_BGR24, AV_PIX_FMT_BGR48,
    AV_PIX_FMT_BGRA, AV_PIX_FMT_BGRA64,
    AV_PIX_FMT_YUV420P, AV_PIX_FMT_YUV422P, AV_PIX_FMT_YUV444P,
    AV_PIX_FMT_YUVJ420P, AV_PIX_FMT_YUVJ422P, AV_PIX_FMT_YUVJ444P,
    AV_PIX_FMT_YUV420P10, AV_PIX_FMT_YUV422P10, AV_PIX_FMT_YUV444P10,
    AV_PIX_FMT_YUV420P12, AV_PIX_FMT_YUV422P12, AV_PIX_FMT_YUV444P12,
    AV_PIX_FMT_YUV420P16, AV_PIX_FMT_YUV422P16, AV_PIX_FMT_YUV444P16,
    AV_PIX_FMT_NV12, AV_PIX_FMT_P016, AV_PIX_FMT_NONE};
// clang-format on

enum AVPixelFormat nearest_workable_format(enum AVPixelFormat format)
{
    const bool has_alpha = av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_ALPHA;
    return avcodec_find_best_pix_fmt_of_list(workable, format, has_alpha, nullptr);
}

bool is_full_range(const AVFrame *frame)
{
    return frame->color_range == AVCOL_RANGE_JPEG ||
           g_str_has_prefix(av_get_pix_fmt_name(frame->format), "yuvj");
}

static const AVPixFmtDescriptor *layout_of(const AVFrame *frame)
{
    return av_pix_fmt_desc_get(frame->hw_frames_ctx
                                   ? ((AVHWFramesContext *)frame->hw_frames_ctx->data)->sw_format
                                   : frame->format);
}

static bool is_yuv(const AVPixFmtDescriptor *layout)
{
    return layout->nb_components == 3 && !(layout->flags & AV_PIX_FMT_FLAG_RGB);
}

static cvg_depth depth_of(const AVPixFmtDescriptor *layout)
{
    return layout->comp[0].depth > 8 ? CVG_16U : CVG_8U;
}

/* A video that names no matrix is BT.601 to FFmpeg too. */
static cvg_yuv_params coding_of(const AVFrame *frame)
{
    const AVPixFmtDescriptor *const layout = layout_of(frame);
    const enum AVColorSpace space = frame->colorspace;
    cvg_yuv_params params = cvg_yuv_defaults();
    params.matrix = space == AVCOL_SPC_BT709 || space == AVCOL_SPC_SMPTE240M        ? CVG_BT709
                    : space == AVCOL_SPC_BT2020_NCL || space == AVCOL_SPC_BT2020_CL ? CVG_BT2020
                                                                                    : CVG_BT601;
    params.subsampling = layout->log2_chroma_h   ? CVG_420
                         : layout->log2_chroma_w ? CVG_422
                                                 : CVG_444;
    params.full_range = is_full_range(frame);
    params.bits = layout->comp[0].depth + layout->comp[0].shift;
    params.planes = layout->comp[2].plane + 1;
    return params;
}

static void view_planes(const AVFrame *frame, cvg_mat planes[3])
{
    const AVPixFmtDescriptor *const layout = layout_of(frame);
    const cvg_depth depth = depth_of(layout);
    for (int i = 0; i < 3; i++)
        planes[i] = (cvg_mat){frame->data[i],
                              frame->linesize[i],
                              AV_CEIL_RSHIFT(frame->height, i ? layout->log2_chroma_h : 0),
                              AV_CEIL_RSHIFT(frame->width, i ? layout->log2_chroma_w : 0),
                              depth,
                              layout->comp[i].step / (int)cvg_depth_bytes(depth),
                              .memory = frame->hw_frames_ctx ? CVG_MEMORY_DEVICE : CVG_MEMORY_HOST};
}

cvg_status pixels_of_frame(const AVFrame *frame, cvg_stream *stream, frame_pixels *pixels)
{
    const bool yuv = is_yuv(layout_of(frame));
    const cvg_yuv_params params = coding_of(frame);
    cvg_mat planes[3];
    view_planes(frame, planes);
    cvg_status status = CVG_OK;
    for (int i = 0; i < (yuv ? params.planes : 1) && status == CVG_OK; i++)
        status = bring_to_device(&planes[i], stream, &pixels->planes[i]);
    pixels->view = planes[0];
    if (status == CVG_OK && yuv) {
        status = cvg_yuv_to_bgr(&params, planes, result_for(&pixels->converted, planes), stream);
        pixels->view = pixels->converted.mat;
    }
    return status == CVG_OK ? cvg_stream_wait(stream) : status;
}

void frame_pixels_release(frame_pixels *pixels)
{
    for (int i = 0; i < 3; i++)
        cvg_mat_release(&pixels->planes[i].mat);
    cvg_mat_release(&pixels->converted.mat);
}

cvg_status frame_of_pixels(const cvg_mat *pixels, kept_mat *colour, AVFrame *frame)
{
    const bool yuv = is_yuv(layout_of(frame)) && depth_of(layout_of(frame)) == pixels->depth &&
                     nearest_workable_format(frame->format) == frame->format &&
                     pixels->channels < 4;
    if (!yuv) {
        frame->format = workable[pixels->channels / 2 * 2 + (pixels->depth == CVG_16U)];
        frame->color_range = AVCOL_RANGE_JPEG;
    }
    frame->width = pixels->cols;
    frame->height = pixels->rows;
    allocated(av_frame_get_buffer(frame, 0) < 0 ? nullptr : frame);
    cvg_mat planes[3];
    view_planes(frame, planes);
    if (!yuv)
        return cvg_mat_download(pixels, planes, nullptr);
    const cvg_yuv_params params = coding_of(frame);
    const cvg_status status = in_colour(&pixels, colour);
    return status == CVG_OK ? cvg_bgr_to_yuv(&params, pixels, planes, nullptr) : status;
}
