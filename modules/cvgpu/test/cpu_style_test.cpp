// Lines of an ordinary OpenCV program, each run as cv::X and as cv::cvgpu::X.
#include <array>

#include <opencv2/imgproc.hpp>

#include "arrays.hpp"
#ifndef WITHOUT_OBJDETECT
#include "oracle/objdetect.hpp"
#endif

using cv::Mat;
using cv::Rect;
using cv::Size;
using Rects = std::vector<Rect>;

// The statement reads `in` and writes `out`, which are the running case's kind of array for cvgpu.
#define BOTH(frame, tolerance, ...)                                                                \
    compare(                                                                                       \
        frame, tolerance,                                                                          \
        [&](cv::InputArray in, cv::OutputArray out) {                                              \
            namespace X = cv;                                                                      \
            __VA_ARGS__;                                                                           \
        },                                                                                         \
        [&](cv::InputArray in, cv::OutputArray out) {                                              \
            namespace X = cv::cvgpu;                                                               \
            __VA_ARGS__;                                                                           \
        })

// The statements give a value, which has to be the same and not empty.
#define SAME(...)                                                                                  \
    assert_equal(                                                                                  \
        [&] {                                                                                      \
            namespace X = cv;                                                                      \
            __VA_ARGS__;                                                                           \
        }(),                                                                                       \
        [&] {                                                                                      \
            namespace X = cv::cvgpu;                                                               \
            __VA_ARGS__;                                                                           \
        }(),                                                                                       \
        __LINE__)

namespace
{

using Work = std::function<void(cv::InputArray, cv::OutputArray)>;

void compare(const Mat &frame, double tolerance, const Work &theirs, const Work &ours)
{
    Mat expected;
    theirs(frame, expected);
    TestArray input(frame);
    assert_near(result_of(expected, [&](cv::OutputArray out) { ours(input.array(), out); }),
                expected, tolerance);
    Mat allocated;
    ours(input.array(), allocated);
    assert_near(allocated, expected, tolerance);
}

template <typename List>
void assert_equal(const List &expected, const List &got, int line)
{
    ck_assert_msg(!expected.empty() && got == expected, "line %d: %zu values, and OpenCV has %zu",
                  line, got.size(), expected.size());
}

Mat scene(int channels)
{
    return picture({500, 100, 211, 150}, channels);
}

} // namespace

START_TEST(filters_take_imgprocs_arguments)
{
    const Mat whole = scene(1 + _i % 2 * 2);
    const Mat frame = _i < 2 ? whole : whole(Rect(9, 7, 101, 90));
    const Mat sharpen(cv::Matx<schar, 3, 3>(0, -1, 0, -1, 5, -1, 0, -1, 0));
    const std::vector<float> taps = {0.2F, 0.5F, 0.3F};
    BOTH(frame, _i < 2 ? 0 : 1, X::GaussianBlur(in, out, Size(7, 7), 1.5));
    BOTH(frame, 0, X::GaussianBlur(in, out, {}, 2, 3, cv::BORDER_REFLECT | cv::BORDER_ISOLATED));
    BOTH(frame, 0, X::blur(in, out, {4, 4}));
    BOTH(frame, 0, X::boxFilter(in, out, CV_32S, {5, 3}, {0, 1}, false, cv::BORDER_CONSTANT));
    BOTH(frame, 1, X::sepFilter2D(in, out, -1, taps, taps, {-1, -1}, 3));
    BOTH(frame, 0, X::filter2D(in, out, CV_16S, sharpen));
    BOTH(frame, 1e-3, X::filter2D(in, out, CV_32F, cv::Matx22f(1, 2, 3, 0.1F)));
    BOTH(frame, 0, X::Sobel(in, out, CV_16S, 1, 0));
    BOTH(frame, 0, X::Scharr(in, out, CV_32F, 0, 1, 2, 5));
    BOTH(frame, 0, X::Laplacian(in, out, CV_16S, 3));
    BOTH(frame, 0, X::extractChannel(in, out, frame.channels() - 1));
    if (frame.channels() == 1)
        BOTH(frame, 0, X::equalizeHist(in, out));
}
END_TEST

