#ifndef CVG_HOG_DETECTOR_H
#define CVG_HOG_DETECTOR_H

#include <cvgpu/hog_detector.h>

#include "core/buffer.h"
#include "detect/driver.h"
#include "hog/geometry.h"
#include "hog/windows.h"

struct cvg_hog_detector {
    cvg_hog hog;
    cvg_score_plan plan; /* all but the grids and the outputs */
    cvg_buffer weights;
    cvg_constants *gpu_weights;
};

/* Checks a model's coefficients against its window, and counts them. */
cvg_status cvg_hog_check_coefficients(const cvg_hog *hog, const cvg_mat *coefficients, int *count);
float cvg_hog_coefficient(const cvg_mat *coefficients, int index);

/* Their plan is a cvg_level_scores. */
extern const cvg_engine cvg_hog_score_engines[];

typedef struct cvg_level_scores {
    cvg_score_plan plan;
    cvg_level_group group;
} cvg_level_scores;

/* What the driver is told of a detector whose hits are neither grouped nor cut. */
cvg_detector cvg_hog_as_detector(const cvg_hog_detector *detector, const cvg_detector_steps *steps,
                                 const void *arguments);

#endif
