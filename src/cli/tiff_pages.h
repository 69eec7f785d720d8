/* A TIFF of several pages, through libtiff: libvips writes only pages of one size and type, as a
 * scan's seldom are. A function that fails has complained. */
#ifndef CVG_CLI_TIFF_PAGES_H
#define CVG_CLI_TIFF_PAGES_H

#include <tiffio.h>
#include <vips/vips.h>

#include "cli/output_file.h"

/* It starts as zeros. The file is made in memory, because the output may be a pipe. */
typedef struct tiff_pages {
    const output_file *output;
    TIFF *file;
} tiff_pages;

bool tiff_pages_open(tiff_pages *pages, const output_file *output);

/* The image is in memory, and its values are changed. */
bool tiff_pages_add(tiff_pages *pages, VipsImage *image);
bool tiff_pages_finish(tiff_pages *pages);
void tiff_pages_close(tiff_pages *pages);

#endif
