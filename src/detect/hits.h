/* The windows that a scan accepted, in the memory of the device that scanned. */
#ifndef CVG_DETECT_HITS_H
#define CVG_DETECT_HITS_H

#include <cvgpu/raw_boxes.h>

/* The hits follow this header in memory, so one copy fetches both. */
typedef struct cvg_hit_list {
    uint32_t count;
    uint32_t padding;
} cvg_hit_list;

#define CVG_HITS_OF(list) ((cvg_hit *)((list) + 1))

CVG_INLINE void cvg_add_hit(cvg_hit_list *list, cvg_hit hit)
{
#ifdef __CUDA_ARCH__
    CVG_HITS_OF(list)[atomicAdd(&list->count, 1)] = hit;
#else
    CVG_HITS_OF(list)[__atomic_fetch_add(&list->count, 1, __ATOMIC_RELAXED)] = hit;
#endif
}

#endif
