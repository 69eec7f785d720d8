/* Writing a picture's pages. A function that fails has complained. */
#ifndef CVG_CLI_PICTURE_WRITER_H
#define CVG_CLI_PICTURE_WRITER_H

#include "cli/output_file.h"
#include "cli/picture_reader.h"
#include "cli/tiff_pages.h"

typedef struct picture_writer {
    const struct picture_format *format;
    const media_options *options;
    const output_file *file;
    GPtrArray *pages;
    tiff_pages tiff; /* in their place, for a TIFF of several */
} picture_writer;

/* Close it even if this fails. */
bool picture_writer_open(picture_writer *writer, const char *name, int pages,
                         const media_options *options);

/* The mat may be on a GPU. The page gets the metadata of `original`. */
bool picture_write(picture_writer *writer, const cvg_mat *pixels, VipsImage *original);
bool picture_finish(picture_writer *writer);
void picture_writer_close(picture_writer *writer);

#endif
