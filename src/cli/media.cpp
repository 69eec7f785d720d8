#include "media.h"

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
    cv::Mat frame;
    long frames_read = 0;
};

struct media_writer {
    output_file file;
    std::string extension;
    double rate = 0; // 0 for a picture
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

bool open_input(media_reader &reader)
{
    const char *const path = reader.path.c_str();
    std::ifstream file(reader.path, std::ios::binary);
    const int first_byte = file.get();
    if (first_byte == EOF)
        throw std::runtime_error(file.eof() ? "it is empty" : std::strerror(errno));
    if (cv::haveImageReader(path)) {
        // IMREAD_UNCHANGED keeps alpha but ignores a camera's orientation. JPEG has no alpha.
        const bool jpeg = first_byte == 0xFF;
        reader.frame = cv::imread(path, jpeg ? cv::IMREAD_ANYCOLOR : cv::IMREAD_UNCHANGED);
        return !reader.frame.empty() || complain("cannot read %s: the picture is damaged", path);
    }
    return (open_video(reader.video, path) && reader.video.read(reader.frame)) ||
           complain("cannot read %s: it is not a picture or video that OpenCV decodes", path);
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
    const bool is_avi = writer.extension == ".avi" || writer.extension == ".AVI";
    const int codec = is_avi ? cv::VideoWriter::fourcc('M', 'J', 'P', 'G')
                             : cv::VideoWriter::fourcc('m', 'p', '4', 'v');
    // FFmpeg's encoders would drop an odd last row or column.
    const bool odd = frame.cols % 2 || frame.rows % 2;
    if (odd && !is_avi)
        return complain("cannot write %s: only .avi holds frames of %dx%d", writer.file.name,
                        frame.cols, frame.rows);
    const char *const path = writer.file.writing;
    return (!odd && writer.video.open(path, cv::CAP_FFMPEG, codec, writer.rate, frame.size())) ||
           (is_avi &&
            writer.video.open(path, cv::CAP_OPENCV_MJPEG, codec, writer.rate, frame.size())) ||
           complain("cannot write %s: OpenCV has no such video format; try .avi", writer.file.name);
}

// VideoWriter reports no errors, so a full disk shows only when the file is read back.
bool video_is_whole(media_writer &writer)
{
    writer.video.release();
    cv::VideoCapture written;
    long frames = 0;
    if (open_video(written, writer.file.writing))
        while (written.grab())
            frames++;
    return frames == writer.frames_written ||
           complain("cannot write %s: only %ld of %ld frames reached the disk", writer.file.name,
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
        if (reader->frames_read++ && !(media_is_video(reader) && reader->video.read(reader->frame)))
            reader->frame.release();
        *frame = cv::cvgpu::view(reader->frame);
        return true;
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
        writer->extension = std::filesystem::path(path).extension();
        const bool video = media_is_video(source);
        if (video == cv::haveImageWriter(writer->extension))
            return complain("cannot write %s: the input is a %s", path,
                            video ? "video, so name one, such as out.avi"
                                  : "picture, so name one, such as out.png");
        if (video) {
            const double rate = source->video.get(cv::CAP_PROP_FPS);
            writer->rate = rate > 0 ? rate : 25;
        }
        return output_begin(&writer->file, path, source->path.c_str());
    });
    return created ? writer.release() : nullptr;
}

bool media_write(media_writer *writer, const cvg_mat *frame)
{
    return attempt("write", writer->file.name, [&] {
        const cv::Mat pixels = cv::cvgpu::toMat(*frame);
        if (writer->rate == 0) {
            std::vector<uchar> bytes;
            check_format_holds_depth(writer->extension, pixels);
            if (!cv::imencode(writer->extension, pixels, bytes))
                throw std::runtime_error("the format cannot hold this picture");
            return output_write(&writer->file, "", 0, bytes.data(), bytes.size());
        }
        if (!writer->frames_written++ && !start_video(*writer, pixels))
            return false;
        writer->video.write(pixels);
        return true;
    });
}

bool media_finish(media_writer *writer, bool whole)
{
    if (!writer)
        return whole;
    const std::unique_ptr<media_writer> owner(writer);
    if (whole && writer->rate > 0)
        whole = attempt("write", writer->file.name, [&] { return video_is_whole(*writer); });
    return output_end(&writer->file, whole);
}

bool media_canvas(const cvg_mat *frame, double zoom, double brightness, cvg_mat *canvas)
{
    return attempt("draw", "the picture", [&] {
        cv::Mat pixels;
        cv::resize(cv::cvgpu::toMat(*frame), pixels, {}, zoom, zoom);
        if (pixels.channels() != 3)
            cv::cvtColor(pixels, pixels,
                         pixels.channels() == 1 ? cv::COLOR_GRAY2BGR : cv::COLOR_BGRA2BGR);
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
