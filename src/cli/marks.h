/* What detect does to a copy of a frame, wherever that lives. */
#ifndef CVG_CLI_MARKS_H
#define CVG_CLI_MARKS_H

#include <glib.h>

#include "cli/frames.h"
#include "cli/kept_mat.h"

/* It starts as zeros but for the first three. */
typedef struct marks {
    bool blurs;    /* or else it draws outlines */
    double margin; /* added to each side, as a share of the box */
    int hold;      /* in frames */
    GArray *boxes; /* of the latest frames */
    kept_mat canvas, cells;
} marks;

/* The frames whose boxes also count for an earlier one. */
int marks_lookahead(const marks *state);

void marks_note(marks *state, const frame *current, const cvg_box *boxes, size_t count);

/* The result is then in `canvas`. */
cvg_status marks_render(marks *state, const frame *current);

void marks_release(marks *state);

#endif
