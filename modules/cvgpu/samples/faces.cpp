// The three jobs on Mats, with any OpenCV. They run on the GPU if there is one.
//   example_cvgpu_faces PICTURE CASCADE.xml
#include <cstdio>

#include <opencv2/cvgpu.hpp>
#include <opencv2/imgcodecs.hpp>

int main(int argc, char **argv)
try {
    if (argc != 3) {
        std::fprintf(stderr, "usage: %s PICTURE CASCADE.xml\n", argv[0]);
        return 2;
    }
    cv::Mat picture = cv::imread(argv[1]);
    if (picture.empty()) {
        std::fprintf(stderr, "cannot read the picture %s\n", argv[1]);
        return 1;
    }

    cv::cvgpu::createGaussianFilter(picture.type(), -1, {3, 3}, 0)->apply(picture, picture);

    const auto hog = cv::cvgpu::HOG::create();
    cv::Mat blocks;
    hog->computeBlocks(picture, blocks);
    std::printf("HOG blocks: %d rows of %zu\n", blocks.rows,
                blocks.cols / hog->getBlockHistogramSize());

    const auto cascade = cv::cvgpu::CascadeClassifier::create(argv[2]);
    cascade->setMinObjectSize({60, 60});
    std::vector<cv::Rect> faces;
    cascade->detectMultiScale(picture, faces);
    for (const cv::Rect &face : faces)
        std::printf("face: %dx%d at (%d, %d)\n", face.width, face.height, face.x, face.y);
    return 0;
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
