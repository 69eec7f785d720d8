/* cvgpu-perf-batches: many small frames beside one 4K frame, and host frames beside bare copies. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "perf.h"

enum { CROPS = 4096, HOST_FRAMES = 32, CALLS = 64, ROUNDS = 7 };
static const cvg_size large = {3840, 2160}, small = {640, 480};

/* A call takes `count` frames, and the calls rotate over `sets` of them. */
typedef struct workload {
    const job *work;
    void *handles;
    cvg_stream *stream;
    int count, sets;
    cvg_mat *frames, *results;
} workload;

/* The frames are spread evenly over the 4K mosaic. */
static workload prepare(const job *work, cvg_stream *stream, cvg_size size, int count,
                        cvg_memory memory)
{
    const size_t bytes =
        (size_t)count * size.width * size.height * work->channels * cvg_depth_bytes(work->depth);
    const int sets = is_detection(work) ? 1 : (int)(ROTATED_BYTES / bytes) + 1;
    const workload made = {work,
                           ours.create(work, stream),
                           stream,
                           count,
                           sets,
                           zeroed((size_t)sets * count, sizeof(cvg_mat)),
                           zeroed((size_t)sets * count, sizeof(cvg_mat))};
    cvg_mat bytes_of_mosaic =
        real_frame((cvg_rect){0, 0, large.width, large.height}, work->channels);
    cvg_mat mosaic = with_depth(&bytes_of_mosaic, work->depth, 1, 0);
    const int side = (int)fmax(ceil(sqrt(count)), 2);
    for (int i = 0; i < sets * count; i++) {
        cvg_mat area;
        must(cvg_mat_roi(&mosaic,
                         (cvg_rect){i % side * (large.width - size.width) / (side - 1),
                                    i % count / side * (large.height - size.height) / (side - 1),
                                    size.width, size.height},
                         &area));
        must(cvg_mat_create(size.height, size.width, area.depth, area.channels, memory,
                            &made.frames[i]));
        must(cvg_mat_upload(&area, &made.frames[i], stream));
        cvg_mat_release(&area);
    }
    must(cvg_stream_wait(stream));
    cvg_mat_release(&bytes_of_mosaic);
    cvg_mat_release(&mosaic);
    return made;
}

static void release(workload *load)
{
    ours.destroy(load->handles);
    for (int i = 0; i < load->sets * load->count; i++) {
        cvg_mat_release(&load->frames[i]);
        cvg_mat_release(&load->results[i]);
    }
    free(load->frames);
    free(load->results);
}

static void call_batch(void *context, int number)
{
    const workload *const load = context;
    const int first = number % load->sets * load->count;
    run_our_batch(load->handles, load->work, load->frames + first, load->results + first,
                  load->count);
}

static size_t run_alone(const workload *load, int index, cvg_mat *result)
{
    frame_set set = {.frame = load->frames[index], .result = *result};
    ours.run(load->handles, load->work, &set);
    *result = set.result;
    return set.box_count;
}

static void call_singly(void *context, int number)
{
    const workload *const load = context;
    const int first = number % load->sets * load->count;
    for (int i = first; i < first + load->count; i++)
        run_alone(load, i, &load->results[i]);
}

/* Against single calls, which cvgpu-perf checks against OpenCV. */
static void check_batch(workload *load)
{
    const size_t boxes =
        run_our_batch(load->handles, load->work, load->frames, load->results, load->count);
    size_t single_boxes = 0;
    for (int i = 0; i < load->count; i += 1 + load->count / 100) {
        cvg_mat alone = {0};
        cvg_mat expected = {0};
        cvg_mat got = load->results[i];
        single_boxes += run_alone(load, i, &alone);
        if (is_detection(load->work))
            continue;
        if (load->work->kind == JOB_DESCRIPTORS)
            must(cvg_mat_wrap(cvg_mat_at(load->results, 0, i), 0, 1, alone.cols, CVG_32F, 1,
                              alone.memory, &got));
        must(cvg_stream_wait(load->stream));
        must(cvg_mat_download(&alone, &expected, NULL));
        must_be_right(is_close(&got, &expected, 0), load->work->name);
        cvg_mat_release(&alone);
        cvg_mat_release(&expected);
    }
    must_be_right(boxes == single_boxes, load->work->name);
}

static double time_load(workload *load, void (*call)(void *, int))
{
    const bool slow =
        load->frames->memory != CVG_MEMORY_DEVICE || (call == call_singly && load->count > 1);
    const int calls = is_detection(load->work)     ? 1
                      : slow || load->sets > CALLS ? load->sets
                                                   : CALLS;
    return time_calls(call, load, calls, ROUNDS, load->stream);
}

/* The 4K frame's time is scaled by this: pixels, or for a detection the windows of all scales. */
static double work_in(const job *work, cvg_size size)
{
    if (!is_detection(work))
        return (double)size.width * size.height;
    const bool people = work->kind == JOB_PEOPLE;
    const cvg_size window = people ? (cvg_size){64, 128} : (cvg_size){24, 24};
    double windows = 0;
    for (int level = 0; level < 64; level++) {
        const double scale = pow(people ? 1.05 : 1.1, level);
        const int step = people ? 8 : scale < 2 ? 2 : 1;
        windows += fmax(floor((rint(size.width / scale) - window.width) / step) + 1, 0) *
                   fmax(floor((rint(size.height / scale) - window.height) / step) + 1, 0);
    }
    return windows;
}

