// Blurs the faces of NV12 video in both planes. Boxes never leave the GPU, and the only wait is for
// the finished frame. They are not grouped, so a stray window is blurred too.
//   ffmpeg -i in.mp4 -pix_fmt nv12 -f rawvideo - | example_cvgpu_nv12_faces CASCADE W H >out.nv12
#include <stdio.h>
#include <stdlib.h>

#include <cvgpu/cvgpu.h>

enum { LUMA, CHROMA, PLANES };

struct pipeline {
    cvg_stream *stream;
    cvg_cascade *cascade;
    cvg_detections *faces;
    cvg_filter *blurs[PLANES];
    cvg_mat host, surface, blurred[PLANES];
};

// A thread block takes one box at a time. A chroma pixel is two bytes for two columns and two rows.
static __global__ void paste_boxes(cvg_raw_boxes raw, cvg_mat blurred, cvg_mat plane)
{
    const int shift = plane.channels - 1;
    for (uint32_t index = blockIdx.x; index < *raw.count; index += gridDim.x) {
        const cvg_rect box = cvg_raw_box(&raw, index).rect;
        const int left = box.x >> shift << shift,
                  right = (box.x + box.width + shift) >> shift << shift;
        for (int y = (box.y >> shift) + threadIdx.y; y << shift < box.y + box.height;
             y += blockDim.y)
            for (int byte = left + threadIdx.x; byte < right; byte += blockDim.x)
                ((uint8_t *)cvg_mat_at(&plane, 0, y))[byte] =
                    ((const uint8_t *)cvg_mat_at(&blurred, 0, y))[byte];
    }
}

// A decoder's surface is one pitched allocation: the luma rows, then half as many of U and V.
static cvg_status blur_faces(pipeline *with, uint8_t *surface, size_t pitch, int width, int height)
{
    cvg_mat planes[PLANES];
    cvg_raw_boxes raw;
    cvg_status status;
    if ((status = cvg_mat_wrap(surface, pitch, height, width, CVG_8U, 1, CVG_MEMORY_DEVICE,
                               &planes[LUMA])) ||
        (status = cvg_mat_wrap(surface + height * pitch, pitch, height / 2, width / 2, CVG_8U, 2,
                               CVG_MEMORY_DEVICE, &planes[CHROMA])) ||
        (status =
             cvg_cascade_detect(with->cascade, NULL, &planes[LUMA], with->faces, with->stream)) ||
        (status = cvg_detections_raw(with->faces, &raw, with->stream)))
        return status;
    for (int i = 0; i < PLANES; i++) {
        if ((status =
                 cvg_filter_apply(with->blurs[i], &planes[i], &with->blurred[i], with->stream)))
            return status;
        paste_boxes<<<256, dim3(32, 8), 0, (cudaStream_t)cvg_stream_cuda(with->stream)>>>(
            raw, with->blurred[i], planes[i]);
    }
    return CVG_OK;
}

static cvg_status run(pipeline *with, const char *model, int width, int height)
{
    const int rows = height / 2 * 3;
    cvg_status status;
    for (int i = 0; i < PLANES; i++) {
        const cvg_filter_params params = cvg_filter_defaults(CVG_8U, i + 1);
        const cvg_kernel box = cvg_kernel_box(31 >> i, 31 >> i, true);
        if ((status = cvg_filter_create(&params, &box, 1, &with->blurs[i])))
            return status;
    }
    if ((status = cvg_stream_create(0, &with->stream)) ||
        (status = cvg_cascade_load(NULL, model, &with->cascade)) ||
        (status = cvg_detections_create(&with->faces)) ||
        (status = cvg_mat_create(rows, width, CVG_8U, 1, CVG_MEMORY_PINNED, &with->host)))
        return status;
    while (fread(with->host.data, with->host.step * rows, 1, stdin)) {
        if ((status = cvg_mat_upload(&with->host, &with->surface, with->stream)) ||
            (status = blur_faces(with, (uint8_t *)with->surface.data, with->surface.step, width,
                                 height)) ||
            (status = cvg_mat_download(&with->surface, &with->host, with->stream)) ||
            (status = cvg_stream_wait(with->stream)))
            return status;
        fwrite(with->host.data, with->host.step * rows, 1, stdout);
    }
    return CVG_OK;
}

int main(int argc, char **argv)
{
    if (argc != 4 || atoi(argv[2]) % 2 || atoi(argv[3]) % 2) {
        fprintf(stderr, "usage: %s CASCADE WIDTH HEIGHT <IN >OUT, with even sides\n", argv[0]);
        return 2;
    }
    pipeline with = {};
    const bool failed = run(&with, argv[1], atoi(argv[2]), atoi(argv[3]));
    if (failed)
        fprintf(stderr, "%s\n", cvg_last_error());
    cvg_stream_destroy(with.stream);
    for (int i = 0; i < PLANES; i++) {
        cvg_filter_destroy(with.blurs[i]);
        cvg_mat_release(&with.blurred[i]);
    }
    cvg_mat_release(&with.host);
    cvg_mat_release(&with.surface);
    cvg_detections_destroy(with.faces);
    cvg_cascade_destroy(with.cascade);
    return failed || fflush(stdout) || ferror(stdout);
}
