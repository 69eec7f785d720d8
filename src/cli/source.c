#define _GNU_SOURCE /* for memmem */
#include "cli/source.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "cli/interrupt.h"
#include "cli/output_file.h"
#include "cli/picture_reader.h"
#include "cli/video/libav.h"

constexpr size_t SNIFFED_BYTES = 2048;
constexpr size_t MOST_PICTURE_BYTES = INT32_MAX - AVPROBE_PADDING_SIZE;
constexpr unsigned VIDEO4LINUX_MAJOR = 81;

bool is_url(const char *path)
{
    return g_regex_match_simple("^[a-z][a-z0-9+]*://", path, 0, 0) && access(path, F_OK);
}

bool source_is_stopped(const source *from)
{
    return from->cancelled || interrupt_signal();
}

static ssize_t read_more(const source *from, void *bytes, size_t room)
{
    if (from->download) {
        const int count = avio_read_partial(from->download, bytes, (int)room);
        errno = EIO;
        return count == AVERROR_EOF ? 0 : MAX(count, -1);
    }
    while (poll(&(struct pollfd){from->descriptor, POLLIN, 0}, 1, 100) <= 0)
        if (source_is_stopped(from))
            return 0;
    return read(from->descriptor, bytes, room);
}

ssize_t source_read(source *from, void *bytes, size_t room)
{
    const size_t count = MIN(room, from->head->len - from->head_served);
    if (!count)
        return read_more(from, bytes, room);
    memcpy(bytes, from->head->data + from->head_served, count);
    from->head_served += count;
    return (ssize_t)count;
}

int64_t source_seek(source *from, int64_t offset, int whence)
{
    if (whence == SEEK_CUR)
        offset -= (int64_t)(from->head->len - from->head_served);
    from->head_served = from->head->len;
    return lseek(from->descriptor, offset, whence);
}

/* The number of new bytes, or -1 after complaining. FFmpeg's probes want zeros after them. */
static ssize_t extend_head(source *from)
{
    static const uint8_t zeros[AVPROBE_PADDING_SIZE];
    uint8_t bytes[1 << 16];
    const ssize_t count = read_more(from, bytes, sizeof bytes);
    if (count < 0 || from->head->len + (size_t)count > MOST_PICTURE_BYTES) {
        complain("cannot read %s: %s", from->name,
                 count < 0 ? strerror(errno) : "a picture's file may have at most 2 GiB");
        return -1;
    }
    g_byte_array_append(from->head, bytes, count);
    g_byte_array_append(from->head, zeros, sizeof zeros);
    g_byte_array_set_size(from->head, from->head->len - sizeof zeros);
    return count;
}

static const char *ffmpegs_guess(const source *from)
{
    const AVProbeData data = {"", from->head->data, (int)MIN(from->head->len, 1 << 20), nullptr};
    const AVInputFormat *const format = av_probe_input_format(&data, true);
    return format ? format->name : "";
}

/* Motion JPEG, and pictures that a program writes one after another, repeat their first bytes. In
 * JPEG that counts only after an end mark, since a thumbnail begins in the same way. */
static bool begins_again(const GByteArray *head, size_t new_bytes)
{
    uint8_t mark[14] = {0xFF, 0xD9};
    memcpy(mark + 2, head->data, sizeof mark - 2);
    const size_t skipped = head->data[0] == 0xFF ? 0 : 2;
    const size_t start = head->len - MIN(new_bytes + sizeof mark, head->len - 1);
    return memmem(head->data + start, head->len - start, mark + skipped, sizeof mark - skipped);
}

/* Neither library misses it. */
static bool has_gifs_end(const GByteArray *bytes)
{
    const size_t tail = MIN(bytes->len, 16);
    return memmem(bytes->data + bytes->len - tail, tail, "\0;", 2);
}

/* As a phone's MP4 has, which therefore cannot be read as it comes through a pipe. */
static bool has_its_index_last(const source *from, const char *guess)
{
    return from->size < 0 && av_match_name("mov", guess) &&
           !memmem(from->head->data, MIN(from->head->len, 256), "moov", 4);
}

