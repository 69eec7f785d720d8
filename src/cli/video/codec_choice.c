#include "cli/video/codec_choice.h"

const AVOutputFormat *choose_container(const char *name, const demuxer *input,
                                       const media_options *options)
{
    const char *const extension = output_extension(name, options, "mkv");
    g_autofree char *sample = g_strconcat("a.", extension, NULL);
    const bool is_animation =
        input->video->codecpar->codec_id == AV_CODEC_ID_APNG && av_match_name(extension, "png");
    const AVOutputFormat *const container =
        av_guess_format(is_animation                      ? "apng"
                        : av_match_name(extension, "m4v") ? "mp4"
                                                          : extension,
                        sample, nullptr);
    /* Some, such as .m3u8 and .jpg, would write further files of their own. */
    if (container && container->video_codec && !(container->flags & AVFMT_NOFILE) &&
        !av_match_name(container->name, "mp3,flac,aiff,ico,avif"))
        return container;
    complain("cannot write %s: the input is a video, so name an .avi, .mp4, .mov, .mkv, .webm, .ts "
             "or another file that holds one",
             name);
    return nullptr;
}

bool container_takes(const AVOutputFormat *container, enum AVCodecID codec)
{
    /* FFmpeg cannot be asked about the first two, and AVI has tags for what it cannot time. */
    static const struct {
        const char *containers;
        bool takes_only; /* these codecs; otherwise it refuses them */
        const char *codecs;
    } lists[] = {{"mpegts", true,
                  "h264,hevc,mpeg1video,mpeg2video,mpeg4,aac,aac_latm,ac3,eac3,mp2,mp3,opus,dts,"
                  "truehd,dvb_subtitle,dvb_teletext"},
                 {"mpeg,svcd,vob", true, "h264,mpeg1video,mpeg2video,mp2,mp3,ac3,dts,dvd_subtitle"},
                 {"avi", false, "hevc,vorbis,opus,gif,apng"},
                 {"mov", false, "vp8,vp9,av1,flac,opus,truehd,gif,apng"},
                 {"mp4", false, "flac,truehd,png"},
                 {"matroska", false, "mov_text,gif,apng"},
                 {"asf", false, "h264,hevc,gif,apng"}};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        if (!av_match_name(container->name, lists[i].containers))
            continue;
        const bool is_listed = av_match_name(avcodec_get_name(codec), lists[i].codecs);
        if (is_listed || lists[i].takes_only)
            return is_listed && lists[i].takes_only;
    }
    return avformat_query_codec(container, codec, FF_COMPLIANCE_UNOFFICIAL) == 1;
}

static const AVCodec *finished_encoder(enum AVCodecID codec)
{
    const AVCodec *const encoder = avcodec_find_encoder(codec);
    return encoder && !(encoder->capabilities &
                        (AV_CODEC_CAP_EXPERIMENTAL | AV_CODEC_CAP_HARDWARE | AV_CODEC_CAP_HYBRID))
               ? encoder
               : nullptr;
}

static const AVCodec *named_encoder(const char *name)
{
    const AVCodec *const encoder = avcodec_find_encoder_by_name(name);
    const AVCodecDescriptor *const codec = avcodec_descriptor_get_by_name(name);
    return encoder ? encoder : codec ? finished_encoder(codec->id) : nullptr;
}

const AVCodec *choose_video_encoder(const char *name, const AVOutputFormat *container,
                                    const demuxer *input, const media_options *options)
{
    const enum AVCodecID own = input->video->codecpar->codec_id;
    /* Nobody chose to store what comes raw from a camera or a pipe. */
    const bool is_raw = own == AV_CODEC_ID_RAWVIDEO || own == AV_CODEC_ID_WRAPPED_AVFRAME;
    const bool keeps = container_takes(container, own) && finished_encoder(own) &&
                       (!is_raw || (input->from->size >= 0 &&
                                    av_match_name(container->name, input->file->iformat->name)));
    /* MPEG-1 has few frame rates. */
    const enum AVCodecID usual =
        av_match_name(container->name, "mpeg") ? AV_CODEC_ID_MPEG2VIDEO : container->video_codec;
    const AVCodec *const encoder =
        options->codec ? named_encoder(options->codec) : finished_encoder(keeps ? own : usual);
    if (!encoder || encoder->type != AVMEDIA_TYPE_VIDEO)
        complain("cannot write %s: FFmpeg has no video encoder for %s", name,
                 options->codec ? options->codec : avcodec_get_name(container->video_codec));
    else if (options->codec && encoder->id != container->video_codec &&
             !container_takes(container, encoder->id))
        complain("cannot write %s: %s does not hold %s", name, container->name, options->codec);
    else
        return encoder;
    return nullptr;
}

const AVCodec *choose_side_encoder(const AVOutputFormat *container, enum AVMediaType type)
{
    if (type == AVMEDIA_TYPE_AUDIO)
        return finished_encoder(container->audio_codec);
    return finished_encoder(container_takes(container, AV_CODEC_ID_MOV_TEXT) ||
                                    av_match_name(container->name, "mov")
                                ? AV_CODEC_ID_MOV_TEXT
                                : container->subtitle_codec);
}
