/* cvgpu beside the caller's own CUDA code. */
#include "suites.h"

#define ASSERT_CUDA(call) ck_assert_int_eq(call, cudaSuccess)

/* Reads every field through the getters, and builds the node again through the setters. */
static __host__ __device__ cvg_haar_node rebuilt(const cvg_haar_records &records, uint32_t index)
{
    const cvg_haar_node *const node = &records.nodes[index];
    const cvg_haar_feature_desc old = cvg_haar_node_get_feature_desc(node);
    const cvg_haar_feature rect = records.features[cvg_haar_first_feature(old)];
    cvg_haar_feature_desc desc = {};
    cvg_haar_feature_desc_create(&desc, cvg_haar_is_tilted(old), cvg_haar_right_is_leaf(old),
                                 cvg_haar_left_is_leaf(old), cvg_haar_feature_count(old),
                                 rect.width + records.stages[1].first_root);
    cvg_haar_node mirror;
    cvg_haar_node_set_feature_desc(&mirror, desc);
    cvg_haar_node_set_threshold(&mirror, -cvg_haar_node_get_threshold(node));
    cvg_haar_node_set_left_node_desc(&mirror, cvg_haar_node_get_right_node_desc(node));
    cvg_haar_node_set_right_node_desc(&mirror, cvg_haar_node_get_left_node_desc(node));
    return mirror;
}

static __global__ void rebuild_nodes(cvg_haar_records records, cvg_haar_node *out)
{
    out[blockIdx.x] = rebuilt(records, blockIdx.x);
}

START_TEST(the_records_work_inside_a_callers_kernel)
{
    cvg_cascade *const cascade = load_cascade(cascade_path("eye_tree_eyeglasses").text);
    cvg_haar_records on_host, on_device;
    ASSERT_OK(cvg_cascade_get_records(cascade, CVG_MEMORY_HOST, &on_host));
    ASSERT_OK(cvg_cascade_get_records(cascade, CVG_MEMORY_DEVICE, &on_device));
    cvg_haar_node *nodes;
    ASSERT_CUDA(cudaMallocHost(&nodes, on_host.node_count * sizeof *nodes));
    rebuild_nodes<<<on_device.node_count, 1>>>(on_device, nodes);
    ASSERT_CUDA(cudaDeviceSynchronize());
    for (uint32_t i = 0; i < on_host.node_count; i++) {
        const cvg_haar_node expected = rebuilt(on_host, i);
        ck_assert_mem_eq(&nodes[i], &expected, sizeof expected);
    }
    cudaFreeHost(nodes);
    cvg_cascade_destroy(cascade);
}
END_TEST

