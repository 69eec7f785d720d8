#include "cli/video/muxer.h"

#include <unistd.h>

#include "cli/output_file.h"
#include "cli/video/codec_choice.h"

static bool is_named(const muxer *output, const char *names)
{
    return av_match_name(output->file->oformat->name, names);
}

/* But for those that describe the old bytes. */
static void copy_tags(AVDictionary **to, const AVDictionary *from)
{
    for (AVDictionaryEntry *tag = nullptr;
         (tag = av_dict_get(from, "", tag, AV_DICT_IGNORE_SUFFIX));)
        if (!g_regex_match_simple(
                "^(encoder|major_brand|minor_version|compatible_brands|rotate|alpha_mode|"
                "(duration|bps|number_of_\\w+|_statistics_\\w+)(-\\w+)?)$",
                tag->key, G_REGEX_CASELESS, 0))
            av_dict_set(to, tag->key, tag->value, 0);
}

static AVStream *add_stream_like(const muxer *output, const AVStream *old)
{
    AVStream *const stream = allocated(avformat_new_stream(output->file, nullptr));
    stream->time_base = old->time_base;
    stream->disposition = old->disposition;
    copy_tags(&stream->metadata, old->metadata);
    for (const AVPacketSideData *data = old->side_data; data < old->side_data + old->nb_side_data;
         data++)
        if (data->type != AV_PKT_DATA_DISPLAYMATRIX && data->type != AV_PKT_DATA_DOVI_CONF &&
            data->type != AV_PKT_DATA_CPB_PROPERTIES)
            memcpy(allocated(av_stream_new_side_data(stream, data->type, data->size)), data->data,
                   data->size);
    return stream;
}

static int add_side_stream(muxer *output, const AVStream *old)
{
    const AVCodecParameters *const stored = old->codecpar;
    const enum AVMediaType type = stored->codec_type;
    const AVOutputFormat *const container = output->file->oformat;
    /* A broadcast may announce sound that never comes. */
    if (type == AVMEDIA_TYPE_DATA || (type == AVMEDIA_TYPE_AUDIO && !stored->sample_rate))
        return 0;
    side_stream *const side = &output->sides[old->index];
    *side = (side_stream){.unit = old->time_base, .last_time = INT64_MIN};
    const bool as_it_is =
        type == AVMEDIA_TYPE_ATTACHMENT
            ? is_named(output, "matroska")
            : type != AVMEDIA_TYPE_VIDEO && container_takes(container, stored->codec_id);
    const AVCodec *const codec = as_it_is ? nullptr : choose_side_encoder(container, type);
    if (!as_it_is && !can_recode(stored, codec)) {
        complain("%s leaves out stream %d, %s in %s", output->name, old->index,
                 av_get_media_type_string(type), avcodec_get_name(stored->codec_id));
        return 0;
    }
    side->output = add_stream_like(output, old);
    AVCodecParameters *const made = side->output->codecpar;
    if (!as_it_is)
        return recoder_open(&side->recoding, old, codec, container, made);
    AV_TRY(avcodec_parameters_copy(made, stored));
    made->codec_tag = 0;
    if (made->codec_id == AV_CODEC_ID_MP3 || made->codec_id == AV_CODEC_ID_AC3)
        made->block_align = 0; /* an AVI's, which the muxer works out again */
    return 0;
}

static void copy_chapters(const muxer *output)
{
    const AVFormatContext *const old = output->input->file;
    AVFormatContext *const file = output->file;
    for (unsigned i = 0; i < old->nb_chapters; i++) {
        AVChapter *const chapter = allocated(av_memdup(old->chapters[i], sizeof *chapter));
        const int64_t origin = av_rescale_q(output->origin, AV_TIME_BASE_Q, chapter->time_base);
        chapter->start = MAX(chapter->start - origin, 0);
        chapter->end = MAX(chapter->end - origin, 0);
        chapter->metadata = nullptr;
        copy_tags(&chapter->metadata, old->chapters[i]->metadata);
        av_dynarray_add((void *)&file->chapters, (int *)&file->nb_chapters, chapter);
    }
}

