/* Whole integral images, and the scan on them. */
#include <string.h>

#include "cascade/scan.h"
#include "core/call.h"
#include "core/mat.h"
#include "core/status.h"

cvg_status cvg_integrals_shape(const cvg_mat *grey, cvg_mat *shape)
{
    if (3 * ((int64_t)grey->rows + 1) * (grey->cols + 256) > INT32_MAX)
        return CVG_FAIL(CVG_ERROR_LIMIT,
                        "the integrals of a %dx%d frame have more than 2^31 values", grey->cols,
                        grey->rows);
    *shape = cvg_float_shape(3 * (grey->rows + 1), grey->cols + 1, grey);
    shape->depth = CVG_32S;
    return CVG_OK;
}

static void integrate_on_cpu(const cvg_mat *grey, const cvg_tile_shape *shape, uint32_t *planes)
{
    for (int squared = 0; squared < 2; squared++) {
        uint32_t *row = planes + cvg_tile_offset(shape, 0, squared ? shape->squares_row : 0);
        memset(row, 0, shape->cols * sizeof *row);
        for (int y = 0; y < grey->rows; y++) {
            const uint8_t *const pixels = cvg_mat_at(grey, 0, y);
            row += shape->pitch;
            uint32_t sum = row[0] = 0;
            for (int x = 0; x < grey->cols; x++) {
                sum += squared ? pixels[x] * pixels[x] : pixels[x];
                row[x + 1] = row[x + 1 - shape->pitch] + sum;
            }
        }
    }
    for (int rising = 1; rising >= 0; rising--)
        for (int diagonal = 0; diagonal < cvg_tile_diagonals(shape); diagonal++)
            cvg_tile_sweep_diagonal(shape, planes, diagonal, rising);
}

cvg_status cvg_make_integrals(const cvg_call *call, const cvg_mat *grey, const cvg_mat *integrals,
                              bool tilted)
{
    const int rows = grey->rows + 1;
    if (integrals->step / sizeof(uint32_t) * integrals->rows > INT32_MAX)
        return CVG_FAIL(CVG_ERROR_LIMIT, "integrals spans more than 2^31 values");
    const cvg_tile_shape shape = {.step = 1,
                                  .cols = grey->cols + 1,
                                  .rows = rows,
                                  .pitch = (int)(integrals->step / sizeof(uint32_t)),
                                  .tilted_row = tilted ? rows : 0,
                                  .squares_row = 2 * rows};
    if (call->on_gpu)
        return cvg_from_cuda(
            cvg_launch_integrals(grey, &shape, integrals->data, call->stream->cuda), "integrating");
    integrate_on_cpu(grey, &shape, integrals->data);
    return CVG_OK;
}

static cvg_status integrate(cvg_call *call, const cvg_mat *grey, cvg_mat *integrals,
                            const cvg_mat *shape)
{
    cvg_mat in;
    cvg_mat out;
    CVG_TRY(cvg_call_check_memory(call, "grey", grey));
    CVG_TRY(cvg_call_check_memory(call, "integrals", integrals));
    CVG_TRY(cvg_mat_provide(integrals, shape));
    CVG_TRY(cvg_call_input(call, CVG_SLOT_INPUT, grey, (cvg_size){0, 0}, integrals, &in));
    CVG_TRY(cvg_call_output(call, CVG_SLOT_OUTPUT, integrals, &out));
    CVG_TRY(cvg_make_integrals(call, &in, &out, true));
    return cvg_call_deliver(call, &out, integrals);
}

cvg_status cvg_haar_integrals(const cvg_mat *grey, cvg_mat *integrals, cvg_stream *stream)
{
    CVG_TRY(cvg_mat_check("grey", grey));
    if (grey->depth != CVG_8U || grey->channels != 1)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "grey is %sC%d, not 8UC1", cvg_depth_name(grey->depth),
                        grey->channels);
    cvg_mat shape;
    CVG_TRY(cvg_integrals_shape(grey, &shape));
    CVG_TRY(cvg_mat_check_output("integrals", integrals, &shape));
    int device = stream ? stream->device : CVG_DEVICE_CPU;
    CVG_TRY(cvg_follow_memory("grey", grey, &device));
    CVG_TRY(cvg_follow_memory("integrals", integrals, &device));

    cvg_call call;
    CVG_TRY(cvg_call_begin(&call, device, stream));
    return cvg_call_end(&call, integrate(&call, grey, integrals, &shape));
}

static void scan_row(void *context, int row)
{
    const cvg_plain_scan *const scan = context;
    for (int col = 0; col < scan->level.cols; col++)
        col += cvg_scan_plain_window(scan, col, row) && !scan->out.mask.data;
}

cvg_status cvg_scan_plain(const cvg_call *call, const cvg_plain_scan *scan)
{
    if (call->on_gpu)
        return cvg_from_cuda(cvg_launch_plain_scan(scan, call->stream->cuda), "scanning");
    cvg_plain_scan shared = *scan;
    return cvg_from_opencv(cvg_opencv_parallel(scan->level.rows, scan_row, &shared), "scanning");
}
