// imgproc's arguments as the parameters of the rank filters, for both styles of call.
#ifndef CVG_MODULE_RANK_HPP
#define CVG_MODULE_RANK_HPP

#include "bridge.hpp"

namespace cvg
{

struct Morphology {
    Morphology(int type, int op, cv::InputArray kernel, cv::Point anchor, int iterations,
               int border = cv::BORDER_CONSTANT,
               const cv::Scalar &border_value = cv::cvgpu::morphologyDefaultBorderValue());

    std::shared_ptr<cvg_filter> filter_on(int device) const;

    cvg_morphology_params params;
    cv::Mat cells;
};

std::shared_ptr<cvg_filter> median_on(int device, int type, int size,
                                      unsigned channel_mask = CVG_ALL_CHANNELS);

} // namespace cvg

#endif