/* Capture fails on any allocation or wait, so it shows that warm calls only queue work. */
START_TEST(warm_calls_replay_from_a_graph_and_freeze_the_scratch)
{
    cudaStream_t cuda_stream;
    cvg_stream *stream;
    ASSERT_CUDA(cudaStreamCreateWithFlags(&cuda_stream, cudaStreamNonBlocking));
    ASSERT_OK(cvg_stream_wrap(0, cuda_stream, &stream));
    ck_assert_ptr_eq(cvg_stream_cuda(stream), cuda_stream);
    const data_path path = cascade_path("frontalface_default");
    cvg_cascade *const cascade = load_cascade(path.text);
    const cvg_kernel kernel = cvg_kernel_gaussian(3, 3, 0, 0);
    const cvg_filter_params colour = filter_params(CVG_8U, 3);
    cvg_filter *const filter = make_filter(colour, kernel);
    cvg_hog *hog;
    cvg_detections *detections;

    ASSERT_OK(cvg_hog_create(NULL, &hog));
    ASSERT_OK(cvg_detections_create(&detections));

    cvg_mat first = real_frame({480, 0, 480, 360}, 3), frame = {}, blocks = {};
    ASSERT_OK(cvg_mat_upload(&first, &frame, stream));
    const auto queue_jobs = [&] {
        ASSERT_OK(cvg_filter_apply(filter, &frame, &frame, stream));
        ASSERT_OK(cvg_hog_blocks(hog, &frame, &blocks, stream));
        ASSERT_OK(cvg_cascade_detect(cascade, NULL, &frame, detections, stream));
    };
    queue_jobs();
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    ASSERT_CUDA(cudaStreamBeginCapture(cuda_stream, cudaStreamCaptureModeGlobal));
    queue_jobs();
    ASSERT_CUDA(cudaStreamEndCapture(cuda_stream, &graph));
    ASSERT_CUDA(cudaGraphInstantiateWithFlags(&replay, graph, 0));

    cvg_mat second = real_frame({0, 0, 480, 360}, 3), smooth = {}, expected_blocks = {};
    ASSERT_OK(cvg_mat_upload(&second, &frame, stream));
    ASSERT_CUDA(cudaGraphLaunch(replay, cuda_stream));
    const cvg_box *got, *expected;
    size_t count;
    ASSERT_OK(cvg_detections_fetch(detections, &got, &count));

    const cvg_hog_params hog_params = cvg_hog_defaults();
    const cvg_scan_params scan_params = cvg_scan_defaults();
    oracle_cascade *const oracle = oracle_cascade_load(path.text);
    oracle_filter(&kernel, &colour, &second, &smooth);
    oracle_hog_blocks(&hog_params, &smooth, &expected_blocks);
    const size_t expected_count = oracle_detect(oracle, &scan_params, &smooth, false, &expected);
    ck_assert(count > 0 && same_boxes(got, count, expected, expected_count, 0));
    assert_close(&blocks, &expected_blocks, 1e-4);

    cvg_mat larger;
    ASSERT_OK(cvg_mat_create(720, 960, CVG_8U, 3, CVG_MEMORY_DEVICE, &larger));
    ASSERT_FAILS(cvg_filter_apply(filter, &larger, &larger, stream), CVG_ERROR_LIMIT, "freezes");
    ASSERT_FAILS(cvg_cascade_detect(cascade, NULL, &larger, detections, NULL), CVG_ERROR_LIMIT,
                 "freezes");

    cudaGraphExecDestroy(replay);
    cudaGraphDestroy(graph);
    cvg_mat *const mats[] = {&first, &second, &frame, &blocks, &smooth, &expected_blocks, &larger};
    for (cvg_mat *mat : mats)
        cvg_mat_release(mat);
    oracle_cascade_destroy(oracle);
    cvg_detections_destroy(detections);
    cvg_hog_destroy(hog);
    cvg_filter_destroy(filter);
    cvg_cascade_destroy(cascade);
    cvg_stream_destroy(stream);
    ASSERT_CUDA(cudaStreamDestroy(cuda_stream));
}
END_TEST

static __global__ void fill_late(cvg_mat mat, uint8_t value)
{
    for (const long long start = clock64(); clock64() - start < 2000000;)
        ;
    for (int y = 0; y < mat.rows; y++)
        *(uint8_t *)cvg_mat_at(&mat, threadIdx.x, y) = value;
}

/* cvgpu's kernels may start early, and must still see what a slow kernel before them writes. */
START_TEST(work_follows_the_callers_kernel_on_the_stream)
{
    cvg_stream *stream;
    ASSERT_OK(cvg_stream_create(0, &stream));
    const double twice = 2;
    cvg_filter *const filter = make_filter(filter_params(CVG_8U, 1), cvg_kernel_2d(&twice, 1, 1));
    cvg_mat ping, pong = {}, host = {};
    ASSERT_OK(cvg_mat_create(64, 512, CVG_8U, 1, CVG_MEMORY_DEVICE, &ping));
    for (uint8_t value = 1; value <= 3; value++) {
        fill_late<<<1, ping.cols, 0, (cudaStream_t)cvg_stream_cuda(stream)>>>(ping, value);
        for (int round = 0; round < 3; round++) {
            ASSERT_OK(cvg_filter_apply(filter, &ping, &pong, stream));
            ASSERT_OK(cvg_filter_apply(filter, &pong, &ping, stream));
        }
        ASSERT_OK(cvg_mat_download(&ping, &host, stream));
        int wrong = 0;
        for (int i = 0; i < host.rows * host.cols; i++)
            wrong += ((uint8_t *)host.data)[i] != 64 * value;
        ck_assert_int_eq(wrong, 0);
    }
    cvg_mat_release(&ping);
    cvg_mat_release(&pong);
    cvg_mat_release(&host);
    cvg_filter_destroy(filter);
    cvg_stream_destroy(stream);
}
END_TEST

void add_cuda_suite(void)
{
    start_suite("cuda");
    add_test(ON_GPU, the_records_work_inside_a_callers_kernel, 1);
    add_test(ON_GPU, warm_calls_replay_from_a_graph_and_freeze_the_scratch, 1);
    add_test(ON_GPU, work_follows_the_callers_kernel_on_the_stream, 1);
}
