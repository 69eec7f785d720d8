// imgproc's morphology and median, with its arguments and defaults. Batches, ROIs, in-place use and
// frames past the C API's limits are as in imgproc.hpp. A NaN in a window makes its result NaN.
#ifndef OPENCV_CVGPU_RANK_HPP
#define OPENCV_CVGPU_RANK_HPP

#include <opencv2/cvgpu/core.hpp>

#pragma GCC visibility push(default)

namespace cv
{
namespace cvgpu
{

inline Scalar morphologyDefaultBorderValue()
{
    return Scalar::all(CVG_NEUTRAL_BORDER);
}

CV_EXPORTS Mat getStructuringElement(int shape, Size ksize, Point anchor = Point(-1, -1));

CV_EXPORTS void erode(InputArray src, OutputArray dst, InputArray kernel,
                      Point anchor = Point(-1, -1), int iterations = 1,
                      int borderType = BORDER_CONSTANT,
                      const Scalar &borderValue = morphologyDefaultBorderValue(),
                      StreamRef stream = StreamRef());

CV_EXPORTS void dilate(InputArray src, OutputArray dst, InputArray kernel,
                       Point anchor = Point(-1, -1), int iterations = 1,
                       int borderType = BORDER_CONSTANT,
                       const Scalar &borderValue = morphologyDefaultBorderValue(),
                       StreamRef stream = StreamRef());

CV_EXPORTS void morphologyEx(InputArray src, OutputArray dst, int op, InputArray kernel,
                             Point anchor = Point(-1, -1), int iterations = 1,
                             int borderType = BORDER_CONSTANT,
                             const Scalar &borderValue = morphologyDefaultBorderValue(),
                             StreamRef stream = StreamRef());

/** Unlike imgproc's, this takes 16U, 16S and 32F at every size. */
CV_EXPORTS void medianBlur(InputArray src, OutputArray dst, int ksize,
                           StreamRef stream = StreamRef());

/** In these two, bit c of the mask filters channel c, and the others keep the input's values. */
CV_EXPORTS void morphologyChannels(InputArray src, OutputArray dst, unsigned channelMask, int op,
                                   InputArray kernel, Point anchor = Point(-1, -1),
                                   int iterations = 1, int borderType = BORDER_CONSTANT,
                                   const Scalar &borderValue = morphologyDefaultBorderValue(),
                                   StreamRef stream = StreamRef());
CV_EXPORTS void medianChannels(InputArray src, OutputArray dst, unsigned channelMask, int ksize,
                               StreamRef stream = StreamRef());

} // namespace cvgpu
} // namespace cv

#pragma GCC visibility pop

#endif