static int add_streams(muxer *output)
{
    const demuxer *const input = output->input;
    output->side_count = (int)input->file->nb_streams;
    output->sides = g_new0(side_stream, output->side_count);
    for (int i = 0; i < output->side_count; i++)
        if (i == input->video->index)
            output->video = add_stream_like(output, input->video);
        else
            AV_TRY(add_side_stream(output, input->file->streams[i]));
    output->video->avg_frame_rate = input->video->avg_frame_rate;
    if (is_named(output, "avi,yuv4mpegpipe")) /* their clock is their frame rate */
        output->video->time_base = av_inv_q(output->video->avg_frame_rate = input->rate);
    if (is_named(output, "avi") && input->video->nb_frames &&
        av_q2d(input->video->r_frame_rate) >= 1000)
        output->video->time_base =
            (AVRational){1, 600}; /* uneven frames, with empty ones between */
    copy_tags(&output->file->metadata, input->file->metadata);
    copy_chapters(output);
    return 0;
}

static int write_bytes(void *output, uint8_t *bytes, int size)
{
    return write_whole(((muxer *)output)->descriptor, bytes, size) ? size : AVERROR(errno);
}

static int64_t seek_bytes(void *output, int64_t offset, int whence)
{
    return lseek(((muxer *)output)->descriptor, offset, whence & ~AVSEEK_FORCE);
}

bool muxer_open(muxer *output, const char *name, const demuxer *input, const media_options *options)
{
    *output = (muxer){.name = name, .input = input};
    const AVOutputFormat *const container = choose_container(name, input, options);
    output->codec = container ? choose_video_encoder(name, container, input, options) : nullptr;
    const output_file *const file = output->codec ? output_begin(name) : nullptr;
    if (!file)
        return false;
    /* A broadcast's clock may stand at any hour, which in another container would be a wait. */
    const bool keeps_clock = av_match_name(container->name, input->file->iformat->name);
    output->origin = keeps_clock ? 0 : input->origin;
    int error = avformat_alloc_output_context2(&output->file, container, nullptr, nullptr);
    if (error >= 0) {
        constexpr int buffer_bytes = 1 << 18;
        output->descriptor = file->descriptor;
        output->file->pb = allocated(
            avio_alloc_context(allocated(av_malloc(buffer_bytes)), buffer_bytes, true, output,
                               nullptr, write_bytes, file->temporary ? seek_bytes : nullptr));
        output->file->flush_packets = !file->temporary;
        error = add_streams(output);
    }
    return libav_succeeded(error, "write", name);
}

int64_t muxer_time(const muxer *output, int64_t time, AVRational unit, const AVStream *stream)
{
    return time == AV_NOPTS_VALUE
               ? time
               : av_rescale_q(time - av_rescale_q(output->origin, AV_TIME_BASE_Q, unit), unit,
                              stream->time_base);
}

typedef struct destination {
    muxer *output;
    side_stream *side;
} destination;

static int write_side_packet(void *context, AVPacket *packet, AVRational unit)
{
    const destination *const to = context;
    const AVStream *const stream = to->side->output;
    packet->pts = muxer_time(to->output, packet->pts, unit, stream);
    packet->dts = muxer_time(to->output, packet->dts, unit, stream);
    packet->duration = av_rescale_q(packet->duration, unit, stream->time_base);
    packet->stream_index = stream->index;
    packet->pos = -1;
    if (packet->dts != AV_NOPTS_VALUE) {
        const bool may_tie = to->output->file->oformat->flags & AVFMT_TS_NONSTRICT;
        to->side->last_time = packet->dts = MAX(packet->dts, to->side->last_time + !may_tie);
        packet->pts = MAX(packet->pts, packet->dts);
    }
    return av_interleaved_write_frame(to->output->file, packet);
}

