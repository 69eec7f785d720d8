/* 32 cameras through a filter, faces and people, from one thread. Grey 1080p frames on standard
 * input are dealt to the cameras in turn, and each gets a line of output.
 *   ffmpeg -i in.mp4 -s 1920x1080 -pix_fmt gray -f rawvideo - | example_cvgpu_cameras CASCADE */
#include <stdio.h>

#include <cvgpu/cvgpu.h>

enum { CAMERAS = 32, WIDTH = 1920, HEIGHT = 1080 };

/* Handles never change, so all cameras share them. */
typedef struct models {
    cvg_filter *denoise;
    cvg_cascade *faces;
    cvg_hog_detector *people;
} models;

typedef struct camera {
    cvg_stream *stream;
    cvg_mat frame, smooth;
    cvg_detections *faces, *people;
    bool busy;
} camera;

static bool load_models(models *with, const char *cascade)
{
    const cvg_filter_params grey = cvg_filter_defaults(CVG_8U, 1);
    const cvg_kernel gaussian = cvg_kernel_gaussian(5, 5, 0, 0);
    cvg_hog_params hog = cvg_hog_defaults();
    cvg_mat coefficients = {0};
    const bool failed = cvg_filter_create(&grey, &gaussian, 1, &with->denoise) ||
                        cvg_cascade_load(NULL, cascade, &with->faces) ||
                        cvg_hog_get_people(CVG_PEOPLE_64X128, &hog, &coefficients) ||
                        cvg_hog_detector_create(&hog, &coefficients, &with->people);
    cvg_mat_release(&coefficients);
    return !failed;
}

/* A pinned frame is uploaded while the other cameras' kernels run. */
static bool open_camera(camera *cam, int device)
{
    const bool cpu = device == CVG_DEVICE_CPU;
    return !(cvg_stream_create(device, &cam->stream) ||
             cvg_mat_create(HEIGHT, WIDTH, CVG_8U, 1, cpu ? CVG_MEMORY_HOST : CVG_MEMORY_PINNED,
                            &cam->frame) ||
             cvg_mat_create(HEIGHT, WIDTH, CVG_8U, 1, cpu ? CVG_MEMORY_HOST : CVG_MEMORY_DEVICE,
                            &cam->smooth) ||
             cvg_detections_create(&cam->faces) || cvg_detections_create(&cam->people));
}

static bool queue_frame(camera *cam, const models *with)
{
    cam->busy = !(cvg_filter_apply(with->denoise, &cam->frame, &cam->smooth, cam->stream) ||
                  cvg_cascade_detect(with->faces, NULL, &cam->smooth, cam->faces, cam->stream) ||
                  cvg_hog_detect(with->people, NULL, &cam->smooth, cam->people, cam->stream));
    return cam->busy;
}

static bool report_frame(camera *cam, int number)
{
    const cvg_box *boxes;
    size_t faces;
    size_t people;
    if (!cam->busy)
        return true;
    cam->busy = false;
    if (cvg_detections_fetch(cam->faces, &boxes, &faces) ||
        cvg_detections_fetch(cam->people, &boxes, &people))
        return false;
    printf("camera %d: %zu faces, %zu people\n", number, faces, people);
    return true;
}

static bool serve(camera *cameras, const models *with)
{
    for (int next = 0, idle = 0; idle < CAMERAS; next = (next + 1) % CAMERAS) {
        camera *const cam = &cameras[next];
        if ((!cam->stream && !open_camera(cam, cvg_filter_device(with->denoise))) ||
            !report_frame(cam, next))
            return false;
        if (idle || !fread(cam->frame.data, (size_t)WIDTH * HEIGHT, 1, stdin))
            idle++;
        else if (!queue_frame(cam, with))
            return false;
    }
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: %s CASCADE <FRAMES\n", argv[0]);
        return 2;
    }
    models with = {0};
    camera cameras[CAMERAS] = {0};
    const bool served = load_models(&with, argv[1]) && serve(cameras, &with);
    if (!served)
        fprintf(stderr, "%s\n", cvg_last_error());
    for (camera *cam = cameras; cam < cameras + CAMERAS; cam++) {
        cvg_stream_destroy(cam->stream);
        cvg_detections_destroy(cam->faces);
        cvg_detections_destroy(cam->people);
        cvg_mat_release(&cam->frame);
        cvg_mat_release(&cam->smooth);
    }
    cvg_filter_destroy(with.denoise);
    cvg_cascade_destroy(with.faces);
    cvg_hog_detector_destroy(with.people);
    return !served;
}
