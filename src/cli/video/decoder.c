#include "cli/video/decoder.h"

#include "cli/video/nvdec.h"
#include "cli/video/planes.h"

/* Only libvpx reads the alpha of a WebM. */
static const AVCodec *find_decoder(const AVStream *stream)
{
    const enum AVCodecID codec = stream->codecpar->codec_id;
    const bool has_alpha = av_dict_get(stream->metadata, "alpha_mode", nullptr, 0);
    return has_alpha && codec == AV_CODEC_ID_VP9   ? avcodec_find_decoder_by_name("libvpx-vp9")
           : has_alpha && codec == AV_CODEC_ID_VP8 ? avcodec_find_decoder_by_name("libvpx")
                                                   : avcodec_find_decoder(codec);
}

bool decoder_open(decoder *video, const demuxer *input, int device, int held)
{
    const AVStream *const stream = input->video;
    const AVCodec *const codec = find_decoder(stream);
    *video = (decoder){.input = input,
                       .codec = allocated(avcodec_alloc_context3(codec)),
                       .display_matrix = (const int32_t *)av_stream_get_side_data(
                           stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr),
                       .look = allocated(av_frame_alloc()),
                       .period = MAX(av_rescale_q(1, av_inv_q(input->rate), stream->time_base), 1)};
    if (!codec)
        return complain("cannot read %s: FFmpeg has no decoder for its %s", input->from->name,
                        avcodec_get_name(stream->codecpar->codec_id));
    int error = avcodec_parameters_to_context(video->codec, stream->codecpar);
    video->codec->pkt_timebase = stream->time_base;
    video->codec->thread_count = 0;
    video->codec->opaque = (void *)&video->patched_frames;
    if (input->from->is_camera) /* each thread with a frame of its own adds that to the delay */
        video->codec->thread_type = FF_THREAD_SLICE;
    offer_nvdec(video->codec, device, held);
    if (error >= 0)
        error = avcodec_open2(video->codec, codec, nullptr);
    return libav_succeeded(error, "read", input->from->name);
}

/* A broadcast's recording begins with frames that refer to earlier ones. */
static bool may_lack_its_start(const decoder *video)
{
    return !video->frames && video->input->file->iformat->flags & AVFMT_TS_DISCONT;
}

static int count_damage(decoder *video, int error)
{
    if (error >= 0 || error == AVERROR(EAGAIN) || error == AVERROR_EOF || error == AVERROR(ENOMEM))
        return error;
    video->damaged_frames += !may_lack_its_start(video);
    return 0;
}

int decoder_send(decoder *video, const AVPacket *packet)
{
    return count_damage(video, avcodec_send_packet(video->codec, packet));
}

/* The matrix takes (x, y) to (m[0] x + m[3] y, m[1] x + m[4] y). */
static const char *turning_filters(const int32_t *matrix)
{
    static const char *const flips[] = {"", "hflip,", "vflip,copy,", "vflip,hflip,"};
    static const char *const turns[] = {"transpose=cclock_flip,", "transpose=clock,",
                                        "transpose=cclock,", "transpose=clock_flip,"};
    if (!matrix)
        return "";
    return llabs(matrix[0]) >= llabs(matrix[1]) ? flips[(matrix[0] < 0) + 2 * (matrix[4] < 0)]
                                                : turns[(matrix[3] < 0) + 2 * (matrix[1] < 0)];
}

static int move_to_host(AVFrame *frame)
{
    AVFrame *copy = allocated(av_frame_alloc());
    int error = av_hwframe_transfer_data(copy, frame, 0);
    if (error >= 0)
        error = av_frame_copy_props(copy, frame);
    av_frame_unref(frame);
    av_frame_move_ref(frame, copy);
    av_frame_free(&copy);
    return error;
}

static int set_upright(decoder *video, AVFrame *frame)
{
    const AVFrameSideData *const own = av_frame_get_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX);
    const char *const turning =
        turning_filters(own ? (const int32_t *)own->data : video->display_matrix);
    av_frame_remove_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX);
    if (frame->hw_frames_ctx && !*turning)
        return 0;
    if (frame->hw_frames_ctx)
        AV_TRY(move_to_host(frame));
    /* A mat's rows cannot run backwards. */
    g_autofree char *filters = g_strconcat(frame->linesize[0] < 0 ? "copy," : "", turning, NULL);
    return graph_convert(&video->chain, frame, filters, nearest_workable_format(frame->format));
}

int decoder_receive(decoder *video, AVFrame *frame)
{
    for (int error; (error = avcodec_receive_frame(video->codec, frame));)
        AV_TRY(count_damage(video, error));
    if (frame->decode_error_flags || frame->flags & AV_FRAME_FLAG_CORRUPT)
        count_damage(video, AVERROR_INVALIDDATA);
    if (may_lack_its_start(video))
        video->patched_frames = 0;
    frame->pts = frame->best_effort_timestamp;
    if (!video->frames && frame->pts == AV_NOPTS_VALUE)
        frame->pts = 0;
    if (video->frames && frame->pts <= video->last_time)
        frame->pts = video->last_time + video->period;
    if (FRAME_DURATION(frame) <= 0)
        FRAME_DURATION(frame) = video->period;
    video->last_time = frame->pts;
    frame->sample_aspect_ratio =
        av_guess_sample_aspect_ratio(video->input->file, video->input->video, frame);
    if (!video->frames++) {
        AV_TRY(av_frame_copy_props(video->look, frame));
        video->look->format = frame->hw_frames_ctx ? video->codec->sw_pix_fmt : frame->format;
    }
    return set_upright(video, frame);
}

void decoder_close(decoder *video)
{
    avcodec_free_context(&video->codec);
    av_frame_free(&video->look);
    graph_close(&video->chain);
}
