#include "cli/picture_writer.h"

#include <libavutil/avstring.h>

#include "cli/kept_mat.h"

constexpr int DEFAULT_QUALITY = 95;
constexpr unsigned BYTES = 1 << CVG_8U;
constexpr unsigned WORDS = BYTES | 1 << CVG_16U;
constexpr unsigned FLOATS = 1 << CVG_32F;

typedef struct picture_format {
    const char *extensions;
    const char *saver; /* libvips's suffix and options; null for ImageMagick's writer */
    unsigned depths;
    enum { EXACT, LOSSY, LOSSY_IF_ASKED } loss;
    enum { COLOURS, ALPHA, ALPHA_AND_PAGES } holds;
} picture_format;

static const picture_format formats[] = {
    {"png", ".png[compression=3,", WORDS, EXACT, ALPHA},
    {"jpg,jpeg,jpe", ".jpg[", BYTES, LOSSY, COLOURS},
    {"tif,tiff", ".tif[compression=lzw,", ~0U, EXACT, ALPHA_AND_PAGES},
    {"webp", ".webp[", BYTES, LOSSY_IF_ASKED, ALPHA_AND_PAGES},
    {"gif", ".gif[", BYTES, EXACT, ALPHA_AND_PAGES},
    {"heic,heif", ".heic[", WORDS, LOSSY, ALPHA_AND_PAGES},
    {"avif", ".avif[", WORDS, LOSSY, ALPHA_AND_PAGES},
    {"jp2", ".jp2[", WORDS, LOSSY_IF_ASKED, ALPHA},
    {"jxl", ".jxl[", WORDS | FLOATS, LOSSY_IF_ASKED, ALPHA},
    {"pbm", ".pbm[strip,", BYTES, EXACT, COLOURS},
    {"pgm", ".pgm[strip,", WORDS, EXACT, COLOURS},
    {"ppm", ".ppm[strip,", WORDS, EXACT, COLOURS},
    {"pnm,pxm", ".pnm[strip,", WORDS, EXACT, COLOURS},
    {"pfm", ".pfm[strip,", WORDS | FLOATS, EXACT, COLOURS},
    {"hdr,pic", ".hdr[", BYTES | FLOATS, EXACT, COLOURS},
    {"bmp,ras,tga,pam", nullptr, BYTES, EXACT, ALPHA}};

bool picture_writer_open(picture_writer *writer, const char *name, int pages,
                         const media_options *options)
{
    *writer = (picture_writer){.options = options,
                               .pages = g_ptr_array_new_with_free_func(g_object_unref)};
    const char *const extension = output_extension(name, options, pages > 1 ? "tif" : "png");
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (av_match_name(extension, formats[i].extensions))
            writer->format = &formats[i];
    if (!writer->format)
        return complain("cannot write %s: the input is a picture, so name one, such as out.png",
                        name);
    if (pages > 1 && writer->format->holds != ALPHA_AND_PAGES)
        return complain("cannot write %s: the input has %d pages, so name a .tif", name, pages);
    writer->file = output_begin(name);
    return writer->file && (pages == 1 || writer->format->depths != ~0U ||
                            tiff_pages_open(&writer->tiff, writer->file));
}

typedef struct metadata_copy {
    VipsImage *to;
    bool hides;
} metadata_copy;

/* Thumbnails may lie in EXIF, XMP and IPTC. */
static void *copy_field(VipsImage *, const char *name, GValue *value, void *context)
{
    const metadata_copy *const copy = context;
    if (g_regex_match_simple(copy->hides ? "^(icc-profile-data|resolution-unit|delay|loop)$"
                                         : "^(icc-profile-data|resolution-unit|delay|loop|exif-.*|"
                                           "xmp-data|iptc-data|png-comment-.*|image-description)$",
                             name, 0, 0))
        vips_image_set(copy->to, name, value);
    return nullptr;
}

