/* What a launcher that makes one frame from another is given. */
#ifndef CVG_IMAGE_FRAME_PAIR_H
#define CVG_IMAGE_FRAME_PAIR_H

#include <cvgpu/mat.h>

typedef struct cvg_frame_pair {
    cvg_mat src, dst; /* they do not overlap */
} cvg_frame_pair;

typedef struct cvg_frame_pairs {
    const cvg_frame_pair *items;
    int count; /* up to CVG_MOST_TOGETHER */
} cvg_frame_pairs;

#endif
