// cvgpu's three jobs inside a cv::cuda pipeline: on its GpuMats and on its stream, with no copies.
//   example_cvgpu_pipeline PICTURE CASCADE.xml
#include <cstdio>
#include <memory>
#include <stdexcept>

#include <opencv2/cudaimgproc.hpp>
#include <opencv2/cvgpu.hpp>
#include <opencv2/imgcodecs.hpp>

namespace
{

void check(cvg_status status)
{
    if (status != CVG_OK)
        throw std::runtime_error(cvg_last_error());
}

// Calls a cvg_*_create function, whose last argument is the handle, and owns the result.
template <typename T, typename Create, typename... Arguments>
std::shared_ptr<T> own(void (*destroy)(T *), Create create, Arguments... arguments)
{
    T *handle = nullptr;
    check(create(arguments..., &handle));
    return std::shared_ptr<T>(handle, destroy);
}

void run(const char *picture_path, const char *cascade_path)
{
    const cv::Mat picture = cv::imread(picture_path);
    if (picture.empty())
        throw std::runtime_error("cannot read the picture");

    // The pipeline as it was.
    cv::cuda::Stream cuda_stream;
    cv::cuda::GpuMat bgr;
    cv::cuda::GpuMat bgra;
    cv::cuda::GpuMat smooth(picture.size(), CV_8UC4);
    cv::cuda::GpuMat grey(picture.size(), CV_8UC1);
    bgr.upload(picture, cuda_stream);
    cv::cuda::cvtColor(bgr, bgra, cv::COLOR_BGR2BGRA, 0, cuda_stream);

    // Made once, and used for every frame.
    cvg_filter_params colours = cvg_filter_defaults(CVG_8U, 4);
    colours.channel_mask = 0x7; // not alpha
    const cvg_kernel gaussian = cvg_kernel_gaussian(5, 5, 0, 0);
    const auto stream =
        own(cvg_stream_destroy, cvg_stream_wrap, CVG_DEVICE_AUTO, cuda_stream.cudaPtr());
    const auto blur = own(cvg_filter_destroy, cvg_filter_create, &colours, &gaussian, 1);
    const auto hog = own(cvg_hog_destroy, cvg_hog_create, nullptr);
    const auto cascade = own(cvg_cascade_destroy, cvg_cascade_load, nullptr, cascade_path);
    const auto faces = own(cvg_detections_destroy, cvg_detections_create);

    // The frame's work, which is only queued.
    const cvg_mat bgra_view = cv::cvgpu::view(bgra);
    cvg_mat smooth_view = cv::cvgpu::view(smooth);
    check(cvg_filter_apply(blur.get(), &bgra_view, &smooth_view, stream.get()));
    cv::cuda::cvtColor(smooth, grey, cv::COLOR_BGRA2GRAY, 0, cuda_stream);

    const cvg_mat grey_view = cv::cvgpu::view(grey);
    cvg_mat made = {};
    check(cvg_hog_blocks(hog.get(), &grey_view, &made, stream.get()));
    const cv::cuda::GpuMat blocks = cv::cvgpu::toGpuMat(made);
    cvg_mat_release(&made); // `blocks` holds the memory now
    check(cvg_cascade_detect(cascade.get(), nullptr, &grey_view, faces.get(), stream.get()));

    const cvg_box *boxes = nullptr;
    size_t count = 0;
    check(cvg_detections_fetch(faces.get(), &boxes, &count));
    std::printf("HOG blocks: %d rows of %d\n", blocks.rows, blocks.cols / 36);
    for (const cvg_box *box = boxes; box < boxes + count; box++)
        std::printf("face: %dx%d at (%d, %d)\n", box->rect.width, box->rect.height, box->rect.x,
                    box->rect.y);
}

} // namespace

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
