/* The files of cv::HOGDescriptor. */
#include <stdio.h>
#include <stdlib.h>

#include "suites.h"

static const char *const extensions[] = {"xml", "yml", "json"};

static void assert_loads_as(const char *path, const cvg_hog_params *expected,
                            const cvg_mat *coefficients)
{
    cvg_hog_params params = hog_params();
    params.padding.width = 5;
    cvg_mat loaded;
    ASSERT_OK(cvg_hog_load(path, &params, &loaded));
    const cvg_size sizes[2][4] = {
        {params.window, params.block, params.block_stride, params.cell},
        {expected->window, expected->block, expected->block_stride, expected->cell}};
    ck_assert(!memcmp(sizes[0], sizes[1], sizeof *sizes));
    ck_assert(params.bins == expected->bins && params.gamma == expected->gamma &&
              params.signed_gradients == expected->signed_gradients &&
              params.clip == expected->clip && params.window_sigma == expected->window_sigma &&
              params.max_levels == expected->max_levels);
    ck_assert(params.device == test_device && params.padding.width == 5);
    if (coefficients)
        assert_close(&loaded, coefficients, 0);
    else
        ck_assert_ptr_null(loaded.data);
    cvg_mat_release(&loaded);
}

START_TEST(files_go_both_ways_with_opencv)
{
    cvg_hog_params params = hog_params();
    cvg_mat people;
    ASSERT_OK(cvg_hog_get_people(CVG_PEOPLE_DAIMLER_48X96, &params, &people));
    params.window_sigma = 3.25;
    params.signed_gradients = true;
    params.max_levels = 17;
    const cvg_mat *const coefficients = _i < 3 ? &people : NULL;
    const data_path theirs = scratch_path("theirs", extensions[_i % 3]);
    const data_path ours = scratch_path("ours", extensions[_i % 3]);
    oracle_hog_save(theirs.text, &params, coefficients);
    assert_loads_as(theirs.text, &params, coefficients);

    params.clip = 0.3;
    ASSERT_OK(cvg_hog_save(ours.text, &params, coefficients));
    oracle_hog_resave(ours.text, theirs.text);
    assert_loads_as(theirs.text, &params, coefficients);
    remove(theirs.text);
    remove(ours.text);
    cvg_mat_release(&people);
}
END_TEST

static const char model[] =
    "%YAML:1.0\n---\nhog: !!opencv-object-detector-hog\n  winSize: [ 4, 4 ]\n"
    "  blockSize: [ 4, 4 ]\n  blockStride: [ 4, 4 ]\n  cellSize: [ 4, 4 ]\n"
    "  nbins: 4\n  winSigma: 1.\n  L2HysThreshold: 0.2\n  gammaCorrection: 1\n"
    "  nlevels: 64\n  SVMDetector: [ 1., -2.e-1, 3., 4., -5. ]\n";

static cvg_status load_text(const char *text, size_t size)
{
    const data_path path = scratch_path("model", "txt");
    FILE *const file = fopen(path.text, "wb");
    ck_assert(file);
    fwrite(text, 1, size, file);
    fclose(file);
    cvg_hog_params params = hog_params();
    cvg_mat coefficients = {0};
    const cvg_status status = cvg_hog_load(path.text, &params, &coefficients);
    ck_assert(status == CVG_OK || (params.bins == 9 && !coefficients.data));
    cvg_mat_release(&coefficients);
    remove(path.text);
    return status;
}

static const struct {
    const char *from, *to;
    cvg_status status;
    const char *words;
} edits[] = {{"\n", "\r\n", CVG_OK, ""},
             {"%YAML", "\xEF\xBB\xBF%YAML", CVG_OK, ""},
             {"winSize", "size", CVG_ERROR_FORMAT, "no winSize"},
             {"cellSize: [ 4", "cellSize: [ 0", CVG_ERROR_FORMAT, "cellSize is 0"},
             {"cellSize: [ 4", "cellSize: [ 3", CVG_ERROR_FORMAT, "not a multiple"},
             {"3., 4., ", "", CVG_ERROR_FORMAT, "3 coefficients"},
             {"3.,", "x,", CVG_ERROR_FORMAT, "coefficient 2"},
             {"-5. ]", "", CVG_ERROR_FORMAT, "parsing"}};

START_TEST(an_edited_file_loads_or_is_explained)
{
    char *const text = edited(model, edits[_i].from, edits[_i].to);
    ASSERT_FAILS(load_text(text, strlen(text)), edits[_i].status, edits[_i].words);
    free(text);
}
END_TEST

START_TEST(damage_is_refused_without_a_crash)
{
    for (size_t size = 0; size < strlen(model); size++)
        ck_assert_int_ne(load_text(model, size), CVG_ERROR_OPENCV);
    static char nested[200000];
    memset(nested, '[', sizeof nested);
    memcpy(nested, model, 18);
    ASSERT_FAILS(load_text(nested, sizeof nested), CVG_ERROR_LIMIT, "lists");

    cvg_hog_params params = hog_params();
    cvg_mat coefficients;
    ASSERT_FAILS(cvg_hog_load(cascade_path("eye").text, &params, &coefficients), CVG_ERROR_FORMAT,
                 "not a HOG model");
    ASSERT_FAILS(cvg_hog_save("model.txt", &params, NULL), CVG_ERROR_ARGUMENT, ".yml");
    ASSERT_FAILS(cvg_hog_save("no/such/model.yml", &params, NULL), CVG_ERROR_FILE,
                 "no/such/model.yml");
}
END_TEST

void add_hog_file_suite(void)
{
    start_suite("hog_file");
    add_test(ON_CPU, files_go_both_ways_with_opencv, 6);
    add_test(ON_CPU, an_edited_file_loads_or_is_explained, COUNT_OF(edits));
    add_test(ON_CPU, damage_is_refused_without_a_crash, 1);
}
