#include "media.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <memory>

#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>

#include <cvgpu/opencv.hpp>

#include "output_file.h"

struct media_reader {
    std::string path;
    cv::VideoCapture video;
    cv::Mat first_frame;
    bool avi = false;
    long frames_read = 0;
    double periods_read = 0; // more than the frames, if the recorder dropped some
};

struct media_writer {
    const output_file *file = nullptr;
    std::string extension; // in lower case
    double rate = 0;       // 0 for a picture
    cv::VideoWriter video;
    long frames_written = 0;
};

namespace
{

template <typename Work>
bool attempt(const char *verb, const char *path, Work work)
{
    try {
        return work();
    } catch (const cv::Exception &error) {
        return complain("cannot %s %s: %s", verb, path, error.err.c_str());
    } catch (const std::exception &error) {
        return complain("cannot %s %s: %s", verb, path, error.what());
    }
}

// GStreamer would read a name as a pipeline, and the image-sequence backend as a pattern.
bool open_video(cv::VideoCapture &video, const std::string &path)
{
    const std::string absolute = std::filesystem::absolute(path);
    return video.open(absolute, cv::CAP_FFMPEG) || video.open(absolute, cv::CAP_OPENCV_MJPEG);
}

// Without decoding them.
long count_stored_frames(const std::string &path)
{
    cv::VideoCapture video;
    long frames = 0;
    if (open_video(video, path))
        video.set(cv::CAP_PROP_FORMAT, -1);
    while (video.grab())
        frames++;
    return frames;
}

bool read_video_frame(media_reader &reader, cv::Mat &frame)
{
    if (!reader.video.read(frame))
        return false;
    const double seconds = reader.video.get(cv::CAP_PROP_POS_MSEC) / 1000;
    // OpenCV's own Motion JPEG reader gives the time of a frame's end, and drops no frame.
    const bool timed = reader.video.get(cv::CAP_PROP_BACKEND) == int{cv::CAP_FFMPEG};
    reader.periods_read =
        std::max(reader.periods_read, timed ? seconds * reader.video.get(cv::CAP_PROP_FPS) : 0) + 1;
    return true;
}

bool open_input(media_reader &reader)
{
    const char *const path = reader.path.c_str();
    // OpenCV opens it several times, and a pipe would then block or lose its start.
    if (std::filesystem::is_other(reader.path))
        throw std::runtime_error("it is not a regular file");
    std::ifstream file(reader.path, std::ios::binary);
    const int first_byte = file.get();
    if (first_byte == EOF)
        throw std::runtime_error(file.eof() ? "it is empty" : std::strerror(errno));
    if (cv::haveImageReader(path)) {
        // IMREAD_UNCHANGED keeps alpha but ignores a camera's orientation. JPEG has no alpha.
        const bool jpeg = first_byte == 0xFF;
        reader.first_frame = cv::imread(path, jpeg ? cv::IMREAD_ANYCOLOR : cv::IMREAD_UNCHANGED);
        return !reader.first_frame.empty() ||
               complain("cannot read %s: the picture is damaged", path);
    }
    reader.avi = first_byte == 'R'; // of RIFF
    return (open_video(reader.video, path) && read_video_frame(reader, reader.first_frame)) ||
           complain(
               "cannot read %s: it is cut short, or not a picture or video that OpenCV decodes",
               path);
}

// FFmpeg has more, but some of those, such as .m3u8, write further files of their own.
bool is_video_extension(const std::string &extension)
{
    const auto known = {".avi", ".mp4", ".m4v", ".mov", ".mkv", ".wmv", ".mpg", ".ts"};
    return std::find(known.begin(), known.end(), extension) != known.end();
}

// imencode would saturate deeper pixels to 8 bits without a word.
void check_format_holds_depth(const std::string &extension, const cv::Mat &pixels)
{
    std::vector<uchar> bytes;
    if (pixels.depth() != CV_8U &&
        (!cv::imencode(extension, cv::Mat::zeros(64, 64, pixels.type()), bytes) ||
         cv::imdecode(bytes, cv::IMREAD_UNCHANGED).depth() != pixels.depth()))
        throw std::runtime_error("the format cannot hold the input's depth; try .png or .tiff");
}

bool start_video(media_writer &writer, const cv::Mat &frame)
{
    const bool is_avi = writer.extension == ".avi";
    const int codec = is_avi ? cv::VideoWriter::fourcc('M', 'J', 'P', 'G')
                             : cv::VideoWriter::fourcc('m', 'p', '4', 'v');
    // FFmpeg's encoders would drop an odd last row or column.
    const bool odd = frame.cols % 2 || frame.rows % 2;
    if (odd && !is_avi)
        return complain("cannot write %s: only .avi holds frames of %dx%d", writer.file->name,
                        frame.cols, frame.rows);
    const char *const path = writer.file->writing;
    return (!odd && writer.video.open(path, cv::CAP_FFMPEG, codec, writer.rate, frame.size())) ||
           (is_avi &&
            writer.video.open(path, cv::CAP_OPENCV_MJPEG, codec, writer.rate, frame.size())) ||
           complain("cannot write %s: OpenCV has no such video format; try .avi",
                    writer.file->name);
}

// VideoWriter reports no errors. A disk that was full for a while shows in the number of frames.
bool video_is_whole(media_writer &writer)
{
    writer.video.release();
    if (!output_has_room(writer.file))
        return false;
    const long frames = count_stored_frames(writer.file->writing);
    return frames == writer.frames_written ||
           complain("cannot write %s: only %ld of %ld frames reached the disk", writer.file->name,
                    frames, writer.frames_written);
}

} // namespace

