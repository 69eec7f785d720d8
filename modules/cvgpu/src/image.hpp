// The shapes of resize's and cvtColor's results, for a caller that has to allocate them.
#ifndef CVG_MODULE_IMAGE_HPP
#define CVG_MODULE_IMAGE_HPP

#include "bridge.hpp"

namespace cvg
{

cv::Size resized_size(cv::Size frame, cv::Size wanted, double fx, double fy);

// With the result's channels.
std::pair<cv::Size, int> converted_shape(cv::InputArray frame, int code, int dst_channels);

} // namespace cvg

#endif
