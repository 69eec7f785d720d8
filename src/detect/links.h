/* The arithmetic of cv::groupRectangles, for the CPU and the kernels. Two windows are linked if
 * each edge of one is near that edge of the other, and a group is a connected set. */
#ifndef CVG_DETECT_LINKS_H
#define CVG_DETECT_LINKS_H

#include <cvgpu/raw_boxes.h>

#include "core/arithmetic.h"

/* The share of a box's size by which another's edges may differ. */
constexpr double CVG_GROUP_EPS = 0.2;

/* How far another window's near edge may lie from this one's, on one axis. */
typedef struct cvg_span {
    int low, high;
} cvg_span;

typedef struct cvg_link {
    cvg_span across, down;
} cvg_link;

/* To windows that are no smaller. */
CVG_INLINE cvg_link cvg_link_of(cvg_size small, cvg_size large)
{
    const int reach = (int)(CVG_GROUP_EPS * (small.width + small.height) * 0.5);
    const cvg_link link = {{-reach, reach - (large.width - small.width)},
                           {-reach, reach - (large.height - small.height)}};
    return link;
}

/* Then so is the link to every larger size. */
CVG_INLINE bool cvg_link_is_empty(cvg_link link)
{
    return link.across.low > link.across.high || link.down.low > link.down.high;
}

typedef struct cvg_group_sum {
    int64_t x, y, width, height;
    int count;
    float score;
} cvg_group_sum;

/* OpenCV multiplies by a reciprocal, which is not the same as dividing. */
CVG_INLINE int cvg_group_mean(int64_t sum, int count, bool in_doubles)
{
    return (int)(in_doubles ? lrint((double)sum * (1.0 / count))
                            : lrintf((float)sum * (1.0F / (float)count)));
}

CVG_INLINE cvg_box cvg_box_of_group(const cvg_group_sum *sum, bool in_doubles)
{
    const int count = sum->count;
    const cvg_box box = {{cvg_group_mean(sum->x, count, in_doubles),
                          cvg_group_mean(sum->y, count, in_doubles),
                          cvg_group_mean(sum->width, count, in_doubles),
                          cvg_group_mean(sum->height, count, in_doubles)},
                         count,
                         sum->score};
    return box;
}

#endif
