/* The public structs that may grow: see <cvgpu/api.h>. In these functions `ours` is this version's
 * struct, with its struct_size set, and the caller's may be an earlier and shorter one. */
#ifndef CVG_CORE_SIZED_STRUCT_H
#define CVG_CORE_SIZED_STRUCT_H

#include <stddef.h>

#include <cvgpu/status.h>

/* A field added in padding at the end would leave struct_size as it was. */
#define CVG_ENDS_WITH(type, field)                                                                 \
    static_assert(offsetof(type, field) + sizeof((type){}.field) == sizeof(type),                  \
                  #type " has to end with " #field ", and without padding")

/* A parameter struct's stamp, from four letters. */
#define CVG_STAMP(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24)

/* For an _init function. After a failure, the caller's struct is one that every call refuses. */
cvg_status cvg_init_params(const char *name, void *callers, size_t size, const void *ours);

/* Lays the caller's parameters, which may be null, over the defaults in `ours`. */
cvg_status cvg_read_params(const char *name, const void *callers, void *ours);

/* For a _query function: fills as much as the caller's struct_size says. */
cvg_status cvg_fill_struct(const char *name, void *callers, const void *ours);

#endif
