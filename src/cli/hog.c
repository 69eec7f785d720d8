/* cvgpu hog */
#include <stdio.h>

#include "cli/hog_picture.h"
#include "cli/inputs.h"
#include "cli/kept_mat.h"
#include "cli/picture_writer.h"

typedef struct job {
    cvg_hog_params params;
    cvg_hog *hog;
    narrowing bytes;

    /* Of the present picture. */
    int pages;
    cvg_hog_shape shape;
    const output_file *array;
    picture_writer drawing; /* zeros if there is none */
} job;

/* Version 1.0 of NumPy's format. */
static bool write_npy_header(const job *work)
{
    char header[128];
    const char start[] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, sizeof header - 10, 0};
    g_autofree char *pages = g_strdup_printf("%d, ", work->pages);
    g_autofree char *description = g_strdup_printf(
        "{'descr': '<f4', 'fortran_order': False, 'shape': (%s%d, %d, %d), }",
        work->pages > 1 ? pages : "", work->shape.rows, work->shape.cols, work->shape.values);
    snprintf(header, sizeof header, "%*s%-*s", (int)sizeof start, "",
             (int)(sizeof header - sizeof start - 1), description);
    memcpy(header, start, sizeof start);
    header[sizeof header - 1] = '\n';
    return output_write(work->array, header, sizeof header);
}

/* The blocks are packed, as any mat allocated on the host. */
static bool describe_page(job *work, const picture_reader *reader, int page)
{
    const char *const name = reader->from->name;
    const cvg_mat *pixels = &reader->pixels;
    g_auto(cvg_mat) blocks = {};
    g_auto(cvg_mat) canvas = {};
    cvg_hog_shape shape;
    if (!succeeded(in_bytes(&pixels, CVG_DEVICE_CPU, &work->bytes), name) ||
        !succeeded(cvg_hog_get_shape(work->hog, (cvg_size){pixels->cols, pixels->rows}, &shape),
                   name) ||
        !succeeded(cvg_hog_blocks(work->hog, pixels, &blocks, nullptr), name))
        return false;
    if (page && (shape.rows != work->shape.rows || shape.cols != work->shape.cols))
        return complain("%s has pages of different sizes, which one array cannot hold", name);
    work->shape = shape;
    return (page || write_npy_header(work)) &&
           output_write(work->array, blocks.data, blocks.step * blocks.rows) &&
           (!work->drawing.file ||
            (succeeded(draw_histograms(pixels, &work->params, &blocks, shape, &canvas), name) &&
             picture_write(&work->drawing, &canvas, reader->page)));
}

static bool describe_picture(void *context, source *from, const char *const *outputs,
                             const media_options *options)
{
    job *const work = context;
    if (!from->is_picture)
        return complain("%s is a video or no picture at all, and hog takes a picture", from->name);
    picture_reader reader = {.from = from};
    work->pages = picture_pages(from);
    work->array = output_begin(outputs[0]);
    work->drawing = (picture_writer){};
    bool well = work->array && (!outputs[1] || picture_writer_open(&work->drawing, outputs[1],
                                                                   work->pages, options));
    for (int page = 0; well && page < work->pages; page++)
        well = picture_read(&reader, page, work->pages) && describe_page(work, &reader, page);
    well = well && (!outputs[1] || picture_finish(&work->drawing));
    picture_writer_close(&work->drawing);
    picture_reader_close(&reader);
    return well;
}

int run_hog(const arguments *args)
{
    const char *const array = args->options[OPTION_OUTPUT];
    const char *const drawing = args->options[OPTION_PICTURE];
    if (!array)
        return wrong_usage("hog needs -o FILE");
    if (drawing && is_standard_stream(array) && is_standard_stream(drawing))
        return wrong_usage("-o and --picture cannot both be standard output");
    job work = {.params = cvg_hog_defaults()};
    work.params.device = args->device;
    if (!hog_options(args, &work.params))
        return EXIT_USAGE;
    int status = exit_status_of_creation(cvg_hog_create(&work.params, &work.hog));
    const input_job each = {
        describe_picture, &work,
        .outputs = {{array, "the file of -o", "npy"}, {drawing, .role = "the file of --picture"}}};
    if (status == EXIT_SUCCESS)
        status = for_each_input(args, args->path_count, &each);
    narrowing_release(&work.bytes);
    cvg_hog_destroy(work.hog);
    return status;
}
