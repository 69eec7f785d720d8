/* The windows that a scan accepted, in the memory of the device that scanned. */
#ifndef CVG_DETECT_HITS_H
#define CVG_DETECT_HITS_H

#include <cvgpu/raw_boxes.h>

#include "core/cuda_seam.h"

CVG_BEGIN_C

/* The hits follow this header in memory, so one copy fetches both. A list overflows when its count
 * passes its room. The count is then at least that of the hits, and the frame is scanned again. */
typedef struct cvg_hit_list {
    uint32_t count, room;
} cvg_hit_list;

#define CVG_HITS_OF(list) ((cvg_hit *)((list) + 1))

CVG_INLINE void cvg_add_hit(cvg_hit_list *list, cvg_hit hit)
{
#ifdef __CUDA_ARCH__
    const uint32_t index = atomicAdd(&list->count, 1);
#else
    const uint32_t index = __atomic_fetch_add(&list->count, 1, __ATOMIC_RELAXED);
#endif
    if (index < list->room)
        CVG_HITS_OF(list)[index] = hit;
}

/* These take up to CVG_JOINED_FRAMES lists. A copy is pinned, and gets the header and at most so
 * many hits. */
CVG_GPU_ONLY int cvg_launch_clear_lists(cvg_hit_list *const *lists, int count, void *stream);
CVG_GPU_ONLY int cvg_launch_copy_lists(cvg_hit_list *const *lists, cvg_hit_list *const *copies,
                                       int count, uint32_t most_hits, void *stream);

/* If the list has overflowed, copies the frame to `kept`, which lies where the hits were. */
CVG_GPU_ONLY int cvg_launch_keep_frame(const cvg_hit_list *list, const cvg_mat *frame,
                                       const cvg_mat *kept, void *stream);

CVG_END_C

#endif
