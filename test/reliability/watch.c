#include "reliability/watch.h"

#include <stdatomic.h>
#include <stdlib.h>

const char *const resource_names[] = {"heap block",    "C++ object",    "host mat",
                                      "pinned memory", "device memory", "stream or event"};
void (*before_wait)(void);
void (*before_gpu_free)(void);

static usage counts;
static atomic_long until_refusal = -1;
static const char *_Atomic refused;

/* Relaxed, so that counting orders no threads and hides no race from ThreadSanitizer. */
static long add(long *count, long amount) // NOLINT(readability-non-const-parameter)
{
    return __atomic_add_fetch(count, amount, __ATOMIC_RELAXED);
}

usage usage_now(void)
{
    usage now = {.waits = add(&counts.waits, 0)};
    for (int kind = 0; kind < RESOURCES; kind++) {
        now.allocations[kind] = add(&counts.allocations[kind], 0);
        now.bytes[kind] = add(&counts.bytes[kind], 0);
        now.held[kind] = add(&counts.held[kind], 0);
    }
    return now;
}

const char *changed_holding(const usage *before)
{
    const usage now = usage_now();
    for (int kind = 0; kind < RESOURCES; kind++)
        if (now.held[kind] != before->held[kind])
            return resource_names[kind];
    return NULL;
}

void refuse_allocation_after(long count)
{
    refused = NULL;
    until_refusal = count;
}

const char *stop_refusing(void)
{
    until_refusal = -1;
    return refused;
}

bool note_allocation(resource kind, size_t bytes)
{
    if (atomic_load_explicit(&until_refusal, memory_order_relaxed) >= 0 &&
        atomic_fetch_sub(&until_refusal, 1) == 0) {
        refused = resource_names[kind];
        return false;
    }
    add(&counts.allocations[kind], 1);
    add(&counts.bytes[kind], (long)bytes);
    add(&counts.held[kind], kind != CPP_OBJECT);
    return true;
}

void note_release(resource kind)
{
    add(&counts.held[kind], -1);
    if (before_gpu_free && (kind == PINNED_MEMORY || kind == DEVICE_MEMORY))
        before_gpu_free();
}

void note_wait(void)
{
    add(&counts.waits, 1);
    if (before_wait)
        before_wait();
}

WRAP(malloc);
void *watched_malloc(size_t size)
{
    return note_allocation(HEAP_BLOCK, size) ? real_malloc(size) : NULL;
}

WRAP(calloc);
void *watched_calloc(size_t count, size_t size)
{
    return note_allocation(HEAP_BLOCK, count * size) ? real_calloc(count, size) : NULL;
}

WRAP(free);
void watched_free(void *block)
{
    if (block)
        note_release(HEAP_BLOCK);
    real_free(block);
}
