/* Every channel operation is one move: from a frame or its planes, to a frame or its planes. */
#ifndef CVG_IMAGE_CHANNEL_MOVE_H
#define CVG_IMAGE_CHANNEL_MOVE_H

#include "core/cuda_seam.h"
#include "core/engine.h"
#include "opencv/channels.h"

CVG_BEGIN_C

/* Their plan is a cvg_channel_move. */
extern const cvg_engine cvg_channel_engines[];

/* Quads take the second only from or to planes. */
enum { CVG_FEW_ROUTES = 4, CVG_MOST_ROUTES = 8 };

/* Where one channel comes from and goes to. */
typedef struct cvg_route {
    cvg_mat src, dst; /* an empty source stands for the constant */
    int src_channel, dst_channel;
} cvg_route;

typedef struct cvg_channel_plan {
    cvg_route routes[CVG_MOST_ROUTES];
    int count;
    bool in_quads;     /* a thread moves four 8-bit pixels as aligned words */
    uint64_t constant; /* its bits */
} cvg_channel_plan;

CVG_GPU_ONLY int cvg_launch_channels(const cvg_channel_plan *plan, void *stream);

CVG_END_C

#endif
