#ifndef CVG_FILTER_HANDLE_H
#define CVG_FILTER_HANDLE_H

#include "core/constants.h"
#include "core/engine.h"
#include "filter/element.h"
#include "filter/taps.h"

/* What one tensor-core engine is launched with. It has no fragments if it cannot do the filter. */
typedef struct cvg_tensor_form {
    cvg_filter_pass pass; /* with the scale and delta of its rounded taps */
    cvg_tensor_taps taps;
} cvg_tensor_form;

/* An erosion or a dilation, with its repeats. */
typedef struct cvg_stage {
    cvg_pattern constant;
    int window;
    bool dilates;
    bool isolated; /* even if the filter is not */
} cvg_stage;

typedef struct cvg_rank_filter {
    cvg_rank_pass last_pass; /* what it has that the others lack; a median's only one */
    cvg_stage stages[2];
    cvg_window windows[2];
    int stage_count, window_count;
    bool in_turn; /* the second stage reads the first's result, and not the frame */
} cvg_rank_filter;

/* Of spec and pass, a rank filter has only the params, the footprint and the borders. */
struct cvg_filter {
    const cvg_engine *engines;
    cvg_rank_filter rank;

    /* Its params have the device resolved, the border values saturated and no spare mask bits. A
     * channel outside the mask has the identity as its taps. */
    cvg_filter_spec spec;
    cvg_filter_pass pass;

    /* On a GPU, the taps as each engine takes them. */
    cvg_tensor_form tensor_separable, tensor_dense;
    cvg_float_taps floats;
    cvg_constants *gpu_taps;
};

/* Allocates a filter, and gives it to the caller if `prepare` can fill it. */
cvg_status cvg_filter_make(cvg_status (*prepare)(cvg_filter *filter, const void *arguments),
                           const void *arguments, cvg_filter **filter);
cvg_status cvg_read_filter_params(const cvg_filter_params *given, cvg_filter_params *params);

/* These set the form and write its fragments, unless `bytes` is null. They return their size, or 0
 * for a filter that they cannot do rightly. */
size_t cvg_make_separable_fragments(const cvg_filter_spec *spec, cvg_tensor_form *form,
                                    void *bytes);
size_t cvg_make_dense_fragments(const cvg_filter_spec *spec, cvg_tensor_form *form, void *bytes);

/* What a channel's float taps are multiplied by. */
typedef struct cvg_tap_factors {
    double row, column;
} cvg_tap_factors;

cvg_tap_factors cvg_float_tap_factors(const cvg_filter *filter, int channel);

size_t cvg_float_taps_bytes(const cvg_filter *filter);
/* Into zeroed memory. */
void cvg_write_float_taps(const cvg_filter *filter, void *bytes);
/* Points the filter at a copy of them, and gives its pass their scale. */
void cvg_use_float_taps(cvg_filter *filter, void *bytes);

/* How much of a ROI's parent the result can depend on. */
cvg_size cvg_filter_reach(const cvg_filter *filter);

typedef struct cvg_filter_plan {
    const cvg_filter *filter;
    void *scratch;
    int count;
    cvg_frame_pair frames[CVG_MOST_TOGETHER];
} cvg_filter_plan;

static inline cvg_frame_pairs cvg_frames_of(const cvg_filter_plan *plan)
{
    return (cvg_frame_pairs){plan->frames, plan->count};
}

extern const cvg_engine cvg_linear_engines[], cvg_morphology_engines[], cvg_median_engines[];

/* The CPU's engines, and the frame with as much of its parent as they read. */
cvg_mat cvg_filter_image(const cvg_filter_plan *plan);
bool cvg_suits_short_sums(const cvg_filter_spec *spec);
cvg_status cvg_add_short_sums(const void *given);
bool cvg_is_large_box(const void *given);
cvg_status cvg_sum_boxes(const void *given);
cvg_status cvg_filter_with_imgproc(const void *given);
cvg_status cvg_median_of_ranks(const cvg_rank_pass *pass, const cvg_frame_pair *frame);

#endif
