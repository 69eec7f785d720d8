/* People on the frames of a real video. */
#include "suites.h"
#include "support/shell.h"

START_TEST(people_in_the_street_are_opencvs)
{
    cvg_hog_params params = hog_params();
    cvg_mat people;
    ASSERT_OK(cvg_hog_get_people(CVG_PEOPLE_64X128, &params, &people));
    size_t windows = 0;
    split_video("$STREET", "originals");
    for (int index = 10 * _i; index < 10 * (_i + 1); index++) {
        cvg_mat colour = video_frame("originals", index);
        ck_assert(colour.cols == 768 && colour.rows == 576);
        cvg_mat frame = with_channels(&colour, index % 2 ? 3 : 1);
        windows +=
            assert_hog_detects_like_opencv(&params, &people, cvg_hog_scan_defaults(), &frame);
        cvg_mat_release(&frame);
        cvg_mat_release(&colour);
    }
    ck_assert_uint_gt(windows, 100);
    cvg_mat_release(&people);
}
END_TEST

void add_video_suite(void)
{
    start_suite("video");
    add_test(ON_BOTH, people_in_the_street_are_opencvs, 5);
}
