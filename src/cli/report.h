/* The lines that detect prints. */
#ifndef CVG_CLI_REPORT_H
#define CVG_CLI_REPORT_H

#include "cli/frames.h"

/* Complains if it fails. */
bool print_boxes(const frame *current, const cvg_box *boxes, size_t count);

#endif
