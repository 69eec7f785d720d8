/* Making the rank filters. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <cvgpu/median.h>

#include "core/mat.h"
#include "core/sized_struct.h"
#include "core/status.h"
#include "filter/handle.h"
#include "image/type.h"

CVG_ENDS_WITH(cvg_morphology_params, border_value);
CVG_ENDS_WITH(cvg_median_params, size);

cvg_status cvg_morphology_params_init(cvg_morphology_params *params, size_t size,
                                      cvg_morph_operation operation, cvg_depth depth, int channels)
{
    const double neutral = CVG_NEUTRAL_BORDER;
    const cvg_morphology_params ours = {.struct_size = sizeof ours,
                                        .stamp = CVG_STAMP('m', 'o', 'r', 'p'),
                                        .device = CVG_DEVICE_AUTO,
                                        .depth = depth,
                                        .channels = channels,
                                        .channel_mask = CVG_ALL_CHANNELS,
                                        .operation = operation,
                                        .anchor_x = -1,
                                        .anchor_y = -1,
                                        .iterations = 1,
                                        .border = CVG_BORDER_CONSTANT,
                                        .border_value = {neutral, neutral, neutral, neutral}};
    return cvg_init_params("params", params, size, &ours);
}

cvg_status cvg_median_params_init(cvg_median_params *params, size_t size, cvg_depth depth,
                                  int channels)
{
    const cvg_median_params ours = {.struct_size = sizeof ours,
                                    .stamp = CVG_STAMP('m', 'e', 'd', 'i'),
                                    .device = CVG_DEVICE_AUTO,
                                    .depth = depth,
                                    .channels = channels,
                                    .channel_mask = CVG_ALL_CHANNELS,
                                    .size = 3};
    return cvg_init_params("params", params, size, &ours);
}

static cvg_pattern pattern_of_constant(const cvg_morphology_params *params, bool dilates)
{
    cvg_pattern pattern;
    const size_t bytes = cvg_depth_bytes(params->depth);
    for (size_t i = 0; i < sizeof pattern / bytes; i++) {
        const double given = params->border_value[i % params->channels];
        const double neutral = dilates ? -FLT_MAX : FLT_MAX;
        const double value =
            cvg_saturate(given == CVG_NEUTRAL_BORDER ? neutral : given, params->depth);
        char *const to = (char *)pattern.words + i * bytes;
        if (params->depth == CVG_32F)
            memcpy(to, &(float){(float)value}, bytes);
        else if (params->depth == CVG_8U)
            memcpy(to, &(uint8_t){(uint8_t)value}, bytes);
        else
            memcpy(to, &(uint16_t){(uint16_t)(int)value}, bytes);
    }
    return pattern;
}

/* What all filters have, from the fields that both rank filters have. */
static cvg_status set_type(cvg_filter *filter, int device, cvg_depth depth, int channels,
                           unsigned channel_mask, cvg_border border, bool isolated)
{
    CVG_TRY(cvg_check_image_type("the filter's type", depth, channels));
    if ((unsigned)border > CVG_BORDER_REFLECT_101)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "params.border is %d, not a cvg_border", border);
    cvg_filter_params params = cvg_filter_defaults(depth, channels);
    params.device = device;
    params.channel_mask = channel_mask;
    params.isolated = isolated;
    CVG_TRY(cvg_read_filter_params(&params, &filter->spec.params));
    filter->pass.border_x = filter->pass.border_y = border;

    cvg_rank_pass *const last = &filter->rank.last_pass;
    uint8_t *const kept = (uint8_t *)last->kept.words;
    for (size_t i = 0; i < sizeof last->kept; i++) {
        kept[i] = channel_mask >> i / cvg_depth_bytes(depth) % channels & 1 ? 0 : UINT8_MAX;
        last->keeps_any |= kept[i] != 0;
    }
    last->border = border;
    return CVG_OK;
}

static cvg_status read_morphology(const cvg_morphology_params *given, cvg_morphology_params *params)
{
    *params = cvg_morphology_defaults(CVG_ERODE, CVG_8U, 0);
    CVG_TRY(cvg_read_params("params", given, params));
    if ((unsigned)params->operation > CVG_HIT_OR_MISS)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "the operation is %d, not one of morphology's, 0 to 7",
                        params->operation);
    if (params->operation == CVG_HIT_OR_MISS && params->depth != CVG_8U)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "hit-or-miss takes frames of 8U only");
    if (params->iterations < 0 || params->iterations > CVG_MAX_ELEMENT_SIDE)
        return CVG_FAIL(params->iterations < 0 ? CVG_ERROR_ARGUMENT : CVG_ERROR_LIMIT,
                        "iterations is %d, not 0 to %d", params->iterations, CVG_MAX_ELEMENT_SIDE);
    if (cvg_max(params->width, params->height) > CVG_MAX_ELEMENT_SIDE)
        return CVG_FAIL(CVG_ERROR_LIMIT, "the element is %dx%d: the limit of each side is %d",
                        params->width, params->height, CVG_MAX_ELEMENT_SIDE);
    for (int channel = 0; channel < 4; channel++)
        if (isnan(params->border_value[channel]))
            return CVG_FAIL(CVG_ERROR_ARGUMENT, "the border's value %d is NaN", channel);
    if (!params->width && !params->height && !params->element)
        params->width = params->height = 3;
    return CVG_OK;
}

