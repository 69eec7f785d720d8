/* NCV's binary format: a header of 42 bytes, then the stages, the nodes and the rectangles. */
#include <string.h>

#include "cascade/model.h"
#include "core/status.h"

enum { VERSION = 1 };

typedef struct __attribute__((packed)) header {
    uint32_t version, file_bytes;
    uint64_t reserved;
    uint32_t stage_count, root_count, node_count, feature_count;
    uint32_t window_width, window_height;
    uint8_t tilted, stumps_only;
} header;

typedef struct part {
    const void *data;
    uint64_t bytes;
} part;

/* Returns the file's size. */
static uint64_t list_parts(const cvg_haar_records *records, part parts[3])
{
    parts[0] = (part){records->stages, (uint64_t)records->stage_count * sizeof *records->stages};
    parts[1] = (part){records->nodes, (uint64_t)records->node_count * sizeof *records->nodes};
    parts[2] =
        (part){records->features, (uint64_t)records->feature_count * sizeof *records->features};
    return sizeof(header) + parts[0].bytes + parts[1].bytes + parts[2].bytes;
}

bool cvg_is_nvbin(const char *bytes, size_t size)
{
    const uint32_t version = VERSION;
    return size >= sizeof version && !memcmp(bytes, &version, sizeof version);
}

cvg_status cvg_read_nvbin(const char *bytes, size_t size, cvg_model *model)
{
    header head;
    if (size < sizeof head)
        return CVG_FAIL(CVG_ERROR_FORMAT, "it ends early, inside its nvbin header");
    memcpy(&head, bytes, sizeof head);
    model->records = (cvg_haar_records){nullptr,
                                        nullptr,
                                        nullptr,
                                        head.stage_count,
                                        head.root_count,
                                        head.node_count,
                                        head.feature_count,
                                        head.window_width,
                                        head.window_height};
    part parts[3];
    const uint64_t counted = list_parts(&model->records, parts);
    if (head.file_bytes != size || counted != size)
        return CVG_FAIL(CVG_ERROR_FORMAT,
                        "it has %zu bytes, but its nvbin header says %u and counts %llu", size,
                        head.file_bytes, (unsigned long long)counted);
    CVG_TRY(cvg_model_allocate(model, false));
    list_parts(&model->records, parts);
    bytes += sizeof head;
    for (int i = 0; i < 3; bytes += parts[i++].bytes)
        memcpy((void *)parts[i].data, bytes, parts[i].bytes);
    return CVG_OK;
}

cvg_status cvg_write_nvbin(const void *context, FILE *file)
{
    const cvg_model *const model = context;
    const cvg_haar_records *const records = &model->records;
    if (model->subsets)
        return CVG_FAIL(CVG_ERROR_FORMAT, "nvbin holds Haar cascades only, and this one is LBP");
    part parts[3];
    const header head = {VERSION,
                         (uint32_t)list_parts(records, parts),
                         0,
                         records->stage_count,
                         records->root_count,
                         records->node_count,
                         records->feature_count,
                         records->window_width,
                         records->window_height,
                         model->tilted,
                         records->node_count == records->root_count};
    fwrite(&head, sizeof head, 1, file);
    for (int i = 0; i < 3; i++)
        fwrite(parts[i].data, 1, parts[i].bytes, file);
    return CVG_OK;
}