static bool spool(source *from)
{
    const int copy = open(g_get_tmp_dir(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    uint8_t bytes[1 << 16];
    ssize_t count = copy < 0 ? -1 : 1;
    off_t size = 0;
    for (; count > 0 && (count = source_read(from, bytes, sizeof bytes)) > 0; size += count)
        count = write_whole(copy, bytes, count) ? count : -1;
    if (count < 0)
        complain("cannot copy %s into %s: %s", from->name, g_get_tmp_dir(), strerror(errno));
    if (from->descriptor >= 0)
        close(from->descriptor);
    from->descriptor = copy;
    from->size = size;
    return !count && !lseek(copy, 0, SEEK_SET);
}

static bool tell_kind(source *from)
{
    ssize_t count = 1;
    while (count > 0 && from->head->len < SNIFFED_BYTES)
        count = extend_head(from);
    if (count < 0 || !from->head->len)
        return count == 0 && complain("cannot read %s: it is empty", from->name);
    const char *const guess = ffmpegs_guess(from);
    const bool may_repeat =
        av_match_name(guess, "jpeg_pipe,mjpeg,png_pipe,bmp_pipe,ppm_pipe,pgm_pipe");
    if (!libvips_knows(from) && !g_str_has_suffix(guess, "_pipe"))
        return !has_its_index_last(from, guess) || spool(from);
    for (count = from->head->len; count > 0; count = extend_head(from))
        if (may_repeat && begins_again(from->head, count))
            return true;
    if (!strcmp(guess, "gif") && !has_gifs_end(from->head))
        return complain("cannot read %s: it is cut short", from->name);
    from->loader = libvips_loader(from);
    const bool is_animation =
        !strcmp(ffmpegs_guess(from), "apng") || (!strcmp(guess, "gif") && picture_pages(from) > 1);
    from->is_picture = !is_animation;
    return count == 0;
}

#define PICTURE_ON_THE_WEB "^https?:[^?]*\\.(jpe?g|png|webp|tiff?|gif|bmp|heic|avif|jp2|jxl)(\\?|$)"

/* If it is a video after all, FFmpeg opens it again. */
static bool download(source *from, const media_options *options)
{
    AVDictionary *settings = nullptr;
    av_dict_copy(&settings, options->input_options, 0);
    libav_guard_network(&settings, from->path);
    const int error = avio_open2(&from->download, from->path, AVIO_FLAG_READ, nullptr, &settings);
    const bool told = libav_succeeded(error, "read", from->name) && tell_kind(from);
    av_dict_free(&settings);
    avio_closep(&from->download);
    return told;
}

bool source_open(source *from, const char *path, const media_options *options)
{
    *from = (source){.path = path, .descriptor = -1, .size = -1, .head = g_byte_array_new()};
    from->is_remote = is_url(path);
    g_autoptr(GRegex) password = g_regex_new("^([^/]*//[^/:@]*):[^/]*@", 0, 0, nullptr);
    g_autofree char *text = g_utf8_make_valid(path, -1);
    from->name = from->is_remote ? g_regex_replace(password, text, -1, 0, "\\1@", 0, nullptr)
                                 : g_strdup(path);
    struct stat file;
    from->is_camera =
        !stat(path, &file) && S_ISCHR(file.st_mode) && major(file.st_rdev) == VIDEO4LINUX_MAJOR;
    if (!options->input_format && from->is_remote &&
        g_regex_match_simple(PICTURE_ON_THE_WEB, text, G_REGEX_CASELESS, 0))
        return download(from, options);
    if (from->is_remote || from->is_camera || reads_no_file(options))
        return true;
    from->descriptor =
        is_standard_stream(path) ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (from->descriptor < 0 || fstat(from->descriptor, &file))
        return complain("cannot read %s: %s", path, strerror(errno));
    if (S_ISREG(file.st_mode) && !lseek(from->descriptor, 0, SEEK_CUR))
        from->size = file.st_size;
    return options->input_format || tell_kind(from);
}

void source_close(source *from)
{
    if (from->descriptor >= 0)
        close(from->descriptor);
    g_byte_array_unref(from->head);
    g_free(from->name);
}
