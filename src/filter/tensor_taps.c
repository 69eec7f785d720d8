/* The banded matrices of the tensor-core engines, laid out as mma.m16n8k32 takes them.
 *
 * Lane 4 g + t holds four bytes in each register. Of the 16x32 left matrix it has rows g and g + 8
 * at columns 4 t to 4 t + 3, then the same 16 columns on. Of the 32x8 right matrix it has column g
 * at rows 4 t to 4 t + 3, then the same 16 rows on. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "filter/handle.h"

constexpr int LARGEST_TWO_DIGITS = 127 * 256 + 127; /* both signed */

/* How far rounding the taps may move a result. Below 1, the result stays within 1. */
constexpr double tolerated_error = 0.25;

typedef struct fragment {
    uint8_t bytes[32][4][4]; /* [lane][register] */
} fragment;

static int reach_in_bytes(const cvg_filter_spec *spec, const cvg_tensor_form *form)
{
    const cvg_footprint box = form->pass.footprint;
    return cvg_max(box.anchor_x, box.width - 1 - box.anchor_x) * spec->params.channels;
}

/* How one axis of a separable kernel is held. */
typedef struct axis {
    double unit;         /* a tap is an integer of these */
    double error;        /* the sum of what that rounding loses */
    double above, below; /* the sums of the positive and of the negative integers */
} axis;

static axis measure_axis(const double *values, int count, double unit)
{
    axis measured = {unit, 0, 0, 0};
    for (int i = 0; i < count; i++) {
        const double units = rint(values[i] / unit);
        measured.error += fabs(values[i] - units * unit);
        *(units > 0 ? &measured.above : &measured.below) += fabs(units);
    }
    return measured;
}

/* The finest unit for two signed bytes a tap and sums of 24 bits. */
static axis fit_axis(const double *values, int count)
{
    double unit = DBL_MIN;
    double sum = 0;
    for (int i = 0; i < count; i++) {
        unit = fmax(unit, fabs(values[i]) / LARGEST_TWO_DIGITS);
        sum += fabs(values[i]);
    }
    return measure_axis(values, count, fmax(unit, sum / (1 << 16)));
}

static uint8_t digit_of(double value, bool high)
{
    const long units = lrint(value);
    const long upper = (long)floor((double)(units + 128) / 256);
    return (uint8_t)(high ? upper : units - 256 * upper);
}

/* One unsigned byte a tap is exact if row sums fit 16 bits and the final sums a float's 24. */
static bool fits_one_digit(const cvg_taps *taps)
{
    for (int i = 0; i < taps->width + taps->height; i++)
        if (taps->values[i] < 0 || taps->values[i] > UINT8_MAX)
            return false;
    return taps->integers && measure_axis(taps->values, taps->width, 1).above <= 257 &&
           taps->gain <= 1 << 16;
}

/* With two digits, a row sum gets a bias and keeps its top 16 bits of 24. The product of the two
 * low digits is left out, but for its mean. Returns false if all that is too coarse. */
static bool choose_units(const cvg_filter_spec *spec, cvg_tensor_form *form, double units[2])
{
    const cvg_taps *const taps = &spec->taps[spec->lead];
    const double *const column_taps = taps->values + taps->width;
    double scale = taps->scale;
    double delta = taps->delta;
    units[0] = units[1] = form->taps.digits = 1;
    if (!fits_one_digit(taps)) {
        const axis row = fit_axis(taps->values, taps->width);
        const axis column = fit_axis(column_taps, taps->height);
        const double row_gain = (row.above + row.below) * row.unit;
        const double column_gain = (column.above + column.below) * column.unit;
        double low_sum = 0;
        double low_size = 0;
        for (int y = 0; y < taps->height; y++) {
            // NOLINTNEXTLINE(bugprone-signed-char-misuse,cert-str34-c): a signed digit
            const int low = (int8_t)digit_of(column_taps[y] / column.unit, false);
            low_sum += low;
            low_size += abs(low);
        }
        scale *= row.unit * column.unit * (1 << 16);
        const double error =
            UINT8_MAX * fabs(taps->scale) *
                (row.error * (column_gain + column.error) + column.error * row_gain) +
            fabs(scale) * (column.above + column.below + UINT8_MAX * low_size) / 512;
        if (taps->fixed_point || taps->mean || !(error <= tolerated_error))
            return false;
        form->taps.digits = 2;
        form->taps.row_bias = (int)(UINT8_MAX * row.below) + 128;
        delta += scale * (low_sum * UINT8_MAX / 512 -
                          row.below * UINT8_MAX * (column.above - column.below) / (1 << 16));
        units[0] = row.unit;
        units[1] = column.unit;
    }
    for (int byte = 0; byte < 4; byte++) {
        form->pass.scale[byte] = scale;
        form->pass.delta[byte] = delta;
    }
    return true;
}

