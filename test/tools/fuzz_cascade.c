/* A libFuzzer target, built by scripts/fuzz: a model must be refused with a message, or run. */
#include <stdio.h>
#include <stdlib.h>

#include <cvgpu/cvgpu.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void require(bool condition)
{
    if (condition)
        return;
    fprintf(stderr, "%s\n", cvg_last_error());
    abort();
}

/* The frame is a little larger than the window, so that every model has windows to scan. */
static void detect(const cvg_cascade *cascade)
{
    cvg_cascade_info info;
    cvg_mat frame = {0};
    cvg_detections *detections;
    require(cvg_cascade_get_info(cascade, &info) == CVG_OK);
    require(cvg_mat_create(info.window.height + 5, info.window.width + 7, CVG_8U, 1,
                           CVG_MEMORY_HOST, &frame) == CVG_OK);
    for (size_t i = 0; i < frame.step * frame.rows; i++)
        ((uint8_t *)frame.data)[i] = (uint8_t)(i * i / 7);
    const cvg_box *boxes;
    size_t count;
    require(cvg_detections_create(&detections) == CVG_OK);
    require(cvg_cascade_detect(cascade, NULL, &frame, detections, NULL) == CVG_OK);
    require(cvg_detections_fetch(detections, &boxes, &count) == CVG_OK);
    cvg_detections_destroy(detections);
    cvg_mat_release(&frame);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    cvg_cascade_params params = cvg_cascade_defaults();
    params.device = CVG_DEVICE_CPU;
    cvg_cascade *cascade = NULL;
    const cvg_status status = cvg_cascade_load_memory(&params, bytes, size, &cascade);
    if (status == CVG_OK)
        detect(cascade);
    else
        require((status == CVG_ERROR_FORMAT || status == CVG_ERROR_LIMIT) && *cvg_last_error());
    cvg_cascade_destroy(cascade);
    return 0;
}
