/* HOG's histograms, drawn over their picture. */
#ifndef CVG_CLI_HOG_PICTURE_H
#define CVG_CLI_HOG_PICTURE_H

#include <cvgpu/cvgpu.h>

/* Both inputs are on the host. The picture has 8 bits, and `canvas` becomes BGR of twice its size.
 */
cvg_status draw_histograms(const cvg_mat *picture, const cvg_hog_params *params,
                           const cvg_mat *blocks, cvg_hog_shape shape, cvg_mat *canvas);

#endif
