/* The taps of the float engine: for each channel, its kernel laid into the common footprint. */
#include <stdlib.h>

#include "core/status.h"
#include "filter/handle.h"

typedef struct table {
    char *bytes;
    bool wide;
} table;

static void *entry(const table *in, size_t index)
{
    return in->bytes + index * (in->wide ? sizeof(double) : sizeof(float));
}

static void put(const table *in, size_t index, double value)
{
    if (in->wide)
        *(double *)entry(in, index) = value;
    else
        *(float *)entry(in, index) = (float)value;
}

cvg_status cvg_prepare_float_engine(cvg_filter *filter)
{
    const cvg_filter_spec *const spec = &filter->spec;
    const cvg_footprint box = filter->pass.footprint;
    cvg_float_taps *const floats = &filter->floats;
    const int width = (int)cvg_align(box.width, CVG_TAP_CHUNK);
    const int stride =
        floats->separable ? width + (int)cvg_align(box.height, CVG_TAP_CHUNK) : width * box.height;
    const size_t identity = (size_t)stride * spec->params.channels;
    const size_t size = spec->wide ? sizeof(double) : sizeof(float);
    const table host = {calloc(identity + CVG_TAP_CHUNK, size), spec->wide};
    if (!host.bytes)
        return cvg_out_of_memory("a filter's taps");

    for (int channel = 0; channel < spec->params.channels; channel++) {
        const cvg_taps *const taps = &spec->taps[channel];
        for (int i = 0; i < stride; i++)
            put(&host, (size_t)channel * stride + i,
                !floats->separable
                    ? cvg_tap_at(taps, i % width - box.anchor_x, i / width - box.anchor_y)
                : i < width ? cvg_row_tap_at(taps, i - box.anchor_x)
                            : cvg_column_tap_at(taps, i - width - box.anchor_y));
    }
    put(&host, identity, 1);
    const cvg_status status = cvg_buffer_upload(&filter->gpu_taps, spec->params.device, host.bytes,
                                                (identity + CVG_TAP_CHUNK) * size);
    free(host.bytes);
    CVG_TRY(status);

    const table gpu = {filter->gpu_taps.data, spec->wide};
    *floats = (cvg_float_taps){floats->separable,  spec->wide, entry(&gpu, 0),
                               entry(&gpu, width), stride,     stride};
    filter->identity_row = entry(&gpu, identity);
    return CVG_OK;
}
