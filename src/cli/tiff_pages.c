#define _GNU_SOURCE /* for memfd_create */
#include "cli/tiff_pages.h"

#include <sys/mman.h>

#include "cli/picture_reader.h"

/* libvips has libtiff's messages. */
static bool went_well(const tiff_pages *pages, bool well)
{
    return libvips_succeeded(!well, "write", pages->output->name);
}

bool tiff_pages_open(tiff_pages *pages, const output_file *output)
{
    *pages = (tiff_pages){output, TIFFFdOpen(memfd_create("pages", MFD_CLOEXEC), "pages", "w")};
    return went_well(pages, pages->file);
}

static void describe(TIFF *file, VipsImage *image)
{
    const VipsBandFormat format = image->BandFmt;
    TIFFSetField(file, TIFFTAG_SUBFILETYPE, FILETYPE_PAGE);
    TIFFSetField(file, TIFFTAG_IMAGEWIDTH, image->Xsize);
    TIFFSetField(file, TIFFTAG_IMAGELENGTH, image->Ysize);
    TIFFSetField(file, TIFFTAG_SAMPLESPERPIXEL, image->Bands);
    TIFFSetField(file, TIFFTAG_BITSPERSAMPLE, 8 * (int)vips_format_sizeof(format));
    TIFFSetField(file, TIFFTAG_SAMPLEFORMAT,
                 vips_band_format_isuint(format)  ? SAMPLEFORMAT_UINT
                 : vips_band_format_isint(format) ? SAMPLEFORMAT_INT
                                                  : SAMPLEFORMAT_IEEEFP);
    TIFFSetField(file, TIFFTAG_PHOTOMETRIC,
                 image->Bands == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    if (image->Bands == 4)
        TIFFSetField(file, TIFFTAG_EXTRASAMPLES, 1, &(uint16_t){EXTRASAMPLE_UNASSALPHA});
    TIFFSetField(file, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(file, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
    TIFFSetField(file, TIFFTAG_ROWSPERSTRIP, 128);
    TIFFSetField(file, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
    TIFFSetField(file, TIFFTAG_XRESOLUTION, 25.4 * image->Xres);
    TIFFSetField(file, TIFFTAG_YRESOLUTION, 25.4 * image->Yres);
    const void *profile;
    size_t size;
    if (vips_image_get_typeof(image, VIPS_META_ICC_NAME) &&
        !vips_image_get_blob(image, VIPS_META_ICC_NAME, &profile, &size))
        TIFFSetField(file, TIFFTAG_ICCPROFILE, (uint32_t)size, profile);
}

bool tiff_pages_add(tiff_pages *pages, VipsImage *image)
{
    describe(pages->file, image);
    bool well = true;
    for (int y = 0; well && y < image->Ysize; y++)
        well = TIFFWriteScanline(pages->file, VIPS_IMAGE_ADDR(image, 0, y), y, 0) > 0;
    return went_well(pages, well && TIFFWriteDirectory(pages->file));
}

bool tiff_pages_finish(tiff_pages *pages)
{
    g_autoptr(GMappedFile) bytes =
        g_mapped_file_new_from_fd(TIFFFileno(pages->file), false, nullptr);
    return went_well(pages, bytes) && output_write(pages->output, g_mapped_file_get_contents(bytes),
                                                   g_mapped_file_get_length(bytes));
}

void tiff_pages_close(tiff_pages *pages)
{
    g_clear_pointer(&pages->file, TIFFClose);
}
