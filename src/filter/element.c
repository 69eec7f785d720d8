/* Structuring elements: the named shapes, and a caller's cells as a window. */
#include "filter/element.h"

#include <math.h>
#include <stdlib.h>

#include "core/status.h"

static cvg_status place_anchor(int width, int height, int anchor_x, int anchor_y,
                               cvg_footprint *box)
{
    *box = (cvg_footprint){width, height, anchor_x == -1 ? width / 2 : anchor_x,
                           anchor_y == -1 ? height / 2 : anchor_y};
    if (width < 1 || height < 1)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "the element is %dx%d: its sides must be at least 1",
                        width, height);
    if (box->anchor_x < 0 || box->anchor_x >= width || box->anchor_y < 0 || box->anchor_y >= height)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "the anchor is (%d, %d), outside the %dx%d element",
                        anchor_x, anchor_y, width, height);
    return CVG_OK;
}

/* How far a row of the shape reaches to either side of its middle column. */
static int reach_of_row(cvg_element_shape shape, cvg_footprint box, int y)
{
    const double radius = box.height >> 1;
    const double down = fabs(y - radius);
    if (shape == CVG_DIAMOND)
        return (int)(radius - down);
    if (shape == CVG_ELLIPSE)
        return radius ? (int)rint((box.width >> 1) *
                                  sqrt((radius * radius - down * down) * (1 / (radius * radius))))
                      : 0;
    return shape == CVG_RECTANGLE || y == box.anchor_y ? box.width : 0;
}

cvg_status cvg_structuring_element(cvg_element_shape shape, int width, int height, int anchor_x,
                                   int anchor_y, signed char *element)
{
    cvg_footprint box;
    if ((unsigned)shape > CVG_DIAMOND)
        return CVG_FAIL(CVG_ERROR_ARGUMENT,
                        "the shape is %d, not a rectangle, cross, ellipse or diamond (0 to 3)",
                        shape);
    CVG_TRY(place_anchor(width, height, anchor_x, anchor_y, &box));
    CVG_REQUIRE(element);
    const int middle = shape == CVG_CROSS ? box.anchor_x : width / 2;
    for (int y = 0; y < height; y++) {
        const int reach = reach_of_row(shape, box, y);
        for (int x = 0; x < width; x++)
            *element++ = (signed char)(abs(x - middle) <= reach);
    }
    return CVG_OK;
}

static cvg_status grow_by_iterations(cvg_window *window)
{
    const cvg_footprint box = window->box;
    const int times = window->repeats;
    const int64_t width = (box.width - 1LL) * times + 1;
    const int64_t height = (box.height - 1LL) * times + 1;
    if (width > CVG_MAX_ELEMENT_SIDE || height > CVG_MAX_ELEMENT_SIDE)
        return CVG_FAIL(CVG_ERROR_LIMIT,
                        "%d iterations of the %dx%d element span %lldx%lld: the limit of each side "
                        "is %d",
                        times, box.width, box.height, (long long)width, (long long)height,
                        CVG_MAX_ELEMENT_SIDE);
    window->box =
        (cvg_footprint){(int)width, (int)height, box.anchor_x * times, box.anchor_y * times};
    window->repeats = 1;
    return CVG_OK;
}

cvg_status cvg_window_make(const cvg_morphology_params *params, int value, cvg_window *window)
{
    *window = (cvg_window){.repeats = params->iterations};
    CVG_TRY(place_anchor(params->width, params->height, params->anchor_x, params->anchor_y,
                         &window->box));
    const size_t count = (size_t)params->width * params->height;
    if (!params->element || count == 1 || !params->iterations)
        return grow_by_iterations(window);
    uint8_t *const cells = malloc(count);
    if (!cells)
        return cvg_out_of_memory("an element");
    size_t set = 0;
    for (size_t i = 0; i < count; i++)
        set += cells[i] = value ? params->element[i] == value : params->element[i] != 0;
    if (set == count) {
        free(cells);
        return grow_by_iterations(window);
    }
    cells[0] |= !set; /* as OpenCV reads an element of zeros */
    window->cells = cells;
    return CVG_OK;
}

cvg_footprint cvg_factor_of_box(cvg_footprint box, bool row)
{
    return row ? (cvg_footprint){box.width, 1, box.anchor_x, 0}
               : (cvg_footprint){1, box.height, 0, box.anchor_y};
}
