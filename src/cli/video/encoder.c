#include "cli/video/encoder.h"

#include <math.h>

#include "cli/video/planes.h"

constexpr int DEFAULT_QUALITY = 90;

static bool is_one_of(const AVCodecContext *codec, const char *names)
{
    return av_match_name(avcodec_get_name(codec->codec_id), names);
}

static enum AVPixelFormat choose_format(const AVCodecContext *codec, const AVFrame *look,
                                        const cvg_mat *pixels)
{
    const bool deep = pixels->depth != CVG_8U;
    const bool has_alpha = pixels->channels == 4;
    const AVPixFmtDescriptor *const stored = av_pix_fmt_desc_get(look->format);
    enum AVPixelFormat wanted = look->format;
    if (stored->flags & AV_PIX_FMT_FLAG_PAL)
        wanted = has_alpha ? AV_PIX_FMT_BGRA : AV_PIX_FMT_BGR24;
    else if (stored->nb_components < 3 && pixels->channels > 1)
        wanted = deep ? AV_PIX_FMT_YUV444P10 : AV_PIX_FMT_YUV420P;
    else if (stored->log2_chroma_w && (pixels->cols % 2 || pixels->rows % 2) &&
             is_one_of(codec, "h264,hevc")) /* they halve only even sides */
        wanted = deep ? AV_PIX_FMT_YUV444P10 : AV_PIX_FMT_YUV444P;
    if (codec->codec_id == AV_CODEC_ID_GIF)
        return AV_PIX_FMT_PAL8;
    if (codec->codec_id == AV_CODEC_ID_MJPEG) /* the others are not JPEG's range */
        return stored->log2_chroma_h   ? AV_PIX_FMT_YUVJ420P
               : stored->log2_chroma_w ? AV_PIX_FMT_YUVJ422P
                                       : AV_PIX_FMT_YUVJ444P;
    if (codec->codec_id == AV_CODEC_ID_WRAPPED_AVFRAME) /* for .y4m, which has only planes */
        return stored->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_ALPHA) ? AV_PIX_FMT_YUV444P
               : wanted == AV_PIX_FMT_NV12 ? AV_PIX_FMT_YUV420P
                                           : nearest_workable_format(wanted);
    return codec->codec->pix_fmts ? avcodec_find_best_pix_fmt_of_list(codec->codec->pix_fmts,
                                                                      wanted, has_alpha, nullptr)
                                  : wanted;
}

/* Where neither the codec nor the container can say how colour is coded, it is coded as players
 * then assume. */
static void describe_colour(AVCodecContext *codec, const AVOutputFormat *container,
                            const AVFrame *look)
{
    const AVPixFmtDescriptor *const stored = av_pix_fmt_desc_get(look->format);
    const AVPixFmtDescriptor *const made = av_pix_fmt_desc_get(codec->pix_fmt);
    const int rgb = AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL;
    const bool was_yuv = !(stored->flags & rgb) && stored->nb_components >= 3;
    const bool in_codec = is_one_of(codec, "h264,hevc,vp9,av1");
    const bool in_container = av_match_name(container->name, "matroska,webm") &&
                              !is_one_of(codec, "mjpeg,vp8,mpeg2video,mpeg1video,prores");
    const bool says_matrix =
        in_codec || in_container || is_one_of(codec, "mpeg2video,prores,dnxhd") ||
        (av_match_name(container->name, "mov,mp4") && codec->codec_id != AV_CODEC_ID_MJPEG);
    const bool says_range = in_codec || in_container || is_one_of(codec, "wrapped_avframe");
    codec->color_primaries = look->color_primaries;
    codec->color_trc = look->color_trc;
    codec->chroma_sample_location = look->chroma_location;
    codec->colorspace = made->flags & rgb                                     ? AVCOL_SPC_RGB
                        : made->nb_components < 3 || (was_yuv && says_matrix) ? look->colorspace
                                                                              : AVCOL_SPC_BT470BG;
    if (!(made->flags & rgb) && codec->colorspace == AVCOL_SPC_RGB) /* an unset field of ProRes */
        codec->colorspace = AVCOL_SPC_UNSPECIFIED;
    if (made->flags & rgb || g_str_has_prefix(made->name, "yuvj"))
        codec->color_range = AVCOL_RANGE_JPEG;
    else if (made->nb_components < 3 || (was_yuv && says_range))
        codec->color_range = is_full_range(look) ? AVCOL_RANGE_JPEG : look->color_range;
    else
        codec->color_range = AVCOL_RANGE_MPEG;
}

