// The arguments that both styles of filter share.
#ifndef CVG_MODULE_KERNEL_HPP
#define CVG_MODULE_KERNEL_HPP

#include "bridge.hpp"

namespace cvg
{

cvg_border border_of(int mode);
cvg_depth depth_of(int type);

// Of dst_type only the depth counts, and a negative one keeps the input's.
cvg_filter_params filter_params(int src_type, int dst_type, int border,
                                const cv::Scalar &border_value);

} // namespace cvg

#endif
