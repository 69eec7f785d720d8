/* Reading, decoding, the job and encoding each have a thread, with short queues between them, so a
 * video takes the time of the slowest. Sound goes from the decoder's thread straight to the muxer.
 */
#include "cli/video/pipeline.h"

#include <libavutil/imgutils.h>
#include <libavutil/threadmessage.h>

#include "cli/interrupt.h"
#include "cli/progress.h"
#include "cli/video/encoder.h"
#include "cli/video/pace.h"
#include "cli/video/planes.h"

enum { PACKETS, DECODED, RESULTS, QUEUES };

constexpr int QUEUED_FRAMES = 3;
constexpr int SLOTS = MOST_LOOKAHEAD + 1;

/* Seconds that a live frame has waited, when it is dropped if the job is busy, and when it is not
 * even decoded. */
constexpr double LATE = 0.25;
constexpr double HOPELESS = 2;

typedef struct item {
    AVPacket *packet;
    double arrived;
    AVFrame *frame;
    long number;
} item;

/* A frame between being examined and being rendered. */
typedef struct slot {
    AVFrame *decoded;
    frame_pixels pixels;
    frame current;
} slot;

typedef struct pipeline {
    const media_options *options;
    const frame_job *job;
    cvg_stream *stream;
    demuxer input;
    decoder decoding;
    encoder encoding;
    muxer output; /* zeros if there is none */
    AVThreadMessageQueue *queues[QUEUES];
    slot slots[SLOTS];
    kept_mat colour;
    long next_number, turns, claimed;
    atomic_long dropped;
    atomic_bool live, failed;
} pipeline;

static void free_item(void *given)
{
    item *const queued = given;
    av_packet_free(&queued->packet);
    av_frame_free(&queued->frame);
}

