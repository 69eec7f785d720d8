/* Mats for tests: random ones, and ones laid out awkwardly between guard bytes. */
#ifndef CVG_TEST_MATS_H
#define CVG_TEST_MATS_H

#include "oracle/oracle.h"
#include "support/data.h"
#include "support/runner.h"

CVG_BEGIN_C

/* On the host, with random bytes. */
cvg_mat random_mat(int rows, int cols, cvg_depth depth, int channels);

/* Gives up the parent's reference. */
cvg_mat inset(cvg_mat parent, cvg_margins margins);

/* Of an awkward size, and often a ROI. Integers have their whole range, and floats a few thousand.
 */
cvg_mat random_frame(cvg_depth depth, int channels);

typedef struct mat_layout {
    int offset;  /* bytes from an aligned address */
    int padding; /* bytes after each row; ALIGNED_ROWS pads to 32 */
} mat_layout;

enum { ALIGNED_ROWS = -1 };

mat_layout random_layout(size_t unit);

typedef struct guarded_mat {
    cvg_mat mat;
    cvg_mat storage, before; /* all its bytes, and a host copy from when it was made */
} guarded_mat;

/* A copy of a host mat, with its parent, in the given memory. */
guarded_mat guarded_copy(const cvg_mat *host, cvg_memory memory, mat_layout layout);

/* Room for a result like `expected`, filled with noise. */
guarded_mat guarded_output(const cvg_mat *expected, cvg_memory memory, mat_layout layout);

/* Asserts that no byte outside the mat has changed, and releases it. */
void check_guards_and_release(guarded_mat *guarded);

/* Either mat may be on the device. */
void assert_close(const cvg_mat *got, const cvg_mat *expected, double tolerance);

CVG_END_C

#endif
