/* The banded matrices of the tensor-core engines, laid out as mma.m16n8k32 takes them.
 *
 * Lane 4 g + t holds four bytes in each register. Of the 16x32 left matrix it has rows g and g + 8
 * at columns 4 t to 4 t + 3, then the same 16 columns on. Of the 32x8 right matrix it has column g
 * at rows 4 t to 4 t + 3, then the same 16 rows on. */
#include <math.h>

#include "core/status.h"
#include "filter/handle.h"

enum {
    MOST_FRAGMENTS = 24,
    LARGEST_TWO_DIGITS = 127 * 256 + 127 /* both signed */
};

/* How far rounding the taps may move a result. Below 1, the result stays within 1. */
static const double tolerated_error = 0.25;

typedef struct fragment {
    uint8_t bytes[32][4][4]; /* [lane][register] */
} fragment;

static int reach_in_bytes(const cvg_filter *filter)
{
    const cvg_footprint box = filter->pass.footprint;
    return cvg_max(box.anchor_x, box.width - 1 - box.anchor_x) * filter->spec.params.channels;
}

/* Row sums have to fit 16 bits, and whole sums a float's 24. */
static bool fits_separable(const cvg_filter *filter)
{
    const cvg_taps *const taps = &filter->spec.taps[filter->spec.lead];
    if (!filter->spec.uniform || !taps->separable || !cvg_taps_are_whole(taps) ||
        reach_in_bytes(filter) > 64 || taps->height > 33 || cvg_taps_gain(taps) > 1 << 16)
        return false;
    double row_sum = 0;
    for (int i = 0; i < taps->width + taps->height; i++) {
        if (taps->values[i] < 0 || taps->values[i] > UINT8_MAX)
            return false;
        row_sum += i < taps->width ? taps->values[i] : 0;
    }
    return row_sum <= 257;
}

/* The left matrices of both passes. Along the row there is one for each 32 bytes of input and for
 * each half of 32 bytes of output. Down the column there is one for each 32 rows, whose order is
 * the one that the first pass leaves them in. Returns their count. */
static int make_separable(const cvg_filter *filter, cvg_band_taps *band, fragment *fragments)
{
    const cvg_taps *const taps = &filter->spec.taps[filter->spec.lead];
    const int channels = filter->spec.params.channels;
    const int reach = reach_in_bytes(filter);
    *band = (cvg_band_taps){.separable = true,
                            .halo = reach <= 16   ? 1
                                    : reach <= 32 ? 2
                                                  : 4,
                            .depth = taps->height <= 17 ? 2 : 3};
    const int across = 2 * (band->halo + 1);
    const int count = across + cvg_ceil_div(band->depth, 2);
    for (int index = 0; index < count; index++)
        for (int i = 0; i < (int)sizeof(fragment); i++) {
            const int lane = i / 16;
            const int reg = i / 4 % 4;
            const int byte = i % 4;
            const int out = lane / 4 + reg % 2 * 8;
            double tap;
            if (index < across) {
                const int in =
                    32 * (index / 2) + reg / 2 * 16 + lane % 4 * 4 + byte - 16 * band->halo;
                const int distance = in - (out + index % 2 * 16);
                tap = distance % channels ? 0 : cvg_row_tap_at(taps, distance / channels);
            } else {
                const int in =
                    32 * (index - across) + reg / 2 * 16 + lane % 4 * 2 + byte % 2 + byte / 2 * 8;
                tap = cvg_column_tap_at(taps, in - out - taps->anchor_y);
            }
            fragments[index].bytes[lane][reg][byte] = (uint8_t)tap;
        }
    return count;
}

/* The power of two in which a channel's taps are counted, or 0 if that is too coarse. */
static double choose_unit(const cvg_taps *taps, bool *needs_low_digit)
{
    double largest = 0;
    for (int y = 0; y < taps->height; y++)
        for (int x = 0; x < taps->width; x++)
            largest = fmax(largest, fabs(cvg_tap_at(taps, x - taps->anchor_x, y - taps->anchor_y)));
    int exponent;
    frexp(largest / LARGEST_TWO_DIGITS, &exponent);
    const double unit = ldexp(1, exponent);
    double error = 0;
    for (int y = 0; y < taps->height; y++)
        for (int x = 0; x < taps->width; x++) {
            const double units = cvg_tap_at(taps, x - taps->anchor_x, y - taps->anchor_y) / unit;
            error += fabs(units - rint(units)) * unit * UINT8_MAX * fabs(taps->scale);
            *needs_low_digit |= lrint(units) % 256 != 0;
        }
    return error <= tolerated_error ? unit : 0;
}

