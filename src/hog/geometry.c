#include "hog/geometry.h"

#include "core/mat.h"
#include "core/sized_struct.h"
#include "core/status.h"

enum { MAX_BINS = 256, MAX_VALUES = 1 << 24, MAX_LENGTH = 1 << 14 };

CVG_ENDS_WITH(cvg_hog_params, window_stride);

cvg_status cvg_hog_params_init(cvg_hog_params *params, size_t size)
{
    const cvg_hog_params ours = {.struct_size = sizeof ours,
                                 .stamp = CVG_STAMP('h', 'o', 'g', 'p'),
                                 .device = CVG_DEVICE_AUTO,
                                 .block = {16, 16},
                                 .block_stride = {8, 8},
                                 .cell = {8, 8},
                                 .bins = 9,
                                 .max_levels = 64,
                                 .gamma = true,
                                 .normalize = true,
                                 .clip = 0.2,
                                 .window = {64, 128}};
    return cvg_init_params("params", params, size, &ours);
}

static int common_divisor(int a, int b)
{
    while (b) {
        const int rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static cvg_status check_size(const char *name, cvg_size size, int least, int most)
{
    const bool small = size.width < least || size.height < least;
    if (small || size.width > most || size.height > most)
        return CVG_FAIL(small ? CVG_ERROR_ARGUMENT : CVG_ERROR_LIMIT,
                        "params.%s is %dx%d: its sides must be %d to %d", name, size.width,
                        size.height, least, most);
    return CVG_OK;
}

static cvg_status check_params(const cvg_hog_params *params)
{
    CVG_TRY(check_size("cell", params->cell, 1, CVG_HOG_MAX_BLOCK_SIDE));
    CVG_TRY(check_size("block", params->block, 1, CVG_HOG_MAX_BLOCK_SIDE));
    CVG_TRY(check_size("block_stride", params->block_stride, 1, MAX_LENGTH));
    CVG_TRY(check_size("window", params->window, 1, MAX_LENGTH));
    CVG_TRY(check_size("window_stride", params->window_stride, 1, MAX_LENGTH));
    CVG_TRY(check_size("padding", params->padding, 0, MAX_LENGTH));
    const cvg_size block = params->block;
    const cvg_size cell = params->cell;
    if (block.width % cell.width || block.height % cell.height)
        return CVG_FAIL(CVG_ERROR_ARGUMENT,
                        "params.block is %dx%d, not a multiple of the %dx%d cell", block.width,
                        block.height, cell.width, cell.height);
    if (params->bins < 2 || params->bins > MAX_BINS)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "params.bins is %d, not 2 to %d", params->bins,
                        MAX_BINS);
    if (block.width / cell.width * (block.height / cell.height) * params->bins > MAX_VALUES)
        return CVG_FAIL(CVG_ERROR_LIMIT, "a block has more than %d values", MAX_VALUES);
    if (!isfinite(params->window_sigma))
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "params.window_sigma is %g, not a finite number",
                        params->window_sigma);
    if (!(params->clip > 0))
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "params.clip is %g, not above 0", params->clip);
    if (params->max_levels < 1)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "params.max_levels is %d, not 1 or more",
                        params->max_levels);
    return CVG_OK;
}

static cvg_size blocks_in_window(const cvg_hog_params *params, int values)
{
    const int spare_x = params->window.width - params->block.width;
    const int spare_y = params->window.height - params->block.height;
    const cvg_size stride = params->block_stride;
    const cvg_size count = {spare_x / stride.width + 1, spare_y / stride.height + 1};
    const bool fits = spare_x >= 0 && spare_y >= 0 && spare_x % stride.width == 0 &&
                      spare_y % stride.height == 0 &&
                      (int64_t)count.width * count.height * values <= MAX_VALUES;
    return fits ? count : (cvg_size){0, 0};
}

cvg_status cvg_hog_describe(const cvg_hog_params *given, cvg_hog *hog)
{
    *hog = (cvg_hog){.params = cvg_hog_defaults()};
    cvg_hog_params *const params = &hog->params;
    CVG_TRY(cvg_read_params("params", given, params));
    if (!params->window_stride.width && !params->window_stride.height)
        params->window_stride = params->block_stride;
    CVG_TRY(check_params(params));
    const cvg_size block = params->block;
    if (params->window_sigma <= 0)
        params->window_sigma = (block.width + block.height) / 8.0;

    const cvg_size stride = params->block_stride;
    const cvg_size pitch = {common_divisor(stride.width, params->window_stride.width),
                            common_divisor(stride.height, params->window_stride.height)};
    const int values =
        block.width / params->cell.width * (block.height / params->cell.height) * params->bins;
    cvg_hog_job *const job = &hog->job;
    job->hog = (cvg_hog_geometry){
        .block = block,
        .cell = params->cell,
        .pitch = pitch,
        /* OpenCV's way of rounding up, which is one only for a power of two. */
        .padding = {(params->padding.width + pitch.width - 1) & -pitch.width,
                    (params->padding.height + pitch.height - 1) & -pitch.height},
        .bins = params->bins,
        .values = values,
        .signed_gradients = params->signed_gradients,
        .gamma = params->gamma,
        .normalize = params->normalize,
        .clip = (float)fmin(params->clip, 1),
        .falloff = (float)fmin(0.5 / params->window_sigma / params->window_sigma, 1e30),
        .window_blocks = blocks_in_window(params, values),
        .block_step = {stride.width / pitch.width, stride.height / pitch.height},
        .window_step = {params->window_stride.width / pitch.width,
                        params->window_stride.height / pitch.height}};
    for (int cell = 0; cell < 2; cell++)
        for (int pixel = 0; pixel < CVG_HOG_BLOCK; pixel++)
            job->weights[cell][pixel] = cvg_hog_gaussian(pixel, CVG_HOG_BLOCK, job->hog.falloff) *
                                        fmaxf(cvg_hog_share(pixel, cell, 1.0F / CVG_HOG_CELL), 0);
    return CVG_OK;
}

