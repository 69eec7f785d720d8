#ifndef CVG_DETECT_SORT_H
#define CVG_DETECT_SORT_H

#include <stddef.h>

#include "detect/hits.h"

/* By window number. `spare` has room for as many. qsort would be a tenth of a detection's time. */
void cvg_sort_hits(cvg_hit *hits, cvg_hit *spare, size_t count);

#endif
