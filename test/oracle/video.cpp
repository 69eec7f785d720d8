#include "oracle/video.h"

#include <opencv2/videoio.hpp>
#include <opencv2/videoio/registry.hpp>

#include <cvgpu/opencv.hpp>

cvg_mat video_frame(const char *path, int index)
{
    cv::VideoCapture video(path, cv::CAP_OPENCV_MJPEG);
    while (index--)
        video.grab();
    cv::Mat frame;
    return video.read(frame) ? cv::cvgpu::share(frame) : cvg_mat{};
}

bool opencv_has_ffmpeg(void)
{
    return cv::videoio_registry::hasBackend(cv::CAP_FFMPEG);
}
