/* Counting what the library asks of the C library, OpenCV and CUDA, and refusing it on demand. */
#ifndef CVG_TEST_WATCH_H
#define CVG_TEST_WATCH_H

#include <cvgpu/cvgpu.h>

CVG_BEGIN_C

typedef enum resource {
    HEAP_BLOCK,
    CPP_OBJECT, /* libstdc++ frees some of them unseen, so they do not count as held */
    HOST_MAT,
    PINNED_MEMORY,
    DEVICE_MEMORY,
    STREAM_OR_EVENT,
    RESOURCES
} resource;

extern const char *const resource_names[RESOURCES];

/* Since the program started. Check uses the heap too, so none of its assertions may run between two
 * readings that are compared. */
typedef struct usage {
    long allocations[RESOURCES], bytes[RESOURCES], held[RESOURCES];
    long waits;
} usage;

usage usage_now(void);

/* The name of a resource of which more or less is held than before, or NULL. */
const char *changed_holding(const usage *before);

/* Lets `count` allocations pass, and refuses the next. */
void refuse_allocation_after(long count);

/* Returns the name of what was refused, or NULL. */
const char *stop_refusing(void);

/* If set, these run before each wait for the GPU, and before memory that it reaches is freed. */
extern void (*before_wait)(void);
extern void (*before_gpu_free)(void);

/* Installs allocators for Mat and GpuMat. */
void watch_opencv(void);

/* With a CUDA build of OpenCV: installs GpuMat's again, or puts back OpenCV's own. */
void watch_gpumats(bool watch);

/* 0 in a build without CUDA. */
#ifdef WITH_CUDA_TESTS
/* What CUDA's pool holds for this process. The GPU's free memory would count other programs. */
size_t pool_bytes(void);
/* At the end, so that compute-sanitizer does not take them for a leak. */
void unpin_kept_pages(void);
/* While either is not 0, CUDA has one GPU, and fails with that error to count or to start it. */
extern unsigned error_of_counting, error_of_starting;
#else
#define pool_bytes() ((size_t)0)
#endif

/* Every kernel in the program, with its launches while `recording_launches` was set. */
typedef struct kernel_record {
    const void *address;
    const char *mangled_name;
    long launches;
    size_t most_shared_bytes;
} kernel_record;

extern kernel_record kernel_records[];
extern int kernel_count;
extern bool recording_launches;

/* For the stand-ins. An allocation that note_allocation refuses is not counted. */
bool note_allocation(resource kind, size_t bytes);
void note_release(resource kind);
void note_wait(void);

/* Declares real_NAME and watched_NAME, for the linker's --wrap=NAME. It refuses a hidden stand-in
 * for a name that a shared library uses too. */
#define WRAP(name)                                                                                 \
    CVG_API __typeof__(name) real_##name __asm__("__real_" #name),                                 \
        watched_##name __asm__("__wrap_" #name)

CVG_END_C

#endif
