/* Window descriptors: of frames, of locations in a frame, or from a frame's blocks. */
#include "hog/crops.h"
#include "hog/windows.h"

typedef struct descriptor_arguments {
    const cvg_hog *hog;
    cvg_hog_order order;
    const cvg_point *locations; /* null for all windows */
    int location_count;
    int frame_count, crop_count;
    size_t grid_bytes; /* the most of any frame */
    int rows;          /* of the output */
} descriptor_arguments;

typedef struct descriptor_plan {
    cvg_hog_job job; /* with the locations on the task's device */
    void *grid;
    cvg_crop_table crops;
} descriptor_plan;

static cvg_status check_order(const cvg_hog *hog, cvg_hog_order order)
{
    CVG_REQUIRE(hog);
    if ((unsigned)order > CVG_HOG_BY_ROWS)
        return CVG_FAIL(CVG_ERROR_ARGUMENT, "order is %d, not a cvg_hog_order", order);
    return cvg_hog_check_window(hog);
}

static cvg_status count_locations(descriptor_arguments *arguments, cvg_size frame, bool on_lattice)
{
    const cvg_hog_geometry *const hog = &arguments->hog->job.hog;
    const cvg_size window = arguments->hog->params.window;
    const cvg_size pad = hog->padding;
    const int count = arguments->rows = arguments->location_count;
    CVG_TRY(cvg_check_count(count));
    if ((int64_t)count * hog->window_blocks.width * hog->window_blocks.height > INT32_MAX)
        return CVG_FAIL(CVG_ERROR_LIMIT, "%d locations have more than 2^31 blocks", count);
    for (int i = 0; i < count; i++) {
        const cvg_point at = arguments->locations[i];
        if (at.x < -pad.width || at.x > frame.width + pad.width - window.width ||
            at.y < -pad.height || at.y > frame.height + pad.height - window.height)
            return CVG_FAIL(
                CVG_ERROR_ARGUMENT, "locations[%d] is (%d, %d): its %dx%d window leaves the %s", i,
                at.x, at.y, window.width, window.height, on_lattice ? "blocks" : "padded frame");
        if (on_lattice &&
            ((at.x + pad.width) % hog->pitch.width || (at.y + pad.height) % hog->pitch.height))
            return CVG_FAIL(
                CVG_ERROR_ARGUMENT,
                "locations[%d] is (%d, %d), off the blocks' %dx%d lattice: give the frame instead",
                i, at.x, at.y, hog->pitch.width, hog->pitch.height);
    }
    return CVG_OK;
}

/* Then a frame's descriptors are its blocks, one a row. */
static bool every_block_is_a_window(const cvg_hog_geometry *hog)
{
    return hog->window_blocks.width * hog->window_blocks.height == 1 &&
           hog->window_step.width * hog->window_step.height == 1;
}

/* Checks a frame, and counts all its windows in. */
static cvg_status add_frame(descriptor_arguments *arguments, const cvg_mat *frame, bool is_new_size)
{
    const cvg_hog *const hog = arguments->hog;
    CVG_TRY(cvg_mat_check_frame("frame", frame));
    const int64_t windows = cvg_hog_count_windows(hog, frame);
    if (is_new_size && windows) {
        CVG_TRY(cvg_hog_check_frame(hog, frame));
        const cvg_mat grid = cvg_hog_blocks_shape(&hog->job.hog, frame);
        if (!every_block_is_a_window(&hog->job.hog))
            arguments->grid_bytes =
                cvg_max_size(arguments->grid_bytes, cvg_mat_laid_out_bytes(&grid));
    }
    if (arguments->rows + windows > INT32_MAX)
        return CVG_FAIL(CVG_ERROR_LIMIT, "there are more than 2^31 windows");
    arguments->rows += (int)windows;
    arguments->crop_count += windows == 1;
    return CVG_OK;
}

static cvg_mat output_shape(const void *given, const cvg_mat *inputs, int)
{
    const descriptor_arguments *const arguments = given;
    return cvg_float_shape(arguments->rows, cvg_hog_descriptor_values(&arguments->hog->job.hog),
                           arguments->frame_count ? inputs : &(cvg_mat){});
}

static void plan_job(cvg_task *task)
{
    const descriptor_arguments *const arguments = task->arguments;
    cvg_hog_job *const job = &((descriptor_plan *)task->plan)->job;
    *job = arguments->hog->job;
    job->frame = *task->inputs;
    job->out = cvg_hog_grids_of(task->outputs);
    job->by_rows = arguments->order == CVG_HOG_BY_ROWS;
    if (!arguments->locations)
        return;
    job->location_count = arguments->location_count;
    job->locations = task->on_gpu ? cvg_take_scratch(task, job->location_count * sizeof(cvg_point))
                                  : arguments->locations;
}