/* Null drains a recoder. */
static int pass_through(muxer *output, side_stream *side, AVPacket *packet)
{
    destination to = {output, side};
    return side->recoding ? recoder_run(side->recoding, packet, write_side_packet, &to)
           : packet       ? write_side_packet(&to, packet, side->unit)
                          : 0;
}

static int write_header(const muxer *output)
{
    AVFormatContext *const file = output->file;
    AVDictionary *settings = nullptr;
    bool has_phone_tags = false; /* such as com.android.version */
    for (AVDictionaryEntry *tag = nullptr;
         (tag = av_dict_get(file->metadata, "", tag, AV_DICT_IGNORE_SUFFIX));)
        has_phone_tags |= strchr(tag->key, '.') != nullptr;
    if (has_phone_tags)
        av_dict_set(&settings, "movflags", "+use_metadata_tags", AV_DICT_APPEND);
    if (!file->pb->seekable)
        av_dict_set(&settings, "movflags", "+frag_keyframe+delay_moov", AV_DICT_APPEND);
    if (!file->pb->seekable && is_named(output, "matroska,webm"))
        av_dict_set(&settings, "cluster_time_limit", "100", 0); /* or a reader waits for seconds */
    if (is_named(output, "avi")) /* or sound's lead-in would delay the video by a whole frame */
        file->avoid_negative_ts = 0;
    if (is_named(output, "apng"))
        av_dict_set(&settings, "plays", "0", 0);
    if (is_named(output, "yuv4mpegpipe,mp4")) /* for more than 8 bits, and for 360 degrees */
        file->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
    const int error = avformat_write_header(file, &settings);
    av_dict_free(&settings);
    return error;
}

int muxer_start(muxer *output, const AVCodecContext *encoder)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&output->lock);
    AVCodecParameters *const made = output->video->codecpar;
    AV_TRY(avcodec_parameters_from_context(made, encoder));
    output->video->sample_aspect_ratio = encoder->sample_aspect_ratio;
    if (made->codec_id == AV_CODEC_ID_HEVC && is_named(output, "mov,mp4"))
        made->codec_tag = MKTAG('h', 'v', 'c', '1'); /* the one that Apple's players take */
    int error = write_header(output);
    output->started = error >= 0;
    for (AVPacket *packet; error >= 0 && (packet = g_queue_pop_head(&output->early_packets));) {
        error = pass_through(output, &output->sides[packet->stream_index], packet);
        av_packet_free(&packet);
    }
    return error;
}

int muxer_write(muxer *output, const AVStream *stream, AVPacket *packet)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&output->lock);
    packet->stream_index = stream->index;
    return av_interleaved_write_frame(output->file, packet);
}

int muxer_pass_through(muxer *output, AVPacket *packet)
{
    if (packet->stream_index >= output->side_count || !output->sides[packet->stream_index].output)
        return 0;
    /* An editor has trimmed it away, and not every container could hide it. A codec's lead-in
     * stays. */
    const double end =
        (double)(packet->pts + packet->duration) * av_q2d(output->sides[packet->stream_index].unit);
    if (packet->flags & AV_PKT_FLAG_DISCARD && end < -0.03)
        return 0;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&output->lock);
    if (output->started)
        return pass_through(output, &output->sides[packet->stream_index], packet);
    g_queue_push_tail(&output->early_packets, allocated(av_packet_clone(packet)));
    return 0;
}

int muxer_finish(muxer *output)
{
    for (int i = 0; i < output->side_count; i++)
        AV_TRY(pass_through(output, &output->sides[i], nullptr));
    AV_TRY(av_write_trailer(output->file));
    avio_flush(output->file->pb);
    return output->file->pb->error;
}

void muxer_close(muxer *output)
{
    for (AVPacket *packet; (packet = g_queue_pop_head(&output->early_packets));)
        av_packet_free(&packet);
    for (int i = 0; i < output->side_count; i++)
        recoder_close(output->sides[i].recoding);
    g_free(output->sides);
    AVIOContext *bytes = output->file ? output->file->pb : nullptr;
    avformat_free_context(output->file);
    libav_free_bytes(&bytes);
}
