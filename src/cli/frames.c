#include "cli/frames.h"

#include <math.h>

#include "cli/inputs.h"
#include "cli/kept_mat.h"
#include "cli/picture_writer.h"
#include "cli/progress.h"
#include "cli/video/pipeline.h"

typedef struct walk {
    const frame_job *job;
    cvg_stream *stream;
    kept_mat uploaded;
} walk;

static bool work_on_page(walk *state, const picture_reader *reader, int page,
                         picture_writer *writer)
{
    const frame_job *const job = state->job;
    frame current = {reader->from->name, page, page, NAN, reader->pixels};
    if (!succeeded(bring_to_device(&current.pixels, state->stream, &state->uploaded),
                   current.file) ||
        (job->examine && !job->examine(job->context, &current)))
        return false;
    const cvg_mat *const result = writer ? job->render(job->context, &current) : nullptr;
    return !writer || (result && picture_write(writer, result, reader->page));
}

static bool work_on_picture(walk *state, const source *from, const char *output,
                            const media_options *options)
{
    const int pages = picture_pages(from);
    picture_reader reader = {.from = from};
    picture_writer writer = {};
    bool well = !output || picture_writer_open(&writer, output, pages, options);
    for (int page = 0; well && page < pages; page++) {
        well = picture_read(&reader, page, pages) &&
               work_on_page(state, &reader, page, output ? &writer : nullptr);
        progress_show(page + 1, pages, 0, cvg_stream_device(state->stream));
    }
    well = well && (!output || picture_finish(&writer));
    picture_writer_close(&writer);
    picture_reader_close(&reader);
    return well;
}

static bool work_on_input(void *context, source *from, const char *const *outputs,
                          const media_options *options)
{
    walk *const state = context;
    return from->is_picture ? work_on_picture(state, from, *outputs, options)
                            : run_pipeline(from, *outputs, options, state->job, state->stream);
}

int for_each_frame(const arguments *args, int inputs, const char *output, const frame_job *job)
{
    walk state = {.job = job};
    int status = exit_status_of_creation(cvg_stream_create(job->device, &state.stream));
    const input_job each = {work_on_input, &state, .prints = job->examine,
                            .outputs = {{output, .role = "the output"}}};
    if (status == EXIT_SUCCESS)
        status = for_each_input(args, inputs, &each);
    cvg_mat_release(&state.uploaded.mat);
    cvg_stream_destroy(state.stream);
    return status;
}
