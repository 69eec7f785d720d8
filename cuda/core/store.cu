/* Tables travel to the GPU as kernel arguments. Unlike a copy from the host, that never waits, and
 * a captured graph keeps the bytes themselves. */
#include <string.h>

#include "core/cuda_seam.h"
#include "core/kernel.cuh"

enum { THREADS = 256, FEW_WORDS = 256, MOST_WORDS = 4088 };

template <int CAPACITY>
struct store_plan {
    uint64_t words[CAPACITY];
    uint64_t *out;
    unsigned count;
};

template <int CAPACITY>
static __global__
__launch_bounds__(THREADS) void store_words(const __grid_constant__ store_plan<CAPACITY> plan)
{
    const unsigned index = blockIdx.x * THREADS + threadIdx.x;
    /* Hides the address space: constant loads would take a warp's addresses one at a time. */
    const uint64_t *words = plan.words;
    asm("" : "+l"(words));
    const uint64_t word = index < plan.count ? words[index] : 0;
    await_earlier_work();
    if (index < plan.count)
        plan.out[index] = word;
}

template <int CAPACITY>
static int launch_store(const char *bytes, uint64_t *out, unsigned count, void *stream)
{
    store_plan<CAPACITY> plan;
    memcpy(plan.words, bytes, count * sizeof *out);
    plan.out = out;
    plan.count = count;
    return launch(store_words<CAPACITY>, cvg_ceil_div(count, THREADS), THREADS, 0, plan, stream);
}

int cvg_cuda_store(const void *src, void *dst, size_t bytes, void *stream)
{
    const size_t words = bytes / sizeof(uint64_t);
    int error = cudaSuccess;
    for (size_t first = 0; first < words && !error; first += MOST_WORDS) {
        const unsigned count = min(words - first, (size_t)MOST_WORDS);
        error = (count <= FEW_WORDS
                     ? launch_store<FEW_WORDS>
                     : launch_store<MOST_WORDS>)((const char *)src + first * sizeof(uint64_t),
                                                 (uint64_t *)dst + first, count, stream);
    }
    return error;
}
