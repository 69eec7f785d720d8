/* Every channel operation is one move: from a frame or its planes, to a frame or its planes. */
#ifndef CVG_FILTER_CHANNEL_MOVE_H
#define CVG_FILTER_CHANNEL_MOVE_H

#include "opencv/filter.h"

CVG_BEGIN_C

struct cvg_call;

/* The mats are checked, allocated and within the call's reach or on the host. */
cvg_status cvg_move_channels(struct cvg_call *call, const cvg_channel_move *move);

enum { CVG_ROUTES_PER_LAUNCH = 4 };

typedef struct cvg_route {
    cvg_mat src, dst; /* an empty source stands for the constant */
    int src_channel, dst_channel;
} cvg_route;

typedef struct cvg_channel_plan {
    cvg_route routes[CVG_ROUTES_PER_LAUNCH];
    int count;
    uint64_t constant; /* its bits */
} cvg_channel_plan;

int cvg_launch_channels(const cvg_channel_plan *plan, void *stream);

CVG_END_C

#endif
