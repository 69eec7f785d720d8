#include "cli/picture_reader.h"

#include <libavformat/avformat.h>

constexpr int64_t MOST_PIXELS = 1 << 30;

/* What matters comes back as an error. */
static void ignore_warning(const char *, GLogLevelFlags, const char *, void *)
{
}

/* Starting loads libvips's modules, which a camera or a stream has no need of. */
static void start_libvips(void)
{
    static bool started;
    if (started)
        return;
    started = true;
    g_log_set_handler("VIPS", G_LOG_LEVEL_WARNING, ignore_warning, nullptr);
    if (VIPS_INIT("cvgpu"))
        vips_error_exit(nullptr);
    vips_cache_set_max(0);
    /* Documents and data are no pictures, and some of these would read other files. */
    static const char *const others[] = {"Svg",  "Pdf",       "Matrix", "Csv",
                                         "Vips", "Openslide", "Fits"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        g_autofree char *name = g_strconcat("VipsForeignLoad", others[i], NULL);
        vips_operation_block_set(name, true);
    }
}

bool libvips_succeeded(int result, const char *verb, const char *name)
{
    g_autofree char *log = vips_error_buffer_copy();
    if (!result)
        return true;
    return complain(
        "cannot %s %s: %s%.*s", verb, name,
        strcmp(verb, "read") ? "" : "it is cut short or damaged: ", (int)strcspn(log, "\n"), log);
}

VipsBandFormat band_format_of(cvg_depth depth)
{
    return (const VipsBandFormat[]){VIPS_FORMAT_UCHAR, VIPS_FORMAT_CHAR, VIPS_FORMAT_USHORT,
                                    VIPS_FORMAT_SHORT, VIPS_FORMAT_INT,  VIPS_FORMAT_FLOAT,
                                    VIPS_FORMAT_DOUBLE}[depth];
}

const char *libvips_loader(const source *from)
{
    start_libvips();
    g_autoptr(vips_source) bytes = vips_source_new_from_memory(from->head->data, from->head->len);
    const char *const loader = vips_foreign_find_load_source(bytes);
    vips_error_clear();
    return loader;
}

static bool is_known_by_name(const source *from)
{
    return from->size >= 0 && av_match_ext(from->path, "tga,pam");
}

bool libvips_knows(const source *from)
{
    return libvips_loader(from) || is_known_by_name(from);
}

/* Reads only the header. ImageMagick has the formats that libvips lacks, such as BMP. */
static VipsImage *load(const source *from, const char *which_pages)
{
    g_autoptr(vips_source) bytes = vips_source_new_from_memory(from->head->data, from->head->len);
    VipsImage *image = nullptr;
    if (from->loader)
        return vips_image_new_from_source(bytes, which_pages, "fail_on", VIPS_FAIL_ON_ERROR,
                                          "memory", true, NULL);
    g_autofree char *with_coder =
        g_strconcat(av_match_ext(from->path, "tga") ? "tga:" : "pam:", from->path, NULL);
    if (from->size >= 0 && vips_foreign_is_a("openexrload", from->path))
        vips_openexrload(from->path, &image, NULL);
    else if (is_known_by_name(from))
        vips_magickload(with_coder, &image, NULL);
    else
        vips_magickload_buffer(from->head->data, from->head->len, &image, NULL);
    return image;
}

int picture_pages(const source *from)
{
    /* To others, a page is a reduced size. */
    if (!from->loader || !g_regex_match_simple("Tiff|Webp|Heif|gif", from->loader, 0, 0))
        return 1;
    g_autoptr(vips_image) image = load(from, "");
    return image ? vips_image_get_n_pages(image) : 1;
}

static bool fits(const source *from, const VipsImage *image)
{
    return VIPS_IMAGE_N_PELS(image) <= MOST_PIXELS ||
           complain("cannot read %s: it is %dx%d, and the limit is 2^30 pixels", from->name,
                    image->Xsize, image->Ysize);
}