/* Hit-or-miss is an erosion by the 1s, without a dilation by the -1s. */
static cvg_status make_hit_or_miss(cvg_morphology_params params, cvg_rank_filter *rank)
{
    bool has_hits = !params.element, has_misses = false, has_any = has_hits;
    for (int i = 0; params.element && params.height > 0 && i / params.height < params.width; i++) {
        has_hits |= params.element[i] == 1;
        has_misses |= params.element[i] == -1;
        has_any |= params.element[i] != 0;
    }
    if (has_any && !has_hits && !has_misses)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "the element of hit-or-miss has no cell of 1 or -1");
    if (!has_any) /* OpenCV copies the frame */
        params.iterations = 0;
    if (has_hits || !has_any) {
        rank->stages[rank->stage_count++] =
            (cvg_stage){.constant = pattern_of_constant(&params, false)};
        CVG_TRY(cvg_window_make(&params, 1, &rank->windows[rank->window_count++]));
    }
    if (!has_misses)
        return CVG_OK;
    cvg_stage *const stage = &rank->stages[rank->stage_count++];
    *stage = (cvg_stage){pattern_of_constant(&params, false), rank->window_count, true, true};
    for (size_t i = 0; i < sizeof stage->constant / sizeof(uint32_t); i++)
        stage->constant.words[i] ^= UINT32_MAX;
    rank->last_pass.combination = has_hits ? CVG_OTHER_WITHOUT_RESULT : CVG_RESULT_INVERTED;
    return cvg_window_make(&params, -1, &rank->windows[rank->window_count++]);
}

static cvg_status make_stages(const cvg_morphology_params *params, cvg_rank_filter *rank)
{
    const cvg_morph_operation operation = params->operation;
    if (operation == CVG_HIT_OR_MISS)
        return make_hit_or_miss(*params, rank);
    const bool dilates_first =
        operation == CVG_DILATE || operation == CVG_CLOSE || operation == CVG_BLACK_HAT;
    rank->stage_count = operation <= CVG_DILATE ? 1 : 2;
    for (int i = 0; i < rank->stage_count; i++)
        rank->stages[i] = (cvg_stage){pattern_of_constant(params, dilates_first != i),
                                      .dilates = dilates_first != i};
    rank->in_turn = operation != CVG_GRADIENT;
    rank->last_pass.combination = operation == CVG_TOP_HAT    ? CVG_OTHER_MINUS_RESULT
                                  : operation >= CVG_GRADIENT ? CVG_RESULT_MINUS_OTHER
                                                              : CVG_RESULT_ALONE;
    return cvg_window_make(params, 0, &rank->windows[rank->window_count++]);
}

static cvg_status prepare_morphology(cvg_filter *filter, const void *given)
{
    cvg_morphology_params params;
    CVG_TRY(read_morphology(given, &params));
    CVG_TRY(set_type(filter, params.device, params.depth, params.channels, params.channel_mask,
                     params.border, params.isolated));
    cvg_rank_filter *const rank = &filter->rank;
    CVG_TRY(make_stages(&params, rank));
    filter->engines = cvg_morphology_engines;
    filter->spec.params.isolated |= rank->stages->isolated;
    filter->pass.footprint = rank->windows->box;
    const int device = filter->spec.params.device;
    if (device == CVG_DEVICE_CPU)
        return CVG_OK;
    return cvg_upload_chords(device, rank->windows, rank->window_count,
                             (int)cvg_depth_bytes(params.depth) * params.channels,
                             &filter->gpu_taps);
}

static cvg_status prepare_median(cvg_filter *filter, const void *given)
{
    cvg_median_params params = cvg_median_defaults(CVG_8U, 0);
    CVG_TRY(cvg_read_params("params", given, &params));
    const int size = params.size;
    if (size < 1 || size % 2 == 0 || size > CVG_MAX_MEDIAN_SIZE)
        return CVG_FAIL(size > 0 && size % 2 ? CVG_ERROR_LIMIT : CVG_ERROR_ARGUMENT,
                        "the median's size is %d, not an odd number from 1 to %d", size,
                        CVG_MAX_MEDIAN_SIZE);
    CVG_TRY(set_type(filter, params.device, params.depth, params.channels, params.channel_mask,
                     CVG_BORDER_REPLICATE, true));
    filter->engines = cvg_median_engines;
    filter->rank.last_pass.box = (cvg_footprint){size, size, size / 2, size / 2};
    return CVG_OK;
}

cvg_status cvg_filter_create_morphology(const cvg_morphology_params *params, cvg_filter **filter)
{
    CVG_REQUIRE(params);
    return cvg_filter_make(prepare_morphology, params, filter);
}

cvg_status cvg_filter_create_median(const cvg_median_params *params, cvg_filter **filter)
{
    CVG_REQUIRE(params);
    return cvg_filter_make(prepare_median, params, filter);
}