/* From 1 to 100, as for JPEG. An encoder has a constant rate factor, or else a quantiser. */
static void set_quality(AVCodecContext *codec, int quality)
{
    const double loss = (100 - quality) / 100.0;
    const int worst = is_one_of(codec, "h264,hevc") ? 51 : 63;
    const double factor = round(worst * sqrt(loss));
    const int inside = AV_OPT_SEARCH_CHILDREN;
    if (av_opt_set_double(codec, "crf", factor, inside) >= 0 ||
        av_opt_set_double(codec, "cq", MAX(factor, 1), inside) >= 0) {
        codec->bit_rate = codec->codec_id == AV_CODEC_ID_VP8 ? INT32_MAX : 0; /* its ceiling */
        return;
    }
    codec->flags |= AV_CODEC_FLAG_QSCALE;
    codec->qmin = 1;
    codec->global_quality = (int)lround(
        FF_QP2LAMBDA * (codec->codec_id == AV_CODEC_ID_THEORA ? quality / 10.0
                        : codec->codec_id == AV_CODEC_ID_WEBP ? quality
                                                              : 1 + 30 * pow(loss, 1.5)));
}

static void set_up(AVCodecContext *codec, const muxer *output, const AVFrame *frame)
{
    const AVCodecParameters *const stored = output->input->video->codecpar;
    const AVRational *const rates = codec->codec->supported_framerates;
    const AVRational rate = output->input->rate;
    codec->framerate = rates ? rates[av_find_nearest_q_idx(rate, rates)] : rate;
    av_reduce(&codec->time_base.num, &codec->time_base.den, codec->framerate.den,
              codec->framerate.num, UINT16_MAX); /* MPEG-4's limit */
    codec->sample_aspect_ratio = frame->sample_aspect_ratio;
    codec->thread_count = 0;
    if (codec->codec_id == AV_CODEC_ID_MPEG1VIDEO) /* as some of its rates are */
        codec->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
    if (output->file->oformat->flags & AVFMT_GLOBALHEADER)
        codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    if (av_match_name(output->file->oformat->name, "avi,asf")) /* they keep one time a frame */
        codec->max_b_frames = 0;
    codec->field_order = AV_FIELD_PROGRESSIVE;
    if (frame->interlaced_frame) {
        codec->field_order = frame->top_field_first ? AV_FIELD_TT : AV_FIELD_BB;
        if (is_one_of(codec, "h264,mpeg2video,mpeg4,prores,dnxhd"))
            codec->flags |= AV_CODEC_FLAG_INTERLACED_DCT;
    }
    if (codec->codec_id == stored->codec_id && is_one_of(codec, "prores,dnxhd"))
        codec->profile = stored->profile; /* which is their quality */
    av_opt_set(codec, "x265-params", "log-level=none", AV_OPT_SEARCH_CHILDREN);
    av_opt_set(codec, "row-mt", "1", AV_OPT_SEARCH_CHILDREN);
    if (codec->codec_id == AV_CODEC_ID_VP8) /* or it refuses alpha */
        av_opt_set(codec, "auto-alt-ref", "0", AV_OPT_SEARCH_CHILDREN);
    if (is_one_of(codec, "av1")) /* libaom's default takes seconds a frame */
        av_opt_set(codec, "cpu-used", "6", AV_OPT_SEARCH_CHILDREN);
}

bool encoder_open(encoder *video, muxer *output, const decoder *from, const AVFrame *frame,
                  const cvg_mat *pixels, const media_options *options)
{
    video->output = output;
    AVCodecContext *const codec = video->codec = allocated(avcodec_alloc_context3(output->codec));
    codec->width = pixels->cols;
    codec->height = pixels->rows;
    codec->pix_fmt = choose_format(codec, from->look, pixels);
    describe_colour(codec, output->file->oformat, from->look);
    set_up(codec, output, frame);
    AVDictionary *settings = nullptr;
    av_dict_copy(&settings, options->encoder_options, 0);
    if (options->quality || !av_dict_get(settings, "b", nullptr, 0))
        set_quality(codec, options->quality ? options->quality : DEFAULT_QUALITY);
    libav_forget_log();
    const char *const name = output->name;
    const bool opened =
        libav_succeeded(avcodec_open2(codec, output->codec, &settings), "write", name) &&
        libav_took_options(settings, options->encoder_options, OPTION_ENCODER_OPTIONS) &&
        libav_succeeded(muxer_start(output, codec), "write", name);
    av_dict_free(&settings);
    return opened;
}

