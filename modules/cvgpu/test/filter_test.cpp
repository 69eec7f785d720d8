// Filter against imgproc: that each of cv::cuda's arguments reaches the right place.
#include <atomic>
#include <thread>

#include <opencv2/imgproc.hpp>

#include "arrays.hpp"

namespace cvgpu = cv::cvgpu;
using cv::Mat;
using cv::Size;

namespace
{

Mat frame_of(int channels)
{
    return picture({200, 80, 131, 77}, channels);
}

void assert_gives(const cv::Ptr<cvgpu::Filter> &filter, const Mat &src, const Mat &expected,
                  double tolerance)
{
    TestArray input(src);
    assert_near(
        result_of(expected, [&](cv::OutputArray dst) { filter->apply(input.array(), dst); }),
        expected, tolerance);
}

Mat blurred(const Mat &src)
{
    Mat result;
    cv::GaussianBlur(src, result, {5, 5}, 0);
    return result;
}

cv::Ptr<cvgpu::Filter> blur_for(int type)
{
    return cvgpu::createGaussianFilter(type, -1, {5, 5}, 0);
}

} // namespace

START_TEST(gaussians_have_imgprocs_bits)
{
    const struct {
        Size size;
        double sigma_x, sigma_y;
    } cases[] = {{{5, 5}, 0, 0}, {{7, 3}, 1.5, 0.7}, {{-1, 0}, 2, -1}, {{41, 3}, -1, 0}};
    const auto &row = cases[_i];
    const Mat src = frame_of(_i + 1);
    Mat expected;
    cv::GaussianBlur(src, expected, row.size, row.sigma_x, row.sigma_y);
    assert_gives(cvgpu::createGaussianFilter(src.type(), -1, row.size, row.sigma_x, row.sigma_y),
                 src, expected, 0);
}
END_TEST

START_TEST(derivatives_are_imgprocs)
{
    const Mat src = frame_of(3);
    Mat expected;
    cv::Sobel(src, expected, CV_16S, 2, 1, 5, 3, 0, cv::BORDER_REPLICATE);
    // Only the depth of dstType counts.
    assert_gives(cvgpu::createSobelFilter(CV_8UC3, CV_16SC1, 2, 1, 5, 3, cv::BORDER_REPLICATE), src,
                 expected, 0);
    cv::Scharr(src, expected, CV_32F, 0, 1, 0.5, 0, cv::BORDER_REFLECT);
    assert_gives(cvgpu::createScharrFilter(CV_8UC3, CV_32F, 0, 1, 0.5, cv::BORDER_REFLECT), src,
                 expected, 1e-3);
    cv::Laplacian(src, expected, CV_16S, 3, 2);
    assert_gives(cvgpu::createLaplacianFilter(CV_8UC3, CV_16S, 3, 2), src, expected, 0);

    for (const int size : {-1, 0, 1, 3, 7}) {
        Mat along_x, along_y;
        cv::getDerivKernels(along_x, along_y, 1, 0, size, true);
        cv::sepFilter2D(src, expected, CV_32F, along_x, along_y);
        assert_gives(cvgpu::createDerivFilter(CV_8UC3, CV_32F, 1, 0, size, true), src, expected,
                     1e-3);
    }
}
END_TEST

START_TEST(anchors_and_border_values_are_used)
{
    const Mat src = frame_of(4);
    const cv::Scalar value(10, 200, 30, 250);
    Mat padded, expected;
    cv::copyMakeBorder(src, padded, 5, 5, 5, 5, cv::BORDER_CONSTANT, value);
    const cv::Rect inside({5, 5}, src.size());

    cv::blur(padded, expected, {5, 3}, {4, 0});
    assert_gives(cvgpu::createBoxFilter(CV_8UC4, -1, {5, 3}, {4, 0}, cv::BORDER_CONSTANT, value),
                 src, expected(inside), 1);

    const Mat wider = Mat(std::vector<int>{1, -2, 3, 9, 4, 0, -6, 9}, true).reshape(1, 2);
    const Mat kernel = wider.colRange(0, 3);
    cv::filter2D(padded, expected, CV_16S, kernel.clone(), {0, 1});
    assert_gives(
        cvgpu::createLinearFilter(CV_8UC4, CV_16S, kernel, {0, -7}, cv::BORDER_CONSTANT, value),
        src, expected(inside), 0);
}
END_TEST

START_TEST(rows_and_columns_have_their_own_kernels_and_borders)
{
    const Mat src = frame_of(1);
    const std::vector<float> row = {1, 2, -4, 3};
    const Mat column = Mat(std::vector<float>{2, 0, -1}, true).reshape(1, 3);
    Mat padded, expected;
    cv::copyMakeBorder(src, padded, 0, 0, 5, 5, cv::BORDER_WRAP);
    const cv::Rect inside({5, 0}, src.size());
    cv::sepFilter2D(padded, expected, CV_32F, Mat(row), column, {3, 0}, 0, cv::BORDER_CONSTANT);
    assert_gives(cvgpu::createSeparableLinearFilter(CV_8U, CV_32F, row, column, {3, 0},
                                                    cv::BORDER_WRAP, cv::BORDER_CONSTANT),
                 src, expected(inside), 0);

    cv::filter2D(src, expected, CV_32F, column, {0, 2});
    assert_gives(cvgpu::createSeparableLinearFilter(CV_8U, CV_32F, cv::noArray(), column, {3, 2}),
                 src, expected, 0);
}
END_TEST

