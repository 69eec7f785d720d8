/* The rank filters' passes on the CPU. Only the last function looks at kept channels. */
#ifndef CVG_OPENCV_RANK_H
#define CVG_OPENCV_RANK_H

#include "filter/rank.h"

CVG_BEGIN_C

/* `cells` is null for a full box. The frame's src is taken without its parent, and its dst gets the
 * area of the result that starts at `origin`. */
cvg_status cvg_opencv_extreme(const cvg_rank_pass *pass, const uint8_t *cells,
                              const cvg_frame_pair *frame, cvg_point origin);
cvg_status cvg_opencv_median(int size, const cvg_frame_pair *frame);
cvg_status cvg_opencv_keep_channels(const cvg_rank_pass *pass, const cvg_frame_pair *frame);

CVG_END_C

#endif
