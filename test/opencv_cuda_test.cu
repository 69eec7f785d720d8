// What needs an OpenCV built with CUDA: GpuMat's counting and allocator, cudev, and NCV's structs.
#include <opencv2/cudev/ptr2d/gpumat.hpp>
#include <opencv2/opencv_modules.hpp>
#ifdef HAVE_OPENCV_CUDALEGACY
#include <opencv2/cudalegacy/NCVHaarObjectDetection.hpp>
#endif

#include <cvgpu/opencv.hpp>

#include "suites.h"

using cv::cuda::GpuMat;

namespace
{

struct CountingAllocator : GpuMat::Allocator {
    GpuMat::Allocator *const inner = GpuMat::defaultAllocator();
    int made = 0, freed = 0;

    bool allocate(GpuMat *mat, int rows, int cols, size_t element) override
    {
        made++;
        return inner->allocate(mat, rows, cols, element);
    }

    void free(GpuMat *mat) override
    {
        freed++;
        inner->free(mat);
    }
};

__global__ void number_pixels(cv::cudev::GlobPtrSz<uchar3> pixels)
{
    pixels(blockIdx.x, threadIdx.x) = make_uchar3(threadIdx.x, blockIdx.x, 9);
}

} // namespace

START_TEST(device_memory_is_the_gpumat_allocators)
{
    CountingAllocator allocator;
    GpuMat::setDefaultAllocator(&allocator);
    cvg_mat mat;
    ASSERT_OK(cvg_mat_create(20, 30, CVG_8U, 1, CVG_MEMORY_DEVICE, &mat));
    GpuMat::setDefaultAllocator(allocator.inner);
    ck_assert_int_eq(allocator.made, 1);

    mat = inset(mat, {4, 5, 0, 0});
    GpuMat roi = cv::cvgpu::toGpuMat(mat);
    cvg_mat_release(&mat);
    mat = cv::cvgpu::share(roi);
    roi.release();
    ck_assert_int_eq(allocator.freed, 0);
    cvg_mat_release(&mat);
    ck_assert_int_eq(allocator.freed, 1);
}
END_TEST

START_TEST(host_mem_counts_with_opencv)
{
    cvg_mat shared = cv::cvgpu::share(cv::cuda::HostMem(3, 4, CV_8UC1));
    const cv::cuda::HostMem last = cv::cvgpu::toHostMem(shared);
    ck_assert_int_eq(*last.refcount, 2);
    cvg_mat_release(&shared);
    ck_assert_int_eq(*last.refcount, 1);
}
END_TEST

START_TEST(cudev_types_share_the_pixels)
{
    const cv::cudev::GpuMat_<uchar3> typed(6, 40);
    const cvg_mat mat = cv::cvgpu::view(typed);
    ck_assert(cv::cvgpu::toGpuMat_<uchar3>(mat).data == typed.data);
    const cv::cudev::GlobPtrSz<uchar3> pointer = cv::cvgpu::toGlobPtrSz<uchar3>(mat);
    number_pixels<<<pointer.rows, pointer.cols>>>(pointer);

    const cvg_mat again = cv::cvgpu::view(pointer);
    ck_assert(again.data == typed.data && again.step == typed.step && again.channels == 3);
    cvg_mat host = {};
    ASSERT_OK(cvg_mat_download(&again, &host, NULL));
    ck_assert_mem_eq(cvg_mat_at(&host, 39, 5), "\47\5\11", 3);
    cvg_mat_release(&host);

    bool refused = false;
    try {
        cv::cvgpu::toGpuMat_<float>(mat);
    } catch (const cv::Exception &) {
        refused = true;
    }
    ck_assert(refused);
}
END_TEST

#ifdef HAVE_OPENCV_CUDALEGACY
START_TEST(cudalegacys_structs_read_the_loaded_records)
{
    cvg_cascade *const cascade = load_cascade(cascade_path("eye_tree_eyeglasses").text);
    cvg_haar_records records;
    ASSERT_OK(cvg_cascade_get_records(cascade, CVG_MEMORY_HOST, &records));
    for (const cvg_haar_node *ours = records.nodes; ours < records.nodes + records.node_count;
         ours++) {
        HaarClassifierNode128 node;
        memcpy(&node, ours, sizeof node);
        HaarFeatureDescriptor32 desc = node.getFeatureDesc();
        ck_assert(desc.isTilted() == cvg_haar_is_tilted(ours->feature_desc) &&
                  desc.isLeftNodeLeaf() == cvg_haar_left_is_leaf(ours->feature_desc) &&
                  desc.isRightNodeLeaf() == cvg_haar_right_is_leaf(ours->feature_desc) &&
                  desc.getNumFeatures() == cvg_haar_feature_count(ours->feature_desc));
        ck_assert(node.getThreshold() == ours->threshold &&
                  node.getLeftNodeDesc().getNextNodeOffset() == ours->left.next_node &&
                  node.getRightNodeDesc().getNextNodeOffset() == ours->right.next_node);

        const cvg_haar_feature rect = records.features[cvg_haar_first_feature(ours->feature_desc)];
        HaarFeature64 feature;
        feature.setRect(rect.x, rect.y, rect.width, rect.height, 0, 0);
        feature.setWeight(rect.weight);
        ck_assert_mem_eq(&feature, &records.features[desc.getFeaturesOffset()], sizeof feature);
    }
    HaarStage64 stage = {};
    stage.setStageThreshold(records.stages[5].threshold);
    stage.setStartClassifierRootNodeOffset(records.stages[5].first_root);
    stage.setNumClassifierRootNodes(records.stages[5].root_count);
    ck_assert_mem_eq(&stage, &records.stages[5], sizeof stage);
    cvg_cascade_destroy(cascade);
}
END_TEST
#endif

void add_opencv_cuda_suite(void)
{
    start_suite("opencv_cuda");
    add_test(ON_GPU, device_memory_is_the_gpumat_allocators, 1);
    add_test(ON_GPU, host_mem_counts_with_opencv, 1);
    add_test(ON_GPU, cudev_types_share_the_pixels, 1);
#ifdef HAVE_OPENCV_CUDALEGACY
    add_test(ON_CPU, cudalegacys_structs_read_the_loaded_records, 1);
#endif
}
