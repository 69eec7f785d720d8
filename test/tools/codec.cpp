// OpenCV's Motion JPEG codec with nothing between decoding and encoding, for perf/command.
//
// cvgpu-perf-codec make PICTURE OUT.avi WIDTH HEIGHT FRAMES: a pan across the picture.
// cvgpu-perf-codec time IN.avi OUT.avi: copies, and prints the milliseconds that a frame takes to
// decode and to encode.
#include <cstdio>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/videoio.hpp>
#include <opencv2/videoio/registry.hpp>

namespace
{

// The command's choice.
int backend()
{
    return cv::videoio_registry::hasBackend(cv::CAP_FFMPEG) ? cv::CAP_FFMPEG : cv::CAP_OPENCV_MJPEG;
}

cv::VideoWriter start_video(const std::string &path, cv::Size size)
{
    cv::VideoWriter video(path, backend(), cv::VideoWriter::fourcc('M', 'J', 'P', 'G'), 25, size);
    if (!video.isOpened())
        throw std::runtime_error("cannot write " + path);
    return video;
}

void make_video(const std::string &picture, const std::string &path, cv::Size size, int frames)
{
    cv::Mat wide;
    cv::copyMakeBorder(cv::imread(picture), wide, 0, 0, 0, frames, cv::BORDER_WRAP);
    cv::VideoWriter video = start_video(path, size);
    for (int x = 0; x < frames; x++)
        video.write(wide(cv::Rect({x, 0}, size)).clone());
}

void time_copy(const std::string &from, const std::string &to)
{
    cv::VideoCapture input(from, backend());
    cv::Mat frame;
    if (!input.read(frame))
        throw std::runtime_error("cannot read " + from);
    cv::VideoWriter output = start_video(to, frame.size());
    cv::TickMeter decoding;
    cv::TickMeter encoding;
    while (!frame.empty()) {
        encoding.start();
        output.write(frame);
        encoding.stop();
        decoding.start();
        input.read(frame);
        decoding.stop();
    }
    const auto frames = static_cast<double>(encoding.getCounter());
    std::printf("%.3f %.3f\n", decoding.getTimeMilli() / (frames - 1),
                encoding.getTimeMilli() / frames);
}

} // namespace

int main(int argc, char **argv)
{
    try {
        const std::vector<std::string> words(argv, argv + argc);
        if (argc == 7 && words[1] == "make")
            make_video(words[2], words[3], {std::stoi(words[4]), std::stoi(words[5])},
                       std::stoi(words[6]));
        else if (argc == 4 && words[1] == "time")
            time_copy(words[2], words[3]);
        else
            throw std::runtime_error("this program is for perf/command");
        return 0;
    } catch (const std::exception &error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