START_TEST(rank_filters_resizing_and_colour_take_imgprocs_arguments)
{
    const Mat whole = scene(1 + _i % 2 * 2);
    const Mat frame = _i < 2 ? whole : whole(Rect(9, 7, 100, 90));
    BOTH(frame, 0, X::erode(in, out, Mat()));
    BOTH(frame, 0, X::dilate(in, out, Mat::ones(3, 5, CV_32F), {0, 1}, 3));
    BOTH(frame, 0, X::erode(in, out, cv::noArray(), {-1, -1}, 1, cv::BORDER_CONSTANT, 40));
    BOTH(frame, 0,
         X::morphologyEx(in, out, cv::MORPH_CLOSE,
                         X::getStructuringElement(cv::MORPH_ELLIPSE, {9, 5}), {-1, -1}, 2,
                         cv::BORDER_CONSTANT, X::morphologyDefaultBorderValue()));
    BOTH(frame, 0, X::medianBlur(in, out, 11));
    BOTH(frame, 0, X::resize(in, out, {64, 128}));
    BOTH(frame, 0, X::resize(in, out, {}, 0.3, 0.4, cv::INTER_AREA));
    if (frame.channels() == 1) {
        const Mat end(cv::Matx<int, 1, 3>(1, 1, -1));
        BOTH(frame, 0, X::morphologyEx(in, out, cv::MORPH_HITMISS, end));
        BOTH(frame, 0, X::cvtColor(in, out, cv::COLOR_GRAY2BGR, 4));
        BOTH(frame.colRange(0, 100), 0, X::cvtColor(in, out, cv::COLOR_YUV2RGB_NV21));
    } else {
        BOTH(frame, 0, X::cvtColor(in, out, cv::COLOR_RGB2GRAY));
        BOTH(frame.colRange(0, 100), 0, X::cvtColor(in, out, cv::COLOR_BGR2YUV_I420));
    }
}
END_TEST

START_TEST(the_factories_of_rank_filters_and_sums_give_imgprocs_results)
{
    const Mat frame = scene(3);
    const Mat cross = cv::getStructuringElement(cv::MORPH_CROSS, {5, 3});
    const Mat box = Mat::ones(4, 6, CV_8U);
    const int type = frame.type();
    const auto same = [&](const cv::Ptr<cv::cvgpu::Filter> &filter, const Work &theirs) {
        compare(frame, 0, theirs, [&](auto &in, auto &out) { filter->apply(in, out); });
    };
    same(cv::cvgpu::createMorphologyFilter(cv::MORPH_OPEN, type, cross, {-1, -1}, 3),
         [&](auto &in, auto &out) {
             cv::morphologyEx(in, out, cv::MORPH_OPEN, cross, {-1, -1}, 3);
         });
    same(cv::cvgpu::createBoxMaxFilter(type, box.size(), {0, 1}),
         [&](auto &in, auto &out) { cv::dilate(in, out, box, {0, 1}, 1, cv::BORDER_DEFAULT); });
    same(
        cv::cvgpu::createBoxMinFilter(type, box.size(), {-1, -1}, cv::BORDER_CONSTANT),
        [&](auto &in, auto &out) { cv::erode(in, out, box, {-1, -1}, 1, cv::BORDER_CONSTANT, 0); });
    same(cv::cvgpu::createMedianFilter(type, 7),
         [](auto &in, auto &out) { cv::medianBlur(in, out, 7); });
    same(cv::cvgpu::createRowSumFilter(type, CV_32F, 9, 2),
         [](auto &in, auto &out) { cv::boxFilter(in, out, CV_32F, {9, 1}, {2, 0}, false); });
    same(cv::cvgpu::createColumnSumFilter(type, CV_32F, 4),
         [](auto &in, auto &out) { cv::boxFilter(in, out, CV_32F, {1, 4}, {-1, -1}, false); });
}
END_TEST

START_TEST(a_surfaces_luma_is_a_whole_frame)
{
    Mat surface;
    Mat grey;
    cv::cvgpu::cvtColor(scene(3).colRange(0, 200), surface, cv::cvgpu::COLOR_BGR2YUV_NV12);
    cv::cvtColor(surface, grey, cv::COLOR_YUV2GRAY_NV12);
    Mat got;
    cv::cvgpu::dilate(cv::cvgpu::luma(surface, 140), got, Mat());
    cv::dilate(grey.rowRange(0, 140).clone(), grey, Mat());
    assert_near(got, grey, 0);
}
END_TEST

START_TEST(a_videos_planes_come_back)
{
    const Mat frame = scene(3);
    Mat y;
    Mat u;
    Mat v;
    Mat got;
    cv::cvgpu::bgrToYUV(frame, y, u, v, CVG_BT601, true, 16, CVG_444);
    cv::cvtColor(frame, got, cv::COLOR_BGR2GRAY);
    assert_near(y, got, 1);
    cv::cvgpu::yuvToBGR(y, u, v, got, CVG_BT601, true);
    assert_near(got, frame, 1);
    cv::cvgpu::bgrToYUV(frame.colRange(0, 7), y, u, cv::noArray());
    cv::cvgpu::yuvToBGR(y, u, cv::noArray(), got);
    ck_assert(u.cols == 4 && u.channels() == 2 && got.cols == 7);
}
END_TEST