media_reader *media_open(const char *path)
{
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    std::unique_ptr<media_reader> reader;
    const bool opened = attempt("read", path, [&] {
        reader = std::make_unique<media_reader>();
        reader->path = path;
        return open_input(*reader);
    });
    return opened ? reader.release() : nullptr;
}

bool media_is_video(const media_reader *reader)
{
    return reader->video.isOpened();
}

long media_frame_count(const media_reader *reader)
{
    return media_is_video(reader)
               ? cv::saturate_cast<int>(reader->video.get(cv::CAP_PROP_FRAME_COUNT))
               : 1;
}

bool media_read(media_reader *reader, cvg_mat *frame)
{
    return attempt("read", reader->path.c_str(), [&] {
        cv::Mat pixels = frame->data ? cv::cvgpu::toMat(*frame) : cv::Mat();
        cvg_mat_release(frame);
        if (!reader->frames_read)
            pixels = std::move(reader->first_frame);
        else if (!media_is_video(reader) || !read_video_frame(*reader, pixels))
            return true;
        reader->frames_read++;
        *frame = cv::cvgpu::share(pixels);
        return true;
    });
}

bool media_read_it_all(const media_reader *reader)
{
    const char *const path = reader->path.c_str();
    return !media_is_video(reader) || attempt("read", path, [&] {
        const long claimed = media_frame_count(reader);
        // AVI counts its frames. Elsewhere the count may come from the length of the sound, which
        // runs a little longer, or include frames that an editor has hidden.
        const double slack = reader->avi ? 0.5 : 1 + reader->video.get(cv::CAP_PROP_FPS) / 2;
        return reader->periods_read + slack >= claimed ||
               (!reader->avi && count_stored_frames(path) >= claimed) ||
               complain("%s ends early: it says it has %ld frames, and %ld could be read", path,
                        claimed, reader->frames_read);
    });
}

void media_close(media_reader *reader)
{
    delete reader;
}

media_writer *media_create(const char *path, const media_reader *source)
{
    std::unique_ptr<media_writer> writer;
    const bool created = attempt("write", path, [&] {
        writer = std::make_unique<media_writer>();
        for (const unsigned char letter : std::filesystem::path(path).extension().string())
            writer->extension += static_cast<char>(std::tolower(letter));
        const bool video = media_is_video(source);
        if (video ? !is_video_extension(writer->extension)
                  : !cv::haveImageWriter(writer->extension))
            return complain(
                "cannot write %s: the input is a %s", path,
                video ? "video, so name an .avi, .mp4, .m4v, .mov, .mkv, .wmv, .mpg or .ts"
                      : "picture, so name one, such as out.png");
        if (video) {
            const double rate = source->video.get(cv::CAP_PROP_FPS);
            writer->rate = rate > 0 ? rate : 25;
        }
        writer->file = output_begin(path);
        return writer->file && (!video || writer->file->temporary ||
                                complain("cannot write %s: a video needs a regular file", path));
    });
    return created ? writer.release() : nullptr;
}

bool media_write(media_writer *writer, const cvg_mat *frame)
{
    return attempt("write", writer->file->name, [&] {
        const cv::Mat pixels = cv::cvgpu::toMat(*frame);
        if (writer->rate == 0) {
            std::vector<uchar> bytes;
            check_format_holds_depth(writer->extension, pixels);
            if (!cv::imencode(writer->extension, pixels, bytes))
                throw std::runtime_error("the format cannot hold this picture");
            return output_write(writer->file, "", 0, bytes.data(), bytes.size());
        }
        if (!writer->frames_written++ && !start_video(*writer, pixels))
            return false;
        cv::Mat colour = pixels;
        if (pixels.channels() == 1) // the writer drops a grey frame
            cv::cvtColor(pixels, colour, cv::COLOR_GRAY2BGR);
        writer->video.write(colour);
        return true;
    });
}

bool media_finish(media_writer *writer, bool complete)
{
    if (!writer)
        return complete;
    const std::unique_ptr<media_writer> owner(writer);
    return complete && (writer->rate == 0 || attempt("write", writer->file->name,
                                                     [&] { return video_is_whole(*writer); }));
}

bool media_canvas(const cvg_mat *frame, double zoom, double brightness, cvg_mat *canvas)
{
    return attempt("draw", "the picture", [&] {
        cv::Mat pixels = cv::cvgpu::toMat(*frame);
        if (zoom != 1)
            cv::resize(pixels, pixels, {}, zoom, zoom);
        if (pixels.channels() != 3)
            cv::cvtColor(pixels, pixels,
                         pixels.channels() == 1 ? cv::COLOR_GRAY2BGR : cv::COLOR_BGRA2BGR);
        if (brightness != 1)
            pixels *= brightness;
        *canvas = cv::cvgpu::share(pixels);
        return true;
    });
}

void media_draw_box(const cvg_mat *canvas, cvg_rect box)
{
    cv::rectangle(cv::cvgpu::toMat(*canvas), cv::Rect(box.x, box.y, box.width, box.height),
                  {0, 255, 0}, 2);
}

void media_draw_stroke(const cvg_mat *canvas, double x, double y, double dx, double dy)
{
    const int fraction_bits = 4;
    const cv::Point2d centre(x, y);
    const cv::Point2d half(dx, dy);
    cv::line(cv::cvgpu::toMat(*canvas), (centre - half) * (1 << fraction_bits),
             (centre + half) * (1 << fraction_bits), {160, 255, 255}, 1, cv::LINE_AA,
             fraction_bits);
}
