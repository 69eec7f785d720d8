/* The windows that a scan accepted, in the memory of the device that scanned. */
#ifndef CVG_DETECT_HITS_H
#define CVG_DETECT_HITS_H

#include <stdint.h>

typedef struct cvg_hit {
    uint32_t window; /* its number: see cvg_level */
    float score;
} cvg_hit;

/* The hits follow this header in memory, so one copy fetches both. */
typedef struct cvg_hit_list {
    uint32_t count;
    uint32_t padding;
} cvg_hit_list;

#define CVG_HITS_OF(list) ((cvg_hit *)((list) + 1))

#endif
