#include "cli/video/demuxer.h"

#include <math.h>

static int read_bytes(void *from, uint8_t *bytes, int size)
{
    const ssize_t count = source_read(from, bytes, size);
    return count > 0 ? (int)count : count ? AVERROR(errno) : AVERROR_EOF;
}

static int64_t seek_bytes(void *given, int64_t offset, int whence)
{
    source *const from = given;
    return whence & AVSEEK_SIZE ? from->size : source_seek(from, offset, whence & ~AVSEEK_FORCE);
}

static int is_stopped(void *from)
{
    return source_is_stopped(from);
}

static bool is_named(const demuxer *input, const char *names)
{
    return av_match_name(input->file->iformat->name, names);
}

static bool open_file(demuxer *input, const media_options *options)
{
    source *const from = input->from;
    const char *const format_name = from->is_camera ? "video4linux2" : nullptr;
    AVDictionary *settings = nullptr;
    av_dict_copy(&settings, options->input_options, 0);
    input->file = allocated(avformat_alloc_context());
    input->file->opaque = &input->ends_in_error;
    input->file->interrupt_callback = (AVIOInterruptCB){is_stopped, from};
    g_autofree char *url = g_strconcat(from->descriptor < 0 ? "" : "file:", from->path, NULL);
    if (from->descriptor >= 0) {
        constexpr int buffer_bytes = 1 << 16;
        input->file->pb = input->bytes = allocated(
            avio_alloc_context(allocated(av_malloc(buffer_bytes)), buffer_bytes, false, from,
                               read_bytes, nullptr, from->size < 0 ? nullptr : seek_bytes));
        /* A playlist on the disk does not reach the network unasked. */
        av_dict_set(&settings, "protocol_whitelist", "file", AV_DICT_DONT_OVERWRITE);
    } else if (from->is_remote) {
        libav_guard_network(&settings, url);
    }
    const AVInputFormat *const format = options->input_format ? options->input_format
                                        : format_name         ? av_find_input_format(format_name)
                                                              : nullptr;
    libav_forget_log();
    const int error = avformat_open_input(&input->file, url, format, &settings);
    const bool opened =
        error == AVERROR_INVALIDDATA || error == AVERROR_EOF
            ? complain("cannot read %s: it is cut short, or not a picture or video", from->name)
            : libav_succeeded(error, "read", from->name) &&
                  libav_took_options(settings, options->input_options, OPTION_INPUT_OPTIONS);
    av_dict_free(&settings);
    return opened;
}

