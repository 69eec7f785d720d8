#include "core/pinned.h"

#include <pthread.h>
#include <sys/mman.h>

#include "core/cuda_seam.h"
#include "core/status.h"

typedef struct spare_block {
    struct spare_block *next;
} spare_block;

/* The pages are the process's, not CUDA's, so they outlive a cudaDeviceReset. */
static spare_block *spares;
static pthread_mutex_t spares_lock = PTHREAD_MUTEX_INITIALIZER;

cvg_status cvg_pinned_take(void **block)
{
    pthread_mutex_lock(&spares_lock);
    void *pages = spares;
    if (spares)
        spares = spares->next;
    pthread_mutex_unlock(&spares_lock);
    if (!pages)
        pages = mmap(nullptr, CVG_PINNED_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
                     -1, 0);
    if (pages == MAP_FAILED)
        return cvg_out_of_memory("pinned memory");
    const int error = cvg_cuda_pin(pages, CVG_PINNED_BYTES);
    if (error)
        cvg_pinned_give_back(pages);
    else
        *block = pages;
    return cvg_from_cuda(error, "pinning memory");
}

void cvg_pinned_give_back(void *block)
{
    if (!block)
        return;
    pthread_mutex_lock(&spares_lock);
    *(spare_block *)block = (spare_block){spares};
    spares = block;
    pthread_mutex_unlock(&spares_lock);
}