void encoder_describe(const encoder *video, AVFrame *frame)
{
    frame->format = video->codec->pix_fmt;
    frame->colorspace = video->codec->colorspace;
    frame->color_range = video->codec->color_range;
    frame->pict_type = AV_PICTURE_TYPE_NONE;
    frame->quality = video->codec->global_quality;
}

static double shown_width(int width, AVRational aspect)
{
    return aspect.num > 0 ? width * av_q2d(aspect) : width;
}

/* A frame of another size than the first is fitted into that, between black bars if need be. */
static int conform(encoder *video, AVFrame *frame)
{
    const AVCodecContext *const codec = video->codec;
    const bool fits = frame->width == codec->width && frame->height == codec->height;
    if (fits && frame->format == codec->pix_fmt)
        return 0;
    const double wider = fits ? 1
                              : shown_width(frame->width, frame->sample_aspect_ratio) *
                                    codec->height / frame->height /
                                    shown_width(codec->width, codec->sample_aspect_ratio);
    const int width = wider > 0.98 ? codec->width : MAX((int)(codec->width * wider) & ~1, 2);
    const int height = wider < 1.02 ? codec->height : MAX((int)(codec->height / wider) & ~1, 2);
    const char *const matrix = codec->colorspace == AVCOL_SPC_BT709        ? "bt709"
                               : codec->colorspace == AVCOL_SPC_BT2020_NCL ? "bt2020"
                                                                           : "bt601";
    const bool is_grey = av_pix_fmt_desc_get(codec->pix_fmt)->nb_components < 3;
    g_autoptr(GString) filters = g_string_new(nullptr);
    g_string_printf(filters, "scale=%d:%d:flags=%s:out_color_matrix=%s:out_range=%s,", width,
                    height, ACCURATE_SCALING, matrix,
                    codec->color_range == AVCOL_RANGE_JPEG || is_grey ? "full" : "limited");
    if (width < codec->width || height < codec->height)
        g_string_append_printf(filters, "pad=%d:%d:-1:-1,", codec->width, codec->height);
    if (codec->pix_fmt == AV_PIX_FMT_PAL8)
        g_string_append(filters, "split[a][b];[a]palettegen=stats_mode=single[palette];"
                                 "[b][palette]paletteuse=new=1,");
    return graph_convert(&video->chain, frame, filters->str, codec->pix_fmt);
}

/* A codec's first decoding times lie before its first frame. */
static int64_t time_of(const encoder *video, int64_t number)
{
    const int64_t known = CLAMP(number, 0, video->frames - 1);
    return video->times[known % MOST_DELAYED_FRAMES] + (number - known) * video->last_duration;
}

static int take_frame(encoder *video, AVFrame *frame)
{
    const AVStream *const stream = video->output->video;
    const AVRational unit = video->output->input->video->time_base;
    const int64_t time = muxer_time(video->output, frame->pts, unit, stream);
    video->times[video->frames % MOST_DELAYED_FRAMES] =
        video->frames ? MAX(time, time_of(video, video->frames - 1) + 1) : time;
    video->last_duration = MAX(av_rescale_q(FRAME_DURATION(frame), unit, stream->time_base), 1);
    frame->pts = video->frames++;
    FRAME_DURATION(frame) = 1;
    AV_TRY(conform(video, frame));
    frame->sample_aspect_ratio = video->codec->sample_aspect_ratio;
    return 0;
}

int encoder_write(encoder *video, AVFrame *frame)
{
    libav_forget_log();
    if (frame)
        AV_TRY(take_frame(video, frame));
    AV_TRY(avcodec_send_frame(video->codec, frame));
    AVPacket *packet = allocated(av_packet_alloc());
    int error = 0;
    while (error >= 0 && (error = avcodec_receive_packet(video->codec, packet)) >= 0) {
        const int64_t number = packet->pts;
        packet->dts = time_of(video, packet->dts == AV_NOPTS_VALUE ? number : packet->dts);
        packet->pts = time_of(video, number);
        packet->duration = time_of(video, number + 1) - packet->pts;
        error = muxer_write(video->output, video->output->video, packet);
    }
    av_packet_free(&packet);
    return error == AVERROR(EAGAIN) || error == AVERROR_EOF ? 0 : error;
}

void encoder_close(encoder *video)
{
    avcodec_free_context(&video->codec);
    graph_close(&video->chain);
}
