// A cascade evaluated by the caller's own kernel: how many stages does each window of a frame pass?
//   example_cvgpu_own_kernel CASCADE
#include <stdio.h>

#include <cvgpu/cvgpu.h>

static __global__ void count_stages(cvg_haar_records records, cvg_mat integrals, cvg_mat depths)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y;
    if (x >= depths.cols)
        return;
    const cvg_haar_window window = cvg_haar_window_at(&records, &integrals, x, y);
    uint32_t passed = 0;
    for (const cvg_haar_stage *stage = records.stages;
         window.norm > 0 && passed < records.stage_count; stage++, passed++)
        if (cvg_haar_stage_sum(&records, stage, &window) < cvg_haar_stage_bar(stage))
            break;
    *(uint32_t *)cvg_mat_at(&depths, x, y) = passed;
}

static cvg_status report_depths(const cvg_cascade *cascade, cvg_stream *stream, cvg_mat mats[5])
{
    enum { SIDE = 400 };
    static uint8_t rings[SIDE][SIDE];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            rings[y][x] = (uint8_t)((x * x + y * y) / 16);

    cvg_mat *const picture = &mats[0], *const frame = &mats[1], *const integrals = &mats[2];
    cvg_mat *const depths = &mats[3], *const result = &mats[4];
    cvg_haar_records records;
    cvg_status status;
    if ((status = cvg_cascade_get_records(cascade, CVG_MEMORY_DEVICE, &records)) ||
        (status = cvg_mat_wrap(rings, 0, SIDE, SIDE, CVG_8U, 1, CVG_MEMORY_HOST, picture)) ||
        (status = cvg_mat_upload(picture, frame, stream)) ||
        (status = cvg_haar_integrals(frame, integrals, stream)) ||
        (status = cvg_mat_create(SIDE + 1 - records.window_height, SIDE + 1 - records.window_width,
                                 CVG_32S, 1, CVG_MEMORY_DEVICE, depths)))
        return status;

    const dim3 blocks((depths->cols + 127) / 128, depths->rows);
    count_stages<<<blocks, 128, 0, (cudaStream_t)cvg_stream_cuda(stream)>>>(records, *integrals,
                                                                            *depths);
    if ((status = cvg_mat_download(depths, result, stream)))
        return status;
    for (uint32_t stage = 0; stage < records.stage_count; stage++) {
        int windows = 0;
        for (int i = 0; i < result->rows * result->cols; i++)
            windows += ((const uint32_t *)result->data)[i] > stage;
        printf("stage %u: %d windows pass\n", stage, windows);
    }
    return CVG_OK;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: %s CASCADE\n", argv[0]);
        return 2;
    }
    cvg_cascade *cascade = NULL;
    cvg_stream *stream = NULL;
    cvg_mat mats[5] = {};
    const bool failed = cvg_cascade_load(NULL, argv[1], &cascade) ||
                        cvg_stream_create(CVG_DEVICE_AUTO, &stream) ||
                        report_depths(cascade, stream, mats);
    if (failed)
        fprintf(stderr, "%s\n", cvg_last_error());
    cvg_stream_destroy(stream);
    for (cvg_mat &mat : mats)
        cvg_mat_release(&mat);
    cvg_cascade_destroy(cascade);
    return failed;
}
