/* A thread's windows going through a stage's trees together, so that each node is fetched once. */
#ifndef CVG_CUDA_CASCADE_VOTES_CUH
#define CVG_CUDA_CASCADE_VOTES_CUH

#include "cascade/program.h"
#include "core/kernel.cuh"

enum cascade_form { HAAR_STUMPS, LBP_STUMPS, HAAR_TREES, LBP_TREES };

template <int COUNT>
struct window_group {
    const uint32_t *windows[COUNT];
    float norms[COUNT];
    int32_t votes[COUNT];
};

/* Adds the votes of every stride-th tree. Where the lanes share the root, the compiler keeps its
 * offsets in uniform registers, and a load costs one instruction. */
template <cascade_form FORM, int COUNT>
static __device__ __forceinline__ void vote(const cvg_program &program, int root, int end,
                                            int stride, window_group<COUNT> &group)
{
    const bool lbp = FORM == LBP_STUMPS || FORM == LBP_TREES;
#pragma unroll 1
    for (; root < end; root += stride) {
        bool left[COUNT];
        const int32_t gain =
            cvg_test_node(&program, lbp, root, COUNT, group.windows, group.norms, left);
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            if (left[i])
                group.votes[i] += gain;
        if (FORM == HAAR_STUMPS || FORM == LBP_STUMPS)
            continue;
        const cvg_haar_node record = program.records[root];
#pragma unroll
        for (int i = 0; i < COUNT; i++) {
            cvg_haar_node_desc side;
            if (!cvg_haar_take_side(&record, left[i], &side))
                group.votes[i] +=
                    cvg_walk_tree(&program, lbp, side.next_node, group.windows[i], group.norms[i])
                        .votes;
        }
    }
}

#endif
