/* A thread's windows going through a stage's trees together, so that each node is fetched once. */
#ifndef CVG_CUDA_CASCADE_VOTES_CUH
#define CVG_CUDA_CASCADE_VOTES_CUH

#include "cascade/program.h"
#include "core/kernel.cuh"

template <int COUNT>
struct window_group {
    const uint32_t *windows[COUNT];
    float norms[COUNT];
    int32_t votes[COUNT];

    /* Lets a rolled loop go through the group, which could not index registers. */
    __device__ __forceinline__ void drop_first()
    {
#pragma unroll
        for (int i = 1; i < COUNT; i++) {
            windows[i - 1] = windows[i];
            norms[i - 1] = norms[i];
            votes[i - 1] = votes[i];
        }
    }
};

struct fetched_node {
    cvg_corners at;
    cvg_node_test test;
    uint32_t index;

    __device__ __forceinline__ cvg_node_view view() const
    {
        return {&at, &test, index};
    }
};

static __device__ __forceinline__ fetched_node fetch_node(const cvg_program &program,
                                                          uint32_t index)
{
    return {program.corners[index], program.tests[index], index};
}

/* One instruction, where the compiler would choose two. */
static __device__ __forceinline__ void add_if(bool wanted, int32_t &sum, int32_t gain)
{
    asm("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p add.s32 %0, %0, %2; }"
        : "+r"(sum)
        : "r"((int)wanted), "r"(gain));
}

/* Links lead to later nodes, so a group takes a tree's nodes in order, and each counts for the
 * windows that it is next for. Lanes with more than one window share the tree. */
template <int COUNT>
static __device__ __forceinline__ void vote_below(const cvg_program &program, cvg_cascade_form form,
                                                  int index, bool (&left)[COUNT],
                                                  window_group<COUNT> &group)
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
        const int32_t gain = cvg_test_node(&program, form, fetch_node(program, index).view(), COUNT,
                                           group.windows, group.norms, left);
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            if (next[i] == index && left[i])
                group.votes[i] += gain;
    }
}

/* Where the lanes share the root, the compiler keeps its offsets in uniform registers, and a load
 * costs one instruction. */
template <cvg_cascade_form FORM, int COUNT>
static __device__ __forceinline__ void
vote_tree(const cvg_program &program, const fetched_node &root, window_group<COUNT> &group)
{
    bool left[COUNT];
    const int32_t gain =
        cvg_test_node(&program, FORM, root.view(), COUNT, group.windows, group.norms, left);
#pragma unroll
    for (int i = 0; i < COUNT; i++)
        add_if(left[i], group.votes[i], gain);
    if (cvg_has_trees(FORM))
        vote_below(program, FORM, root.index, left, group);
}

/* Adds the votes of every stride-th tree. One window's Haar test is too short to hide the fetching
 * of the next node, so that starts early. */
template <cvg_cascade_form FORM, int COUNT>
static __device__ __forceinline__ void vote(const cvg_program &program, int root, int end,
                                            int stride, window_group<COUNT> &group)
{
    if (COUNT > 1 || cvg_is_lbp(FORM)) {
#pragma unroll 1
        for (; root < end; root += stride)
            vote_tree<FORM>(program, fetch_node(program, root), group);
    } else if (root < end) {
        fetched_node next = fetch_node(program, root);
#pragma unroll 1
        do {
            const fetched_node node = next;
            root += stride;
            if (root < end)
                next = fetch_node(program, root);
            vote_tree<FORM>(program, node, group);
        } while (root < end);
    }
}

#endif
