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

static cvg_status load_into(const char *text, size_t size, cvg_hog_params *params,
                            cvg_mat *coefficients)
{
    const data_path path = scratch_path("model", "txt");
    FILE *const file = fopen(path.text, "wb");
    ck_assert(file);
    fwrite(text, 1, size, file);
    fclose(file);
    const cvg_status status = cvg_hog_load(path.text, params, coefficients);
    remove(path.text);
    return status;
}

static cvg_status load_text(const char *text, size_t size)
{
    cvg_hog_params params = hog_params();
    cvg_mat coefficients = {0};
    const cvg_status status = load_into(text, size, &params, &coefficients);
    ck_assert(status == CVG_OK || (params.bins == 9 && !coefficients.data));
    cvg_mat_release(&coefficients);
    return status;
}

START_TEST(a_flag_may_be_a_word)
{
    static const char *const words[] = {": false\n", ": true\n", ": False\n", ": True\n",
                                        ": no\n",    ": YES\n",  ": 0\n",     ": 2\n"};
    char *const text = edited(model, ": 1\n", words[_i]);
    cvg_hog_params params = hog_params();
    cvg_mat coefficients;
    ASSERT_OK(load_into(text, strlen(text), &params, &coefficients));
    ck_assert_int_eq(params.gamma, _i % 2);
    cvg_mat_release(&coefficients);
    free(text);
}
END_TEST

#define SVM(labels, vectors, function)                                                             \
    "%YAML:1.0\n---\nopencv_ml_svm:\n  kernel:\n    type: LINEAR\n" labels                         \
    "  support_vectors:\n    - " vectors "\n  decision_functions:\n    - " function "\n"
#define LABELS(low)                                                                                \
    "  class_labels: !!opencv-matrix\n    rows: 2\n    dt: i\n    data: [ " low ", 1 ]\n"

/* With `words`, a file is refused. The others all hold 1, -0.5, 3, 4 and a bias of -5. */
static const struct {
    const char *text, *words;
} weight_files[] = {
    {"1\n-0.5\n3\n4\n-5", nullptr},
    {"\xEF\xBB\xBF\"1\",\"-0.5\",\"3\",\"4\",\"-5\"\r\n", nullptr},
    {"# weights\n1.000e+00 -5.0e-01\t3. 4. # the last\n-5.\n\n", nullptr},
    {"[1, -0.5, 3,\n 4, -5]", nullptr},
    {"1.f; -0.5f; 3.f; 4.f; -5.f;", nullptr},
    {"%YAML:1.0\nw: [ 1, -0.5, 3, 4, -5 ]\n", nullptr},
    {"{\"w\": {\"rows\": 5, \"cols\": 1, \"dt\": \"f\", \"data\": [1, -0.5, 3, 4, -5]}}", nullptr},
    {SVM("", "[ 1, -0.5, 3, 4 ]", "{ rho: 5, alpha: [ 1 ] }"), nullptr},
    {SVM("", "[ 1, 0, 0, 1 ]\n    - [ 2, 1, -6, -4 ]",
         "{ rho: 5, alpha: [ -0.5, 2 ], index: [ 1, 0 ] }"),
     nullptr},
    {SVM(LABELS("-1"), "[ -1, 0.5, -3, -4 ]", "{ rho: -5, alpha: [ 1 ], index: [ 0 ] }"), nullptr},
    {SVM(LABELS("0"), "[ -1, 0.5, -3, -4 ]", "{ rho: -5, alpha: [ 1 ], index: [ 0 ] }"), nullptr},
    {"weight\n1\n2\n3\n4\n", "no number after the first 0"},
    {"1,0\n0,5\n3,0\n4,0\n", "there are 8 coefficients, but a 4x4 window takes 4"},
    {"1 2 nan 4", "coefficient 2"},
    {"1 2 3-4", "no number after the first 2"},
    {",1\n,-0.5\n,3\n,4\n,-5\n", nullptr},
    {"1,,3,4,-5", "line 1 has a cell with no number"},
    {"#N/A\n-0.5\n3\n4\n-5\n", "line 1 has a cell"},
    {"1\n-0.5\n#DIV/0!\n4\n-5\n", "line 3 has a cell"},
    {"[]", "no weights"},
    {"%YAML:1.0\n--- # one\n\nw: [ 1, -0.5, 3, 4, -5 ]\n...\n- x\ny\n", nullptr},
    {"%YAML:1.0\n--- w: [ 1, -0.5, 3, 4, -5 ]\nabc- x\ny\n", "indented less"},
    {"%YAML:1.0\n---\n[ 1 ]\nabc- x\ny\n", "neither a key nor a dash"},
    {"%YAML:1.0\n---\nw: !!binary |\n   ICAgICAgICAgICAgICAgICAgICAgICAgAACAPwAAAEA=\n", "base64"},
    {"{\"w\": \"$base64$MTIgICAgICAgICAgICAgICAgICAgICAgAACAPwAAAEA=\"}", "base64"},
    {SVM("", "[ 1, 2, 3, 4 ]", "{ rho: 5, alpha: [ 1 ], index: [ 1 ] }"), "an index is 1"},
    {SVM("", "[ 1, 2, 3, 4 ]", "{ alpha: [ 1 ] }"), "coefficient 4"},
    {SVM("", "[ 1, 2, 3, 4 ]", "{ rho: 5, alpha: [ 1 ] }\n    - { rho: 1 }"),
     "2 decision functions"},
    {"%YAML:1.0\nsvm:\n  kernel: { type: RBF }\n  support_vectors: [ 1 ]\n", "\"RBF\""}};

