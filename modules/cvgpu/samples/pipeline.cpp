// cvgpu's three jobs inside a cv::cuda pipeline: on its GpuMats and on its stream, with no copies.
//   example_cvgpu_pipeline PICTURE CASCADE.xml
#include <cstdio>
#include <stdexcept>

#include <opencv2/cudaimgproc.hpp>
#include <opencv2/cvgpu.hpp>
#include <opencv2/imgcodecs.hpp>

static void run(const char *picture_path, const char *cascade_path)
{
    const cv::Mat picture = cv::imread(picture_path);
    if (picture.empty())
        throw std::runtime_error("cannot read the picture");

    // Made once, and used for every frame.
    const auto blur = cv::cvgpu::createGaussianFilter(CV_8UC3, -1, {5, 5}, 0);
    const auto hog = cv::cvgpu::HOG::create();
    const auto cascade = cv::cvgpu::CascadeClassifier::create(cascade_path);
    cv::cvgpu::Detections found;
    cv::cuda::Stream stream;
    cv::cuda::GpuMat bgr, smooth, grey, blocks;

    // The frame's work, which is only queued.
    bgr.upload(picture, stream);
    blur->apply(bgr, smooth, stream);
    cv::cuda::cvtColor(smooth, grey, cv::COLOR_BGR2GRAY, 0, stream);
    hog->computeBlocks(grey, blocks, stream);
    cascade->detectMultiScaleAsync(grey, found, stream);

    std::vector<cv::Rect> faces;
    std::vector<int> windows;
    found.fetch(faces, nullptr, &windows);
    std::printf("HOG blocks: %d rows of %d floats\n", blocks.rows, blocks.cols);
    for (size_t i = 0; i < faces.size(); i++)
        std::printf("face: %dx%d at (%d, %d), from %d windows\n", faces[i].width, faces[i].height,
                    faces[i].x, faces[i].y, windows[i]);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        std::fprintf(stderr, "usage: %s PICTURE CASCADE.xml\n", argv[0]);
        return 2;
    }
    try {
        run(argv[1], argv[2]);
        return 0;
    } catch (const std::exception &error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
