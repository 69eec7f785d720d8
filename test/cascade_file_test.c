/* Model files as users save them, and damaged ones. */
#include <stdio.h>
#include <stdlib.h>

#include "suites.h"

static const char model[] =
    "<?xml version=\"1.0\"?>\n<!-- a <comment> -->\n<opencv_storage>\n"
    "<cascade type_id=\"opencv-cascade-classifier\"><stageType>BOOST</stageType>\n"
    "<featureType>HAAR</featureType><height>10</height><width>12</width>\n"
    "<stages><_><stageThreshold>-0.5</stageThreshold><weakClassifiers>\n"
    "<_><internalNodes>0 -1 0 0.25</internalNodes><leafValues>1. -1.</leafValues></_>\n"
    "<_><internalNodes>1 0 1 0.5 -1 -2 0 0.75</internalNodes>\n"
    "<leafValues>2. 3. 4.</leafValues></_></weakClassifiers></_></stages>\n"
    "<features><_><rects><_>0 0 12 10 -1.</_><_>0 0 6 10 2.</_></rects></_>\n"
    "<_><rects><_>4 1 3 4 -1.</_><_>4 1 3 2 2.</_></rects><tilted>1</tilted></_></features>\n"
    "</cascade></opencv_storage>\n";

static cvg_status load(const char *text, size_t size, cvg_cascade **cascade)
{
    cvg_cascade_params params = cvg_cascade_defaults();
    params.device = test_device;
    *cascade = NULL;
    return cvg_cascade_load_memory(&params, text, size, cascade);
}

static const char *const harmless[][2] = {
    {"\n", "\r\n"},         {"<?xml", "\xEF\xBB\xBF<?xml"},
    {"<?xml", "\n  <?xml"}, {"?>", " encoding=\"UTF-8\"?>"},
    {"\n", "\n\t\n"},       {"</opencv_storage>\n", "</opencv_storage>"}};

START_TEST(a_saved_copy_loads_like_the_clean_file)
{
    char *const text = edited(model, harmless[_i][0], harmless[_i][1]);
    cvg_cascade *cascade;
    cvg_haar_records records;
    ASSERT_OK(load(text, strlen(text), &cascade));
    ASSERT_OK(cvg_cascade_get_records(cascade, CVG_MEMORY_HOST, &records));
    ck_assert(records.root_count == 2 && records.node_count == 3 && records.feature_count == 6);
    const cvg_haar_node *const tree = &records.nodes[1];
    ck_assert(cvg_haar_is_tilted(tree->feature_desc) && tree->threshold == 0.5F);
    ck_assert(tree->left.next_node == 2 && tree->right.leaf_value == 2);
    ck_assert(records.nodes[2].left.leaf_value == 3 && records.nodes[2].right.leaf_value == 4);
    cvg_cascade_destroy(cascade);
    free(text);
}
END_TEST

static const struct {
    const char *from, *to;
    cvg_status status;
    const char *words;
} faults[] = {
    {"-1 -2 0", "-1 -3 0", CVG_ERROR_FORMAT, "stage 0, tree 1, node 1: leaf 3 is past"},
    {"-1 -2 0", "1 -2 0", CVG_ERROR_FORMAT, "stage 0, tree 1, node 2: its link loops"},
    {"1 0 1 0.5", "2 0 1 0.5", CVG_ERROR_FORMAT, "stage 0, tree 1, node 0: a child is 2"},
    {"1 0 1 0.5", "1 1 1 0.5", CVG_ERROR_FORMAT, "two parents"},
    {"0 -1 0 0.25", "0 -1 2 0.25", CVG_ERROR_FORMAT, "the feature is 2"},
    {"0 -1 0 0.25", "0 -1 0", CVG_ERROR_FORMAT, "3 numbers"},
    {"0 -1 0 0.25", "0 -1 0 x", CVG_ERROR_FORMAT, "threshold is not a number"},
    {"0 0 12 10", "1 0 12 10", CVG_ERROR_FORMAT, "(1 0 12 10) leaves the 12x10 window"},
    {"4 1 3 4", "3 1 3 4", CVG_ERROR_FORMAT, "(3 1 3 4) leaves"},
    {"4 1 3 4", "4 4 3 4", CVG_ERROR_FORMAT, "(4 4 3 4) leaves"},
    {"0 0 6 10 2.", "0 0 6 10 1e60", CVG_ERROR_FORMAT, "weight"},
    {"2. 3. 4.", "2. .Nan 4.", CVG_ERROR_FORMAT, "leaf is not a finite"},
    {"<stageThreshold>-0.5</stageThreshold>", "", CVG_ERROR_FORMAT, "stage 0: its threshold"},
    {"<width>12</width>", "", CVG_ERROR_FORMAT, "width is missing"},
    {"<width>12", "<width>256", CVG_ERROR_LIMIT, "256x10"},
    {"HAAR", "HOG", CVG_ERROR_FORMAT, "\"HOG\""},
    {"</width>", "</height>", CVG_ERROR_FORMAT, "Mismatched closing tag"},
    {"<?xml version=\"1.0\"?>", "<!DOCTYPE html><html>", CVG_ERROR_FORMAT, "<?xml"},
    {"</opencv_storage>", "", CVG_ERROR_FORMAT, "ends early"}};