bool demuxer_open(demuxer *input, source *from, const media_options *options)
{
    *input = (demuxer){.from = from,
                       .duration = options->duration,
                       .clocks = g_array_new(false, true, sizeof(stream_clock))};
    if (!open_file(input, options) ||
        !libav_succeeded(avformat_find_stream_info(input->file, nullptr), "read", from->name))
        return false;
    const int index = av_find_best_stream(input->file, AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
    /* FFmpeg would play a text as a terminal shows it, a song's cover as a frame, and anything that
     * is named as a picture. */
    if (index < 0 || (!options->input_format && is_named(input, "tty,bin,xbin,adf,idf,image2")) ||
        input->file->streams[index]->disposition & AV_DISPOSITION_ATTACHED_PIC)
        return complain("cannot read %s: it is not a picture or video", from->name);
    input->video = input->file->streams[index];
    input->rate = av_guess_frame_rate(input->file, input->video, nullptr);
    if (input->rate.num <= 0 || av_q2d(input->rate) >= 1000) /* it is only the clock's */
        input->rate = input->video->avg_frame_rate;
    if (input->rate.num <= 0 || input->rate.den <= 0)
        input->rate = (AVRational){25, 1};
    input->origin = MAX(input->file->start_time, 0);
    return true;
}

/* Where recordings were joined, time starts again. The first stream to meet such a place decides
 * the offset, so that the others stay in step. */
static void keep_time_forward(demuxer *input, AVPacket *packet)
{
    const AVRational unit = input->file->streams[packet->stream_index]->time_base;
    while (input->clocks->len < input->file->nb_streams)
        g_array_append_val(input->clocks, ((stream_clock){INT64_MIN, INT64_MIN, 0}));
    stream_clock *const clock = &g_array_index(input->clocks, stream_clock, packet->stream_index);
    if (packet->dts == AV_NOPTS_VALUE)
        return;
    if (input->file->iformat->flags & AVFMT_TS_DISCONT &&
        packet->dts + clock->offset < clock->last) {
        const int64_t shared = av_rescale_q(input->latest_offset, AV_TIME_BASE_Q, unit);
        const int64_t seamless =
            MAX(clock->end - MAX(packet->pts, packet->dts), clock->last + 1 - packet->dts);
        clock->offset = (double)(seamless - shared) * av_q2d(unit) < 0.1 && shared > clock->offset
                            ? shared
                            : seamless;
        input->latest_offset = av_rescale_q(clock->offset, unit, AV_TIME_BASE_Q);
    }
    packet->dts += clock->offset;
    if (packet->pts != AV_NOPTS_VALUE)
        packet->pts += clock->offset;
    clock->last = packet->dts;
    clock->end = MAX(clock->end, MAX(packet->dts, packet->pts) + packet->duration);
}

double demuxer_seconds(const demuxer *input, int64_t video_time)
{
    return (double)(av_rescale_q(video_time, input->video->time_base, AV_TIME_BASE_Q) -
                    input->origin) /
           AV_TIME_BASE;
}

double demuxer_latest_seconds(const demuxer *input)
{
    const int64_t last = g_array_index(input->clocks, stream_clock, input->video->index).last;
    return last == INT64_MIN ? (double)input->video_packets / av_q2d(input->rate)
                             : demuxer_seconds(input, last);
}

int demuxer_read(demuxer *input, AVPacket *packet)
{
    int error;
    while ((error = av_read_frame(input->file, packet)) == AVERROR(EAGAIN) &&
           !source_is_stopped(input->from))
        g_usleep(1000);
    if (error >= 0)
        keep_time_forward(input, packet);
    const bool is_video = error >= 0 && packet->stream_index == input->video->index;
    if (source_is_stopped(input->from) ||
        (is_video && demuxer_latest_seconds(input) >= input->duration)) {
        input->stopped_short = true;
        av_packet_unref(packet);
        return AVERROR_EOF;
    }
    if (is_video) {
        input->video_packets++;
        input->video_bytes_end = packet->pos + packet->size;
    }
    const AVIOContext *const bytes = input->file->pb;
    if (error >= 0)
        input->ends_in_error |= packet->flags & AV_PKT_FLAG_CORRUPT && bytes && bytes->eof_reached;
    else /* a demuxer may take a failure to read for the end */
        input->failure = error != AVERROR_EOF ? error : bytes ? bytes->error : 0;
    return error;
}

static double stated_seconds(const demuxer *input)
{
    return input->file->duration_estimation_method == AVFMT_DURATION_FROM_STREAM
               ? (double)MAX(input->file->duration, 0) / AV_TIME_BASE
               : 0;
}

long demuxer_frame_count(const demuxer *input)
{
    /* An AVI counts ticks, and one that was written to a pipe claims 2^30 of them. */
    const int64_t stated = input->video->nb_frames;
    if (stated >= 1 << 30)
        return 0;
    const double ticks = is_named(input, "avi") ? av_q2d(input->video->time_base) : 0;
    return !stated ? lrint(stated_seconds(input) * av_q2d(input->rate))
           : ticks ? lrint((double)stated * ticks * av_q2d(input->rate))
                   : stated;
}

static bool holds_less_than_stated(const demuxer *input)
{
    AVIOContext *const bytes = input->file->pb;
    const int64_t size = input->from->size >= 0 ? input->from->size
                         : bytes                ? MAX(avio_size(bytes), avio_tell(bytes))
                                                : INT64_MAX;
    double seconds = 0;
    for (unsigned i = 0; i < input->clocks->len; i++) {
        AVStream *const stream = input->file->streams[i];
        const int64_t end = g_array_index(input->clocks, stream_clock, i).end;
        const AVIndexEntry *const last =
            avformat_index_get_entry(stream, avformat_index_get_entries_count(stream) - 1);
        if (last && last->pos + last->size > size)
            return true;
        seconds = fmax(seconds, (double)end * av_q2d(stream->time_base));
    }
    int64_t packet_bytes;
    if (is_named(input, "mpegts") && !input->from->is_remote &&
        av_opt_get_int(input->file->priv_data, "ts_packetsize", 0, &packet_bytes) >= 0)
        return size % packet_bytes;
    if (is_named(input, "yuv4mpegpipe"))
        return input->video_bytes_end + (int)strlen("FRAME\n") < size;
    if (is_named(input, "avi") && input->video_packets)
        return lrint(demuxer_latest_seconds(input) * av_q2d(input->rate)) + 1 <
               demuxer_frame_count(input);
    /* Elsewhere a last frame may be shown for long, and other signs are sure. */
    return is_named(input, "flv,asf") &&
           seconds + 0.5 + 1 / av_q2d(input->rate) < stated_seconds(input);
}

bool demuxer_read_it_all(const demuxer *input)
{
    if (input->stopped_short ||
        !(input->failure || input->ends_in_error || holds_less_than_stated(input)))
        return true;
    const char *const name = input->from->name;
    const long claimed = demuxer_frame_count(input);
    if (claimed <= input->video_packets)
        return complain("%s ends early: %s", name,
                        input->failure ? av_err2str(input->failure) : "it is cut short");
    return input->video->nb_frames
               ? complain("%s ends early: it says it has %ld frames, and %ld could be read", name,
                          claimed, input->video_packets)
               : complain(
                     "%s ends early: it says it lasts %g seconds, and %ld frames could be read",
                     name, stated_seconds(input), input->video_packets);
}

void demuxer_close(demuxer *input)
{
    avformat_close_input(&input->file);
    libav_free_bytes(&input->bytes);
    g_array_unref(input->clocks);
}
