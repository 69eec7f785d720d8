/* The first and the last kernel of a detection. Unlike a memset and a copy, they overlap their
 * neighbours, and serve many lists at once. */
#include "core/kernel.cuh"
#include "detect/hits.h"
#include "image/pyramid.h"

constexpr int THREADS = 256;

struct lists_plan {
    cvg_hit_list *lists[CVG_JOINED_FRAMES], *copies[CVG_JOINED_FRAMES];
    uint32_t most_hits;
};

static __global__ void clear_lists(const __grid_constant__ lists_plan plan)
{
    await_earlier_work();
    plan.lists[threadIdx.x]->count = 0;
}

static __global__
__launch_bounds__(THREADS) void copy_lists(const __grid_constant__ lists_plan plan)
{
    static_assert(sizeof(cvg_hit_list) == sizeof(uint2) && sizeof(cvg_hit) == sizeof(uint2));
    const cvg_hit_list *const list = plan.lists[blockIdx.x];
    await_earlier_work();
    const uint32_t hits = min(list->count, plan.most_hits);
    for (uint32_t i = threadIdx.x; i <= hits; i += THREADS)
        ((uint2 *)plan.copies[blockIdx.x])[i] = ((const uint2 *)list)[i];
}

static lists_plan plan_of(cvg_hit_list *const *lists, int count)
{
    lists_plan plan = {};
    for (int i = 0; i < count; i++)
        plan.lists[i] = lists[i];
    return plan;
}

int cvg_launch_clear_lists(cvg_hit_list *const *lists, int count, void *stream)
{
    return launch(clear_lists, 1, count, 0, plan_of(lists, count), stream);
}

int cvg_launch_copy_lists(cvg_hit_list *const *lists, cvg_hit_list *const *copies, int count,
                          uint32_t most_hits, void *stream)
{
    lists_plan plan = plan_of(lists, count);
    plan.most_hits = most_hits;
    for (int i = 0; i < count; i++)
        if (const int error = cudaHostGetDevicePointer((void **)&plan.copies[i], copies[i], 0))
            return error;
    return launch(copy_lists, count, THREADS, 0, plan, stream);
}
