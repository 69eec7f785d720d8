/* The method: check the answer, then time back-to-back calls over more frames than L2 holds. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "perf.h"

enum { LEAST_CALLS = 64, ROUNDS = 7, DETECTIONS = MOST_ROUNDS, CPU_ROUNDS = 6 };

constexpr double LONGEST_ROUND = 5e3; /* microseconds */

typedef struct bench {
    const job *work;
    cvg_stream *stream;
    frame_set *sets;
    int set_count;
} bench;

static cvg_mat copy_to(const job *work, const cvg_mat *host, cvg_memory memory)
{
    cvg_mat mat;
    must(cvg_mat_create(host->rows, host->cols + work->misaligned, host->depth, host->channels,
                        memory, &mat));
    must(cvg_mat_roi(&mat, (cvg_rect){work->misaligned, 0, host->cols, host->rows}, &mat));
    mat.parent.left = 0;
    must(cvg_mat_upload(host, &mat, NULL));
    return mat;
}

static bool has_planes(const job *work)
{
    return work->kind == JOB_SPLIT || work->kind == JOB_MERGE;
}

static frame_set copy_set(const job *work, const frame_set *host, cvg_memory memory)
{
    frame_set set = {.frame = copy_to(work, &host->frame, memory)};
    /* Split has no result, but the copy that it is compared with needs one. */
    set.result = copy_to(work, host->result.data ? &host->result : &host->frame, memory);
    if (work->kind == JOB_RESIZE || work->kind == JOB_COLOUR)
        set.twin = copy_to(work, larger_mat(work, host), memory);
    for (int i = 0; i < work->channels && has_planes(work); i++)
        set.planes[i] = copy_to(work, &host->planes[i], memory);
    return set;
}

static void release_set(frame_set *set)
{
    cvg_mat_release(&set->frame);
    cvg_mat_release(&set->result);
    cvg_mat_release(&set->twin);
    for (int i = 0; i < 4; i++)
        cvg_mat_release(&set->planes[i]);
}

bool is_close(const cvg_mat *got, const cvg_mat *expected, double tolerance)
{
    cvg_mat host = {0};
    must(cvg_mat_download(got, &host, NULL));
    const bool close = largest_difference(&host, expected) <= tolerance;
    cvg_mat_release(&host);
    return close;
}

static double tolerance_of(const job *work)
{
    if (work->kind == JOB_RESIZE && work->depth == CVG_32F)
        return 1e-3;
    if (work->by_matrix)
        return 1;
    if (work->kind != JOB_FILTER)
        return moves_like_a_copy(work) ? 0 : 1e-4;
    return work->depth == CVG_32F ? 1e-3 : work->kernel != CVG_KERNEL_GAUSSIAN;
}

static bool is_right(const job *work, const frame_set *got, const frame_set *expected)
{
    if (is_detection(work))
        return same_boxes(got->boxes, got->box_count, expected->boxes, expected->box_count,
                          work->kind == JOB_PEOPLE ? INFINITY : 0);
    if (work->by_matrix && work->to == CVG_NV12) { /* OpenCV's chroma is one pixel's, not a mean */
        cvg_mat planes[2][2];
        must(cvg_surface_planes(&got->result, 0, planes[0]));
        must(cvg_surface_planes(&expected->result, 0, planes[1]));
        return is_close(planes[0], planes[1], tolerance_of(work));
    }
    if (work->kind != JOB_SPLIT)
        return is_close(&got->result, &expected->result, tolerance_of(work));
    bool right = true;
    for (int i = 0; i < work->channels; i++)
        right = right && is_close(&got->planes[i], &expected->planes[i], 0);
    return right;
}

/* The call gets empty outputs, because those of the sets start as copies of the answer. */
static void check_answer(const bench *on, const contender *who, void *state,
                         const frame_set *expected)
{
    const job *const work = on->work;
    frame_set fresh = *on->sets;
    fresh.result = (cvg_mat){0};
    for (int i = 0; i < 4 && work->kind == JOB_SPLIT; i++)
        fresh.planes[i] = (cvg_mat){0};
    who->run(state, work, &fresh);
    must(cvg_stream_wait(on->stream));
    must_be_right(is_right(work, &fresh, expected), work->name);
    cvg_mat_release(&fresh.result);
    for (int i = 0; i < 4 && work->kind == JOB_SPLIT; i++)
        cvg_mat_release(&fresh.planes[i]);
}

typedef struct trial {
    const bench *on;
    const contender *who;
    void *state;
} trial;

static void call_contender(void *context, int number)
{
    const trial *const of = context;
    of->who->run(of->state, of->on->work, &of->on->sets[number % of->on->set_count]);
}