/* The left matrices of both passes, once for each digit. Along the row there is one for each 32
 * bytes of input and each half of 32 bytes of output. Down the column there is one for each 32
 * rows, in the order that the first pass leaves them in. Returns their count, or 0 to decline. */
static int make_separable(const cvg_filter_spec *spec, cvg_tensor_form *form, fragment *fragments)
{
    const cvg_taps *const taps = &spec->taps[spec->lead];
    const int channels = spec->params.channels;
    const int reach = reach_in_bytes(spec, form);
    const int halo = cvg_max(cvg_ceil_div(reach, 16), 1);
    form->taps = (cvg_tensor_taps){.halo = halo == 3 ? 4 : halo, /* as the registers' kernel has */
                                   .depth = cvg_max(cvg_ceil_div(taps->height + 15, 16), 2)};
    double units[2];
    if (!spec->uniform || !taps->separable || halo > CVG_MOST_TENSOR_HALO ||
        !choose_units(spec, form, units))
        return 0;
    const int across = 2 * (form->taps.halo + 1);
    const int count = across + cvg_ceil_div(form->taps.depth, 2);
    for (int index = 0; fragments && index < count; index++)
        for (int i = 0; i < (int)sizeof(fragment); i++) {
            const int lane = i / 16;
            const int reg = i / 4 % 4;
            const int byte = i % 4;
            const int out = lane / 4 + reg % 2 * 8;
            double tap;
            if (index < across) {
                const int in =
                    32 * (index / 2) + reg / 2 * 16 + lane % 4 * 4 + byte - 16 * form->taps.halo;
                const int distance = in - (out + index % 2 * 16);
                tap =
                    distance % channels ? 0 : cvg_row_tap_at(taps, distance / channels) / units[0];
            } else {
                const int in =
                    32 * (index - across) + reg / 2 * 16 + lane % 4 * 2 + byte % 2 + byte / 2 * 8;
                tap = cvg_column_tap_at(taps, in - out - taps->anchor_y) / units[1];
            }
            for (int digit = 0; digit < form->taps.digits; digit++)
                fragments[index * form->taps.digits + digit].bytes[lane][reg][byte] =
                    digit_of(tap, digit < form->taps.digits - 1);
        }
    return count * form->taps.digits;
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
static int make_dense(const cvg_filter_spec *spec, cvg_tensor_form *form, fragment *fragments)
{
    const cvg_footprint box = form->pass.footprint;
    const int channels = spec->params.channels;
    const int halo = cvg_max(cvg_ceil_div(reach_in_bytes(spec, form), 8), 1);
    const int chunks = cvg_dense_chunks(halo);
    const int most_rows =
        2 * chunks > CVG_MOST_DENSE_CHUNKS ? CVG_MOST_DENSE_ROWS / 2 + 1 : CVG_MOST_DENSE_ROWS;
    if (chunks > CVG_MOST_DENSE_CHUNKS || box.height > most_rows || form->pass.half_up ||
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
        form->pass.scale[column] = taps->scale * units[column] * (two_digits ? 1 : 256);
        form->pass.delta[column] = taps->delta;
    }
    form->taps = (cvg_tensor_taps){
        .halo = halo, .depth = cvg_max(box.height / 2 + 1, 2), .digits = 1 + two_digits};

    /* For each pair of rows: each 16 bytes within reach, for each half of 16 output bytes. */
    const int each_pair = 2 * (2 * chunks + 1);
    for (int index = 0; fragments && index < each_pair * form->taps.depth; index++)
        for (int i = 0; i < (int)sizeof(fragment); i++) {
            const int lane = i / 16;
            const int reg = i / 4 % 4;
            const int out = lane / 4 + index % 2 * 8;
            const int distance = 16 * (index % each_pair / 2 - chunks) + lane % 4 * 4 + i % 4 - out;
            const double tap = distance % channels
                                   ? 0
                                   : cvg_tap_at(taps_of_column(spec, out % 4), distance / channels,
                                                index / each_pair * 2 + reg % 2 - box.anchor_y);
            fragments[index].bytes[lane][reg][i % 4] = digit_of(tap / units[out % 4], reg < 2);
        }
    return each_pair * form->taps.depth;
}

static bool has_bytes(const cvg_filter_spec *spec)
{
    return spec->params.depth == CVG_8U && spec->params.out_depth == CVG_8U && !spec->wide;
}

size_t cvg_make_separable_fragments(const cvg_filter_spec *spec, cvg_tensor_form *form, void *bytes)
{
    return has_bytes(spec) ? make_separable(spec, form, bytes) * sizeof(fragment) : 0;
}

size_t cvg_make_dense_fragments(const cvg_filter_spec *spec, cvg_tensor_form *form, void *bytes)
{
    return has_bytes(spec) ? make_dense(spec, form, bytes) * sizeof(fragment) : 0;
}