/* libvips's savers convert by the interpretation, so it has to be the one that they expect. */
static VipsImage *image_of(const cvg_mat *rgb, VipsImage *original, bool hides)
{
    VipsImage *const image =
        vips_image_new_from_memory_copy(rgb->data, rgb->step * rgb->rows, rgb->cols, rgb->rows,
                                        rgb->channels, band_format_of(rgb->depth));
    if (!image)
        return nullptr;
    const bool grey = rgb->channels == 1;
    image->Type = rgb->depth == CVG_16U
                      ? (grey ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_RGB16)
                  : grey                  ? VIPS_INTERPRETATION_B_W
                  : rgb->depth == CVG_32F ? VIPS_INTERPRETATION_scRGB
                                          : VIPS_INTERPRETATION_sRGB;
    image->Xres = original->Xres;
    image->Yres = original->Yres;
    vips_image_map(original, copy_field, &(metadata_copy){image, hides});
    vips_autorot_remove_angle(image); /* setting EXIF has brought back both of these */
    vips_image_remove(image, "jpeg-thumbnail-data");
    if (grey != (original->Bands < 3))
        vips_image_remove(image, VIPS_META_ICC_NAME);
    return image;
}

static int lay_on_white(VipsImage **image, cvg_depth depth)
{
    g_autoptr(vips_image) with_alpha = g_steal_pointer(image);
    VipsArrayDouble *const white = vips_array_double_newv(1, white_of(depth));
    const int result =
        vips_flatten(with_alpha, image, "background", white, "max_alpha", white_of(depth), NULL);
    vips_area_unref(VIPS_AREA(white));
    return result;
}

bool picture_write(picture_writer *writer, const cvg_mat *pixels, VipsImage *original)
{
    const char *const name = writer->file->name;
    if (!(writer->format->depths >> pixels->depth & 1))
        return complain("cannot write %s: the format cannot hold the input's depth; try %s.tiff",
                        name, pixels->depth == CVG_16U ? ".png or " : "");
    g_auto(cvg_mat) rgb = {};
    const int *const order = pixels->channels > 2 ? (const int[]){2, 1, 0, 3} : (const int[]){0};
    if (!succeeded(cvg_mat_create(pixels->rows, pixels->cols, pixels->depth, pixels->channels,
                                  CVG_MEMORY_HOST, &rgb),
                   name) ||
        !succeeded(cvg_reorder_channels(pixels, order, pixels->channels, 0, &rgb, nullptr), name))
        return false;
    g_autoptr(vips_image) image = image_of(&rgb, original, writer->options->hides);
    const bool loses_alpha = pixels->channels == 4 && writer->format->holds == COLOURS;
    if (!libvips_succeeded(!image || (loses_alpha && lay_on_white(&image, pixels->depth)), "write",
                           name))
        return false;
    if (writer->tiff.file)
        return tiff_pages_add(&writer->tiff, image);
    const VipsImage *const first = writer->pages->len ? writer->pages->pdata[0] : image;
    if (image->Xsize != first->Xsize || image->Ysize != first->Ysize)
        return complain("cannot write %s: the pages differ in size, so name a .tif", name);
    g_ptr_array_add(writer->pages, g_steal_pointer(&image));
    return true;
}

static int encode(const picture_writer *writer, VipsImage *image, void **bytes, size_t *size)
{
    const picture_format *const format = writer->format;
    const int quality = writer->options->quality;
    if (!format->saver)
        return vips_magicksave_buffer(image, bytes, size, "format",
                                      output_extension(writer->file->name, writer->options, ""),
                                      NULL);
    g_autoptr(GString) saver = g_string_new(format->saver);
    if (format->loss == LOSSY || (format->loss == LOSSY_IF_ASKED && quality))
        g_string_append_printf(saver, "Q=%d,", quality ? quality : DEFAULT_QUALITY);
    else if (format->loss == LOSSY_IF_ASKED)
        g_string_append(saver, "lossless,");
    g_string_append_printf(saver, "page-height=%d]", image->Ysize / (int)writer->pages->len);
    return vips_image_write_to_buffer(image, saver->str, bytes, size, NULL);
}

bool picture_finish(picture_writer *writer)
{
    if (writer->tiff.file)
        return tiff_pages_finish(&writer->tiff);
    g_autoptr(vips_image) all = nullptr;
    g_autofree void *bytes = nullptr;
    size_t size = 0;
    return libvips_succeeded(vips_arrayjoin((VipsImage **)writer->pages->pdata, &all,
                                            (int)writer->pages->len, "across", 1, NULL) ||
                                 encode(writer, all, &bytes, &size),
                             "write", writer->file->name) &&
           output_write(writer->file, bytes, size);
}

void picture_writer_close(picture_writer *writer)
{
    tiff_pages_close(&writer->tiff);
    g_clear_pointer(&writer->pages, g_ptr_array_unref);
}