cvg_status cvg_hog_check_window(const cvg_hog *hog)
{
    const cvg_hog_params *const params = &hog->params;
    if (hog->job.hog.window_blocks.width)
        return CVG_OK;
    return CVG_FAIL(CVG_ERROR_ARGUMENT,
                    "params.window is %dx%d, not a %dx%d block plus whole %dx%d strides, with at "
                    "most %d values",
                    params->window.width, params->window.height, params->block.width,
                    params->block.height, params->block_stride.width, params->block_stride.height,
                    MAX_VALUES);
}

int cvg_hog_descriptor_values(const cvg_hog_geometry *hog)
{
    return hog->window_blocks.width * hog->window_blocks.height * hog->values;
}

void cvg_hog_set_windows(const cvg_hog_geometry *hog, cvg_scan_level *level)
{
    const cvg_size grid = cvg_hog_grid_size(hog, level->image.width, level->image.height);
    const cvg_size blocks = hog->window_blocks;
    level->step = 1;
    level->cols = cvg_hog_fitting(grid.width, (blocks.width - 1) * hog->block_step.width + 1,
                                  hog->window_step.width);
    level->rows = cvg_hog_fitting(grid.height, (blocks.height - 1) * hog->block_step.height + 1,
                                  hog->window_step.height);
    if (!blocks.width || !level->cols || !level->rows)
        level->cols = level->rows = 0;
}

cvg_scan_level cvg_hog_level_of_frame(const cvg_hog_geometry *hog, cvg_size frame)
{
    cvg_scan_level level = {{1, 1, CVG_FRAME_ITSELF, frame.width, frame.height}, .scale = 1};
    cvg_hog_set_windows(hog, &level);
    return level;
}

cvg_status cvg_hog_check_blocks(const cvg_hog_geometry *hog, const cvg_mat *blocks)
{
    CVG_TRY(cvg_mat_check("blocks", blocks));
    if (blocks->depth != CVG_32F || blocks->channels != 1 || blocks->cols % hog->values)
        return CVG_FAIL(CVG_ERROR_ARGUMENT,
                        "blocks is %sC%d with %d columns, not 32FC1 with a multiple of %d",
                        cvg_depth_name(blocks->depth), blocks->channels, blocks->cols, hog->values);
    if ((int64_t)(blocks->cols / hog->values - 1) * hog->pitch.width + hog->block.width >
            INT32_MAX ||
        (int64_t)(blocks->rows - 1) * hog->pitch.height + hog->block.height > INT32_MAX)
        return CVG_FAIL(CVG_ERROR_LIMIT, "blocks stands for a frame larger than any mat");
    return CVG_OK;
}

cvg_size cvg_hog_frame_of_blocks(const cvg_hog_geometry *hog, cvg_size blocks)
{
    return (cvg_size){(blocks.width / hog->values - 1) * hog->pitch.width + hog->block.width -
                          2 * hog->padding.width,
                      (blocks.height - 1) * hog->pitch.height + hog->block.height -
                          2 * hog->padding.height};
}

cvg_mat cvg_hog_blocks_shape(const cvg_hog_geometry *hog, const cvg_mat *frame)
{
    const cvg_size grid = cvg_hog_grid_size(hog, frame->cols, frame->rows);
    return cvg_float_shape(grid.height, grid.width * hog->values, frame);
}

cvg_size cvg_hog_reach(const cvg_hog *hog)
{
    return (cvg_size){hog->job.hog.padding.width + 1, hog->job.hog.padding.height + 1};
}

cvg_hog_area cvg_hog_area_of_image(const cvg_hog_geometry *hog, cvg_mat image, cvg_hog_grids out)
{
    const cvg_size count = cvg_hog_grid_size(hog, image.cols, image.rows);
    return (cvg_hog_area){image,
                          {-hog->padding.width, -hog->padding.height},
                          count,
                          hog->pitch,
                          out.values,
                          (size_t)hog->values,
                          cvg_hog_grid_step(hog, out, count.width)};
}