static cvg_status store_locations(const cvg_task *task)
{
    const descriptor_arguments *const arguments = task->arguments;
    const cvg_hog_job *const job = &((const descriptor_plan *)task->plan)->job;
    if (job->locations == arguments->locations)
        return CVG_OK;
    return cvg_from_cuda(cvg_cuda_store(arguments->locations, (void *)job->locations,
                                        job->location_count * sizeof(cvg_point), task->cuda),
                         "copying locations");
}

static int gather_on_gpu(const void *plan, void *stream)
{
    return cvg_launch_hog_descriptors(plan, stream);
}

static cvg_status gather_on_cpu(const void *plan)
{
    return cvg_hog_descriptors_on_cpu(plan);
}

static const cvg_engine gather_engines[] = {
    {"block-copies", .on_gpu = gather_on_gpu, .on_cpu = gather_on_cpu}, {}};

static cvg_status gather(const cvg_task *task, const cvg_mat *blocks, const cvg_mat *out)
{
    const cvg_hog_job *const job = &((const descriptor_plan *)task->plan)->job;
    const cvg_size frame =
        cvg_hog_frame_of_blocks(&job->hog, (cvg_size){blocks->cols, blocks->rows});
    const cvg_gather_plan plan = {
        job->hog,    *blocks, *out, job->locations, cvg_hog_level_of_frame(&job->hog, frame).cols,
        job->by_rows};
    return cvg_run_engine(task, gather_engines, &plan);
}

static cvg_status plan_from_frames(cvg_task *task)
{
    const descriptor_arguments *const arguments = task->arguments;
    descriptor_plan *const plan = task->plan;
    plan_job(task);
    plan->grid = cvg_take_scratch(task, arguments->grid_bytes);
    /* A lone crop is done sooner as a grid, which spreads over the GPU. The table's room is for all
     * frames, so that a batch stays warm when a frame shrinks to a crop. */
    const bool is_batch = arguments->frame_count > 1;
    const size_t table_bytes = arguments->frame_count * sizeof(cvg_hog_crop);
    plan->crops.on_gpu = is_batch && task->on_gpu ? cvg_take_scratch(task, table_bytes) : nullptr;
    const cvg_hog_block_plan blocks = {&plan->job,
                                       .crops.count = is_batch ? arguments->crop_count : 0};
    return cvg_choose_engine(task, cvg_hog_engines, &blocks);
}

/* All windows share one grid of blocks. */
static cvg_status describe_frame(const cvg_task *task, const cvg_mat *frame, const cvg_mat *out)
{
    const descriptor_plan *const plan = task->plan;
    const cvg_mat shape = cvg_hog_blocks_shape(&plan->job.hog, frame);
    const cvg_mat grid = cvg_mat_laid_out(&shape, plan->grid);
    const bool is_direct = every_block_is_a_window(&plan->job.hog);
    cvg_hog_area area =
        cvg_hog_area_of_image(&plan->job.hog, *frame, cvg_hog_grids_of(is_direct ? out : &grid));
    if (is_direct) {
        area.col_step = area.row_step;
        area.row_step *= area.count.width;
    }
    const cvg_hog_block_plan blocks = {&plan->job, .areas = {&area, 1, task->concurrent_frames}};
    CVG_TRY(cvg_run_engine(task, task->engine, &blocks));
    return is_direct ? CVG_OK : gather(task, &grid, out);
}

static cvg_status describe_crops(const cvg_task *task, const cvg_mat *frames, const cvg_mat *out)
{
    const descriptor_arguments *const arguments = task->arguments;
    descriptor_plan *const plan = task->plan;
    cvg_hog_block_plan blocks = {.job = &plan->job};
    plan->job.out = cvg_hog_grids_of(out);
    CVG_TRY(
        cvg_hog_list_crops(task, arguments->hog, frames, out->rows, &plan->crops, &blocks.crops));
    return cvg_run_engine(task, task->engine, &blocks);
}

static cvg_status run_from_frames(const cvg_task *task)
{
    const descriptor_arguments *const arguments = task->arguments;
    const descriptor_plan *const plan = task->plan;
    if (arguments->locations) { /* each one's blocks are made where they belong */
        CVG_TRY(store_locations(task));
        const cvg_hog_block_plan blocks = {&plan->job,
                                           .areas.concurrent_frames = task->concurrent_frames};
        return cvg_run_engine(task, task->engine, &blocks);
    }
    for (int i = 0, row = 0; i < arguments->frame_count;) {
        const cvg_mat *const frame = &task->inputs[i];
        const int crops =
            plan->crops.on_gpu && cvg_hog_takes_crops(task->engine, &plan->job.hog)
                ? cvg_hog_run_of_crops(arguments->hog, frame, arguments->frame_count - i)
                : 0;
        const int rows = crops ? crops : (int)cvg_hog_count_windows(arguments->hog, frame);
        const cvg_mat out =
            cvg_mat_area(task->outputs, (cvg_rect){0, row, task->outputs->cols, rows});
        if (rows)
            CVG_TRY(crops ? describe_crops(task, frame, &out) : describe_frame(task, frame, &out));
        i += cvg_max(crops, 1);
        row += rows;
    }
    return CVG_OK;
}

