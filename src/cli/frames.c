/* Decoding, the job and encoding each have a thread, and follow one another round a ring of frames,
 * so a video takes the time of the slowest of the three. */
#include "frames.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "progress.h"

typedef enum stage { DECODE, WORK, ENCODE, STAGES } stage;

/* A frame for each stage, and one to even out frames of unequal cost. */
enum { RING = STAGES + 1 };

typedef struct pipeline {
    media_reader *reader;
    media_writer *writer;
    frame_handler handle;
    void *context;
    long claimed_frames;
    int device;
    cvg_mat frames[RING], results[RING];

    pthread_mutex_t lock; /* for the rest */
    pthread_cond_t changed;
    long done[STAGES];
    long end; /* the number of frames, once it is known */
    bool failed;
} pipeline;

/* Returns false if that frame will never come. */
static bool wait_for_frame(pipeline *line, stage step, long index)
{
    pthread_mutex_lock(&line->lock);
    while (!line->failed && index < line->end &&
           index >= (step == DECODE ? line->done[ENCODE] + RING : line->done[step - 1]))
        pthread_cond_wait(&line->changed, &line->lock);
    const bool ready = !line->failed && index < line->end;
    pthread_mutex_unlock(&line->lock);
    return ready;
}

static void pass_on(pipeline *line, stage step, bool well, bool past_end)
{
    pthread_mutex_lock(&line->lock);
    if (!well)
        line->failed = true;
    else if (past_end)
        line->end = line->done[step];
    else
        line->done[step]++;
    pthread_cond_broadcast(&line->changed);
    pthread_mutex_unlock(&line->lock);
}

static bool process(pipeline *line, stage step, long index)
{
    cvg_mat *const frame = &line->frames[index % RING];
    cvg_mat *const result = line->writer ? &line->results[index % RING] : nullptr;
    if (step == DECODE)
        return media_read(line->reader, frame);
    if (step == ENCODE)
        return !result || media_write(line->writer, result);
    if (!line->handle(line->context, index, frame, result))
        return false;
    progress_show(index + 1, line->claimed_frames, line->device);
    return true;
}

static void *run_stage(pipeline *line, stage step)
{
    for (long index = 0; wait_for_frame(line, step, index); index++) {
        const bool well = process(line, step, index);
        pass_on(line, step, well, !line->frames[index % RING].data);
    }
    return nullptr;
}

static void *decode(void *line)
{
    return run_stage(line, DECODE);
}

static void *encode(void *line)
{
    return run_stage(line, ENCODE);
}

static bool start(pthread_t *thread, void *(*run)(void *), pipeline *line)
{
    const int error = pthread_create(thread, nullptr, run, line);
    if (error)
        pass_on(line, WORK, complain("cannot start a thread: %s", strerror(error)), false);
    return !error;
}

static bool run_pipeline(pipeline *line)
{
    pthread_t decoder;
    pthread_t encoder;
    if (!start(&decoder, decode, line))
        return false;
    if (start(&encoder, encode, line)) {
        run_stage(line, WORK);
        pthread_join(encoder, nullptr);
    }
    pthread_join(decoder, nullptr);
    for (int slot = 0; slot < RING; slot++) {
        cvg_mat_release(&line->frames[slot]);
        cvg_mat_release(&line->results[slot]);
    }
    return !line->failed;
}

int for_each_frame(const arguments *args, const char *output, int device, frame_handler handle,
                   void *context)
{
    media_reader *const reader = media_open(args->paths[0]);
    if (!reader)
        return EXIT_FAILURE;
    pipeline line = {.reader = reader,
                     .writer = output ? media_create(output, reader) : nullptr,
                     .handle = handle,
                     .context = context,
                     .claimed_frames = media_frame_count(reader),
                     .device = device,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .changed = PTHREAD_COND_INITIALIZER,
                     .end = LONG_MAX};
    bool well = (!output || line.writer) && run_pipeline(&line);
    if (well && !media_read_it_all(reader) && !args->options[OPTION_PARTIAL])
        well = complain("give --partial to accept the frames that are there");
    well = media_finish(line.writer, well);
    media_close(reader);
    return well ? EXIT_SUCCESS : EXIT_FAILURE;
}
