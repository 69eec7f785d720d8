// Turns exceptions into statuses at the border to C.
#ifndef CVG_OPENCV_GUARD_HPP
#define CVG_OPENCV_GUARD_HPP

#include "opencv/seam.h"

namespace cvg
{

// Records the exception being handled for cvg_opencv_error.
cvg_status status_of_exception() noexcept;

template <typename Work>
cvg_status guard(Work work) noexcept
{
    try {
        work();
        return CVG_OK;
    } catch (...) {
        return status_of_exception();
    }
}

} // namespace cvg

#endif