static double now(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static void stop(pipeline *line)
{
    line->failed = true;
    line->input.from->cancelled = true;
    for (int i = 0; i < QUEUES; i++) {
        av_thread_message_queue_set_err_send(line->queues[i], AVERROR_EXIT);
        av_thread_message_queue_set_err_recv(line->queues[i], AVERROR_EXIT);
    }
}

/* Only the first failure is told. */
static bool went_well(pipeline *line, int error, const char *verb, const char *name)
{
    if (error < 0 && !atomic_exchange(&line->failed, true))
        libav_succeeded(error, verb, name);
    if (error < 0)
        stop(line);
    return error >= 0;
}

static bool take(pipeline *line, int queue, item *next)
{
    return !line->failed && av_thread_message_queue_recv(line->queues[queue], next, 0) >= 0;
}

static bool offer(pipeline *line, int queue, item *next)
{
    return av_thread_message_queue_send(line->queues[queue], next, AV_THREAD_MESSAGE_NONBLOCK) >= 0;
}

static void pass_on(pipeline *line, int queue, item *next)
{
    if (av_thread_message_queue_send(line->queues[queue], next, 0) < 0)
        free_item(next);
}

static void go_live(pipeline *line)
{
    line->live = true;
    let_interrupt_finish(true);
}

static void *read_packets(void *given)
{
    pipeline *const line = given;
    demuxer *const input = &line->input;
    pace watch = {};
    for (bool held_up = false; !line->failed;) {
        item next = {.packet = allocated(av_packet_alloc())};
        const int error = demuxer_read(input, next.packet);
        if (error < 0) {
            free_item(&next);
            break;
        }
        next.arrived = now();
        if (input->from->size < 0 && next.packet->stream_index == input->video->index) {
            if (keeps_pace(&watch, next.arrived, demuxer_latest_seconds(input), held_up))
                go_live(line);
            held_up = false;
        }
        if (!offer(line, PACKETS, &next)) {
            held_up = true;
            pass_on(line, PACKETS, &next);
        }
    }
    av_thread_message_queue_set_err_recv(line->queues[PACKETS], AVERROR_EOF);
    return nullptr;
}

static bool has_waited(const pipeline *line, const item *packet, double seconds)
{
    return line->live && !line->options->all_frames && now() - packet->arrived > seconds;
}

static int decode(pipeline *line, const item *packet)
{
    int error = decoder_send(&line->decoding, packet->packet);
    while (error >= 0 && !line->failed) {
        item next = {.frame = allocated(av_frame_alloc()), .number = line->next_number};
        error = decoder_receive(&line->decoding, next.frame);
        line->next_number += error >= 0;
        if (error < 0) {
            free_item(&next);
        } else if (!has_waited(line, packet, LATE)) {
            pass_on(line, DECODED, &next);
        } else if (!offer(line, DECODED, &next)) {
            line->dropped++;
            free_item(&next);
        }
    }
    return error == AVERROR(EAGAIN) || error == AVERROR_EOF ? 0 : error;
}

static void *decode_packets(void *given)
{
    pipeline *const line = given;
    const char *const name = line->input.from->name;
    bool skipping = false; /* to the next key frame */
    for (item next; take(line, PACKETS, &next); free_item(&next)) {
        if (next.packet->stream_index != line->input.video->index) {
            went_well(line, muxer_pass_through(&line->output, next.packet), "write",
                      line->output.name);
            continue;
        }
        const bool is_key = next.packet->flags & AV_PKT_FLAG_KEY;
        skipping = is_key ? has_waited(line, &next, 2 * HOPELESS)
                          : skipping || has_waited(line, &next, HOPELESS);
        skipping &= line->next_number > 0;
        line->dropped += skipping;
        line->next_number += skipping;
        if (!skipping)
            went_well(line, decode(line, &next), "read", name);
    }
    if (!line->failed)
        went_well(line, decode(line, &(item){.arrived = now()}), "read", name);
    av_thread_message_queue_set_err_recv(line->queues[DECODED], AVERROR_EOF);
    return nullptr;
}

static void *encode_frames(void *given)
{
    pipeline *const line = given;
    for (item next; take(line, RESULTS, &next); free_item(&next))
        went_well(line, encoder_write(&line->encoding, next.frame), "write", line->output.name);
    return nullptr;
}

static bool render(pipeline *line, const slot *held)
{
    const cvg_mat *const result = line->job->render(line->job->context, &held->current);
    if (!result ||
        (!held->current.turn && !encoder_open(&line->encoding, &line->output, &line->decoding,
                                              held->decoded, result, line->options)))
        return false;
    item next = {.frame = allocated(av_frame_alloc())};
    av_frame_copy_props(next.frame, held->decoded);
    encoder_describe(&line->encoding, next.frame);
    const bool made =
        succeeded(frame_of_pixels(result, &line->colour, next.frame), line->output.name);
    if (made)
        pass_on(line, RESULTS, &next);
    else
        free_item(&next);
    return made;
}

static bool examine(pipeline *line, slot *held, const item *next)
{
    const char *const name = line->input.from->name;
    av_frame_free(&held->decoded);
    held->decoded = next->frame;
    if (!succeeded(pixels_of_frame(next->frame, line->stream, &held->pixels), name))
        return false;
    held->current = (frame){name, next->number, line->turns++,
                            demuxer_seconds(&line->input, next->frame->pts), held->pixels.view};
    progress_show(next->number + 1, line->claimed, line->dropped, cvg_stream_device(line->stream));
    return !line->job->examine || line->job->examine(line->job->context, &held->current);
}

static void work(pipeline *line)
{
    const int ahead = line->output.file ? line->job->lookahead : 0;
    long rendered = 0;
    for (bool more = true; !line->failed && (more || rendered < line->turns);) {
        item next;
        more = more && take(line, DECODED, &next);
        if (more && !examine(line, &line->slots[line->turns % (ahead + 1)], &next))
            stop(line);
        if (line->failed || rendered + (more ? ahead : 0) >= line->turns)
            continue;
        if (line->output.file && !render(line, &line->slots[rendered % (ahead + 1)]))
            stop(line);
        rendered++;
    }
    av_thread_message_queue_set_err_recv(line->queues[RESULTS], AVERROR_EOF);
}

/* What may be live is read seconds ahead, to see its pace and to keep its sender going. */
static int packets_ahead(const demuxer *input)
{
    const AVCodecParameters *const video = input->video->codecpar;
    const int raw_bytes = av_image_get_buffer_size(video->format, video->width, video->height, 1);
    const bool is_raw =
        video->codec_id == AV_CODEC_ID_RAWVIDEO || video->codec_id == AV_CODEC_ID_WRAPPED_AVFRAME;
    if (input->from->size >= 0)
        return 8;
    return CLAMP((320 << 20) / MAX(is_raw ? raw_bytes : raw_bytes / 10, 1), 8, 600);
}

static void run_threads(pipeline *line)
{
    for (int i = 0; i < QUEUES; i++) {
        const int length = i == PACKETS ? packets_ahead(&line->input) : QUEUED_FRAMES;
        av_thread_message_queue_alloc(&line->queues[i], length, sizeof(item));
        av_thread_message_queue_set_free_func(allocated(line->queues[i]), free_item);
    }
    GThread *const threads[] = {g_thread_new("read", read_packets, line),
                                g_thread_new("decode", decode_packets, line),
                                g_thread_new("encode", encode_frames, line)};
    work(line);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        g_thread_join(threads[i]);
    for (int i = 0; i < QUEUES; i++)
        av_thread_message_queue_free(&line->queues[i]);
}

/* What a live source loses cannot be had by trying again, so there it is only told. */
static bool is_worth_keeping(const pipeline *line)
{
    const char *const name = line->input.from->name;
    const long damaged = MAX(line->decoding.damaged_frames, line->decoding.patched_frames);
    if (line->dropped)
        complain("%s: dropped %ld late frames of %ld", name, (long)line->dropped,
                 line->next_number);
    if (interrupt_signal())
        complain("interrupted after %ld frames of %s", line->next_number, name);
    const bool ended = demuxer_read_it_all(&line->input);
    const bool whole =
        ended && (!damaged || complain("%s is damaged or cut short: %ld of its frames "
                                       "could not be decoded whole",
                                       name, damaged));
    if (!line->turns)
        return complain("cannot read %s: it has no frame that can be decoded", name);
    return whole || line->live || line->options->partial ||
           complain("give --partial to accept the frames that are there");
}

bool run_pipeline(source *from, const char *output, const media_options *options,
                  const frame_job *job, cvg_stream *stream)
{
    g_autofree pipeline *line = g_new0(pipeline, 1);
    line->options = options;
    line->job = job;
    line->stream = stream;
    bool well = demuxer_open(&line->input, from, options) &&
                decoder_open(&line->decoding, &line->input, cvg_stream_device(stream),
                             QUEUED_FRAMES + SLOTS + 1) &&
                (!output || muxer_open(&line->output, output, &line->input, options));
    if (well) {
        let_interrupt_finish(options->partial);
        if (options->live || from->is_camera)
            go_live(line);
        line->claimed = demuxer_frame_count(&line->input);
        run_threads(line);
        well = !line->failed && is_worth_keeping(line);
    }
    if (well && output)
        well = libav_succeeded(encoder_write(&line->encoding, nullptr), "write", output) &&
               libav_succeeded(muxer_finish(&line->output), "write", output);
    let_interrupt_finish(false);
    for (slot *held = line->slots; held < line->slots + SLOTS; held++) {
        av_frame_free(&held->decoded);
        frame_pixels_release(&held->pixels);
    }
    cvg_mat_release(&line->colour.mat);
    encoder_close(&line->encoding);
    muxer_close(&line->output);
    decoder_close(&line->decoding);
    demuxer_close(&line->input);
    return well;
}
