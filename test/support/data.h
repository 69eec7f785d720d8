/* The data folder: CVGPU_DATA, or the one that the build made. */
#ifndef CVG_TEST_DATA_H
#define CVG_TEST_DATA_H

#include <cvgpu/cvgpu.h>

CVG_BEGIN_C

typedef struct data_path {
    char text[4096];
} data_path;

data_path path_in_data(const char *name);

/* "eye" for haarcascade_eye.xml, "old/eye" for the same in the old format, and "lbp/frontalface"
 * for lbpcascade_frontalface.xml. */
data_path cascade_path(const char *name);

/* A name for this process's own file in the temporary folder. */
data_path scratch_path(const char *name, const char *extension);

/* The text with every `from`, of which there must be one, replaced. The caller frees it. */
char *edited(const char *text, const char *from, const char *to);

/* A binary PGM or PPM as grey or BGR, or an empty mat. */
cvg_mat read_pnm(const char *path);

/* A host copy of an area of the 3840x2160 mosaic of real pictures. Exits if that is missing. */
cvg_mat real_frame(cvg_rect area, int channels);

CVG_END_C

#endif
