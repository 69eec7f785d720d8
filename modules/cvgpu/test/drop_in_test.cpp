// One program gives the same answers in both namespaces, to within docs/from-cv-cuda.md.
#include <algorithm>
#include <filesystem>

#include <opencv2/imgproc.hpp>

#include "arrays.hpp"
#include "drop_in.hpp"

using cv::Mat;
using cv::Rect;

namespace
{

struct BothResults {
    DropInResults theirs, ours;
};

const BothResults &both()
{
    static const BothResults results = [] {
        Mat street; // enlarged, so that its people fill a window
        cv::resize(picture({480, 0, 480, 360}, 4), street, {}, 2, 2);
        const Mat portraits = picture({0, 0, 1920, 1080}, 4);
        const std::string cascade = cascade_path("old/frontalface_alt").text;
        return BothResults{run_with_cuda(street, portraits, cascade),
                           run_with_cvgpu(street, portraits, cascade)};
    }();
    return results;
}

// The two detectors scan other scales, so their boxes only overlap, and cv::cuda misses some.
void assert_most_are_found(const std::vector<Rect> &ours, const std::vector<Rect> &theirs)
{
    size_t matched = 0;
    for (const Rect &box : theirs)
        matched += std::any_of(ours.begin(), ours.end(), [&](const Rect &other) {
            return 2 * (box & other).area() > (box | other).area();
        });
    ck_assert_msg(2 * matched > theirs.size(), "%zu boxes match %zu of cv::cuda's %zu", ours.size(),
                  matched, theirs.size());
}

} // namespace

START_TEST(filters_agree)
{
    const Mat &theirs = both().theirs.filtered.at(_i);
    assert_near(both().ours.filtered.at(_i), theirs, theirs.depth() == CV_32F ? 1e-3 : 1);
}
END_TEST

START_TEST(channels_are_the_same)
{
    for (size_t i = 0; i < 3; i++)
        assert_near(both().ours.planes.at(i), both().theirs.planes.at(i), 0);
    assert_near(both().ours.merged, both().theirs.merged, 0);
}
END_TEST

START_TEST(defaults_are_the_same)
{
    ck_assert(both().ours.defaults == both().theirs.defaults);
    assert_near(both().ours.detector, both().theirs.detector, 0);
}
END_TEST

START_TEST(hog_agrees)
{
    const auto &[theirs, ours] = both();
    assert_near(ours.descriptors, theirs.descriptors, 0.05);
    ck_assert(ours.windows == theirs.windows);
    assert_near(Mat(ours.confidences), Mat(theirs.confidences), 0.05);
}
END_TEST

START_TEST(the_same_people_are_found)
{
    assert_most_are_found(both().ours.people, both().theirs.people);
}
END_TEST

START_TEST(the_same_faces_are_found)
{
    assert_most_are_found(both().ours.faces, both().theirs.faces);
}
END_TEST

void add_drop_in_suite()
{
    start_suite("drop_in");
    // cv::cuda reads no other Haar files.
    const bool has_model = std::filesystem::exists(cascade_path("old/frontalface_alt").text);
    const auto add = [&](const TTest *test, int rows) {
        add_test_if(has_model, "CVGPU_OLD_CASCADES", ON_GPU, test, rows);
    };
    add(filters_agree, 24);
    add(channels_are_the_same, 1);
    add(defaults_are_the_same, 1);
    add(hog_agrees, 1);
    add(the_same_people_are_found, 1);
    add(the_same_faces_are_found, 1);
}
