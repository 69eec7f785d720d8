/* An element as the lookups of cuda/filter/chords.cu: see rank.h. */
#include <stdlib.h>

#include "core/status.h"
#include "filter/element.h"

/* With null arrays it only counts. */
typedef struct writer {
    cvg_element_part *parts;
    int *lookups;
    int part_count, lookup_count;
    int pixel_bytes;
} writer;

typedef struct cells {
    const uint8_t *values; /* null for all */
    cvg_footprint box;
} cells;

/* Of the chord that starts at this cell of the area, or 0. */
static int chord_length(cells element, cvg_rect area, int x, int y)
{
    if (!element.values)
        return y ? 0 : area.height;
    const ptrdiff_t width = element.box.width;
    const uint8_t *const cell = element.values + (area.y + y) * width + area.x + x;
    int length = 0;
    while ((!y || !cell[-width]) && y + length < area.height && cell[length * width])
        length++;
    return length;
}

static void add_lookup(writer *out, int x, int y)
{
    if (out->lookups)
        out->lookups[out->lookup_count] = y * CVG_CHORD_PITCH + x * out->pixel_bytes;
    out->lookup_count++;
}

static void add_chords_of_level(writer *out, cells element, cvg_rect area, int level, int top_level)
{
    for (int y = 0; y < area.height; y++)
        for (int x = 0; x < area.width; x++) {
            const int length = chord_length(element, area, x, y);
            const int span = 1 << level;
            if (length < span || (length >= 2 * span && level < top_level))
                continue;
            for (int done = 0; done < length; done += span)
                add_lookup(out, x, y + cvg_min(done, length - span));
        }
}

static void add_part(writer *out, cells element, cvg_rect area)
{
    int longest = 0;
    for (int y = 0; y < area.height; y++)
        for (int x = 0; x < area.width; x++)
            longest = cvg_max(longest, chord_length(element, area, x, y));
    if (!longest)
        return;
    /* A level costs about as much as three lookups. */
    const int top_level = longest < 4 ? 0 : 31 - __builtin_clz(longest - 1);
    cvg_element_part part = {(area.x - element.box.anchor_x) * out->pixel_bytes,
                             area.y - element.box.anchor_y, (area.width - 1) * out->pixel_bytes,
                             area.height, .levels = top_level + 1};
    part.first_lookup[0] = out->lookup_count;
    for (int level = 0; level <= top_level; level++) {
        add_chords_of_level(out, element, area, level, top_level);
        part.first_lookup[level + 1] = out->lookup_count;
    }
    if (out->parts)
        out->parts[out->part_count] = part;
    out->part_count++;
}

static void add_element(writer *out, cells element)
{
    const cvg_footprint box = element.box;
    const int columns = CVG_PART_REACH_BYTES / out->pixel_bytes + 1;
    for (int y = 0; y < box.height; y += CVG_PART_ROWS)
        for (int x = 0; x < box.width; x += columns)
            add_part(out, element,
                     (cvg_rect){x, y, cvg_min(columns, box.width - x),
                                cvg_min(CVG_PART_ROWS, box.height - y)});
}

static void add_windows(writer *out, cvg_window *windows, int count)
{
    for (cvg_window *window = windows; window < windows + count; window++)
        for (int i = 0; i < (window->cells ? 1 : 2); i++) {
            const cells element = {window->cells,
                                   window->cells ? window->box : cvg_factor_of_box(window->box, i)};
            const int earlier = out->part_count;
            add_element(out, element);
            window->chords[i].part_count = out->part_count - earlier;
            window->chords[i].most_rows = cvg_min(element.box.height, CVG_PART_ROWS);
        }
}

cvg_status cvg_upload_chords(int gpu, cvg_window *windows, int count, int pixel_bytes,
                             cvg_constants **constants)
{
    writer counted = {.pixel_bytes = pixel_bytes};
    add_windows(&counted, windows, count);
    const size_t part_bytes = counted.part_count * sizeof(cvg_element_part);
    const size_t bytes = cvg_align(part_bytes + (counted.lookup_count + 1) * sizeof(int), 8);
    char *const host = calloc(bytes, 1);
    if (!host)
        return cvg_out_of_memory("an element's chords");
    add_windows(
        &(writer){(cvg_element_part *)host, (int *)(host + part_bytes), .pixel_bytes = pixel_bytes},
        windows, count);
    const cvg_status status = cvg_constants_upload(gpu, host, bytes, constants);
    free(host);
    CVG_TRY(status);

    const cvg_element_part *parts = cvg_constants_data(*constants);
    const int *const lookups = (const int *)(parts + counted.part_count);
    for (int i = 0; i < 2 * count; i++) {
        cvg_chords *const chords = &windows[i / 2].chords[i % 2];
        chords->parts = parts;
        chords->lookups = lookups;
        parts += chords->part_count;
    }
    return CVG_OK;
}
