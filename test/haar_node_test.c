/* The NCV records, against the bit layout of the .nvbin format. */
#include "suites.h"

static void assert_bits(const void *record, const void *expected, size_t size)
{
    ck_assert_int_eq(memcmp(record, expected, size), 0);
}

START_TEST(records_have_ncvs_bits)
{
    ck_assert(sizeof(cvg_haar_node) == 16 && _Alignof(cvg_haar_node) == 16);
    ck_assert(sizeof(cvg_haar_feature) == 8 && sizeof(cvg_haar_stage) == 8);

    cvg_haar_feature_desc desc;
    ck_assert(cvg_haar_feature_desc_create(&desc, true, false, true, 3, 0x123456));
    cvg_haar_node node;
    cvg_haar_node_set_feature_desc(&node, desc);
    cvg_haar_node_set_threshold(&node, 1.0F);
    cvg_haar_node_set_left_node_desc(&node, cvg_haar_link(77));
    cvg_haar_node_set_right_node_desc(&node, cvg_haar_leaf(-2.0F));
    const uint32_t node_words[] = {0xA3123456, 0x3F800000, 77, 0xC0000000};
    assert_bits(&node, node_words, sizeof node);

    desc = cvg_haar_node_get_feature_desc(&node);
    ck_assert(cvg_haar_is_tilted(desc) && !cvg_haar_left_is_leaf(desc) &&
              cvg_haar_right_is_leaf(desc));
    ck_assert(cvg_haar_feature_count(desc) == 3 && cvg_haar_first_feature(desc) == 0x123456);
    ck_assert_float_eq(cvg_haar_node_get_threshold(&node), 1);
    ck_assert_uint_eq(cvg_haar_node_get_left_node_desc(&node).next_node, 77);
    ck_assert_float_eq(cvg_haar_node_get_right_node_desc(&node).leaf_value, -2);

    cvg_haar_feature feature = {.weight = 2};
    cvg_haar_stage stage = {.threshold = 0.5F};
    ck_assert(cvg_haar_feature_set_rect(&feature, 1, 2, 3, 255));
    ck_assert(cvg_haar_stage_set_roots(&stage, 0xABCD, 9));
    ck_assert(!cvg_haar_feature_set_rect(&feature, 256, 0, 1, 1));
    ck_assert(!cvg_haar_stage_set_roots(&stage, 0, 0x10000));
    ck_assert(!cvg_haar_feature_desc_create(&desc, false, true, true, 32, 0));
    ck_assert(!cvg_haar_feature_desc_create(&desc, false, true, true, 2, 1 << 24));
    const uint32_t feature_words[] = {0xFF030201, 0x40000000};
    const uint32_t stage_words[] = {0x3F000000, 0xABCD0009};
    assert_bits(&feature, feature_words, sizeof feature);
    assert_bits(&stage, stage_words, sizeof stage);
}
END_TEST

START_TEST(the_face_cascade_loads_into_them)
{
    cvg_cascade *const cascade = load_cascade(cascade_path("frontalface_default").text);
    cvg_haar_records records;
    ASSERT_OK(cvg_cascade_get_records(cascade, CVG_MEMORY_HOST, &records));
    ck_assert(records.window_width == 24 && records.window_height == 24);
    ck_assert(records.stage_count == 25 && records.root_count == 2913 &&
              records.node_count == 2913);
    ck_assert(records.stages[1].first_root == 9 && records.stages[1].root_count == 16);
    ck_assert_float_eq_tol(records.stages[0].threshold, -5.04255F, 1e-6F);

    const cvg_haar_node *const first = records.nodes;
    ck_assert_uint_eq(first->feature_desc.bits, 0x62000000);
    ck_assert_float_eq_tol(first->threshold, -0.031512F, 1e-8F);
    ck_assert_float_eq_tol(first->left.leaf_value, 2.087538F, 1e-6F);
    const cvg_haar_feature second_rect = {6, 7, 12, 3, 3};
    assert_bits(&records.features[1], &second_rect, sizeof second_rect);
    if (test_device == CVG_DEVICE_CPU)
        ASSERT_FAILS(cvg_cascade_get_records(cascade, CVG_MEMORY_DEVICE, &records),
                     CVG_ERROR_DEVICE, "the CPU");
    cvg_cascade_destroy(cascade);
}
END_TEST

void add_haar_node_suite(void)
{
    start_suite("haar_node");
    add_test(ON_CPU, records_have_ncvs_bits, 1);
    add_test(ON_BOTH, the_face_cascade_loads_into_them, 1);
}
