#include "cli/marks.h"

#include <math.h>

/* All that stays of a hidden box is the mean colours of so many cells each way. */
constexpr int CELLS = 3;
constexpr double JOINED_GROWTH = 1.5;

/* In shares of its frame, since the next frame may have another size. */
typedef struct noted_box {
    long turn;
    double x, y, width, height;
} noted_box;

static int frames_held(const marks *state, const frame *current)
{
    return state->blurs && !isnan(current->time) ? state->hold : 0;
}

int marks_lookahead(const marks *state)
{
    return state->blurs ? MIN(state->hold, MOST_LOOKAHEAD) : 0;
}

void marks_note(marks *state, const frame *current, const cvg_box *boxes, size_t count)
{
    if (!state->boxes)
        state->boxes = g_array_new(false, false, sizeof(noted_box));
    const long oldest = current->turn - frames_held(state, current) -
                        MIN(frames_held(state, current), MOST_LOOKAHEAD);
    unsigned old = 0;
    while (old < state->boxes->len &&
           (!current->turn || g_array_index(state->boxes, noted_box, old).turn < oldest))
        old++;
    g_array_remove_range(state->boxes, 0, old);
    const double cols = current->pixels.cols;
    const double rows = current->pixels.rows;
    for (const cvg_box *box = boxes; box < boxes + count; box++) {
        const noted_box noted = {current->turn, box->rect.x / cols, box->rect.y / rows,
                                 box->rect.width / cols, box->rect.height / rows};
        g_array_append_val(state->boxes, noted);
    }
}

/* Stretches a mat over an area, as far as that is in the canvas. With `cells`, the mat is made of
 * the area first. */
static cvg_status cover(const cvg_mat *canvas, cvg_rect area, const cvg_mat *colour, cvg_mat *cells)
{
    const int left = MAX(area.x, 0);
    const int top = MAX(area.y, 0);
    area = (cvg_rect){left, top, MIN(area.x + area.width, canvas->cols) - left,
                      MIN(area.y + area.height, canvas->rows) - top};
    if (area.width <= 0 || area.height <= 0)
        return CVG_OK;
    g_auto(cvg_mat) part = {};
    cvg_resize_params shrinking = cvg_resize_defaults(CELLS, CELLS);
    cvg_resize_params stretching = cvg_resize_defaults(area.width, area.height);
    shrinking.interpolation = CVG_AREA;
    stretching.interpolation = cells ? CVG_LINEAR : CVG_NEAREST;
    cvg_status status = cvg_mat_roi(canvas, area, &part);
    if (status == CVG_OK && cells)
        status = cvg_resize(&shrinking, &part, cells, nullptr);
    return status == CVG_OK ? cvg_resize(&stretching, cells ? cells : colour, &part, nullptr)
                            : status;
}

static cvg_status outline(const cvg_mat *canvas, cvg_rect box)
{
    const double white = white_of(canvas->depth);
    union {
        uint8_t bytes[4];
        uint16_t words[4];
        float floats[4];
    } green = {};
    for (int channel = 1; channel < 4; channel += 2) /* and opaque */
        if (canvas->depth == CVG_8U)
            green.bytes[channel] = (uint8_t)white;
        else if (canvas->depth == CVG_32F)
            green.floats[channel] = (float)white;
        else
            green.words[channel] = (uint16_t)fmin(white, UINT16_MAX);
    const cvg_mat colour = {&green, sizeof green,  1,
                            1,      canvas->depth, .channels = canvas->channels};
    const cvg_rect sides[] = {{box.x - 1, box.y - 1, box.width + 2, 3},
                              {box.x - 1, box.y + box.height - 2, box.width + 2, 3},
                              {box.x - 1, box.y - 1, 3, box.height + 2},
                              {box.x + box.width - 2, box.y - 1, 3, box.height + 2}};
    cvg_status status = CVG_OK;
    for (int i = 0; i < 4 && status == CVG_OK; i++)
        status = cover(canvas, sides[i], &colour, nullptr);
    return status;
}

/* An object's boxes from several frames become one, which is hidden once. */
static void add_area(GArray *areas, cvg_rect area, bool joins)
{
    for (unsigned i = 0; joins && i < areas->len; i++) {
        cvg_rect *const other = &g_array_index(areas, cvg_rect, i);
        const int left = MIN(area.x, other->x);
        const int top = MIN(area.y, other->y);
        const cvg_rect both = {left, top, MAX(area.x + area.width, other->x + other->width) - left,
                               MAX(area.y + area.height, other->y + other->height) - top};
        if ((double)both.width * both.height <= JOINED_GROWTH * area.width * area.height) {
            *other = both;
            return;
        }
    }
    g_array_append_val(areas, area);
}

static GArray *areas_of(const marks *state, const frame *current)
{
    GArray *const areas = g_array_new(false, false, sizeof(cvg_rect));
    const double margin = state->blurs ? state->margin : 0;
    const double cols = current->pixels.cols;
    const double rows = current->pixels.rows;
    for (unsigned i = 0; i < state->boxes->len; i++) {
        const noted_box *const box = &g_array_index(state->boxes, noted_box, i);
        if (box->turn >= current->turn - frames_held(state, current))
            add_area(areas,
                     (cvg_rect){(int)lround((box->x - margin * box->width) * cols),
                                (int)lround((box->y - margin * box->height) * rows),
                                (int)lround((1 + 2 * margin) * box->width * cols),
                                (int)lround((1 + 2 * margin) * box->height * rows)},
                     state->blurs);
    }
    return areas;
}

cvg_status marks_render(marks *state, const frame *current)
{
    const cvg_mat *const pixels = &current->pixels;
    const bool is_grey = pixels->channels == 1;
    cvg_mat *const canvas = result_for(&state->canvas, pixels);
    cvg_status status =
        cvg_reorder_channels(pixels, is_grey ? (int[3]){} : (int[]){0, 1, 2, 3},
                             is_grey && !state->blurs ? 3 : pixels->channels, 0, canvas, nullptr);
    g_autoptr(GArray) areas = areas_of(state, current);
    for (unsigned i = 0; i < areas->len && status == CVG_OK; i++) {
        const cvg_rect area = g_array_index(areas, cvg_rect, i);
        status = state->blurs ? cover(canvas, area, nullptr, result_for(&state->cells, canvas))
                              : outline(canvas, area);
    }
    return status;
}

void marks_release(marks *state)
{
    g_clear_pointer(&state->boxes, g_array_unref);
    cvg_mat_release(&state->canvas.mat);
    cvg_mat_release(&state->cells.mat);
}