/* A column of the right matrix is an output byte. With three channels its channel would differ from
 * one product to the next, so they have to share a kernel. */
static const cvg_taps *taps_of_column(const cvg_filter_spec *spec, int column)
{
    const int channel = column % spec->params.channels;
    const bool own = !spec->uniform && spec->params.channel_mask >> channel & 1;
    return &spec->taps[own ? channel : spec->lead];
}

/* The right matrices. Each takes 16 bytes of two kernel rows, for 8 bytes of output: the high
 * digits in two registers, then the low ones. Returns their count, or 0 to decline. */
static int make_2d(cvg_filter *filter, cvg_band_taps *band, fragment *fragments)
{
    const cvg_filter_spec *const spec = &filter->spec;
    const cvg_footprint box = filter->pass.footprint;
    const int channels = spec->params.channels;
    if (reach_in_bytes(filter) > 16 || box.height > 8 || filter->pass.half_up ||
        (channels == 3 && !spec->uniform))
        return 0;
    double units[4];
    bool two_digits = false;
    for (int column = 0; column < 4; column++) {
        units[column] = choose_unit(taps_of_column(spec, column), &two_digits);
        if (units[column] == 0)
            return 0;
    }
    for (int column = 0; column < 4; column++) {
        const cvg_taps *const taps = taps_of_column(spec, column);
        filter->pass.scale[column] = taps->scale * units[column] * (two_digits ? 1 : 256);
        filter->pass.delta[column] = taps->delta;
    }
    *band = (cvg_band_taps){.halo = reach_in_bytes(filter) <= 8 ? 1 : 2,
                            .depth = cvg_max(cvg_ceil_div(box.height, 2), 2),
                            .digits = 1 + two_digits};

    /* For each pair of rows: the 16 bytes before, at and after each half of 16 output bytes. */
    for (int index = 0; index < 6 * band->depth; index++)
        for (int i = 0; i < (int)sizeof(fragment); i++) {
            const int lane = i / 16;
            const int reg = i / 4 % 4;
            const int out = lane / 4 + index % 2 * 8;
            const int distance = 16 * (index % 6 / 2 - 1) + lane % 4 * 4 + i % 4 - out;
            const double tap = distance % channels
                                   ? 0
                                   : cvg_tap_at(taps_of_column(spec, out % 4), distance / channels,
                                                index / 6 * 2 + reg % 2 - box.anchor_y);
            const long value = lrint(tap / units[out % 4]);
            const long high = (long)floor((double)(value + 128) / 256);
            fragments[index].bytes[lane][reg][i % 4] =
                (uint8_t)(reg < 2 ? high : value - 256 * high);
        }
    return 6 * band->depth;
}

cvg_status cvg_prepare_band_engine(cvg_filter *filter)
{
    const cvg_filter_spec *const spec = &filter->spec;
    if (spec->params.depth != CVG_8U || spec->params.out_depth != CVG_8U || spec->wide)
        return CVG_OK;
    fragment fragments[MOST_FRAGMENTS];
    int count;
    if (fits_separable(filter)) {
        count = make_separable(filter, &filter->band, fragments);
        for (int column = 0; column < 4; column++) {
            filter->pass.scale[column] = spec->taps[spec->lead].scale;
            filter->pass.delta[column] = spec->taps[spec->lead].delta;
        }
    } else {
        count = make_2d(filter, &filter->band, fragments);
    }
    if (count)
        CVG_TRY(cvg_buffer_upload(&filter->gpu_taps, spec->params.device, fragments,
                                  count * sizeof *fragments));
    filter->band.fragments = filter->gpu_taps.data;
    return CVG_OK;
}
