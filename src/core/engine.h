/* An engine is one of a job's ways to run. A job keeps its engines in one table, fastest first,
 * with an empty row at the end. On each device, the last engine accepts everything. */
#ifndef CVG_CORE_ENGINE_H
#define CVG_CORE_ENGINE_H

#include <stddef.h>

#include <cvgpu/status.h>

/* All functions of one table take the same plan, which is the job's own struct. */
typedef struct cvg_engine {
    const char *name;
    bool (*accepts)(const void *plan); /* null for everything */
    /* Either may be null. The first queues its work, and returns a cudaError_t. */
    int (*on_gpu)(const void *plan, void *cuda_stream);
    cvg_status (*on_cpu)(const void *plan);
    size_t (*scratch_bytes)(const void *plan); /* null for none */
} cvg_engine;

typedef struct cvg_engine_name {
    char text[32];
} cvg_engine_name;

typedef struct cvg_engine_choice {
    const cvg_engine *table, *chosen;
    unsigned possible; /* a bit for each row that accepts the call; only in CVG_STREAM_PLAN */
} cvg_engine_choice;

#endif