static double time_trial(trial *of)
{
    const bench *const on = of->on;
    if (is_detection(on->work))
        return time_calls(call_contender, of, 1, DETECTIONS, on->stream);
    /* Some peers take milliseconds, and then fewer calls are as good. */
    const double once = time_calls(call_contender, of, 1, 1, on->stream);
    const double calls = fmin(fmax(on->set_count, LEAST_CALLS), 1 + LONGEST_ROUND / once);
    return once > LONGEST_ROUND ? once
                                : time_calls(call_contender, of, (int)calls, ROUNDS, on->stream);
}

static double time_contender(const bench *on, const contender *who, const frame_set *expected)
{
    void *const state = who->create(on->work, on->stream);
    if (!state)
        return NAN;
    if (expected)
        check_answer(on, who, state, expected);
    trial of = {on, who, state};
    on->sets->refused = false;
    call_contender(&of, 0);
    const double time = on->sets->refused ? NAN : time_trial(&of);
    who->destroy(state);
    return time;
}

static void time_on_gpu(const job *work, cvg_stream *stream, const frame_set *expected,
                        timings *times)
{
    /* Descriptors are so large that a few outputs already pass through L2. */
    const cvg_mat *const rotated =
        work->kind == JOB_DESCRIPTORS ? &expected->result : larger_mat(work, expected);
    const size_t frame_bytes = cvg_mat_row_bytes(rotated) * rotated->rows;
    const int count = is_detection(work) ? 1 : (int)(ROTATED_BYTES / frame_bytes) + 1;
    const bench on = {work, stream, zeroed(count, sizeof(frame_set)), count};
    for (int i = 0; i < count; i++)
        on.sets[i] = copy_set(work, i ? on.sets : expected, CVG_MEMORY_DEVICE);
    times->ours = time_contender(&on, &ours, expected);
    times->gpu_engine = cvg_stream_engine(stream);
#ifdef WITH_COPY
    times->copy = time_contender(&on, &device_copy, NULL);
#endif
#ifdef WITH_OPENCV_CUDA
    /* Its LBP scan fails on a 4K frame. */
    if (!work->cascade || !strstr(work->cascade, "lbp/") || expected->frame.cols < 3840)
        times->opencv_cuda = time_contender(&on, &opencv_cuda, NULL);
#endif
#ifdef WITH_NPP
    times->npp = fmin(time_contender(&on, &npp, NULL), time_contender(&on, &npp_fixed_mask, NULL));
    times->npp = fmin(times->npp, time_contender(&on, &npp_image, NULL));
#endif
    for (int i = 0; i < count; i++)
        release_set(&on.sets[i]);
    free(on.sets);
}

/* Other programs slow a CPU for seconds on end, so the two take turns and each keeps its best. */
static void time_on_cpu(const job *work, cvg_stream *stream, const frame_set *expected,
                        timings *times)
{
    frame_set set = copy_set(work, expected, CVG_MEMORY_HOST);
    const bench on = {work, stream, &set, 1};
    trial trials[] = {{&on, &ours, ours.create(work, stream)},
                      {&on, &opencv_cpu, opencv_cpu.create(work, stream)}};
    double *const best[] = {&times->ours_cpu, &times->opencv_cpu};
    check_answer(&on, &ours, trials[0].state, expected);
    for (int turn = 0; turn < 2 * CPU_ROUNDS; turn++) {
        const double start = microseconds();
        call_contender(&trials[turn % 2], 0);
        *best[turn % 2] = fmin(*best[turn % 2], microseconds() - start);
    }
    times->cpu_engine = cvg_stream_engine(stream);
    for (int i = 0; i < 2; i++)
        trials[i].who->destroy(trials[i].state);
    release_set(&set);
}

timings measure(const job *work, cvg_size size, cvg_stream *gpu, cvg_stream *cpu)
{
    const double shrink = fmax(work->factor, 1);
    const cvg_rect area = {0, 0, (int)(size.width / shrink) - work->misaligned,
                           (int)(size.height / shrink)};
    cvg_mat bytes = real_frame(area, work->from >= CVG_NV12 ? 3 : work->channels);
    if (work->from >= CVG_NV12) {
        cvg_mat colour = bytes;
        bytes = (cvg_mat){};
        must(cvg_convert_colour(&colour, CVG_BGR, &bytes, work->from, NULL));
        cvg_mat_release(&colour);
    }
    frame_set expected = {.frame =
                              with_depth(&bytes, work->depth, work->depth == CVG_16U ? 257 : 1, 0)};
    cvg_mat_release(&bytes);
    if (has_planes(work))
        oracle_split(&expected.frame, expected.planes);
    void *const oracle = opencv_cpu.create(work, cpu);
    opencv_cpu.run(oracle, work, &expected);

    timings times = {NAN, NAN, NAN, NAN, NAN, NAN, .box_count = expected.box_count};
    if (gpu)
        time_on_gpu(work, gpu, &expected, &times);
    if (cpu)
        time_on_cpu(work, cpu, &expected, &times);
    opencv_cpu.destroy(oracle);
    release_set(&expected);
    return times;
}
