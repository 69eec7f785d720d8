/* cvgpu-perf-cameras: 32 cameras of grey 1080p through a filter, faces and people. Frames are on
 * the GPU, and a camera's next frame is ready as soon as its boxes have reached the host. */
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "perf.h"

enum { CAMERAS = 32, STEPS = 3, OUR_ROUNDS = 32, PEER_ROUNDS = 4, LONGEST_SECONDS = 15 };

static const char *const step_names[STEPS] = {"Gaussian 5x5, 8UC1", "Cascade frontalface_default",
                                              "HOG people, 8UC1"};

typedef struct camera {
    cvg_mat frame, smooth;
    double done[OUR_ROUNDS + 1]; /* round 0 warms up */
    size_t boxes;                /* with no other camera at work */
    int wrong_frames;
} camera;

static camera cameras[CAMERAS];
static char engines[128];

static void open_cameras(void)
{
    for (int i = 0; i < CAMERAS; i++) {
        cvg_mat host = real_frame((cvg_rect){i % 8 * 274, i / 8 * 360, 1920, 1080}, 1);
        must(cvg_mat_upload(&host, &cameras[i].frame, NULL));
        must(cvg_mat_upload(&host, &cameras[i].smooth, NULL));
        cvg_mat_release(&host);
    }
}

static frame_set mats_of(const camera *cam, int step)
{
    return (frame_set){.frame = step ? cam->smooth : cam->frame, .result = cam->smooth};
}

/* Given the handles' stream, it notes the engines. */
static void queue_steps(void *const *handles, const camera *cam, const cvg_stream *to_name)
{
    for (int step = 0; step < STEPS; step++) {
        frame_set mats = mats_of(cam, step);
        queue_our_batch(handles[step], job_named(step_names[step]), &mats.frame, &mats.result, 1);
        if (to_name)
            snprintf(engines + strlen(engines), sizeof engines - strlen(engines), "%s%s",
                     *engines ? ", " : "", cvg_stream_engine(to_name));
    }
}

static size_t fetch_steps(void *const *handles)
{
    return fetch_our_batch(handles[1], 1) + fetch_our_batch(handles[2], 1);
}

/* One thread, and a stream for each camera. */
static int serve_with_cvgpu(int threads)
{
    (void)threads;
    void *handles[CAMERAS][STEPS];
    for (int i = 0; i < CAMERAS; i++) {
        cvg_stream *stream;
        must(cvg_stream_create(0, &stream));
        for (int step = 0; step < STEPS; step++)
            handles[i][step] = ours.create(job_named(step_names[step]), stream);
        queue_steps(handles[i], &cameras[i], i ? NULL : stream);
        cameras[i].boxes = fetch_steps(handles[i]);
    }
    for (int round = -1; round <= OUR_ROUNDS; round++)
        for (int i = 0; i < CAMERAS; i++) {
            if (round >= 0) {
                cameras[i].wrong_frames += fetch_steps(handles[i]) != cameras[i].boxes;
                cameras[i].done[round] = microseconds();
            }
            queue_steps(handles[i], &cameras[i], NULL);
        }
    return OUR_ROUNDS;
}

#ifdef WITH_OPENCV_CUDA
static pthread_barrier_t warm;

typedef struct server {
    pthread_t thread;
    camera *first;
    int stride;
    void *states[STEPS];
} server;

static size_t run_steps(const server *own, const camera *cam)
{
    size_t boxes = 0;
    for (int step = 0; step < STEPS; step++) {
        frame_set mats = mats_of(cam, step);
        opencv_cuda.run(own->states[step], job_named(step_names[step]), &mats);
        boxes += mats.box_count;
    }
    return boxes;
}

static void *serve_share(void *context)
{
    const server *const own = context;
    pthread_barrier_wait(&warm);
    for (int round = 0; round <= PEER_ROUNDS; round++)
        for (camera *cam = own->first; cam < cameras + CAMERAS; cam += own->stride) {
            if (round)
                cam->wrong_frames += run_steps(own, cam) != cam->boxes;
            cam->done[round] = microseconds();
        }
    return NULL;
}

