#include "support/hogs.h"

#include <math.h>

cvg_hog_params hog_params(void)
{
    cvg_hog_params params = cvg_hog_defaults();
    params.device = test_device;
    return params;
}

cvg_hog *make_hog(cvg_hog_params params)
{
    cvg_hog *hog = NULL;
    ASSERT_OK(cvg_hog_create(&params, &hog));
    return hog;
}

static int pick(const int *choices, int count)
{
    return choices[random_int(0, count - 1)];
}

static void randomise_axis(bool dalal_triggs, int *cell, int *block, int *stride, int *window,
                           int *window_stride, int *padding)
{
    if (!dalal_triggs) {
        *cell = pick((const int[]){2, 3, 4, 5, 6, 8, 8, 16}, 8);
        *block = *cell * random_int(1, 3);
        *stride = random_int(0, 2) ? *cell : random_int(2, *block + 3);
    }
    *window = *block + *stride * (random_int(0, 5) ? random_int(0, 5) : random_int(6, 17));
    *window_stride =
        random_int(0, 1) ? *stride : pick((const int[]){4, 8, 12, 16, dalal_triggs ? 24 : 6}, 5);
    /* OpenCV's rounding of the padding trips its own assertion for other strides. */
    const bool power_of_two = !(*stride & (*stride - 1));
    *padding = power_of_two && random_int(0, 1) ? random_int(1, 20) : 0;
}

cvg_hog_params random_hog_params(bool dalal_triggs)
{
    cvg_hog_params p = hog_params();
    randomise_axis(dalal_triggs, &p.cell.width, &p.block.width, &p.block_stride.width,
                   &p.window.width, &p.window_stride.width, &p.padding.width);
    randomise_axis(dalal_triggs, &p.cell.height, &p.block.height, &p.block_stride.height,
                   &p.window.height, &p.window_stride.height, &p.padding.height);
    p.gamma = random_int(0, 2);
    p.window_sigma = random_int(0, 2) ? 0 : random_real(2, 12);
    if (!dalal_triggs) {
        p.bins = pick((const int[]){4, 5, 6, 9, 9, 12, 18, 64}, 8);
        p.signed_gradients = !random_int(0, 2);
    }
    return p;
}

cvg_mat random_hog_frame(const cvg_hog_params *params)
{
    cvg_margins roi = {0};
    if (random_int(0, 1))
        roi = (cvg_margins){random_int(0, 9), random_int(0, 9), random_int(0, 2), random_int(0, 2)};
    const int width = roi.left + params->window.width + random_int(0, 70) + roi.right;
    const int height = roi.top + params->window.height + random_int(0, 50) + roi.bottom;
    const int x = random_int(0, 3840 - width);
    const cvg_rect area = {x, random_int(0, 2160 - height), width, height};
    return inset(real_frame(area, pick((const int[]){1, 3, 4}, 3)), roi);
}

static double clear_threshold(double least, const cvg_box *boxes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (fabs(boxes[i].score - least) < 1e-3) {
            least = boxes[i].score + 1.1e-3;
            i = (size_t)-1;
        }
    return least;
}

size_t assert_hog_detects_like_opencv(const cvg_hog_params *params, const cvg_mat *coefficients,
                                      cvg_hog_scan_params scan, const cvg_mat *frame)
{
    cvg_hog_detector *detector;
    cvg_detections *detections;
    ASSERT_OK(cvg_hog_detector_create(params, coefficients, &detector));
    ASSERT_OK(cvg_detections_create(&detections));
    guarded_mat input = guarded_copy(frame, test_memory, random_layout(1));

    /* cvgpu's own scores say where to put the threshold; OpenCV's then have to agree. */
    const int grouping[] = {0, 0, scan.min_neighbors};
    size_t raw = 0;
    scan.threshold -= 2e-3;
    for (int round = 0; round < 3; round++) {
        const cvg_box *got;
        const cvg_box *expected;
        size_t count;
        scan.min_neighbors = grouping[round];
        ASSERT_OK(cvg_hog_detect(detector, &scan, &input.mat, detections, NULL));
        ASSERT_OK(cvg_detections_fetch(detections, &got, &count));
        if (round == 0) {
            scan.threshold = clear_threshold(scan.threshold + 2e-3, got, count);
            continue;
        }
        const size_t expected_count =
            oracle_hog_detect(params, coefficients, &scan, frame, ORACLE_ALL_SCALES, &expected);
        ck_assert_msg(same_boxes(got, count, expected, expected_count, 1e-3),
                      "%zu boxes in %dx%d are not OpenCV's %zu", count, frame->cols, frame->rows,
                      expected_count);
        raw = round == 1 ? count : raw;
    }
    check_guards_and_release(&input);
    cvg_detections_destroy(detections);
    cvg_hog_detector_destroy(detector);
    return raw;
}
