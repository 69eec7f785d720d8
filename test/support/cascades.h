/* Cascades for tests. */
#ifndef CVG_TEST_CASCADES_H
#define CVG_TEST_CASCADES_H

#include "support/mats.h"

CVG_BEGIN_C

/* On the test's device. The XML is the text itself, or else a path. */
cvg_cascade *load_cascade(const char *path_or_xml);

typedef struct cascade_recipe {
    cvg_size window;
    int stages;
    int tree_nodes;
    bool tilted, lbp;
    bool huge_leaves;    /* whose sums depend on the order of adding */
    int integer_weights; /* the largest, or 0 for weights that are not whole */
} cascade_recipe;

/* New-format XML with random features. The caller frees it. */
char *random_cascade_xml(cascade_recipe recipe);

/* Detects in a host frame through the test's memory, asserts OpenCV's boxes, and counts them. */
size_t assert_detects_like_opencv(const char *path_or_xml, const cvg_scan_params *params,
                                  const cvg_mat *frame);

CVG_END_C

#endif
