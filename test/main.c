#include "suites.h"

static void add_suites(void)
{
    add_mat_suite();
    add_stream_suite();
    add_struct_suite();
    add_interop_suite();
    add_hog_suite();
    add_hog_window_suite();
    add_hog_file_suite();
    add_filter_suite();
    add_filter_sweep_suite();
    add_filter_extreme_suite();
    add_rank_suite();
    add_image_suite();
    add_yuv_suite();
    add_channels_suite();
    add_haar_node_suite();
    add_cascade_file_suite();
    add_cascade_suite();
    add_grouping_suite();
    add_batch_suite();
#ifdef WITH_CUDA_TESTS
    add_cuda_suite();
#endif
#ifdef WITH_OPENCV_CUDA_TESTS
    add_opencv_cuda_suite();
#endif
}

int main(void)
{
    return run_tests(add_suites);
}
