#include "cli/video/recoder.h"

#include "cli/video/graph.h"

constexpr int BITS_A_CHANNEL = 96000;
constexpr int MOST_TEXT_BYTES = 1 << 16;

struct recoder {
    AVCodecContext *decoder, *encoder;
    graph chain;
    AVFrame *frame;
    AVPacket *packet;
    packet_writer *write;
    void *context;
};

bool can_recode(const AVCodecParameters *stored, const AVCodec *codec)
{
    return codec && codec->type == stored->codec_type && avcodec_find_decoder(stored->codec_id) &&
           (codec->type == AVMEDIA_TYPE_AUDIO ||
            avcodec_descriptor_get(stored->codec_id)->props & AV_CODEC_PROP_TEXT_SUB);
}

/* The nearest that the encoder has. */
static void choose_sound(AVCodecContext *encoder, const AVCodecContext *decoder)
{
    const AVCodec *const codec = encoder->codec;
    encoder->sample_fmt = codec->sample_fmts[0];
    encoder->sample_rate = codec->supported_samplerates ? 0 : decoder->sample_rate;
    for (const int *rate = codec->supported_samplerates; rate && *rate; rate++)
        if (abs(*rate - decoder->sample_rate) < abs(encoder->sample_rate - decoder->sample_rate) ||
            !encoder->sample_rate)
            encoder->sample_rate = *rate;
    const bool is_stereo = av_match_name(avcodec_get_name(codec->id), "mp2,mp3,wmav2");
    const int channels = MIN(decoder->ch_layout.nb_channels, is_stereo ? 2 : 8);
    av_channel_layout_default(&encoder->ch_layout, channels);
    encoder->time_base = (AVRational){1, encoder->sample_rate};
    if (encoder->sample_rate >= 44100) /* lower ones refuse as much */
        encoder->bit_rate = (int64_t)BITS_A_CHANNEL * channels;
}

int recoder_open(recoder **result, const AVStream *stream, const AVCodec *codec,
                 const AVOutputFormat *container, AVCodecParameters *made)
{
    recoder *const self = *result = g_new0(recoder, 1);
    AVCodecContext *const decoder = self->decoder =
        allocated(avcodec_alloc_context3(avcodec_find_decoder(stream->codecpar->codec_id)));
    AVCodecContext *const encoder = self->encoder = allocated(avcodec_alloc_context3(codec));
    self->frame = allocated(av_frame_alloc());
    self->packet = allocated(av_packet_alloc());
    AV_TRY(avcodec_parameters_to_context(decoder, stream->codecpar));
    decoder->pkt_timebase = encoder->time_base = stream->time_base;
    AV_TRY(avcodec_open2(decoder, nullptr, nullptr));
    if (codec->type == AVMEDIA_TYPE_AUDIO) {
        choose_sound(encoder, decoder);
    } else if (decoder->subtitle_header) {
        encoder->subtitle_header = (uint8_t *)av_strdup((const char *)decoder->subtitle_header);
        encoder->subtitle_header_size = decoder->subtitle_header_size;
    }
    if (container->flags & AVFMT_GLOBALHEADER)
        encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    AV_TRY(avcodec_open2(encoder, nullptr, nullptr));
    return avcodec_parameters_from_context(made, encoder);
}

static int unless_drained(int error)
{
    return error == AVERROR(EAGAIN) || error == AVERROR_EOF ? 0 : error;
}

static int encode_sound(recoder *self, const AVFrame *frame)
{
    int error = avcodec_send_frame(self->encoder, frame);
    while (error >= 0 && (error = avcodec_receive_packet(self->encoder, self->packet)) >= 0)
        error = self->write(self->context, self->packet, self->encoder->time_base);
    return unless_drained(error);
}

/* Null drains the chain. */
static int convert_sound(recoder *self, AVFrame *frame)
{
    if (!self->chain.source)
        return 0;
    int error = av_buffersrc_add_frame(self->chain.source, frame);
    AVFrame *piece = allocated(av_frame_alloc());
    while (error >= 0 && (error = av_buffersink_get_frame(self->chain.sink, piece)) >= 0) {
        error = encode_sound(self, piece);
        av_frame_unref(piece);
    }
    av_frame_free(&piece);
    return unless_drained(error);
}

static int prepare_chain(recoder *self, AVFrame *frame)
{
    const AVCodecContext *const encoder = self->encoder;
    const AVRational unit = self->decoder->pkt_timebase;
    char layouts[2][256];
    if (frame->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
        av_channel_layout_default(&frame->ch_layout, frame->ch_layout.nb_channels);
    av_channel_layout_describe(&frame->ch_layout, layouts[0], sizeof layouts[0]);
    av_channel_layout_describe(&encoder->ch_layout, layouts[1], sizeof layouts[1]);
    g_autofree char *description = g_strdup_printf(
        "abuffer=time_base=%d/%d:sample_rate=%d:sample_fmt=%d:channel_layout=%s,aresample=async=1,"
        "aformat=%s:%d:%s,abuffersink",
        unit.num, unit.den, frame->sample_rate, frame->format, layouts[0],
        av_get_sample_fmt_name(encoder->sample_fmt), encoder->sample_rate, layouts[1]);
    if (!g_strcmp0(description, self->chain.description))
        return 0;
    AV_TRY(graph_open(&self->chain, description));
    if (encoder->frame_size)
        av_buffersink_set_frame_size(self->chain.sink, encoder->frame_size);
    return 0;
}

/* A damaged packet leaves a gap. */
static int recode_sound(recoder *self, const AVPacket *packet)
{
    avcodec_send_packet(self->decoder, packet);
    while (avcodec_receive_frame(self->decoder, self->frame) >= 0) {
        self->frame->pts = self->frame->best_effort_timestamp;
        AV_TRY(prepare_chain(self, self->frame));
        AV_TRY(convert_sound(self, self->frame));
    }
    if (packet)
        return 0;
    AV_TRY(convert_sound(self, nullptr));
    return encode_sound(self, nullptr);
}

static int recode_text(recoder *self, AVPacket *packet)
{
    AVSubtitle subtitle;
    int found = 0;
    AV_TRY(avcodec_decode_subtitle2(self->decoder, &subtitle, &found, packet));
    if (!found)
        return 0;
    AVPacket *const made = self->packet;
    int size = subtitle.num_rects ? av_new_packet(made, MOST_TEXT_BYTES) : 0;
    if (size >= 0 && subtitle.num_rects)
        size = avcodec_encode_subtitle(self->encoder, made->data, made->size, &subtitle);
    avsubtitle_free(&subtitle);
    av_shrink_packet(made, MAX(size, 0));
    made->pts = made->dts = packet->pts;
    made->duration = packet->duration;
    const int error = size > 0 ? self->write(self->context, made, self->encoder->time_base) : size;
    av_packet_unref(made);
    return error;
}

int recoder_run(recoder *stream, AVPacket *packet, packet_writer *write, void *context)
{
    stream->write = write;
    stream->context = context;
    if (stream->encoder->codec_type == AVMEDIA_TYPE_AUDIO)
        return recode_sound(stream, packet);
    return packet ? recode_text(stream, packet) : 0;
}

void recoder_close(recoder *stream)
{
    if (!stream)
        return;
    avcodec_free_context(&stream->decoder);
    avcodec_free_context(&stream->encoder);
    av_frame_free(&stream->frame);
    av_packet_free(&stream->packet);
    graph_close(&stream->chain);
    g_free(stream);
}
