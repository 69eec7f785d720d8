// imgproc's resize and cvtColor, with its arguments and defaults. A vector of frames is a batch.
// What the C API lacks, such as INTER_CUBIC or HSV, goes to imgproc itself for a host frame, and is
// an error on a device.
#ifndef OPENCV_CVGPU_IMAGE_HPP
#define OPENCV_CVGPU_IMAGE_HPP

#include <opencv2/cvgpu/core.hpp>

#pragma GCC visibility push(default)

namespace cv
{
namespace cvgpu
{

/** Codes that OpenCV lacks. NV12 and NV21 have the values of its I420. It has YUYV from 4.9 on. */
enum ExtraColorConversionCodes {
    COLOR_RGB2YUV_YUYV = 147,
    COLOR_BGR2YUV_YUYV = 148,
    COLOR_RGBA2YUV_YUYV = 151,
    COLOR_BGRA2YUV_YUYV = 152,
    COLOR_BGR2YUV_NV12 = 1000,
    COLOR_RGB2YUV_NV12 = 1001,
    COLOR_BGRA2YUV_NV12 = 1002,
    COLOR_RGBA2YUV_NV12 = 1003,
    COLOR_BGR2YUV_NV21 = 1004,
    COLOR_RGB2YUV_NV21 = 1005,
    COLOR_BGRA2YUV_NV21 = 1006,
    COLOR_RGBA2YUV_NV21 = 1007
};

CV_EXPORTS void resize(InputArray src, OutputArray dst, Size dsize, double fx = 0, double fy = 0,
                       int interpolation = CVG_LINEAR, StreamRef stream = StreamRef());

CV_EXPORTS void cvtColor(InputArray src, OutputArray dst, int code, int dstCn = 0,
                         StreamRef stream = StreamRef());

/** With the AlgorithmHint of OpenCV 4.11. The result is always the accurate one. */
template <typename Hint, typename = typename std::enable_if<std::is_enum<Hint>::value>::type>
void cvtColor(InputArray src, OutputArray dst, int code, int dstCn, Hint,
              StreamRef stream = StreamRef())
{
    cvgpu::cvtColor(src, dst, code, dstCn, stream);
}

CV_EXPORTS void cvtColorTwoPlane(InputArray src1, InputArray src2, OutputArray dst, int code,
                                 StreamRef stream = StreamRef());

/** A video's planes, as in <cvgpu/yuv.h>. With noArray() for `v`, `u` has two channels. */
CV_EXPORTS void yuvToBGR(InputArray y, InputArray u, InputArray v, OutputArray dst,
                         int matrix = CVG_BT709, bool fullRange = false, int bits = 16,
                         StreamRef stream = StreamRef());
CV_EXPORTS void bgrToYUV(InputArray src, OutputArray y, OutputArray u, OutputArray v,
                         int matrix = CVG_BT709, bool fullRange = false, int bits = 16,
                         int subsampling = CVG_420, StreamRef stream = StreamRef());

/** The grey frame of a 4:2:0 surface in a Mat or a GpuMat, for the detectors. No pixel is copied.
 * `height` is the picture's, if the decoder pads its rows. */
template <typename Matrix>
Matrix luma(const Matrix &surface, int height = 0)
{
    CV_Assert(surface.type() == CV_8UC1 && surface.rows % 3 == 0 && height <= surface.rows / 3 * 2);
    Matrix plane = surface.rowRange(0, height ? height : surface.rows / 3 * 2);
    plane.dataend =
        plane.data + (plane.rows - 1) * plane.step + plane.cols; // no chroma as a border
    return plane;
}

} // namespace cvgpu
} // namespace cv

#pragma GCC visibility pop

#endif
