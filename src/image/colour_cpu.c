/* Colour on the CPU. imgproc does it, but for the YUV that not every OpenCV writes, and off x86 for
 * grey bytes, which detectors need with x86's bits. */
#include "core/avx2.h"
#include "core/status.h"
#include "image/colour.h"

#ifdef __x86_64__
constexpr bool IMGPROC_HAS_OUR_GREY = true;
#else
constexpr bool IMGPROC_HAS_OUR_GREY = false;
#endif

typedef struct conversion_job {
    const cvg_conversion *conversion;
    const cvg_frame_pair *frame;
    int run_rows;
} conversion_job;

typedef struct row_reader {
    const uint8_t *restrict pixels;
    int channels, blue;
} row_reader;

CVG_INLINE cvg_bgr colour_at(row_reader row, ptrdiff_t x)
{
    const uint8_t *const pixel = row.pixels + x * row.channels;
    return (cvg_bgr){pixel[row.blue], pixel[1], pixel[2 - row.blue]};
}

CVG_INLINE void convert_row(const conversion_job *job, int y, int channels, int blue)
{
    const cvg_mat *const dst = &job->frame->dst;
    const cvg_pixel_format to = job->conversion->to;
    const row_reader row = {cvg_mat_at(&job->frame->src, 0, y), channels, blue};
    const ptrdiff_t width = dst->cols;
    uint8_t *restrict const out = cvg_mat_at(dst, 0, y);
    for (ptrdiff_t x = 0; to == CVG_GREY && x < width; x++) {
        const cvg_bgr colour = colour_at(row, x);
        out[x] = (uint8_t)cvg_grey_of(colour.blue, colour.green, colour.red);
    }
    for (ptrdiff_t x = 0; to == CVG_YUYV && x < width; x += 2) {
        const cvg_chroma chroma = cvg_chroma_422(colour_at(row, x), colour_at(row, x + 1));
        out[2 * x] = (uint8_t)cvg_luma_422(colour_at(row, x));
        out[2 * x + 1] = (uint8_t)chroma.u;
        out[2 * x + 2] = (uint8_t)cvg_luma_422(colour_at(row, x + 1));
        out[2 * x + 3] = (uint8_t)chroma.v;
    }
    if (!cvg_is_420(to))
        return;
    for (ptrdiff_t x = 0; x < width; x++)
        out[x] = (uint8_t)cvg_luma_420(colour_at(row, x));
    uint8_t *restrict const pairs = cvg_mat_at(dst, 0, dst->rows + y / 2);
    for (ptrdiff_t x = 0; y % 2 == 0 && x < width; x += 2) {
        const cvg_chroma chroma = cvg_chroma_420(colour_at(row, x));
        pairs[x] = (uint8_t)(to == CVG_NV12 ? chroma.u : chroma.v);
        pairs[x + 1] = (uint8_t)(to == CVG_NV12 ? chroma.v : chroma.u);
    }
}

CVG_ALSO_AVX2 static void convert_run(void *context, int index, void *)
{
    const conversion_job *const job = context;
    const cvg_pixel_format from = job->conversion->from;
    const int first = index * job->run_rows;
    const int end = first + cvg_min(job->run_rows, job->frame->dst.rows - first);
    for (int y = first; y < end; y++)
        if (from == CVG_BGR)
            convert_row(job, y, 3, 0);
        else if (from == CVG_RGB)
            convert_row(job, y, 3, 2);
        else if (from == CVG_BGRA)
            convert_row(job, y, 4, 0);
        else
            convert_row(job, y, 4, 2);
}

cvg_status cvg_convert_on_cpu(const cvg_conversion *conversion, const cvg_frame_pair *frame)
{
    const char *const doing = "converting colour";
    const cvg_pixel_format from = conversion->from;
    const cvg_pixel_format to = conversion->to;
    if (frame->src.depth != CVG_8U || frame->src.channels < 3 ||
        ((to != CVG_GREY || IMGPROC_HAS_OUR_GREY) && to != CVG_NV12 && to != CVG_NV21 &&
         to != CVG_YUYV))
        return cvg_from_opencv(
            cvg_opencv_convert_colour(&frame->src, &conversion->chroma, from, &frame->dst, to),
            doing);
    conversion_job job = {conversion, frame, (1 << 16) / frame->dst.cols + 1};
    return cvg_from_opencv(
        cvg_opencv_parallel((frame->dst.rows - 1) / job.run_rows + 1, convert_run, &job, 0), doing);
}