// An odd width has values that OpenCV's vector code leaves over, and rounds in another way.
START_TEST(means_have_opencvs_bits)
{
    const int depth = std::array{CV_8U, CV_16U, CV_16S}[_i % 3];
    Mat frame(140, _i < 3 ? 5 : 77, CV_MAKETYPE(depth, _i < 3 ? 3 : 1));
    cv::theRNG().fill(frame, cv::RNG::UNIFORM, -32768, 65536, true);
    for (int width = 1; width <= 34; width++)
        for (const int height : {3, 4, 14, 22})
            BOTH(frame, 0, X::blur(in, out, {width, height}));
    for (const int side : {100, 182, 258, 401})
        BOTH(frame, 0, X::blur(in, out, {side, side}));
    BOTH(frame, 0, X::boxFilter(in, out, CV_32S, {6, 7}));
}
END_TEST

START_TEST(channels_take_cores_arguments)
{
    const Mat bgr = scene(3);
    const auto bytes = [](const Mat &mat) {
        return std::vector<uchar>(mat.datastart, mat.dataend);
    };
    SAME(Mat planes[3]; X::split(bgr, planes); Mat out; X::merge(planes + 1, 2, out);
         return bytes(out));
    SAME(std::array<Mat, 3> planes; X::split(bgr, planes); Mat out; X::merge(planes, out);
         return bytes(out));
    SAME(std::vector<cv::Mat1b> planes; X::split(bgr, planes); return bytes(planes[2]));
    SAME(Mat out; X::merge(std::vector<Mat>{bgr, scene(1)}, out); return bytes(out));
    SAME(Mat out = bgr.clone(); X::insertChannel(scene(1), out, 1); return bytes(out));
    SAME(Mat out[] = {bgr.clone(), scene(1)}; const int pairs[] = {0, 2, 2, 3, -1, 0};
         X::mixChannels(&bgr, 1, out, 2, pairs, 3); out[0].reshape(1).col(4).copyTo(out[1].col(0));
         cv::hconcat(out[0].reshape(1), out[1], out[0]); return bytes(out[0]));
    SAME(cv::UMat in, out; bgr.copyTo(in); X::extractChannel(in, out, 1);
         return bytes(out.getMat(cv::ACCESS_READ)));
    SAME(Mat both = bgr.clone(); X::Sobel(both, both, -1, 0, 1); return bytes(both));
}
END_TEST

START_TEST(a_vector_is_a_batch_with_a_kernel_for_each_channel)
{
    using cv::cvgpu::Kernel;
    const Mat frame = scene(3);
    const std::vector<Mat> rois = {frame(Rect(5, 5, 40, 30)), frame(Rect(60, 0, 100, 150))};
    std::vector<Mat> results;
    cv::cvgpu::filterChannels(rois, results, -1,
                              {Kernel::box({3, 3}), Kernel(), Kernel::laplacian()});
    ck_assert_uint_eq(results.size(), 2);
    std::vector<Mat> planes;
    cv::split(frame, planes);
    cv::blur(planes[0].clone(), planes[0], {3, 3});
    cv::Laplacian(planes[2].clone(), planes[2], -1);
    Mat expected;
    cv::merge(planes, expected);
    assert_near(results[0], expected(Rect(5, 5, 40, 30)), 0);
    assert_near(results[1], expected(Rect(60, 0, 100, 150)), 0);

    Mat single = frame.clone();
    ASSERT_THROWS("gives a vector", cv::cvgpu::blur(rois, single, {3, 3}));
    ASSERT_THROWS("odd", cv::cvgpu::GaussianBlur(scene(1), single, {2, 2}, 0));
    assert_near(single, frame, 0);
}
END_TEST

// The second frame takes more strips than there are pinned ones.
START_TEST(large_pageable_frames_go_in_strips)
{
    const Mat frame =
        picture({0, 0, 3840, 2160}, 3)(_i ? Rect(1, 2, 3833, 2151) : Rect(3, 1, 1366, 301));
    Mat expected;
    Mat got;
    cv::Sobel(frame, expected, CV_16S, 1, 1);
    cv::cvgpu::setDevice(test_device);
    ck_assert_int_eq(cv::cvgpu::getDevice(), test_device);
    cv::cvgpu::Sobel(frame, got, CV_16S, 1, 1);
    cv::cvgpu::setDevice(CVG_DEVICE_AUTO);
    cv::cvgpu::releaseScratch();
    assert_near(got, expected, 0);
}
END_TEST

