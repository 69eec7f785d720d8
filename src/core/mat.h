/* The checks and the geometry of mats. `name` is the argument's, for messages. */
#ifndef CVG_CORE_MAT_H
#define CVG_CORE_MAT_H

#include <stdint.h>

#include <cvgpu/mat.h>

constexpr int CVG_MAX_CHANNELS = 512;
constexpr size_t CVG_ROW_ALIGNMENT = 32; /* of a mat in scratch */

const char *cvg_depth_name(cvg_depth depth);

/* The nearest value that an integer depth holds, with 0 for a NaN. Other depths change nothing. */
double cvg_saturate(double value, cvg_depth depth);

cvg_status cvg_mat_check_shape(const char *name, const cvg_mat *mat);
cvg_status cvg_mat_check(const char *name, const cvg_mat *mat);

/* An 8-bit frame with one, three or four channels. */
cvg_status cvg_mat_check_frame(const char *name, const cvg_mat *mat);

/* The shape of a 32FC1 result that lives where `input` does. */
cvg_mat cvg_float_shape(int rows, int cols, const cvg_mat *input);

/* Passes an empty mat, or one with the size and type of `shape`. */
cvg_status cvg_mat_check_output(const char *name, const cvg_mat *mat, const cvg_mat *shape);

/* A mat like `shape` at `data`, with aligned rows and no parent; and the bytes that it takes. */
cvg_mat cvg_mat_laid_out(const cvg_mat *shape, void *data);
size_t cvg_mat_laid_out_bytes(const cvg_mat *shape);

/* A view of an area, which may reach into the parent. It takes no reference. */
cvg_mat cvg_mat_area(const cvg_mat *mat, cvg_rect area);

/* The mat and as much of its parent as lies within `reach`. */
cvg_mat cvg_mat_surroundings(const cvg_mat *mat, cvg_size reach);

/* Whether the two may have a byte in common. */
bool cvg_mat_overlap(const cvg_mat *a, const cvg_mat *b);

/* mat_memory.c */

/* As cvg_mat_create, but in the context that has been entered. */
cvg_status cvg_mat_allocate(const cvg_mat *shape, cvg_mat *mat);

/* Refuses a mat of the library's whose context is lost. Nothing is asked about the context of that
 * id, which the thread is in; 0 is none's. */
cvg_status cvg_mat_check_alive(const char *name, const cvg_mat *mat, uint64_t entered_id);

#endif