START_TEST(a_roi_is_isolated)
{
    const Mat roi = frame_of(3)(cv::Rect(20, 10, 50, 40));
    assert_gives(blur_for(CV_8UC3), roi, blurred(roi.clone()), 0);
    assert_gives(cvgpu::createGaussianFilter(CV_8UC3, -1, {5, 5}, 0, 0,
                                             cv::BORDER_DEFAULT | cv::BORDER_ISOLATED),
                 roi, blurred(roi.clone()), 0);
}
END_TEST

START_TEST(a_filter_works_in_place)
{
    const Mat src = frame_of(3);
    TestArray both(src);
    blur_for(CV_8UC3)->apply(both.array(), both.array());
    assert_near(both.read(), blurred(src), 0);
}
END_TEST

START_TEST(outputs_are_made_as_by_create)
{
    const Mat src = frame_of(1);
    Mat wrong(3, 3, CV_32FC2);
    blur_for(CV_8UC1)->apply(src, wrong);
    assert_near(wrong, blurred(src), 0);

    cv::UMat transparent;
    blur_for(CV_8UC1)->apply(src.getUMat(cv::ACCESS_READ), transparent);
    assert_near(transparent.getMat(cv::ACCESS_READ), blurred(src), 0);

    // The only reference to the input is the one that the new output replaces.
    Mat both = src.clone();
    Mat expected;
    cv::Sobel(src, expected, CV_16S, 1, 0);
    cvgpu::createSobelFilter(CV_8U, CV_16S, 1, 0)->apply(both, both);
    assert_near(both, expected, 0);
}
END_TEST

START_TEST(threads_share_a_filter)
{
    const Mat src = frame_of(3);
    const Mat expected = blurred(src);
    const auto filter = blur_for(CV_8UC3);
    std::atomic<int> right{0};
    std::vector<std::thread> threads(4);
    for (std::thread &thread : threads)
        thread = std::thread([&] {
            for (int i = 0; i < 25; i++) {
                Mat frame = src.clone();
                filter->apply(frame, frame);
                right += cv::norm(frame, expected, cv::NORM_INF) == 0;
            }
        });
    for (std::thread &thread : threads)
        thread.join();
    ck_assert_int_eq(right, 100);
}
END_TEST

START_TEST(bad_filters_throw)
{
    const Size size(3, 3);
    ck_assert_int_eq(ASSERT_THROWS("width is 4", cvgpu::createGaussianFilter(CV_8U, -1, {4, 3}, 1)),
                     cv::Error::StsBadArg);
    ck_assert_int_eq(ASSERT_THROWS("5000x1", cvgpu::createBoxFilter(CV_8U, -1, {5000, 1})),
                     cv::Error::StsOutOfRange);
    ASSERT_THROWS("sigma", cvgpu::createGaussianFilter(CV_8U, -1, size, NAN));
    ASSERT_THROWS("anchor", cvgpu::createBoxFilter(CV_8U, -1, size, {3, 0}));
    ASSERT_THROWS("border mode",
                  cvgpu::createBoxFilter(CV_8U, -1, size, {-1, -1}, cv::BORDER_TRANSPARENT));
    ASSERT_THROWS("depth", cvgpu::createBoxFilter(-1, -1, size));
    ASSERT_THROWS("depth", cvgpu::createBoxFilter(CV_8U, CV_16F, size));
    ASSERT_THROWS("channels", cvgpu::createBoxFilter(CV_8UC(5), -1, size));
    ASSERT_THROWS("0x0", cvgpu::createLinearFilter(CV_8U, -1, Mat()));
    ASSERT_THROWS("one channel", cvgpu::createLinearFilter(CV_8U, -1, Mat(size, CV_32FC2)));
}
END_TEST

START_TEST(a_refused_call_keeps_its_output)
{
    const auto filter = blur_for(CV_8UC3);
    Mat dst = frame_of(4);
    ASSERT_THROWS("another type", filter->apply(frame_of(1), dst));
    ASSERT_THROWS("src is empty", filter->apply(Mat(), dst));
    ASSERT_THROWS("src is empty", filter->apply(cv::cuda::GpuMat(), dst));
    const int sides[] = {4, 4, 4};
    ASSERT_THROWS("two dimensions", filter->apply(Mat(3, sides, CV_8UC3), dst));
    assert_near(dst, frame_of(4), 0);

    cv::cuda::GpuMat empty;
    if (!cvg_get_build_info().opencv_has_cuda)
        ASSERT_THROWS("cannot allocate", filter->apply(frame_of(3), empty));
}
END_TEST

void add_cpp_filter_suite()
{
    start_suite("cpp_filter");
    add_test(ON_BOTH, gaussians_have_imgprocs_bits, 4);
    add_test(ON_BOTH, derivatives_are_imgprocs, 1);
    add_test(ON_BOTH, anchors_and_border_values_are_used, 1);
    add_test(ON_BOTH, rows_and_columns_have_their_own_kernels_and_borders, 1);
    add_test(ON_BOTH, a_roi_is_isolated, 1);
    add_test(ON_BOTH, a_filter_works_in_place, 1);
    add_test(ON_CPU, outputs_are_made_as_by_create, 1);
    add_test(ON_CPU, threads_share_a_filter, 1);
    add_test(ON_CPU, bad_filters_throw, 1);
    add_test(ON_CPU, a_refused_call_keeps_its_output, 1);
}
