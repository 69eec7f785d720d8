// A video's planes to BGR and back.
#include "image/yuv.h"

#include <opencv2/cvgpu/image.hpp>

#include "map_frames.hpp"

namespace
{

cvg_yuv_params params_of(int matrix, bool full_range, int bits, bool paired)
{
    cvg_yuv_params params = cvg_yuv_defaults();
    if (matrix < CVG_BT601 || matrix > CVG_BT2020)
        CV_Error_(cv::Error::StsBadArg, ("the matrix is %d, not BT601, BT709 or BT2020", matrix));
    params.matrix = static_cast<cvg_yuv_matrix>(matrix);
    params.full_range = full_range;
    params.bits = bits;
    params.planes = paired ? 2 : 3;
    return params;
}

cvg_host_work work_on(const cvg::Frames &input)
{
    return {input.pixels(), 5 * input.pixels() * CV_ELEM_SIZE1(input.type())};
}

} // namespace

void cv::cvgpu::yuvToBGR(InputArray y, InputArray u, InputArray v, OutputArray dst, int matrix,
                         bool fullRange, int bits, StreamRef stream)
{
    const cvg::Frames luma(y);
    luma.require_one("y");
    luma.require_pixels("y");
    const cvg::Pixels first("u", u);
    const cvg::Pixels second("v", v.empty() ? u : v);
    cvg_yuv_params params = params_of(matrix, fullRange, bits, v.empty());
    params.subsampling = first.mat.rows < luma.size().height  ? CVG_420
                         : first.mat.cols < luma.size().width ? CVG_422
                                                              : CVG_444;
    cvg::Frames output(dst, luma, CV_MAKETYPE(luma.mats[0].depth, 3));
    const cvg::Call call(cvg::shared_pool(), cvg::device_for(luma, dst, stream, work_on(luma)),
                         stream);
    const cvg_mat planes[] = {luma.mats[0], first.mat, second.mat};
    CVG_CHECK(cvg_yuv_to_bgr(&params, planes, output.mats.data(), call.placing_stream()));
    call.wait_if_default_stream();
}

void cv::cvgpu::bgrToYUV(InputArray src, OutputArray y, OutputArray u, OutputArray v, int matrix,
                         bool fullRange, int bits, int subsampling, StreamRef stream)
{
    const cvg::Frames input(src);
    input.require_one("src");
    input.require_pixels("src");
    cvg_yuv_params params = params_of(matrix, fullRange, bits, !v.needed());
    if (subsampling < CVG_420 || subsampling > CVG_444)
        CV_Error_(Error::StsBadArg,
                  ("the subsampling is %d, not CVG_420, CVG_422 or CVG_444", subsampling));
    params.subsampling = static_cast<cvg_subsampling>(subsampling);
    std::optional<cvg::Pixels> made[3];
    cvg_mat planes[3] = {};
    for (int i = 0; i < params.planes; i++) {
        const cvg_mat shape = cvg_yuv_plane_shape(&params, input.mats.data(), i);
        planes[i] = made[i]
                        .emplace(*std::array{&y, &u, &v}[i], Size(shape.cols, shape.rows),
                                 CV_MAKETYPE(shape.depth, shape.channels))
                        .mat;
    }
    const cvg::Call call(cvg::shared_pool(), cvg::device_for(input, y, stream, work_on(input)),
                         stream);
    CVG_CHECK(cvg_bgr_to_yuv(&params, input.mats.data(), planes, call.placing_stream()));
    call.wait_if_default_stream();
}