#ifndef WITHOUT_OBJDETECT
START_TEST(cascades_take_objdetects_arguments)
{
    const Mat frame = picture({0, 0, 720, 360}, 3);
    const std::string path = cascade_path("frontalface_default").text;
    cv::setNumThreads(1); // for the order of its boxes
    SAME(X::CascadeClassifier cascade(path); Rects faces; cascade.detectMultiScale(frame, faces);
         return faces);
    SAME(X::CascadeClassifier cascade;
         ck_assert(cascade.empty() && !cascade.load(path + ".missing") && cascade.load(path));
         Rects faces; std::vector<int> counts; cascade.detectMultiScale(
             frame, faces, counts, 1.3, 2, 0 | X::CASCADE_SCALE_IMAGE, Size(30, 30));
         return counts);
    SAME(const cv::FileStorage file(path, cv::FileStorage::READ); X::CascadeClassifier cascade;
         ck_assert(cascade.read(file.getFirstTopLevelNode())); Rects faces; std::vector<int> levels;
         std::vector<double> weights;
         cascade.detectMultiScale(frame, faces, levels, weights, 1.3, 0, 0, {}, {}, true);
         X::groupRectangles(faces, levels, weights, 2, 0.3);
         levels.push_back(cvRound(weights.at(0) * 1000)); return levels);
    cv::setNumThreads(-1);

    TestArray input(frame);
    const cv::cvgpu::CascadeClassifier cascade(path);
    Rects faces;
    std::vector<Rects> batch;
    cascade.detectMultiScale(input.array(), faces, 1.3);
    cascade.detectMultiScale(std::vector<Mat>{Mat(), frame}, batch, 1.3);
    ck_assert(!faces.empty() && batch.size() == 2 && batch[0].empty() && batch[1] == faces);
    ASSERT_THROWS("missing: No such file",
                  cv::cvgpu::CascadeClassifier(path + ".missing").detectMultiScale(frame, faces));
}
END_TEST

START_TEST(hog_takes_objdetects_arguments)
{
    const Mat whole = picture({720, 0, 700, 400}, 3);
    const Mat frame = whole(Rect(20, 10, 300, 300));
    const auto flat = [](const auto &hog, cv::InputArray in, cv::OutputArray out) {
        std::vector<float> values;
        hog.compute(in, values, {16, 16}, {8, 8});
        const Mat row = Mat(values).reshape(1, 1);
        cvg_mat from = cv::cvgpu::view(row);
        if (!out.isGpuMat())
            return row.copyTo(out);
        cvg_mat to = cv::cvgpu::view(out.getGpuMatRef());
        ASSERT_OK(cvg_mat_upload(&from, &to, nullptr));
    };
    BOTH(frame, 1e-4, X::HOGDescriptor hog; hog.winSize = {32, 48}; hog.nbins = 6;
         flat(hog, in, out));
    cv::setNumThreads(1);
    SAME(X::HOGDescriptor hog; hog.setSVMDetector(X::HOGDescriptor::getDefaultPeopleDetector());
         Rects people; hog.detectMultiScale(whole, people, -1, Size(8, 8), Size(16, 16), 1.2, 2);
         return people);
    SAME(X::HOGDescriptor hog({48, 96}, {16, 16}, {8, 8}, {8, 8}, 9);
         hog.svmDetector = hog.getDaimlerPeopleDetector();
         cv::FileStorage out(".yml", cv::FileStorage::WRITE | cv::FileStorage::MEMORY);
         hog.write(out, "people"); const cv::FileStorage in(
             out.releaseAndGetString(), cv::FileStorage::READ | cv::FileStorage::MEMORY);
         cv::FileNode node = in["people"]; X::HOGDescriptor copy; ck_assert(copy.read(node));
         std::vector<cv::Point> corners; copy.detect(frame, corners, -1); return corners);
    cv::setNumThreads(-1);
}
END_TEST
#endif

void add_cpu_style_suite()
{
    start_suite("cpu-style");
    add_test(ON_BOTH, filters_take_imgprocs_arguments, 4);
    add_test(ON_BOTH, rank_filters_resizing_and_colour_take_imgprocs_arguments, 4);
    add_test(ON_BOTH, the_factories_of_rank_filters_and_sums_give_imgprocs_results, 1);
    add_test(ON_CPU, a_surfaces_luma_is_a_whole_frame, 1);
    add_test(ON_CPU, a_videos_planes_come_back, 1);
    add_test(ON_BOTH, means_have_opencvs_bits, 6);
    add_test(ON_CPU, channels_take_cores_arguments, 1);
    add_test(ON_CPU, a_vector_is_a_batch_with_a_kernel_for_each_channel, 1);
    add_test(ON_BOTH, large_pageable_frames_go_in_strips, 2);
#ifndef WITHOUT_OBJDETECT
    add_test(ON_BOTH, cascades_take_objdetects_arguments, 1);
    add_test(ON_BOTH, hog_takes_objdetects_arguments, 1);
#endif
}
