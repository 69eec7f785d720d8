/* The last kernel of a detection: see marks.cuh. */
#include "cascade/marks.cuh"

struct skip_plan {
    cvg_hit_list *lists[CVG_JOINED_FRAMES];
    const uint32_t *marks[CVG_JOINED_FRAMES];
};

static __device__ bool is_visited(const uint32_t *marks, uint32_t window)
{
    const uint32_t *word = marks + window / 32;
    int run = run_before(*word, window % 32);
    if (run == (int)(window % 32)) {
        do
            word--;
        while (*word == UINT32_MAX);
        run += __clz(~*word);
    }
    return run % 2 == 0;
}

/* One thread block to a list, so that it can close the gaps in place. */
static __global__ void drop_skipped(const __grid_constant__ skip_plan plan)
{
    __shared__ uint32_t kept;
    cvg_hit_list *const list = plan.lists[blockIdx.x];
    if (threadIdx.x == 0)
        kept = 0;
    await_earlier_work();
    cvg_hit *const hits = CVG_HITS_OF(list);
    const uint32_t count = list->count;
    if (count > list->room)
        return;
    for (uint32_t first = 0; first < count; first += blockDim.x) {
        const bool present = first + threadIdx.x < count;
        const cvg_hit hit = present ? hits[first + threadIdx.x] : cvg_hit{};
        __syncthreads();
        if (present && is_visited(plan.marks[blockIdx.x], hit.window))
            hits[atomicAdd(&kept, 1)] = hit;
    }
    __syncthreads();
    if (threadIdx.x == 0)
        list->count = kept;
}

int cvg_launch_drop_skipped(cvg_hit_list *const *lists, void *const *marks, int count, void *stream)
{
    skip_plan plan = {};
    for (int i = 0; i < count; i++) {
        plan.lists[i] = lists[i];
        plan.marks[i] = (const uint32_t *)marks[i];
    }
    return launch(drop_skipped, count, 1024, 0, plan, stream);
}
