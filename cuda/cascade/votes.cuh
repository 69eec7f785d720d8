/* A thread's windows going through a stage's trees together, so that each node is fetched once. */
#ifndef CVG_CUDA_CASCADE_VOTES_CUH
#define CVG_CUDA_CASCADE_VOTES_CUH

#include "cascade/program.h"
#include "core/kernel.cuh"

enum cascade_form { HAAR_STUMPS, LBP_STUMPS, HAAR_TREES, LBP_TREES };

static constexpr __host__ __device__ bool is_lbp(cascade_form form)
{
    return form == LBP_STUMPS || form == LBP_TREES;
}

template <int COUNT>
struct window_group {
    const uint32_t *windows[COUNT];
    float norms[COUNT];
    int32_t votes[COUNT];
};

/* Links lead to later nodes, so a group takes a tree's nodes in order, and each counts for the
 * windows that it is next for. Lanes with more than one window share the tree. */
template <int COUNT>
static __device__ __forceinline__ void vote_below(const cvg_program &program, bool lbp, int index,
                                                  bool (&left)[COUNT], window_group<COUNT> &group)
{
    enum { AT_LEAF = INT32_MAX };
    int next[COUNT];
#pragma unroll
    for (int i = 0; i < COUNT; i++)
        next[i] = index;
    for (;;) {
        const cvg_haar_node record = program.records[index];
        const int sides[] = {
            cvg_haar_right_is_leaf(record.feature_desc) ? AT_LEAF : (int)record.right.next_node,
            cvg_haar_left_is_leaf(record.feature_desc) ? AT_LEAF : (int)record.left.next_node};
        int earliest = AT_LEAF;
#pragma unroll
        for (int i = 0; i < COUNT; i++) {
            if (next[i] == index)
                next[i] = left[i] ? sides[1] : sides[0];
            earliest = min(earliest, next[i]);
        }
        index = COUNT > 1 ? -warp_max(-earliest) : earliest;
        if (index == AT_LEAF)
            return;
        const int32_t gain = cvg_test_node(&program, lbp, cvg_fetch_node(&program, index), COUNT,
                                           group.windows, group.norms, left);
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            if (next[i] == index && left[i])
                group.votes[i] += gain;
    }
}

/* Where the lanes share the root, the compiler keeps its offsets in uniform registers, and a load
 * costs one instruction. */
template <cascade_form FORM, int COUNT>
static __device__ __forceinline__ void
vote_tree(const cvg_program &program, const cvg_fetched_node &root, window_group<COUNT> &group)
{
    const bool lbp = is_lbp(FORM);
    bool left[COUNT];
    const int32_t gain =
        cvg_test_node(&program, lbp, root, COUNT, group.windows, group.norms, left);
#pragma unroll
    for (int i = 0; i < COUNT; i++)
        if (left[i])
            group.votes[i] += gain;
    if (FORM == HAAR_TREES || FORM == LBP_TREES)
        vote_below(program, lbp, root.index, left, group);
}

/* Adds the votes of every stride-th tree. One window's Haar test is too short to hide the fetching
 * of the next node, so that starts early. */
template <cascade_form FORM, int COUNT>
static __device__ __forceinline__ void vote(const cvg_program &program, int root, int end,
                                            int stride, window_group<COUNT> &group)
{
    if (COUNT > 1 || is_lbp(FORM)) {
#pragma unroll 1
        for (; root < end; root += stride)
            vote_tree<FORM>(program, cvg_fetch_node(&program, root), group);
    } else if (root < end) {
        cvg_fetched_node next = cvg_fetch_node(&program, root);
#pragma unroll 1
        do {
            const cvg_fetched_node node = next;
            root += stride;
            if (root < end)
                next = cvg_fetch_node(&program, root);
            vote_tree<FORM>(program, node, group);
        } while (root < end);
    }
}

#endif