static cvg_hog_params four_bins(void)
{
    cvg_hog_params params = hog_params();
    params.window = params.block = params.block_stride = params.cell = (cvg_size){4, 4};
    params.bins = 4;
    params.gamma = false;
    return params;
}

#define ROW_OF(...)                                                                                \
    ((cvg_mat){(float[5]){__VA_ARGS__}, sizeof(float[5]), 1, 5, CVG_32F, .channels = 1})

START_TEST(weights_alone_take_the_callers_geometry)
{
    const char *const text = weight_files[_i].text;
    cvg_hog_params params = four_bins();
    cvg_mat loaded = {};
    const cvg_status status = load_into(text, strlen(text), &params, &loaded);
    ck_assert(params.window.width == 4 && params.bins == 4 && !params.gamma);
    if (weight_files[_i].words) {
        ASSERT_FAILS(status, CVG_ERROR_FORMAT, weight_files[_i].words);
        return;
    }
    ASSERT_OK(status);
    assert_close(&loaded, &ROW_OF(1, -0.5F, 3, 4, -5), 0);
    cvg_mat_release(&loaded);
}
END_TEST

START_TEST(the_class_that_no_gradient_speaks_for_is_the_background)
{
    const char text[] = SVM(LABELS("0"), "[ 1, 0, 3, 4 ]", "{ rho: 5, alpha: [ 1 ] }");
    cvg_hog_params params = four_bins();
    cvg_mat loaded;
    ASSERT_OK(load_into(text, strlen(text), &params, &loaded));
    assert_close(&loaded, &ROW_OF(1, 0, 3, 4, -5), 0);
    cvg_mat_release(&loaded);
}
END_TEST

static const struct {
    const char *from, *to;
    cvg_status status;
    const char *words;
} edits[] = {{"\n", "\r\n", CVG_OK, ""},
             {"%YAML", "\xEF\xBB\xBF%YAML", CVG_OK, ""},
             {"Correction: 1", "Correction: maybe", CVG_ERROR_FORMAT, "\"maybe\""},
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
    add_test(ON_CPU, a_flag_may_be_a_word, 8);
    add_test(ON_CPU, weights_alone_take_the_callers_geometry, COUNT_OF(weight_files));
    add_test(ON_CPU, the_class_that_no_gradient_speaks_for_is_the_background, 1);
    add_test(ON_CPU, damage_is_refused_without_a_crash, 1);
}
