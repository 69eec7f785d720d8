/* The taps of the float engines: for each channel, its kernel laid into the common footprint. */
#include <math.h>

#include "filter/handle.h"

/* In taps. A separable kernel's column follows its row. */
typedef struct tap_layout {
    int row_length, channel_stride;
    size_t tap_bytes;
} tap_layout;

static tap_layout layout_of(const cvg_filter *filter)
{
    const cvg_footprint box = filter->pass.footprint;
    const int width = (int)cvg_align(box.width, CVG_TAP_CHUNK);
    const int stride = filter->floats.separable ? width + (int)cvg_align(box.height, CVG_TAP_CHUNK)
                                                : width * box.height;
    return (tap_layout){width, stride, filter->spec.wide ? sizeof(double) : sizeof(float)};
}

size_t cvg_float_taps_bytes(const cvg_filter *filter)
{
    const tap_layout layout = layout_of(filter);
    return layout.tap_bytes * layout.channel_stride * filter->spec.params.channels;
}

static void put(const cvg_filter *filter, void *bytes, size_t index, double value)
{
    if (filter->spec.wide)
        ((double *)bytes)[index] = value;
    else
        ((float *)bytes)[index] = (float)value;
}

/* Floats near the largest, a common mark for no data, would overflow a sum before its scale brings
 * it down. So powers of two, which change no rounding, go from the scale into the taps, until the
 * sums of an average are at most half of its input along either axis. */
cvg_tap_factors cvg_float_tap_factors(const cvg_filter *filter, int channel)
{
    const cvg_taps *const taps = &filter->spec.taps[channel];
    if (filter->spec.params.depth != (filter->spec.wide ? CVG_64F : CVG_32F) ||
        !isnormal(taps->scale))
        return (cvg_tap_factors){1, 1};
    const double both = fmin(ldexp(1, ilogb(taps->scale) - 3), 1);
    double gain = 0;
    for (int x = 0; filter->floats.separable && x < taps->width; x++)
        gain += fabs(taps->values[x]);
    const double row = isnormal(gain) ? ldexp(1, -ilogb(gain) - 2) : 1;
    return (cvg_tap_factors){row, both / row};
}

void cvg_write_float_taps(const cvg_filter *filter, void *bytes)
{
    const cvg_footprint box = filter->pass.footprint;
    const tap_layout layout = layout_of(filter);
    const int width = layout.row_length;
    for (int channel = 0; channel < filter->spec.params.channels; channel++) {
        const cvg_taps *const taps = &filter->spec.taps[channel];
        const cvg_tap_factors by = cvg_float_tap_factors(filter, channel);
        for (int i = 0; i < layout.channel_stride; i++)
            put(filter, bytes, (size_t)channel * layout.channel_stride + i,
                !filter->floats.separable
                    ? by.row * by.column *
                          cvg_tap_at(taps, i % width - box.anchor_x, i / width - box.anchor_y)
                : i < width ? by.row * cvg_row_tap_at(taps, i - box.anchor_x)
                            : by.column * cvg_column_tap_at(taps, i - width - box.anchor_y));
    }
}

/* Fewer taps are quicker taken one by one. */
static bool are_many_and_even(const double *taps, int count, int footprint)
{
    bool even = count == footprint && count >= 3 * CVG_DOWN_RUN && *taps != 0;
    for (int i = 1; even && i < count; i++)
        even = taps[i] == *taps;
    return even;
}

void cvg_use_float_taps(cvg_filter *filter, void *bytes)
{
    const tap_layout layout = layout_of(filter);
    cvg_float_taps *const floats = &filter->floats;
    floats->wide = filter->spec.wide;
    floats->rows = bytes;
    floats->columns = (char *)bytes + layout.row_length * layout.tap_bytes;
    floats->stride = layout.channel_stride;
    for (int channel = 0; channel < filter->spec.params.channels; channel++) {
        const cvg_tap_factors by = cvg_float_tap_factors(filter, channel);
        filter->pass.scale[channel] /= by.row * by.column;
        if (!floats->separable)
            continue;
        const cvg_taps *const taps = &filter->spec.taps[channel];
        const cvg_footprint box = filter->pass.footprint;
        if (are_many_and_even(taps->values, taps->width, box.width))
            floats->even_rows |= 1U << channel;
        if (are_many_and_even(taps->values + taps->width, taps->height, box.height))
            floats->even_columns |= 1U << channel;
    }
}