/* An animation's frames build on each other, so they are decoded together. */
static bool load_page(picture_reader *reader, int page, int pages, VipsImage **image)
{
    const source *const from = reader->from;
    if (pages == 1 || !strstr(from->loader, "Webp")) {
        g_autofree char *which = pages > 1 ? g_strdup_printf("page=%d", page) : g_strdup("");
        *image = load(from, which);
        return libvips_succeeded(!*image, "read", from->name) && fits(from, *image);
    }
    if (!reader->animation)
        reader->animation = load(from, "n=-1");
    VipsImage *const all = reader->animation;
    return libvips_succeeded(!all || vips_crop(all, image, 0, page * (all->Ysize / pages),
                                               all->Xsize, all->Ysize / pages, NULL),
                             "read", from->name) &&
           fits(from, all);
}

static int make_plain(VipsImage *stored, VipsImage **plain)
{
    g_autoptr(vips_image) decoded = nullptr;
    g_autoptr(vips_image) upright = nullptr;
    g_autoptr(vips_image) rgb = nullptr;
    if (vips_image_decode(stored, &decoded) || vips_autorot(decoded, &upright, NULL))
        return -1;
    const VipsInterpretation space = vips_image_guess_interpretation(upright);
    const VipsInterpretation wanted = upright->BandFmt == VIPS_FORMAT_USHORT
                                          ? VIPS_INTERPRETATION_RGB16
                                          : VIPS_INTERPRETATION_sRGB;
    const bool is_other = space == VIPS_INTERPRETATION_CMYK || space == VIPS_INTERPRETATION_LAB ||
                          space == VIPS_INTERPRETATION_LABS;
    if (is_other ? vips_colourspace(upright, &rgb, wanted, NULL) : vips_copy(upright, &rgb, NULL))
        return -1;
    return vips_cast(rgb, plain,
                     rgb->BandFmt == VIPS_FORMAT_CHAR   ? VIPS_FORMAT_SHORT
                     : rgb->BandFmt == VIPS_FORMAT_UINT ? VIPS_FORMAT_DOUBLE
                                                        : rgb->BandFmt,
                     NULL);
}

bool picture_read(picture_reader *reader, int page, int pages)
{
    const char *const name = reader->from->name;
    g_autoptr(vips_image) stored = nullptr;
    g_clear_object(&reader->page);
    cvg_mat_release(&reader->pixels);
    if (!load_page(reader, page, pages, &stored) ||
        !libvips_succeeded(make_plain(stored, &reader->page), "read", name))
        return false;
    VipsImage *const image = reader->page;
    cvg_mat rgb = {
        .step = VIPS_IMAGE_SIZEOF_LINE(image), image->Ysize, image->Xsize, CVG_8U, image->Bands};
    while (rgb.depth < CVG_64F && band_format_of(rgb.depth) != image->BandFmt)
        rgb.depth++;
    if (rgb.channels > 4 || band_format_of(rgb.depth) != image->BandFmt)
        return complain("cannot read %s: it has %d channels of %s, not 1 to 4 of real numbers",
                        name, rgb.channels, vips_enum_nick(VIPS_TYPE_BAND_FORMAT, image->BandFmt));
    g_autofree void *values = rgb.data = vips_image_write_to_memory(image, nullptr);
    const int *const order =
        rgb.channels > 2 ? (const int[]){2, 1, 0, 3} : (const int[]){0, 0, 0, 1};
    /* libvips 8.14 logs an error in a picture's last rows, and yet succeeds. */
    return libvips_succeeded(!values || *vips_error_buffer(), "read", name) &&
           succeeded(cvg_reorder_channels(&rgb, order, rgb.channels == 2 ? 4 : rgb.channels, 0,
                                          &reader->pixels, nullptr),
                     name);
}

void picture_reader_close(picture_reader *reader)
{
    g_clear_object(&reader->page);
    g_clear_object(&reader->animation);
    cvg_mat_release(&reader->pixels);
}
