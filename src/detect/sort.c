#include "detect/sort.h"

void cvg_sort_hits(cvg_hit *hits, cvg_hit *spare, size_t count)
{
    /* A byte at a time from the lowest; four passes end where they began. */
    for (int shift = 0; shift < 32; shift += 8) {
        const cvg_hit *const from = shift % 16 ? spare : hits;
        cvg_hit *const to = shift % 16 ? hits : spare;
        uint32_t next[256 + 1] = {};
        for (size_t i = 0; i < count; i++)
            next[(from[i].window >> shift & 0xFF) + 1]++;
        for (int digit = 1; digit < 256; digit++)
            next[digit] += next[digit - 1];
        for (size_t i = 0; i < count; i++)
            to[next[from[i].window >> shift & 0xFF]++] = from[i];
    }
}
