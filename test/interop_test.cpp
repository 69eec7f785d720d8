// The conversions of <cvgpu/opencv.hpp> that every OpenCV has.
#include <cvgpu/opencv.hpp>

#include "suites.h"

namespace
{

template <typename Matrix>
void assert_is_the_roi(const Matrix &mat, const cvg_mat &roi)
{
    cv::Size whole;
    cv::Point corner;
    mat.locateROI(whole, corner);
    ck_assert(mat.data == roi.data && mat.step == roi.step && mat.type() == CV_16SC3);
    ck_assert(mat.size() == cv::Size(5, 4) && whole == cv::Size(20, 10) &&
              corner == cv::Point(2, 3));
    const cvg_mat again = cv::cvgpu::view(mat);
    ck_assert(again.data == roi.data && again.memory == roi.memory && !again.owner);
    ck_assert_mem_eq(&again.parent, &roi.parent, sizeof roi.parent);
}

template <typename Convert>
bool throws(Convert convert, const cvg_mat &mat)
{
    try {
        convert(mat);
        return false;
    } catch (const cv::Exception &) {
        return true;
    }
}

} // namespace

START_TEST(a_roi_converts_both_ways_without_a_copy)
{
    cvg_mat roi;
    ASSERT_OK(cvg_mat_create(10, 20, CVG_16S, 3, test_memory, &roi));
    roi = inset(roi, {2, 3, 13, 3});
    if (test_memory == CVG_MEMORY_HOST)
        assert_is_the_roi(cv::cvgpu::toMat(roi), roi);
    else
        assert_is_the_roi(cv::cvgpu::toGpuMat(roi), roi);
    ck_assert(throws(cv::cvgpu::toMat, roi) != throws(cv::cvgpu::toGpuMat, roi));
    ck_assert(throws(cv::cvgpu::toHostMem, roi));
    cvg_mat_release(&roi);
    ck_assert(cv::cvgpu::toMat(roi).empty() && cv::cvgpu::toGpuMat(roi).empty());
    ck_assert_ptr_null(cv::cvgpu::view(cv::Mat()).data);
}
END_TEST

START_TEST(a_shared_mat_counts_with_opencv)
{
    cv::Mat original(4, 4, CV_8UC1, cv::Scalar(7));
    cvg_mat shared = cv::cvgpu::share(original);
    ck_assert_int_eq(original.u->refcount, 2);
    original.release();
    const cv::Mat last = cv::cvgpu::toMat(shared);
    cvg_mat_release(&shared);
    ck_assert_int_eq(last.u->refcount, 1);
    ck_assert_int_eq(last.at<uchar>(3, 3), 7);
}
END_TEST

START_TEST(pinned_memory_converts_to_host_mem)
{
    cvg_mat pinned;
    ASSERT_OK(cvg_mat_create(6, 7, CVG_32F, 2, CVG_MEMORY_PINNED, &pinned));
    const cvg_mat again = cv::cvgpu::view(cv::cvgpu::toHostMem(pinned));
    ck_assert(again.data == pinned.data && again.memory == CVG_MEMORY_PINNED);
    ck_assert(again.rows == 6 && again.cols == 7 && again.depth == CVG_32F && again.channels == 2);
    cvg_mat_release(&pinned);
}
END_TEST

// A column in OpenCV 4, and one dimension in OpenCV 5.
START_TEST(a_mat_made_of_a_vector_converts)
{
    const std::vector<float> values = {3, 5, 7};
    const cv::Mat mat(values, true);
    cvg_mat shared = cv::cvgpu::share(mat);
    ck_assert(shared.data == mat.data && shared.rows == mat.rows && shared.cols == mat.cols);
    ck_assert(std::vector<float>(cv::cvgpu::toMat(shared)) == values);
    cvg_mat_release(&shared);
}
END_TEST

void add_interop_suite(void)
{
    start_suite("interop");
    add_test(ON_BOTH, a_roi_converts_both_ways_without_a_copy, 1);
    add_test(ON_CPU, a_shared_mat_counts_with_opencv, 1);
    add_test(ON_CPU, a_mat_made_of_a_vector_converts, 1);
    add_test(ON_GPU, pinned_memory_converts_to_host_mem, 1);
}
