#include "core/sized_struct.h"

#include <string.h>

#include "core/status.h"

static size_t size_of(const void *sized)
{
    return *(const size_t *)sized;
}

static unsigned stamp_of(const void *params)
{
    return *(const unsigned *)((const size_t *)params + 1);
}

static cvg_status check_size(const char *name, size_t size, const void *ours)
{
    if (size > sizeof(size_t) && size <= size_of(ours) && size % sizeof(size_t) == 0)
        return CVG_OK;
    return CVG_FAIL(CVG_ERROR_ARGUMENT,
                    "%s.struct_size is %zu, not %zu: it has to be the struct's size in cvgpu %s or "
                    "an earlier version",
                    name, size, size_of(ours), CVG_VERSION);
}

static void copy_fields(void *to, const void *from, size_t size)
{
    memcpy((size_t *)to + 1, (const size_t *)from + 1, size - sizeof(size_t));
}

cvg_status cvg_init_params(const char *name, void *callers, size_t size, const void *ours)
{
    if (callers && size >= sizeof(size_t))
        *(size_t *)callers = size;
    else if (callers)
        return check_size(name, size, ours);
    return cvg_fill_struct(name, callers, ours);
}

cvg_status cvg_read_params(const char *name, const void *callers, void *ours)
{
    if (!callers)
        return CVG_OK;
    CVG_TRY(check_size(name, size_of(callers), ours));
    if (stamp_of(callers) != stamp_of(ours))
        return CVG_FAIL(CVG_ERROR_ARGUMENT,
                        "%s did not start from its _init function or that function's inline form: "
                        "a field left at zero would not have its default",
                        name);
    copy_fields(ours, callers, size_of(callers));
    return CVG_OK;
}

cvg_status cvg_fill_struct(const char *name, void *callers, const void *ours)
{
    if (!callers)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "%s is null", name);
    CVG_TRY(check_size(name, size_of(callers), ours));
    copy_fields(callers, ours, size_of(callers));
    return CVG_OK;
}
