#include "cascade/scales.h"

#include <math.h>

#include "core/status.h"

static cvg_size window_at(cvg_size window, float scale)
{
    return (cvg_size){(int)lrintf((float)window.width * scale),
                      (int)lrintf((float)window.height * scale)};
}

static cvg_scan_level level_at(cvg_size frame, float scale)
{
    const cvg_size size = {(int)lrintf((float)frame.width / scale),
                           (int)lrintf((float)frame.height / scale)};
    return (cvg_scan_level){cvg_level_of_size(frame, size), .scale = scale, .step = 1};
}

static cvg_status choose_scales(const cvg_scan_params *params, cvg_size window, cvg_size frame,
                                cvg_scales *scales)
{
    const cvg_size least = params->min_size;
    const cvg_size most =
        params->max_size.width && params->max_size.height ? params->max_size : frame;
    float nearest = 0;
    double nearest_distance = INFINITY;
    double factor = 1;
    for (int tried = 0;
         rint(window.width * factor) <= frame.width && rint(window.height * factor) <= frame.height;
         tried++) {
        if (tried == CVG_MAX_SCALES)
            return CVG_FAIL(CVG_ERROR_LIMIT,
                            "params.scale_factor is %.9g, which makes more than %d scales of %dx%d",
                            params->scale_factor, CVG_MAX_SCALES, frame.width, frame.height);
        const float scale = (float)factor;
        const cvg_size size = window_at(window, scale);
        if (size.width >= least.width && size.height >= least.height && size.width <= most.width &&
            size.height <= most.height)
            scales->levels[scales->count++] = level_at(frame, scale);
        const double dx = size.width - least.width;
        const double dy = size.height - least.height;
        if (dx * dx + dy * dy < nearest_distance) {
            nearest_distance = dx * dx + dy * dy;
            nearest = scale;
        }
        factor *= params->scale_factor;
    }
    /* With no scale between the two sizes, OpenCV takes the one nearest to the minimum. */
    if (!scales->count && nearest > 0)
        scales->levels[scales->count++] = level_at(frame, nearest);
    return CVG_OK;
}

cvg_scan_level cvg_level_of_every_window(float scale, cvg_size window, cvg_size frame)
{
    cvg_scan_level level = level_at(frame, scale);
    if (level.image.width >= window.width && level.image.height >= window.height) {
        level.cols = level.image.width - window.width + 1;
        level.rows = level.image.height - window.height + 1;
    }
    return level;
}

cvg_status cvg_plan_scales(const cvg_scan_params *params, cvg_size window, cvg_size frame,
                           cvg_scales *scales)
{
    CVG_TRY(choose_scales(params, window, frame, scales));

    for (int i = 0; i < scales->count; i++) {
        cvg_scan_level *const level = &scales->levels[i];
        const int step = level->scale < 2 ? 2 : 1;
        const int across = cvg_max(level->image.width - window.width + 1, 0);
        const int down = cvg_max(level->image.height - window.height + 1, 0);
        /* OpenCV cuts the rows into stripes, and rounding can leave the last row in none. */
        const int stripes =
            cvg_max(cvg_ceil_div(scales->levels->image.width - window.width + 1, 32), 1);
        const int striped_rows = stripes * cvg_max(cvg_ceil_div(down / step, stripes), 1);
        const int rows = cvg_ceil_div(down, step);
        level->step = step;
        level->cols = cvg_ceil_div(across, step);
        level->rows = cvg_min(rows, striped_rows);

        /* Memory counts the lost row too, so that a smaller frame never needs more. */
        CVG_TRY(cvg_number_windows(scales, level, rows));
    }
    return CVG_OK;
}
