/* Takes the place of hog.cpp and cascade.cpp where OpenCV has no HOG and no cascades. A case that
 * asks for their answers ends there, and counts as skipped. */
#include "support/runner.h"

#define ABSENT(name)                                                                               \
    void name(void);                                                                               \
    void name(void)                                                                                \
    {                                                                                              \
        ck_abort_msg("this OpenCV has " NO_OBJDETECT);                                             \
    }

ABSENT(oracle_hog_blocks)
ABSENT(oracle_hog_descriptors)
ABSENT(oracle_hog_detect)
ABSENT(oracle_hog_save)
ABSENT(oracle_hog_resave)
ABSENT(oracle_cascade_load)
ABSENT(oracle_detect)
ABSENT(oracle_cascade_destroy)
