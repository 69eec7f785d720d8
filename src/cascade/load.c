/* Making a cascade handle, and asking it about itself. */
#include <stdlib.h>

#include "cascade/handle.h"
#include "core/device.h"
#include "core/status.h"
#include "detect/model_file.h"

static void free_cascade(cvg_cascade *cascade)
{
    cvg_buffer_release(&cascade->host_memory);
    cvg_buffer_release(&cascade->gpu_memory);
    free(cascade);
}

static cvg_status install_records(const cvg_haar_records *records, cvg_cascade *cascade)
{
    CVG_TRY(cvg_records_check(records));
    const size_t bytes = cvg_model_bytes(records);
    CVG_TRY(cvg_buffer_reserve(&cascade->host_memory, bytes, CVG_MEMORY_HOST));
    CVG_TRY(cvg_model_compile(records, cascade->host_memory.data, &cascade->on_host));
    cascade->on_device = cascade->on_host;
    if (cascade->device == CVG_DEVICE_CPU)
        return CVG_OK;
    CVG_TRY(
        cvg_buffer_upload(&cascade->gpu_memory, cascade->device, cascade->host_memory.data, bytes));
    cascade->on_device = cvg_model_moved(&cascade->on_host, cascade->gpu_memory.data);
    return CVG_OK;
}

cvg_status cvg_cascade_load_memory(const cvg_cascade_params *given, const void *bytes, size_t size,
                                   cvg_cascade **cascade)
{
    CVG_REQUIRE(bytes);
    CVG_REQUIRE(cascade);
    cvg_cascade_params params = cvg_cascade_defaults();
    CVG_TRY(cvg_read_params(given, &params, sizeof params));
    CVG_TRY(cvg_device_resolve(params.device, &params.device));
    CVG_TRY(cvg_check_model_size(size));

    cvg_cascade *const made = calloc(1, sizeof *made);
    if (!made)
        return cvg_out_of_memory("a cascade");
    made->device = params.device;
    cvg_haar_records records;
    cvg_status status = cvg_read_xml_records(bytes, size, &records);
    if (status == CVG_OK)
        status = install_records(&records, made);
    cvg_records_free(&records);
    if (status == CVG_OK)
        *cascade = made;
    else
        free_cascade(made);
    return status;
}

typedef struct loading {
    const cvg_cascade_params *params;
    cvg_cascade **cascade;
} loading;

static cvg_status parse_file(void *context, const char *bytes, size_t size)
{
    const loading *const job = context;
    return cvg_cascade_load_memory(job->params, bytes, size, job->cascade);
}

cvg_status cvg_cascade_load(const cvg_cascade_params *params, const char *path,
                            cvg_cascade **cascade)
{
    return cvg_load_model_file(path, parse_file, &(loading){params, cascade});
}

cvg_status cvg_cascade_get_records(const cvg_cascade *cascade, cvg_memory memory,
                                   cvg_haar_records *records)
{
    CVG_REQUIRE(cascade);
    CVG_REQUIRE(records);
    if (memory != CVG_MEMORY_HOST && memory != CVG_MEMORY_DEVICE)
        return CVG_FAIL(CVG_ERROR_ARGUMENT,
                        "memory is %d, not CVG_MEMORY_HOST or CVG_MEMORY_DEVICE", memory);
    if (memory == CVG_MEMORY_DEVICE && cascade->device == CVG_DEVICE_CPU)
        return CVG_FAIL(CVG_ERROR_DEVICE, "the cascade is on the CPU and has no device arrays");
    *records = memory == CVG_MEMORY_DEVICE ? cascade->on_device.records : cascade->on_host.records;
    return CVG_OK;
}

int cvg_cascade_device(const cvg_cascade *cascade)
{
    return cascade ? cascade->device : CVG_DEVICE_AUTO;
}

void cvg_cascade_destroy(cvg_cascade *cascade)
{
    if (!cascade)
        return;
    cvg_device_wait(cascade->device);
    free_cascade(cascade);
}
