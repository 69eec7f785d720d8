/* The descriptors of many frames. On a GPU, a run of crops with one window each is one launch. */
#include "core/batch.h"
#include "core/cuda_runtime_seam.h"
#include "core/mat.h"
#include "core/status.h"
#include "hog/descriptors.h"

enum { CROPS_A_STORE = 2044 }; /* what one launch carries */

typedef struct request {
    const cvg_hog *hog;
    const cvg_mat *frames;
    int count;
    cvg_hog_order order;
} request;

static int64_t windows_of(const cvg_hog *hog, const cvg_mat *frame)
{
    if (frame->cols == hog->params.window.width && frame->rows == hog->params.window.height &&
        !hog->job.hog.padding.width && !hog->job.hog.padding.height)
        return 1;
    const cvg_level level =
        cvg_hog_level_of_frame(&hog->job.hog, (cvg_size){frame->cols, frame->rows});
    return (int64_t)level.rows * level.cols;
}

static bool suits_crops(const cvg_hog *hog)
{
    const cvg_hog_geometry *const geometry = &hog->job.hog;
    return cvg_hog_is_usual(geometry) && !geometry->padding.width && !geometry->padding.height &&
           hog->params.block_stride.width == CVG_HOG_CELL &&
           hog->params.block_stride.height == CVG_HOG_CELL &&
           geometry->window_blocks.width <= CVG_HOG_STRIP_BLOCKS;
}

/* How many frames from `first` on can share a launch. */
static int run_of_crops(const request *job, int first)
{
    int end = first;
    for (const cvg_mat *frame = job->frames + first;
         end < job->count && frame->memory == CVG_MEMORY_DEVICE && frame->step <= UINT32_MAX &&
         frame->channels == job->frames[first].channels && windows_of(job->hog, frame) == 1;
         frame++)
        end++;
    return end - first;
}

static cvg_status describe_crops(cvg_call *call, const request *job, const cvg_mat *frames,
                                 const cvg_mat *out)
{
    const cvg_size window = job->hog->params.window;
    void *const stream = call->stream->cuda;
    void *table;
    CVG_TRY(
        cvg_stream_scratch(call->stream, CVG_SLOT_WORK, out->rows * sizeof(cvg_hog_crop), &table));
    cvg_hog_crops crops = {table, out->rows, frames->channels, frames->channels == 4};
    for (int left = crops.count; left > 0; left -= CROPS_A_STORE) {
        cvg_hog_crop part[CROPS_A_STORE];
        const int count = cvg_min(left, CROPS_A_STORE);
        for (int i = 0; i < count; i++, frames++) {
            const cvg_margins parent = frames->parent;
            part[i] = (cvg_hog_crop){frames->data,
                                     (uint32_t)frames->step,
                                     parent.left > 0,
                                     parent.top > 0,
                                     frames->cols + parent.right > window.width,
                                     frames->rows + parent.bottom > window.height};
            crops.in_words &= ((uintptr_t)frames->data | frames->step) % 4 == 0;
        }
        CVG_TRY(cvg_from_cuda(cvg_cuda_store(part, (cvg_hog_crop *)table + (crops.count - left),
                                             count * sizeof *part, stream),
                              "listing crops"));
    }
    cvg_hog_job blocks = job->hog->job;
    blocks.out = cvg_hog_grids_of(out);
    blocks.by_rows = job->order == CVG_HOG_BY_ROWS;
    return cvg_from_cuda(cvg_launch_hog_crops(&blocks, crops, stream), "describing crops");
}

static cvg_status perform(cvg_call *call, const request *job, cvg_mat *descriptors,
                          const cvg_mat *shape)
{
    CVG_TRY(cvg_check_batch_memory(call, "frame", job->frames, job->count));
    CVG_TRY(cvg_call_check_memory(call, "descriptors", descriptors));
    if (!shape->rows)
        return CVG_OK;
    cvg_mat out;
    CVG_TRY(cvg_mat_provide(descriptors, shape));
    CVG_TRY(cvg_call_output(call, CVG_SLOT_OUTPUT, descriptors, &out));
    const bool in_runs = call->on_gpu && suits_crops(job->hog);
    for (int i = 0, row = 0; i < job->count;) {
        const cvg_mat *const frame = &job->frames[i];
        const int crops = in_runs ? run_of_crops(job, i) : 0;
        const int rows = crops ? crops : (int)windows_of(job->hog, frame);
        const cvg_mat part = cvg_mat_area(&out, (cvg_rect){0, row, out.cols, rows});
        if (rows)
            CVG_TRY(crops ? describe_crops(call, job, frame, &part)
                          : cvg_hog_describe_frame(call, job->hog, frame, job->order, &part));
        i += cvg_max(crops, 1);
        row += rows;
    }
    return cvg_call_deliver(call, &out, descriptors);
}

static cvg_status count_windows(const cvg_hog *hog, const cvg_mat *frame, int64_t *windows)
{
    CVG_TRY(cvg_mat_check_frame("frame", frame));
    const int64_t own = windows_of(hog, frame);
    cvg_hog_shape within_limits;
    if (own > 1)
        CVG_TRY(cvg_hog_check_frame(hog, frame, &within_limits));
    *windows += own;
    return *windows > INT32_MAX ? CVG_FAIL(CVG_ERROR_LIMIT, "there are more than 2^31 windows")
                                : CVG_OK;
}

cvg_status cvg_hog_descriptors_batch(const cvg_hog *hog, const cvg_mat *frames, int count,
                                     cvg_hog_order order, cvg_mat *descriptors, cvg_stream *stream)
{
    CVG_REQUIRE(hog);
    CVG_TRY(cvg_check_batch_count(count));
    CVG_TRY(cvg_hog_check_order(hog, order));
    if (count)
        CVG_REQUIRE(frames);
    int64_t windows = 0;
    for (int i = 0; i < count; i++)
        CVG_TRY(cvg_about_frame(count_windows(hog, &frames[i], &windows), i, count));
    const cvg_mat shape = cvg_float_shape((int)windows, cvg_hog_descriptor_values(&hog->job.hog),
                                          count ? frames : &(cvg_mat){0});
    CVG_TRY(cvg_mat_check_output("descriptors", descriptors, &shape));
    for (int i = 0; i < count && descriptors->data; i++) {
        const cvg_mat read = cvg_mat_surroundings(&frames[i], cvg_hog_reach(hog));
        if (cvg_mat_overlap(&read, descriptors))
            return CVG_FAIL(CVG_ERROR_ARGUMENT, "descriptors overlaps frames[%d]", i);
    }
    cvg_call call;
    CVG_TRY(cvg_call_begin(&call, hog->params.device, stream));
    return cvg_call_end(&call,
                        perform(&call, &(request){hog, frames, count, order}, descriptors, &shape));
}
