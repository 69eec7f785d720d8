#include "oracle/video.h"

#include <opencv2/videoio.hpp>

#include <cvgpu/opencv.hpp>

cvg_mat video_frame(const char *path, int index)
{
    cv::VideoCapture video(path, cv::CAP_OPENCV_MJPEG);
    while (index--)
        video.grab();
    cv::Mat frame;
    video.read(frame);
    return cv::cvgpu::share(frame);
}
