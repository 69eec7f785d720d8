#include "support/data.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "oracle/oracle.h"

data_path path_in_data(const char *name)
{
    const char *const folder = getenv("CVGPU_DATA");
    data_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder ? folder : DEFAULT_DATA_FOLDER, name);
    return path;
}

data_path cascade_path(const char *name)
{
    char file[256];
    const char *const slash = strchr(name, '/');
    snprintf(file, sizeof file, "%s_%s.xml",
             !slash         ? "haarcascades/haarcascade"
             : *name == 'l' ? "lbpcascades/lbpcascade"
                            : "haarcascades_cuda/haarcascade",
             slash ? slash + 1 : name);
    return path_in_data(file);
}

data_path scratch_path(const char *name, const char *extension)
{
    data_path path;
    snprintf(path.text, sizeof path.text, "/tmp/cvgpu-%ld-%s.%s", (long)getpid(), name, extension);
    return path;
}

char *edited(const char *text, const char *from, const char *to)
{
    char *result;
    size_t size;
    if (!strstr(text, from))
        abort();
    FILE *const out = open_memstream(&result, &size);
    for (const char *at; (at = strstr(text, from)); text = at + strlen(from))
        fprintf(out, "%.*s%s", (int)(at - text), text, to);
    fputs(text, out);
    fclose(out);
    return result;
}

cvg_mat read_pnm(const char *path)
{
    cvg_mat picture = {0};
    FILE *const file = fopen(path, "rb");
    if (!file)
        return picture;
    int kind;
    int cols;
    int rows;
    // cvg_mat_create checks the numbers.
    // NOLINTNEXTLINE(cert-err34-c,bugprone-unchecked-string-to-number-conversion)
    if (fscanf(file, "P%d %d %d 255%*c", &kind, &cols, &rows) != 3 ||
        cvg_mat_create(rows, cols, CVG_8U, kind == 6 ? 3 : 1, CVG_MEMORY_HOST, &picture) !=
            CVG_OK ||
        fread(picture.data, picture.step, rows, file) != (size_t)rows)
        cvg_mat_release(&picture);
    fclose(file);
    unsigned char *const bytes = picture.data;
    for (size_t i = 0; picture.channels == 3 && i < picture.step * picture.rows; i += 3) {
        const unsigned char red = bytes[i];
        bytes[i] = bytes[i + 2];
        bytes[i + 2] = red;
    }
    return picture;
}

cvg_mat real_frame(cvg_rect area, int channels)
{
    static cvg_mat mosaic;
    const data_path path = path_in_data("mosaic.ppm");
    if (!mosaic.data)
        mosaic = read_pnm(path.text);
    cvg_mat part;
    if (cvg_mat_roi(&mosaic, area, &part) != CVG_OK) {
        fprintf(stderr, "cannot take a frame from %s: %s\n", path.text, cvg_last_error());
        exit(EXIT_FAILURE);
    }
    const cvg_mat frame = with_channels(&part, channels);
    cvg_mat_release(&part);
    return frame;
}
