/* Scanning the levels of a frame with a cascade: in tiles, or on the integral images of entire
 * levels if the window is too large for a tile. */
#ifndef CVG_CASCADE_SCAN_H
#define CVG_CASCADE_SCAN_H

#include "cascade/model.h"
#include "detect/hits.h"
#include "detect/scales.h"

CVG_BEGIN_C

/* OpenCV steps over the window after one that fails stage 0. A mask has every window. */
typedef struct cvg_scan_output {
    cvg_mat mask; /* zeroed; if it is empty, hits go to the list */
    cvg_hit_list *hits;
    uint32_t *marks; /* on a GPU: a bit for each window that fails stage 0 */
} cvg_scan_output;

CVG_INLINE void cvg_report_window(const cvg_scan_output *out, const cvg_scan_level *level, int col,
                                  int row, float score)
{
    const cvg_hit hit = {32 * cvg_level_word(level, row, 0) + (uint32_t)col, score};
    if (out->mask.data)
        ((uint8_t *)out->mask.data)[row * out->mask.step + col] = UINT8_MAX;
    else
        cvg_add_hit(out->hits, hit);
}

typedef struct cvg_tile_scan {
    cvg_program programs[2];
    cvg_mat grey;
    cvg_scan_output out;
} cvg_tile_scan;

/* From `width` columns of pixels, for so many rows of windows. */
void cvg_build_tile(const cvg_program *program, const uint8_t *pixels, ptrdiff_t pitch, int width,
                    int window_rows, uint32_t *tile);
cvg_status cvg_scan_tiles_on_cpu(const cvg_tile_scan *plan, const cvg_level_group *group);
CVG_GPU_ONLY int cvg_launch_tile_scan(const cvg_tile_scan *scan, const cvg_level_group *group,
                                      void *stream);
/* Each frame's scratch is its marks. */
CVG_GPU_ONLY int cvg_launch_joined_tile_scan(const cvg_program programs[2],
                                             const cvg_joined_frames *frames, void *stream);

/* After the last level on a GPU: removes the hits that OpenCV's scan would have stepped over. It
 * takes up to CVG_JOINED_FRAMES lists. */
CVG_GPU_ONLY int cvg_launch_drop_skipped(cvg_hit_list *const *lists, void *const *marks, int count,
                                         void *stream);

typedef struct cvg_integral_scan {
    cvg_haar_records records;
    const uint32_t *subsets;
    cvg_mat integrals;
    cvg_scan_level level;
    cvg_scan_output out;
} cvg_integral_scan;

CVG_INLINE double cvg_lbp_stage_sum(const cvg_integral_scan *scan, const cvg_haar_stage *stage,
                                    const cvg_haar_window *window)
{
    double sum = 0;
    for (uint32_t tree = 0; tree < stage->root_count; tree++) {
        cvg_haar_node_desc side = cvg_haar_link(stage->first_root + tree);
        for (bool at_leaf = false; !at_leaf;) {
            const cvg_haar_node node = scan->records.nodes[side.next_node];
            const cvg_haar_feature cell =
                scan->records.features[cvg_haar_first_feature(node.feature_desc)];
            uint32_t corners[16];
            for (int i = 0; i < 16; i++)
                corners[i] = window->corner[(cell.y + i / 4 * cell.height) * window->pitch +
                                            cell.x + i % 4 * cell.width];
            at_leaf = cvg_haar_take_side(
                &node, cvg_lbp_goes_left(scan->subsets, side.next_node, corners), &side);
        }
        sum += side.leaf_value;
    }
    return sum;
}

/* Reports the window if it passes every stage, and returns whether it fails stage 0. */
CVG_INLINE bool cvg_scan_window_on_integrals(const cvg_integral_scan *scan, int col, int row)
{
    const cvg_haar_records *const records = &scan->records;
    const cvg_haar_window window = cvg_haar_window_at(
        records, &scan->integrals, col * scan->level.step, row * scan->level.step);
    if (!scan->subsets && window.norm == 0)
        return false;
    double sum = 0;
    for (const cvg_haar_stage *stage = records->stages;
         stage < records->stages + records->stage_count; stage++) {
        sum = scan->subsets ? cvg_lbp_stage_sum(scan, stage, &window)
                            : cvg_haar_stage_sum(records, stage, &window);
        if (sum < cvg_haar_stage_bar(stage))
            return stage == records->stages;
    }
    cvg_report_window(&scan->out, &scan->level, col, row, (float)sum);
    return false;
}

/* The shape of cvg_haar_integrals' result. */
cvg_status cvg_check_integrals_size(int cols, int rows);
cvg_mat cvg_integrals_shape(const cvg_mat *grey);

typedef struct cvg_integral_plan {
    cvg_mat grey, integrals;
    bool tilted;
} cvg_integral_plan;

/* Both take a cvg_integral_plan. */
int cvg_integrate_on_gpu(const void *given, void *stream);
cvg_status cvg_integrate_on_cpu(const void *given);

/* The planes are one tile of that shape. */
CVG_GPU_ONLY int cvg_launch_integrals(const cvg_mat *grey, const cvg_tile_shape *shape,
                                      uint32_t *planes, void *stream);
CVG_GPU_ONLY int cvg_launch_integral_scan(const cvg_integral_scan *scan, void *stream);

CVG_END_C

#endif