static void compare_with_4k(const char *name, const char *yardstick, cvg_size size, int count,
                            cvg_stream *stream)
{
    const job *const work = job_named(name);
    workload load = prepare(job_named(yardstick), stream, large, 1, CVG_MEMORY_DEVICE);
    const double at_4k = time_load(&load, call_singly);
    release(&load);
    load = prepare(work, stream, size, count, CVG_MEMORY_DEVICE);
    check_batch(&load);
    const double batch = time_load(&load, call_batch);
    const char *const engine = cvg_stream_engine(stream);
    for (int set = 0; set < load.sets; set++)
        cvg_mat_release(&load.results[set * count]); /* all crops' descriptors were in it */
    const double singly = time_load(&load, call_singly);
    release(&load);
    char frames[32];
    snprintf(frames, sizeof frames, "%d of %dx%d", count, size.width, size.height);
    const double same_work = at_4k * count * work_in(work, size) / work_in(work, large);
    row measured = {name, frames, engine, "4K frame", batch, same_work, .goal = {0.8, 0}};
    snprintf(measured.note, sizeof measured.note, "single calls: %.0f", singly);
    print_row(&measured);
}

static void compare_with_single_calls(const char *name, int side, int count, cvg_stream *stream)
{
    workload load =
        prepare(job_named(name), stream, (cvg_size){side, side}, count, CVG_MEMORY_DEVICE);
    check_batch(&load);
    const double batch = time_load(&load, call_batch);
    char frames[32];
    snprintf(frames, sizeof frames, "%d of %dx%d", count, side, side);
    print_row(&(row){name, frames, cvg_stream_engine(stream), "single calls", batch,
                     .peers = time_load(&load, call_singly)});
    release(&load);
}

typedef struct copies {
    const workload *load;
    cvg_mat in, out;
    cvg_stream *down;
} copies;

/* Uploads and downloads run at once, on two streams. */
static void copy_frames(void *context, int number)
{
    copies *const with = context;
    const int first = number % with->load->sets * with->load->count;
    for (int i = first; i < first + with->load->count; i++) {
        must(cvg_mat_upload(&with->load->frames[i], &with->in, with->load->stream));
        must(cvg_mat_download(&with->out, &with->load->results[i], with->down));
    }
    if (number % with->load->sets == with->load->sets - 1)
        must(cvg_stream_wait(with->down));
}

static void compare_with_copies(const char *name, cvg_size size, cvg_stream *stream)
{
    workload load = prepare(job_named(name), stream, size, HOST_FRAMES, CVG_MEMORY_PINNED);
    check_batch(&load);
    const double batch = time_load(&load, call_batch);
    const char *const engine = cvg_stream_engine(stream);
    copies with = {.load = &load};
    must(cvg_stream_create(0, &with.down));
    must(cvg_mat_upload(load.results, &with.out, NULL));
    const double copied = time_calls(copy_frames, &with, load.sets, ROUNDS, stream);
    const double bytes = (double)HOST_FRAMES * size.height * (double)cvg_mat_row_bytes(load.frames);
    char frames[32];
    snprintf(frames, sizeof frames, "%d of %dx%d", HOST_FRAMES, size.width, size.height);
    row measured = {name, frames, engine, "copies alone", batch, copied, .goal = {0.8, 0}};
    snprintf(measured.note, sizeof measured.note, "%.1f GB/s", bytes / batch / 1e3);
    print_row(&measured);
    cvg_stream_destroy(with.down);
    cvg_mat_release(&with.in);
    cvg_mat_release(&with.out);
    release(&load);
}

int main(void)
{
    static const char *const names[] = {"Gaussian 5x5, 8UC1",     "Gaussian 5x5, 8UC3",
                                        "Gaussian 5x5, 8UC4",     "Gaussian 5x5, 32FC1",
                                        "Gaussian 31x31, 8UC4",   "Dense 3x3, 8UC4",
                                        "HOG blocks, 8UC1",       "HOG blocks, 8UC4",
                                        "HOG people, 8UC1",       "Cascade frontalface_default",
                                        "Cascade lbp/frontalface"};
    cvg_stream *stream;
    must(cvg_stream_create(0, &stream));
    print_machine();
    print_heading("Batches");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        compare_with_4k(names[i], names[i], small, BATCH_FRAMES, stream);
    compare_with_4k("HOG descriptors, 8UC1", "HOG blocks, 8UC1", (cvg_size){64, 128}, CROPS,
                    stream);

    print_heading("Regions");
    compare_with_single_calls("Cascade eye", 80, 26, stream);
    compare_with_single_calls("Cascade eye", 200, 26, stream);

    print_heading("Pinned frames");
    compare_with_copies("Gaussian 5x5, 8UC4", small, stream);
    compare_with_copies("Gaussian 5x5, 8UC3", (cvg_size){1920, 1080}, stream);
    compare_with_copies("HOG blocks, 8UC1", (cvg_size){1920, 1080}, stream);
    cvg_stream_destroy(stream);
    return EXIT_SUCCESS;
}