static const cvg_operation from_frames = {.input_name = "frame",
                                          .output_name = "descriptors",
                                          .plan_bytes = sizeof(descriptor_plan),
                                          .output_shape = output_shape,
                                          .plan = plan_from_frames,
                                          .run = run_from_frames};

static cvg_request request_of(const cvg_operation *operation, const descriptor_arguments *arguments,
                              const cvg_mat *inputs, cvg_mat *descriptors)
{
    return (cvg_request){operation,
                         arguments,
                         arguments->hog->params.device,
                         .count = 1,
                         .inputs_each = arguments->frame_count,
                         .outputs_each = 1,
                         .inputs = inputs,
                         .outputs = descriptors,
                         .reach = operation == &from_frames ? cvg_hog_reach(arguments->hog)
                                                            : (cvg_size){}};
}

cvg_status cvg_hog_descriptors(const cvg_hog *hog, const cvg_mat *frame, const cvg_point *locations,
                               int count, cvg_hog_order order, cvg_mat *descriptors,
                               cvg_stream *stream)
{
    CVG_TRY(check_order(hog, order));
    CVG_TRY(cvg_hog_check_frame(hog, frame));
    descriptor_arguments arguments = {hog, order, locations, count, .frame_count = 1};
    CVG_TRY(locations ? count_locations(&arguments, (cvg_size){frame->cols, frame->rows}, false)
                      : add_frame(&arguments, frame, true));
    const cvg_request request = request_of(&from_frames, &arguments, frame, descriptors);
    return cvg_run(&request, stream);
}

cvg_status cvg_hog_descriptors_batch(const cvg_hog *hog, const cvg_mat *frames, int count,
                                     cvg_hog_order order, cvg_mat *descriptors, cvg_stream *stream)
{
    CVG_TRY(check_order(hog, order));
    CVG_TRY(cvg_check_count(count));
    if (count)
        CVG_REQUIRE(frames);
    descriptor_arguments arguments = {hog, order, .frame_count = count};
    for (int i = 0; i < count; i++) {
        const bool is_new_size =
            !i || frames[i].cols != frames[i - 1].cols || frames[i].rows != frames[i - 1].rows;
        CVG_TRY(cvg_about_frame(add_frame(&arguments, &frames[i], is_new_size), i, count));
    }
    cvg_request request = request_of(&from_frames, &arguments, frames, descriptors);
    request.refuses_overlap = true;
    return cvg_run(&request, stream);
}

static cvg_status plan_from_blocks(cvg_task *task)
{
    plan_job(task);
    return cvg_choose_engine(task, gather_engines, nullptr);
}

static cvg_status run_from_blocks(const cvg_task *task)
{
    CVG_TRY(store_locations(task));
    return gather(task, task->inputs, task->outputs);
}

cvg_status cvg_hog_descriptors_from_blocks(const cvg_hog *hog, const cvg_mat *blocks,
                                           const cvg_point *locations, int count,
                                           cvg_hog_order order, cvg_mat *descriptors,
                                           cvg_stream *stream)
{
    static const cvg_operation from_blocks = {.input_name = "blocks",
                                              .output_name = "descriptors",
                                              .plan_bytes = sizeof(descriptor_plan),
                                              .output_shape = output_shape,
                                              .plan = plan_from_blocks,
                                              .run = run_from_blocks};
    CVG_TRY(check_order(hog, order));
    const cvg_hog_geometry *const geometry = &hog->job.hog;
    CVG_TRY(cvg_hog_check_blocks(geometry, blocks));
    const cvg_size frame =
        cvg_hog_frame_of_blocks(geometry, (cvg_size){blocks->cols, blocks->rows});
    const cvg_scan_level level = cvg_hog_level_of_frame(geometry, frame);
    descriptor_arguments arguments = {
        hog, order, locations, count, .frame_count = 1, .rows = level.rows * level.cols};
    if (locations)
        CVG_TRY(count_locations(&arguments, frame, true));
    const cvg_request request = request_of(&from_blocks, &arguments, blocks, descriptors);
    return cvg_run(&request, stream);
}
