/* Scores and hits on a grid that the caller has made. */
#include <string.h>

#include "core/mat.h"
#include "core/status.h"
#include "hog/detector.h"

static cvg_status stage_grid(cvg_call *call, const cvg_mat *blocks, cvg_hog_grids *grid)
{
    cvg_mat view;
    CVG_TRY(cvg_call_check_memory(call, "blocks", blocks));
    CVG_TRY(cvg_call_input(call, CVG_SLOT_INPUT, blocks, (cvg_size){0, 0}, NULL, &view));
    *grid = cvg_hog_grids_of(&view);
    return CVG_OK;
}

static bool share_blocks(const cvg_hog *first, const cvg_hog *second)
{
    const cvg_hog_geometry *const a = &first->job.hog;
    const cvg_hog_geometry *const b = &second->job.hog;
    const cvg_size sizes[2][4] = {{a->block, a->cell, a->pitch, a->padding},
                                  {b->block, b->cell, b->pitch, b->padding}};
    return first->params.device == second->params.device &&
           !memcmp(sizes[0], sizes[1], sizeof *sizes) && a->bins == b->bins &&
           a->signed_gradients == b->signed_gradients && a->gamma == b->gamma &&
           a->normalize == b->normalize && a->clip == b->clip && a->falloff == b->falloff;
}

static cvg_mat map_shape(const cvg_hog_detector *detector, cvg_size frame, const cvg_mat *blocks)
{
    const cvg_level level = cvg_hog_level_of_frame(&detector->plan.hog, frame);
    return cvg_float_shape(level.rows, level.cols, blocks);
}

static cvg_status fill_maps(cvg_call *call, const cvg_hog_detector *const *detectors, int count,
                            const cvg_mat *blocks, cvg_size frame, cvg_mat *maps)
{
    for (int i = 0; i < count; i++)
        CVG_TRY(cvg_call_check_memory(call, "a map", &maps[i]));
    cvg_hog_grids grid;
    CVG_TRY(stage_grid(call, blocks, &grid));
    for (int i = 0; i < count; i++) {
        cvg_score_plan plan = detectors[i]->plan;
        const cvg_level level = cvg_hog_level_of_frame(&plan.hog, frame);
        const cvg_mat shape = map_shape(detectors[i], frame, blocks);
        if (!level.rows)
            continue;
        plan.grids = grid;
        CVG_TRY(cvg_mat_provide(&maps[i], &shape));
        CVG_TRY(cvg_call_output(call, CVG_SLOT_OUTPUT, &maps[i], &plan.map));
        CVG_TRY(cvg_hog_score_levels(call, &plan, &(cvg_pyramid_batch){&level, 1, NULL, 1}));
        CVG_TRY(cvg_call_deliver(call, &plan.map, &maps[i]));
    }
    return CVG_OK;
}

cvg_status cvg_hog_scores(const cvg_hog_detector *const *detectors, int count,
                          const cvg_mat *blocks, cvg_mat *maps, cvg_stream *stream)
{
    CVG_REQUIRE(detectors);
    CVG_REQUIRE(maps);
    if (count < 1)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "count is %d, not 1 or more", count);
    cvg_size frame;
    for (int i = 0; i < count; i++) {
        CVG_REQUIRE(detectors[i]);
        if (!share_blocks(&detectors[0]->hog, &detectors[i]->hog))
            return CVG_FAIL(CVG_ERROR_ARGUMENT,
                            "detectors[%d] has another device or other blocks than detectors[0]",
                            i);
        CVG_TRY(cvg_hog_check_blocks(&detectors[i]->plan.hog, blocks, &frame));
        const cvg_mat shape = map_shape(detectors[i], frame, blocks);
        CVG_TRY(cvg_mat_check_output("a map", &maps[i], &shape));
        if (maps[i].data && cvg_mat_overlap(&maps[i], blocks))
            return CVG_FAIL(CVG_ERROR_ARGUMENT, "maps[%d] overlaps blocks", i);
    }
    cvg_call call;
    CVG_TRY(cvg_call_begin(&call, detectors[0]->hog.params.device, stream));
    return cvg_call_end(&call, fill_maps(&call, detectors, count, blocks, frame, maps));
}

static cvg_status find_hits(cvg_call *call, const cvg_hog_detector *detector, const cvg_mat *blocks,
                            const cvg_scales *scales, double threshold, cvg_detections *detections)
{
    cvg_score_plan plan = detector->plan;
    plan.threshold = threshold;
    const cvg_scan_layout layout = cvg_hog_layout(&detector->hog, scales);
    CVG_TRY(stage_grid(call, blocks, &plan.grids));
    CVG_TRY(cvg_detections_begin(detections, call, &layout, &plan.hits));
    CVG_TRY(cvg_hog_score_levels(call, &plan, &(cvg_pyramid_batch){scales->levels, 1, NULL, 1}));
    return cvg_detections_end(detections, call);
}

cvg_status cvg_hog_hits(const cvg_hog_detector *detector, const cvg_mat *blocks, double threshold,
                        cvg_detections *detections, cvg_stream *stream)
{
    CVG_TRY(cvg_detections_forget(&detections, 1));
    CVG_REQUIRE(detector);
    if (isnan(threshold))
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "threshold is not a number");
    cvg_size frame;
    CVG_TRY(cvg_hog_check_blocks(&detector->plan.hog, blocks, &frame));
    cvg_scales scales;
    cvg_scales_clear(&scales);
    scales.levels[scales.count++] = cvg_hog_level_of_frame(&detector->plan.hog, frame);
    CVG_TRY(cvg_number_windows(&scales, scales.levels, scales.levels->rows));

    cvg_call call;
    CVG_TRY(cvg_call_begin(&call, detector->hog.params.device, stream));
    return cvg_call_end(&call, find_hits(&call, detector, blocks, &scales, threshold, detections));
}