/* Its detectors wait, so only threads can overlap them, and threads cannot share its BufferPool. */
static int serve_with_opencv(int threads)
{
    server servers[CAMERAS];
    opencv_cuda_uses_pool = threads == 1;
    for (int i = 0; i < threads; i++) {
        cvg_stream *stream;
        must(cvg_stream_create(0, &stream));
        servers[i] = (server){.first = &cameras[i], .stride = threads};
        for (int step = 0; step < STEPS; step++)
            if (!(servers[i].states[step] =
                      opencv_cuda.create(job_named(step_names[step]), stream)))
                exit(EXIT_FAILURE);
    }
    for (int i = 0; i < CAMERAS; i++)
        cameras[i].boxes = run_steps(&servers[i % threads], &cameras[i]);
    pthread_barrier_init(&warm, NULL, threads);
    for (int i = 0; i < threads; i++)
        if (pthread_create(&servers[i].thread, NULL, serve_share, &servers[i]))
            exit(EXIT_FAILURE);
    for (int i = 0; i < threads; i++)
        pthread_join(servers[i].thread, NULL);
    return PEER_ROUNDS;
}
#endif

typedef struct outcome {
    double frame_time, latency; /* microseconds; 0 if the process failed */
    int frames, wrong_frames;
    char engines[sizeof engines];
} outcome;

static outcome sum_up(int rounds)
{
    static double latencies[CAMERAS * OUR_ROUNDS];
    outcome result = {.frames = CAMERAS * rounds};
    double first = INFINITY;
    double last = 0;
    for (int i = 0; i < CAMERAS; i++) {
        const double *const done = cameras[i].done;
        for (int round = 0; round < rounds; round++)
            latencies[i * rounds + round] = done[round + 1] - done[round];
        first = fmin(first, done[0]);
        last = fmax(last, done[rounds]);
        result.wrong_frames += cameras[i].wrong_frames;
    }
    result.frame_time = (last - first) / result.frames;
    memcpy(result.engines, engines, sizeof engines);
    result.latency = percentile(latencies, CAMERAS * rounds, 99);
    return result;
}

/* In a process of its own, because BufferPool cannot be turned off again. */
static const outcome *serve_apart(int (*serve)(int threads), int threads)
{
    outcome *const result =
        mmap(NULL, sizeof *result, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    fflush(stdout);
    if (result == MAP_FAILED)
        exit(EXIT_FAILURE);
    if (fork() == 0) {
        alarm(LONGEST_SECONDS);
        open_cameras();
        *result = sum_up(serve(threads));
        _exit(EXIT_SUCCESS);
    }
    wait(NULL);
    return result;
}

int main(void)
{
    const outcome *const our = serve_apart(serve_with_cvgpu, 1);
    must_be_right(our->frame_time > 0 && !our->wrong_frames, "32 cameras");
    row measured = {"Gaussian, faces and people",
                    "32 of 1080p",
                    our->engines,
                    "cv::cuda",
                    our->frame_time,
                    NAN,
                    .goal = {18, 0}};
    int wrong_frames = 0;
    int frames = 0;
#ifdef WITH_OPENCV_CUDA
    for (int threads = 1; threads <= CAMERAS; threads = threads == 1 ? 8 : 4 * threads) {
        const outcome *const theirs = serve_apart(serve_with_opencv, threads);
        if (theirs->frame_time > 0 && !theirs->wrong_frames)
            measured.peers = fmin(measured.peers, theirs->frame_time);
        wrong_frames += threads > 1 ? theirs->wrong_frames : 0;
        frames += threads > 1 ? theirs->frames : 0;
    }
#endif
    snprintf(measured.note, sizeof measured.note,
             "99%% within %.1f ms; cv::cuda on threads: %d of %d frames wrong", our->latency / 1e3,
             wrong_frames, frames);
    print_machine();
    print_heading("Cameras");
    print_row(&measured);
    return EXIT_SUCCESS;
}
