/* The host's side of grouping on a GPU: the memory, and the order of the boxes. */
#include "detect/gpu_groups.h"

#include <stdlib.h>

#include "detect/result.h"

static int compare_first_windows(const void *first, const void *second)
{
    const cvg_found_group *const a = first;
    const cvg_found_group *const b = second;
    return (a->first_window > b->first_window) - (a->first_window < b->first_window);
}

static size_t zeroed_bytes(const cvg_grouping_plan *plan)
{
    return sizeof *plan->counts + plan->word_count * sizeof *plan->words +
           plan->hit_count * sizeof *plan->sums;
}

static cvg_status provide_memory(cvg_buffer *memory, cvg_grouping_plan *plan, void *cuda)
{
    const size_t most_groups = plan->hit_count / ((size_t)plan->min_neighbors + 1);
    const size_t bytes = zeroed_bytes(plan) + plan->hit_count * sizeof *plan->parents +
                         most_groups * sizeof *plan->groups;
    if (bytes > memory->size) /* with room to spare, since a video's frames differ a little */
        CVG_TRY(cvg_buffer_renew_on_gpu(memory, bytes + bytes / 4, cuda));
    plan->counts = memory->data;
    plan->words = (cvg_hit_word *)(plan->counts + 1);
    plan->sums = (cvg_node_sum *)(plan->words + plan->word_count);
    plan->parents = (uint32_t *)(plan->sums + plan->hit_count);
    plan->groups = (cvg_found_group *)(plan->parents + plan->hit_count);
    return CVG_OK;
}

static cvg_status queue_grouping(cvg_detections *detections, cvg_grouping_plan *plan, void *cuda)
{
    CVG_TRY(provide_memory(&detections->gpu_grouping, plan, cuda));
    int error = cvg_cuda_zero(plan->counts, zeroed_bytes(plan), cuda);
    if (!error)
        error = cvg_detections_store_scales(detections, cuda);
    return cvg_from_cuda(error ? error : cvg_launch_grouping(plan, cuda), "grouping");
}

cvg_status cvg_group_on_gpu(cvg_detections *detections, void *cuda, size_t *count)
{
    cvg_grouping_plan plan = {cvg_detections_in_place(detections), detections->early->count,
                              (uint32_t)detections->most_words,
                              .min_neighbors = detections->rules.min_neighbors};
    const cvg_status status = queue_grouping(detections, &plan, cuda);
    if (status != CVG_OK) { /* half of it may be queued, and the result may be destroyed next */
        cvg_cuda_stream_wait(cuda);
        return status;
    }
    cvg_grouping_counts counts;
    CVG_TRY(cvg_read_from_gpu(plan.counts, &counts, sizeof counts, cuda));
    *count = counts.groups;
    CVG_TRY(cvg_buffer_reserve(&detections->boxes, (*count + 1) * sizeof(cvg_box)));
    if (!*count)
        return CVG_OK;
    CVG_TRY(cvg_buffer_reserve(&detections->grouping, *count * sizeof *plan.groups));
    cvg_found_group *const groups = detections->grouping.data;
    CVG_TRY(cvg_read_from_gpu(plan.groups, groups, *count * sizeof *groups, cuda));
    qsort(groups, *count, sizeof *groups, compare_first_windows);
    for (size_t i = 0; i < *count; i++)
        ((cvg_box *)detections->boxes.data)[i] = groups[i].box;
    return CVG_OK;
}
