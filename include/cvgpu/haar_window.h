/* Evaluating NCV records on one window, with the arithmetic of cv::CascadeClassifier. These work in
 * C and inside a caller's kernel; modules/cvgpu/samples/own_kernel.cu shows how. Host code has to
 * be compiled without fused multiply-adds (-ffp-contract=off) to get the same bits. */
#ifndef CVGPU_HAAR_WINDOW_H
#define CVGPU_HAAR_WINDOW_H

#include <math.h>

#include "haar_node.h"
#include "mat.h"
#include "product.h"

CVG_BEGIN_C

/* The integral images of an 8UC1 frame, for the functions below: 32SC1, one column wider than the
 * frame and three times one row taller. From the top, its planes are the upright sums, the tilted
 * sums (true only in differences) and the sums of squares. It runs where cvg_split would. */
CVG_API cvg_status cvg_haar_integrals(const cvg_mat *grey, cvg_mat *integrals, cvg_stream *stream);

typedef struct cvg_haar_window {
    const uint32_t *corner; /* the top left one, in the upright sums */
    ptrdiff_t pitch, plane;
    float norm; /* what features are multiplied by; 0 for a window too flat to be scanned */
} cvg_haar_window;

/* From the sums over a window without its outermost pixels. */
CVG_INLINE float cvg_haar_norm(uint32_t area, uint32_t sum, uint32_t squares)
{
    /* Both are exact. Most GPUs are slow at doubles, and a CPU has vectors of them. */
#ifdef __CUDA_ARCH__
    typedef uint64_t wide;
#else
    typedef double wide;
#endif
    const wide variance = (wide)area * squares - (wide)sum * sum;
    if (variance < (wide)area * area * 99) /* spares flat areas the root */
        return 0;
    const float norm = (float)(1 / sqrt((double)variance));
    return area * (double)norm < 0.1 ? norm : 0;
}

/* Corner i of a rectangle, whose sum is c0 - c1 - c2 + c3. */
CVG_INLINE cvg_point cvg_haar_corner(cvg_haar_feature rect, bool tilted, int i)
{
    const int along = i & 1 ? rect.width : 0;
    const int down = i & 2 ? rect.height : 0;
    const cvg_point corner = {rect.x + along - (tilted ? down : 0),
                              rect.y + down + (tilted ? along : 0)};
    return corner;
}

CVG_INLINE uint32_t cvg_haar_rect_sum(const uint32_t *plane, ptrdiff_t pitch, cvg_haar_feature rect,
                                      bool tilted)
{
    uint32_t sum = 0;
    for (int i = 0; i < 4; i++) {
        const cvg_point corner = cvg_haar_corner(rect, tilted, i);
        const uint32_t value = plane[corner.y * pitch + corner.x];
        sum = i == 1 || i == 2 ? sum - value : sum + value;
    }
    return sum;
}

/* The window at (x, y), which has to lie inside the frame. */
CVG_INLINE cvg_haar_window cvg_haar_window_at(const cvg_haar_records *records,
                                              const cvg_mat *integrals, int x, int y)
{
    const ptrdiff_t pitch = (ptrdiff_t)(integrals->step / sizeof(uint32_t));
    cvg_haar_window window = {(const uint32_t *)integrals->data + y * pitch + x, pitch,
                              pitch * (integrals->rows / 3), 0};
    const cvg_haar_feature inner = {1, 1, (uint8_t)(records->window_width - 2),
                                    (uint8_t)(records->window_height - 2), 0};
    window.norm = cvg_haar_norm(
        (uint32_t)inner.width * inner.height, cvg_haar_rect_sum(window.corner, pitch, inner, false),
        cvg_haar_rect_sum(window.corner + 2 * window.plane, pitch, inner, false));
    return window;
}

CVG_INLINE float cvg_haar_weighted(uint32_t sum, float weight)
{
    return cvg_product(weight, (float)(int32_t)sum);
}

CVG_INLINE bool cvg_haar_is_below(float value, float norm, float threshold)
{
    return cvg_product(value, norm) < threshold;
}

CVG_INLINE bool cvg_haar_node_goes_left(const cvg_haar_records *records, const cvg_haar_node *node,
                                        const cvg_haar_window *window)
{
    const bool tilted = cvg_haar_is_tilted(node->feature_desc);
    const uint32_t *const plane = window->corner + (tilted ? window->plane : 0);
    const cvg_haar_feature *const rects =
        records->features + cvg_haar_first_feature(node->feature_desc);
    float value = 0;
    for (uint32_t i = 0; i < cvg_haar_feature_count(node->feature_desc); i++)
        value += cvg_haar_weighted(cvg_haar_rect_sum(plane, window->pitch, rects[i], tilted),
                                   rects[i].weight);
    return cvg_haar_is_below(value, window->norm, node->threshold);
}

/* Takes that side of the node, and says whether it is a leaf. */
CVG_INLINE bool cvg_haar_take_side(const cvg_haar_node *node, bool left, cvg_haar_node_desc *side)
{
    *side = left ? node->left : node->right;
    return left ? cvg_haar_left_is_leaf(node->feature_desc)
                : cvg_haar_right_is_leaf(node->feature_desc);
}

/* The sum of the leaves that the window reaches in the stage's trees. */
CVG_INLINE double cvg_haar_stage_sum(const cvg_haar_records *records, const cvg_haar_stage *stage,
                                     const cvg_haar_window *window)
{
    double sum = 0;
    for (uint32_t tree = 0; tree < stage->root_count; tree++) {
        cvg_haar_node_desc side = cvg_haar_link(stage->first_root + tree);
        for (bool at_leaf = false; !at_leaf;) {
            const cvg_haar_node node = records->nodes[side.next_node];
            at_leaf =
                cvg_haar_take_side(&node, cvg_haar_node_goes_left(records, &node, window), &side);
        }
        sum += side.leaf_value;
    }
    return sum;
}

/* A window passes the stage if its sum is at least this. */
CVG_INLINE float cvg_haar_stage_bar(const cvg_haar_stage *stage)
{
    return stage->threshold - 1e-5F;
}

CVG_END_C

#endif
