/* The CPU path's answers against another machine's. CVGPU_ANSWERS names a folder: a case writes its
 * answer there, or with CVGPU_COMPARE set compares with what is there. */
#include <stdio.h>
#include <stdlib.h>

#include "reliability/suites.h"

static void exchange(const char *name, int part, const cvg_mat *ours, double tolerance)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s, %d", getenv("CVGPU_ANSWERS"), name, part);
    const bool compares = getenv("CVGPU_COMPARE");
    cvg_mat theirs = random_mat(ours->rows, ours->cols, ours->depth, ours->channels);
    ASSERT_OK(cvg_mat_download(ours, &theirs, nullptr));
    FILE *const file = fopen(path, compares ? "rb" : "wb");
    ck_assert_msg(file, "cannot open %s", path);
    const size_t bytes = theirs.step * theirs.rows;
    const bool whole = compares ? fread(theirs.data, bytes, 1, file) && fgetc(file) == EOF
                                : fwrite(theirs.data, bytes, 1, file);
    ck_assert_msg(!fclose(file) && whole, "%s has another size", path);
    const double difference = largest_difference(ours, &theirs);
    cvg_mat_release(&theirs);
    ck_assert_msg(difference <= tolerance, "%s differs by %g", path, difference);
}

static void exchange_answers(job described, cvg_size size, double tolerance)
{
    EXPECT_OK(described.name, try_open_job(&described, CVG_DEVICE_CPU));
    cvg_mat in = make_input(&described, size, 0, CVG_MEMORY_HOST);
    results out = {};
    run_job(&described, &in, &out, nullptr);
    for (int i = 0; i < MOST_OUTPUTS && out.mats[i].data; i++)
        exchange(described.name, i, &out.mats[i], tolerance);
    uint64_t digest = digest_of(&described, &out, nullptr);
    if (described.lists)
        exchange(described.name, 0, &(cvg_mat){&digest, 8, 1, 8, CVG_8U, .channels = 1}, 0);
    release_results(&out);
    cvg_mat_release(&in);
    close_job(&described);
}

/* Only what promises no exact bits may differ: imgproc's rounding of floats depends on the CPU. */
START_TEST(a_job_has_the_same_answer)
{
    const job *const described = &jobs[_i];
    const bool exact =
        described->needs != FILTER || (described->kernel.kind == CVG_KERNEL_GAUSSIAN &&
                                       described->kernel.delta == 0 && described->depth <= CVG_16U);
    const bool resizes = strstr(described->name, "resize");
    exchange_answers(*described, test_frame, resizes ? 1 : exact ? 0 : described->tolerance);
}
END_TEST

/* The sizes that vendors' libraries have code for, with and without a sigma. */
START_TEST(a_gaussian_has_the_same_bits)
{
    job described = jobs[job_named("separable 8U filter 0")];
    const int size = (const int[]){3, 5, 7, 9, 15, 21}[_i % 6];
    described.depth = _i / 60 ? CVG_16U : CVG_8U;
    described.channels = 1 + _i / 6 % 2 * 2;
    described.filter_params = cvg_filter_defaults(described.depth, described.channels);
    described.filter_params.border_x = described.filter_params.border_y = (cvg_border)(_i / 12 % 5);
    for (int sigma = 0; sigma < 2; sigma++) {
        described.kernel = cvg_kernel_gaussian(size, size, sigma, 0);
        snprintf(described.name, sizeof described.name, "Gaussian %d with sigma %d", _i, sigma);
        exchange_answers(described, test_frame, 0);
    }
}
END_TEST

START_TEST(opencvs_models_find_the_same_boxes)
{
    job described = jobs[job_named(_i < 2 ? "HOG detection 1" : "cascade 1")];
    described.channels = _i % 2 ? 3 : 1;
    described.scan.scale_factor = 1.1;
    described.scan.min_neighbors = described.hog_scan.min_neighbors = 0;
    described.scan.equalize = _i == 3;
    described.hog_scan.threshold = -1;
    described.hog_params = cvg_hog_defaults();
    ASSERT_OK(
        cvg_hog_get_people(CVG_PEOPLE_64X128, &described.hog_params, &described.coefficients));
    FILE *const file =
        fopen(cascade_path(_i < 4 ? "frontalface_default" : "lbp/frontalface").text, "rb");
    char *xml = nullptr;
    size_t room = 0;
    ck_assert(file && getdelim(&xml, &room, 0, file) > 0 && !fclose(file));
    described.cascade_xml = xml;
    snprintf(described.name, sizeof described.name, "model %d", _i);
    exchange_answers(described, (cvg_size){801, 450}, 0);
    cvg_mat_release(&described.coefficients);
    free(xml);
}
END_TEST

void add_portability_suite(void)
{
    if (!getenv("CVGPU_ANSWERS"))
        return;
    start_suite("portability");
    add_test(ON_CPU, a_job_has_the_same_answer, job_count);
    add_test(ON_CPU, a_gaussian_has_the_same_bits, 120);
    add_test(ON_CPU, opencvs_models_find_the_same_boxes, 6);
}
