/* cvgpu hog */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "media.h"
#include "output_file.h"

enum { CELL = 8, BINS = 9, ZOOM = 2 };

/* Version 1.0 of NumPy's format. The blocks are packed, as any mat allocated on the host. */
static bool write_npy(const arguments *args, const cvg_mat *blocks, cvg_hog_shape shape)
{
    char header[128];
    const char start[] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, sizeof header - 10, 0};
    char description[sizeof header];
    const int length = snprintf(description, sizeof description,
                                "{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d, %d), }",
                                shape.rows, shape.cols, shape.values);
    memset(header, ' ', sizeof header);
    memcpy(header, start, sizeof start);
    memcpy(header + sizeof start, description, length);
    header[sizeof header - 1] = '\n';

    output_file file;
    return output_begin(&file, args->options[OPTION_OUTPUT], args->paths[0]) &&
           output_end(&file, output_write(&file, header, sizeof header, blocks->data,
                                          blocks->step * blocks->rows));
}

/* A stroke for each bin, along the edge that it stands for, from one block that holds the cell. */
static void draw_cell(const cvg_mat *canvas, const cvg_mat *blocks, cvg_hog_shape shape, int x,
                      int y)
{
    const int cell_x = x == shape.cols;
    const int cell_y = y == shape.rows;
    const float *const bins =
        cvg_mat_at(blocks, (x - cell_x) * shape.values + (2 * cell_x + cell_y) * BINS, y - cell_y);
    for (int bin = 0; bin < BINS; bin++) {
        const double angle = (bin + 0.5) * M_PI / BINS;
        const double reach = fmin(3 * bins[bin], 1) * ZOOM * CELL / 2;
        if (reach > 3)
            media_draw_stroke(canvas, (x + 0.5) * ZOOM * CELL, (y + 0.5) * ZOOM * CELL,
                              -sin(angle) * reach, cos(angle) * reach);
    }
}

static bool write_picture(const char *path, const media_reader *reader, const cvg_mat *frame,
                          const cvg_mat *blocks, cvg_hog_shape shape)
{
    cvg_mat canvas;
    if (!media_canvas(frame, ZOOM, 0.45, &canvas))
        return false;
    for (int y = 0; y <= shape.rows; y++)
        for (int x = 0; x <= shape.cols; x++)
            draw_cell(&canvas, blocks, shape, x, y);
    media_writer *const writer = media_create(path, reader);
    const bool written = media_finish(writer, writer && media_write(writer, &canvas));
    cvg_mat_release(&canvas);
    return written;
}

static bool describe_picture(const arguments *args, const cvg_hog *hog, media_reader *reader)
{
    const char *const path = args->paths[0];
    const char *const picture = args->options[OPTION_PICTURE];
    if (media_is_video(reader))
        return complain("%s is a video, and hog takes a picture", path);
    cvg_mat frame;
    cvg_mat blocks = {0};
    cvg_hog_shape shape;
    const bool done =
        media_read(reader, &frame) &&
        succeeded(cvg_hog_get_shape(hog, (cvg_size){frame.cols, frame.rows}, &shape), path) &&
        succeeded(cvg_hog_blocks(hog, &frame, &blocks, NULL), path) &&
        write_npy(args, &blocks, shape) &&
        (!picture || write_picture(picture, reader, &frame, &blocks, shape));
    cvg_mat_release(&blocks);
    return done;
}

int run_hog(const arguments *args)
{
    const char *const output = args->options[OPTION_OUTPUT];
    const char *const picture = args->options[OPTION_PICTURE];
    if (!output)
        return wrong_usage("hog needs -o FILE");
    if (picture && !strcmp(picture, output))
        return wrong_usage("-o and --picture name the same file");
    cvg_hog_params params = cvg_hog_defaults();
    params.device = args->device;
    cvg_hog *hog;
    const int status = exit_status_of_creation(cvg_hog_create(&params, &hog));
    if (status != EXIT_SUCCESS)
        return status;
    media_reader *const reader = media_open(args->paths[0]);
    const bool done = reader && describe_picture(args, hog, reader);
    media_close(reader);
    cvg_hog_destroy(hog);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
