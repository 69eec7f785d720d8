#include "cli/hog_picture.h"

#include <math.h>

#include "cli/kept_mat.h"

constexpr int ZOOM = 2;
constexpr double BRIGHTNESS = 0.45;

/* From the centre both ways, along a unit vector. A pixel is covered by its nearness. */
static void draw_stroke(const cvg_mat *canvas, double x, double y, double dx, double dy,
                        double reach)
{
    const int colour[] = {160, 255, 255};
    const int rows[] = {(int)(y - reach * fabs(dy) - 1), (int)(y + reach * fabs(dy) + 1)};
    const int cols[] = {(int)(x - reach * fabs(dx) - 1), (int)(x + reach * fabs(dx) + 1)};
    for (int row = MAX(rows[0], 0); row <= MIN(rows[1], canvas->rows - 1); row++)
        for (int col = MAX(cols[0], 0); col <= MIN(cols[1], canvas->cols - 1); col++) {
            const double beyond = fabs((col - x) * dx + (row - y) * dy) - reach;
            const double cover = 1 - fmax(fabs((col - x) * dy - (row - y) * dx), beyond);
            uint8_t *const pixel = cvg_mat_at(canvas, col, row);
            for (int channel = 0; cover > 0 && channel < 3; channel++)
                pixel[channel] =
                    (uint8_t)(pixel[channel] + cover * (colour[channel] - pixel[channel]));
        }
}

/* A stroke for each bin, along the edge that it stands for. */
static void draw_cell(const cvg_mat *canvas, const cvg_hog_params *params, const float *bins,
                      double x, double y)
{
    const double radius = ZOOM * fmin(params->cell.width, params->cell.height) / 2;
    for (int bin = 0; bin < params->bins; bin++) {
        const double angle = (bin + 0.5) * (params->signed_gradients ? 2 : 1) * M_PI / params->bins;
        const double reach = fmin(3 * bins[bin], 1);
        if (reach > 0.375)
            draw_stroke(canvas, ZOOM * x, ZOOM * y, -sin(angle), cos(angle), reach * radius);
    }
}

/* Blocks overlap, so each draws only the cells that start before the next block does. */
static void draw_block(const cvg_mat *canvas, const cvg_hog_params *params, const cvg_mat *blocks,
                       cvg_hog_shape shape, int col, int row)
{
    const float *bins = cvg_mat_at(blocks, col * shape.values, row);
    const cvg_size cell = params->cell;
    for (int x = 0; x < params->block.width; x += cell.width)
        for (int y = 0; y < params->block.height; y += cell.height, bins += params->bins)
            if ((x < shape.pitch.width || col == shape.cols - 1) &&
                (y < shape.pitch.height || row == shape.rows - 1))
                draw_cell(canvas, params, bins, col * shape.pitch.width + x + cell.width / 2.0,
                          row * shape.pitch.height + y + cell.height / 2.0);
}

cvg_status draw_histograms(const cvg_mat *picture, const cvg_hog_params *params,
                           const cvg_mat *blocks, cvg_hog_shape shape, cvg_mat *canvas)
{
    g_auto(cvg_mat) colour = {};
    const cvg_resize_params zoom = cvg_resize_defaults(ZOOM * picture->cols, ZOOM * picture->rows);
    cvg_status status = cvg_convert_colour(picture, format_of(picture), &colour, CVG_BGR, nullptr);
    if (status == CVG_OK)
        status = cvg_resize(&zoom, &colour, canvas, nullptr);
    if (status != CVG_OK)
        return status;
    uint8_t *const values = canvas->data;
    for (size_t i = 0; i < canvas->step * canvas->rows; i++)
        values[i] = (uint8_t)(values[i] * BRIGHTNESS);
    for (int row = 0; row < shape.rows; row++)
        for (int col = 0; col < shape.cols; col++)
            draw_block(canvas, params, blocks, shape, col, row);
    return CVG_OK;
}
