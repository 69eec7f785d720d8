#include "cli/video/libav.h"

#include <libavdevice/avdevice.h>
#include <stdatomic.h>

static thread_local char logged[256];

static void keep_errors(void *object, int level, const char *format, va_list values)
{
    const AVClass *const kind = object ? *(const AVClass **)object : nullptr;
    if (kind && kind == avcodec_get_class() && ((AVCodecContext *)object)->opaque &&
        g_str_has_prefix(format, "concealing"))
        ++*(atomic_long *)((AVCodecContext *)object)->opaque;
    if ((level & 0xFF) > AV_LOG_ERROR)
        return;
    vsnprintf(logged, sizeof logged, format, values);
    g_strchomp(logged);
    if (!kind || kind != avformat_get_class())
        return;
    const AVFormatContext *const demuxer = object;
    if (demuxer->opaque && demuxer->pb && demuxer->pb->eof_reached)
        *(bool *)demuxer->opaque = true;
}

void libav_start(void)
{
    av_log_set_callback(keep_errors);
    avdevice_register_all();
}

void libav_forget_log(void)
{
    *logged = '\0';
}

bool libav_succeeded(int error, const char *verb, const char *name)
{
    if (error >= 0)
        return true;
    /* These codes say little. Other messages may hold a URL with its password. */
    const bool vague =
        error == AVERROR(EINVAL) || error == AVERROR(EIO) || error == AVERROR_EXTERNAL;
    return complain("cannot %s %s: %s", verb, name,
                    vague && *logged && !strstr(logged, "://") ? logged : av_err2str(error));
}

bool libav_read_options(const char *text, option_id id, AVDictionary **options)
{
    return !text || av_dict_parse_string(options, text, "=", ":", 0) >= 0 ||
           !wrong_usage("--%s is '%s', not KEY=VALUE:KEY=VALUE", option_name(id), text);
}

bool libav_took_options(const AVDictionary *left, const AVDictionary *users, option_id id)
{
    for (AVDictionaryEntry *each = nullptr;
         (each = av_dict_get(users, "", each, AV_DICT_IGNORE_SUFFIX));)
        if (av_dict_get(left, each->key, nullptr, 0))
            return complain("--%s has '%s', which FFmpeg does not know here", option_name(id),
                            each->key);
    return true;
}

void libav_guard_network(AVDictionary **settings, const char *url)
{
    av_dict_set(settings, "tls_verify", "1", AV_DICT_DONT_OVERWRITE);
    av_dict_set(settings, g_str_has_prefix(url, "rtsp") ? "timeout" : "rw_timeout", "15000000",
                AV_DICT_DONT_OVERWRITE);
}

void libav_free_bytes(AVIOContext **bytes)
{
    if (*bytes)
        av_free((*bytes)->buffer);
    avio_context_free(bytes);
}

void *allocated(void *memory)
{
    if (!memory)
        g_error("out of memory");
    return memory;
}