START_TEST(a_fault_is_named)
{
    char *const text = edited(model, faults[_i].from, faults[_i].to);
    cvg_cascade *cascade;
    ASSERT_FAILS(load(text, strlen(text), &cascade), faults[_i].status, faults[_i].words);
    ck_assert_ptr_null(cascade);
    free(text);
}
END_TEST

START_TEST(every_truncation_is_refused)
{
    for (size_t size = 0; size < strlen(model) - 1; size++) {
        cvg_cascade *cascade;
        ck_assert_int_eq(load(model, size, &cascade), CVG_ERROR_FORMAT);
    }
}
END_TEST

START_TEST(deep_nesting_and_wrong_files_are_refused)
{
    char *text;
    size_t size;
    FILE *const out = open_memstream(&text, &size);
    fputs("<?xml version=\"1.0\"?><opencv_storage>", out);
    for (int i = 0; i < 200000; i++)
        fputs("<a b=\"/></a>\"><!-- </a> -->", out);
    fclose(out);
    cvg_cascade *cascade;
    ASSERT_FAILS(load(text, size, &cascade), CVG_ERROR_LIMIT, "nest");
    free(text);
    ASSERT_FAILS(load("\xFF\xFE<\0?\0x\0", 8, &cascade), CVG_ERROR_FORMAT, "UTF-16");
    ASSERT_FAILS(cvg_cascade_load(NULL, "no/such.xml", &cascade), CVG_ERROR_FILE, "no/such.xml");
    ASSERT_FAILS(cvg_cascade_load(NULL, "/", &cascade), CVG_ERROR_FILE, "directory");
    ASSERT_FAILS(cvg_cascade_load(NULL, "/dev/zero", &cascade), CVG_ERROR_LIMIT, "64 MiB");
}
END_TEST

/* Whatever still loads must also run; the sanitizers watch both. */
START_TEST(mutations_are_refused_or_run)
{
    seed_random(_i);
    cvg_mat frame = random_mat(30, 40, CVG_8U, 1);
    cvg_detections *detections;
    ASSERT_OK(cvg_detections_create(&detections));
    static const char alphabet[] = "0123456789-. e<>/\"'=&_!?\n\r";
    for (int round = 0; round < 2000; round++) {
        char text[sizeof model];
        memcpy(text, model, sizeof model);
        for (int edits = random_int(1, 3); edits; edits--)
            text[random_int(0, sizeof model - 2)] = alphabet[random_int(0, sizeof alphabet - 2)];
        cvg_cascade *cascade;
        const cvg_status status = load(text, sizeof model - 1, &cascade);
        if (status == CVG_OK)
            ASSERT_OK(cvg_cascade_detect(cascade, NULL, &frame, detections, NULL));
        else
            ck_assert_msg(status == CVG_ERROR_FORMAT || status == CVG_ERROR_LIMIT, "%s",
                          cvg_last_error());
        cvg_cascade_destroy(cascade);
    }
    cvg_detections_destroy(detections);
    cvg_mat_release(&frame);
}
END_TEST

void add_cascade_file_suite(void)
{
    start_suite("cascade_file");
    add_test(ON_CPU, a_saved_copy_loads_like_the_clean_file, COUNT_OF(harmless));
    add_test(ON_CPU, a_fault_is_named, COUNT_OF(faults));
    add_test(ON_CPU, every_truncation_is_refused, 1);
    add_test(ON_CPU, deep_nesting_and_wrong_files_are_refused, 1);
    add_test(ON_CPU, mutations_are_refused_or_run, 3);
}
