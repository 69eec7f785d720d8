/* A picture's pages, through libvips. */
#ifndef CVG_CLI_PICTURE_READER_H
#define CVG_CLI_PICTURE_READER_H

#include <vips/vips.h>

#include "cli/source.h"

/* For g_autoptr, under names that no libvips has taken. */
typedef VipsImage vips_image;
typedef VipsSource vips_source;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vips_image, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vips_source, g_object_unref)

/* The name of the one that reads the head, or null. */
const char *libvips_loader(const source *from);

/* By its first bytes, or for two formats by its name. */
bool libvips_knows(const source *from);

/* 1 also if it is damaged. */
int picture_pages(const source *from);

/* It starts as zeros but for the source. */
typedef struct picture_reader {
    const source *from;
    VipsImage *animation; /* all its frames, one under another */
    VipsImage *page;      /* the latest, for its metadata */
    cvg_mat pixels;       /* upright: grey, BGR or BGRA, of the file's depth */
} picture_reader;

/* Complains if it fails. */
bool picture_read(picture_reader *reader, int page, int pages);
void picture_reader_close(picture_reader *reader);

/* Complains as "cannot VERB NAME" if a call of libvips has returned other than 0. */
bool libvips_succeeded(int result, const char *verb, const char *name);

/* What a mat's depth is to libvips. */
VipsBandFormat band_format_of(cvg_depth depth);

#endif
