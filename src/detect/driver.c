#include "detect/driver.h"

#include <string.h>

#include "core/buffer.h"
#include "image/colour.h"
#include "image/equalize.h"

/* A group of levels may take this much for each pixel of the frame. That is all of a grey frame's
 * levels and HOG blocks, with the default parameters. */
constexpr size_t GROUP_BYTES_A_PIXEL = 36;

typedef struct detection_arguments {
    const cvg_detector *detector;
    cvg_detections *const *detections; /* null for a mask */
} detection_arguments;

/* It depends only on the size and channels of the frame, so a batch's equal frames share it. */
typedef struct level_plan {
    cvg_size frame;
    int channels;
    size_t group_bytes;
    bool ends_group[CVG_MAX_SCALES];
    cvg_scales scales;
} level_plan;

/* The frames that have joined, and are not scanned yet. */
typedef struct waiting_frames {
    cvg_joined_frames joined;
    cvg_level images[CVG_JOINED_LEVELS];
    cvg_detections *detections[CVG_JOINED_FRAMES];
} waiting_frames;

typedef struct detection_plan {
    cvg_mat converted; /* empty if the colours stay */
    cvg_equalize_plan equalize;
    cvg_scan scan;
    level_plan levels;
    waiting_frames waiting;
} detection_plan;

static const cvg_detector *detector_of(const void *arguments)
{
    return ((const detection_arguments *)arguments)->detector;
}

static cvg_detections *detections_of(const cvg_task *task)
{
    const detection_arguments *const arguments = task->arguments;
    return arguments->detections ? arguments->detections[task->first] : nullptr;
}

static cvg_scan_layout layout_of(const cvg_task *task)
{
    const detection_plan *const plan = task->plan;
    return (cvg_scan_layout){detector_of(task->arguments), &plan->scan.frame, &plan->levels.scales};
}

static cvg_status check(const void *arguments, const cvg_mat *frame)
{
    const cvg_detector *const detector = detector_of(arguments);
    return detector->steps->check_frame(detector->arguments, frame);
}

static cvg_mat mask_shape(const void *arguments, const cvg_mat *frame, int)
{
    const cvg_detector *const detector = detector_of(arguments);
    return detector->steps->mask_shape(detector->arguments, frame);
}

/* Puts the level's features and pixels after `used` bytes, and returns the bytes used then. */
static size_t lay_out_level(const cvg_detector *detector, cvg_scan_level *level, int channels,
                            size_t used)
{
    level->features_offset = used;
    if (detector->steps->feature_bytes)
        used += cvg_align(detector->steps->feature_bytes(detector->arguments, level),
                          CVG_BUFFER_ALIGNMENT);
    return cvg_level_lay_out(&level->image, channels, used);
}

/* The bytes never fall as a frame grows, which is what keeps a smaller frame warm. */
static void group_levels(const cvg_detector *detector, level_plan *plan)
{
    cvg_scales *const scales = &plan->scales;
    size_t room = GROUP_BYTES_A_PIXEL * plan->frame.width * plan->frame.height;
    size_t all = 0;
    size_t used = 0;
    for (int i = 0, first = 0; i < scales->count; i++) {
        const size_t bytes =
            lay_out_level(detector, &scales->levels[i], plan->channels, used) - used;
        all += bytes;
        room = cvg_max_size(room, bytes);
        used += bytes;
        if (used > room || i - first == CVG_LEVELS_A_LAUNCH) {
            plan->ends_group[i - 1] = true;
            used = lay_out_level(detector, &scales->levels[i], plan->channels, 0);
            first = i;
        }
        plan->ends_group[i] = i == scales->count - 1;
    }
    plan->group_bytes = all < room ? all : room;
}

static cvg_status plan_levels(const cvg_task *task, const cvg_mat *frame, level_plan *plan)
{
    const cvg_detector *const detector = detector_of(task->arguments);
    if (!task->is_first_plan && plan->frame.width == frame->cols &&
        plan->frame.height == frame->rows && plan->channels == frame->channels)
        return CVG_OK;
    plan->frame = (cvg_size){frame->cols, frame->rows};
    plan->channels = frame->channels;
    plan->scales.count = 0;
    plan->scales.windows = plan->scales.words = 0;
    CVG_TRY(detector->steps->list_scales(detector->arguments, plan->frame, &plan->scales));
    group_levels(detector, plan);
    return CVG_OK;
}

static cvg_status plan_frame(cvg_task *task, cvg_frame_form form, detection_plan *plan)
{
    cvg_mat frame = *task->inputs;
    frame.parent = (cvg_margins){};
    plan->converted = (cvg_mat){};
    if (form >= CVG_ONLY_GREY
            ? frame.channels > 1
            : form == CVG_GREY_OR_COLOUR && task->on_gpu && !cvg_gpu_can_resize(&frame)) {
        frame.channels = form >= CVG_ONLY_GREY ? 1 : 4;
        frame = plan->converted = cvg_take_scratch_mat(task, &frame);
    }
    plan->scan = (cvg_scan){.frame = frame};
    if (form != CVG_EQUALIZED_GREY)
        return CVG_OK;
    if (!plan->converted.data) /* or it is the library's own, and is equalised in place */
        plan->scan.frame = cvg_take_scratch_mat(task, &frame);
    return cvg_plan_equalize(task, &frame, &plan->scan.frame, &plan->equalize);
}

static void forget_waiting(waiting_frames *waiting)
{
    waiting->joined.pyramids.frame_count = waiting->joined.pyramids.level_count = 0;
}

static bool is_small(const level_plan *plan)
{
    bool in_one_group = true;
    for (int i = 0; i < plan->scales.count - 1; i++)
        in_one_group &= !plan->ends_group[i];
    return in_one_group && cvg_detections_cannot_overflow(&plan->scales);
}

static cvg_status plan_detection(cvg_task *task)
{
    const cvg_detector *const detector = detector_of(task->arguments);
    detection_plan *const plan = task->plan;
    if (task->is_first_plan)
        forget_waiting(&plan->waiting);
    CVG_TRY(plan_frame(task, detector->form, plan));
    CVG_TRY(plan_levels(task, &plan->scan.frame, &plan->levels));
    plan->scan.group = (cvg_level_group){.pixels = cvg_take_scratch(task, plan->levels.group_bytes),
                                         .concurrent_frames = task->concurrent_frames};
    const cvg_scan_layout layout = layout_of(task);
    if (detections_of(task))
        CVG_TRY(cvg_detections_plan(detections_of(task), task, &layout));
    else
        plan->scan.mask = *task->outputs;
    CVG_TRY(
        detector->steps->plan_scan(detector->arguments, task, &plan->levels.scales, &plan->scan));
    task->may_join = task->may_join && is_small(&plan->levels);
    return CVG_OK;
}

static cvg_status reserve_detections(const cvg_task *task)
{
    const cvg_scan_layout layout = layout_of(task);
    return cvg_detections_reserve(detections_of(task), task, &layout);
}

static cvg_status make_levels(const cvg_task *task, const cvg_scan *scan)
{
    cvg_pyramid pyramid;
    pyramid.frame = scan->frame;
    pyramid.pixels = scan->group.pixels;
    pyramid.count = 0;
    for (int i = 0; i < scan->group.count; i++)
        if (scan->group.levels[i].image.offset != CVG_FRAME_ITSELF)
            pyramid.levels[pyramid.count++] = scan->group.levels[i].image;
    return cvg_make_pyramid(task, &pyramid);
}

static cvg_status prepare_frame(const cvg_task *task)
{
    const cvg_detector *const detector = detector_of(task->arguments);
    const detection_plan *const plan = task->plan;
    CVG_TRY(cvg_task_reads(task, detector->model));
    if (plan->converted.data)
        CVG_TRY(cvg_convert_frame(task, task->inputs, &plan->converted));
    return detector->form == CVG_EQUALIZED_GREY ? cvg_equalize(task, &plan->equalize) : CVG_OK;
}

static cvg_status scan_frame(const cvg_task *task)
{
    const cvg_detector *const detector = detector_of(task->arguments);
    detection_plan *const plan = task->plan;
    const cvg_scales *const scales = &plan->levels.scales;
    if (!scales->windows)
        return CVG_OK;
    CVG_TRY(prepare_frame(task));
    for (int last = 0, first = 0; last < scales->count; last++) {
        if (!plan->levels.ends_group[last])
            continue;
        plan->scan.group.levels = scales->levels + first;
        plan->scan.group.count = last + 1 - first;
        CVG_TRY(make_levels(task, &plan->scan));
        CVG_TRY(detector->steps->scan_group(detector->arguments, task, &plan->scan));
        first = last + 1;
    }
    return detector->steps->finish_scan ? detector->steps->finish_scan(task, &plan->scan) : CVG_OK;
}

static cvg_status clear_lists(const cvg_task *task, cvg_hit_list *const *lists, int count)
{
    return cvg_from_cuda(cvg_launch_clear_lists(lists, count, task->cuda), "clearing detections");
}

static cvg_status scan_waiting(const cvg_task *task)
{
    const cvg_detector *const detector = detector_of(task->arguments);
    waiting_frames *const waiting = &((detection_plan *)task->plan)->waiting;
    const cvg_joined_frames *const joined = &waiting->joined;
    CVG_TRY(clear_lists(task, joined->hits, joined->pyramids.frame_count));
    CVG_TRY(cvg_from_cuda(cvg_launch_pyramids(&joined->pyramids, waiting->images, task->cuda),
                          "resizing"));
    CVG_TRY(detector->steps->scan_joined(detector->arguments, task, joined));
    CVG_TRY(cvg_detections_end(waiting->detections, joined->pyramids.frame_count, task));
    forget_waiting(waiting);
    return CVG_OK;
}

static cvg_status join(const cvg_task *task, const cvg_scan_layout *layout)
{
    detection_plan *const plan = task->plan;
    waiting_frames *const waiting = &plan->waiting;
    cvg_pyramids *const pyramids = &waiting->joined.pyramids;
    const int levels = layout->scales->windows ? layout->scales->count : 0;
    if (pyramids->frame_count == CVG_JOINED_FRAMES ||
        pyramids->level_count + levels > CVG_JOINED_LEVELS)
        CVG_TRY(scan_waiting(task));
    const int frame = pyramids->frame_count++;
    pyramids->frames[frame] = plan->scan.frame;
    pyramids->pixels[frame] = plan->scan.group.pixels;
    waiting->joined.scratch[frame] = plan->scan.scratch;
    waiting->detections[frame] = detections_of(task);
    for (int i = 0; i < levels; i++, pyramids->level_count++) {
        pyramids->frame_of[pyramids->level_count] = (uint8_t)frame;
        waiting->joined.levels[pyramids->level_count] = layout->scales->levels[i];
        waiting->images[pyramids->level_count] = layout->scales->levels[i].image;
    }
    CVG_TRY(cvg_detections_begin(detections_of(task), task, layout, &waiting->joined.hits[frame]));
    return levels ? prepare_frame(task) : CVG_OK;
}

static cvg_status scan_into_list(const cvg_task *task, const cvg_scan_layout *layout)
{
    detection_plan *const plan = task->plan;
    CVG_TRY(cvg_detections_begin(detections_of(task), task, layout, &plan->scan.hits));
    if (task->on_gpu)
        CVG_TRY(clear_lists(task, &plan->scan.hits, 1));
    return scan_frame(task);
}

static cvg_status run_into_detections(const cvg_task *task)
{
    const detection_plan *const plan = task->plan;
    cvg_detections *const detections = detections_of(task);
    const cvg_scan_layout layout = layout_of(task);
    if (task->is_joined)
        return join(task, &layout);
    CVG_TRY(scan_into_list(task, &layout));
    if (task->on_gpu) {
        CVG_TRY(cvg_detections_keep_frame(detections, task, &layout));
    } else if (cvg_detections_ask_for_room(detections, plan->scan.hits)) {
        CVG_TRY(cvg_detections_reserve(detections, task, &layout));
        CVG_TRY(scan_into_list(task, &layout));
    }
    return cvg_detections_end(&detections, 1, task);
}

static cvg_status run_into_mask(const cvg_task *task)
{
    const cvg_mat *const mask = task->outputs;
    if (task->on_gpu)
        CVG_TRY(cvg_from_cuda(cvg_cuda_zero_mat(mask, task->cuda), "clearing the mask"));
    for (int y = 0; y < mask->rows && !task->on_gpu; y++)
        memset(cvg_mat_at(mask, 0, y), 0, mask->cols);
    return scan_frame(task);
}

cvg_status cvg_detect(const cvg_detector *detector, const cvg_mat *frames,
                      cvg_detections *const *detections, int count, cvg_stream *stream)
{
    const cvg_operation operation = {.input_name = detector->frame_name,
                                     .plan_bytes = sizeof(detection_plan),
                                     .check = check,
                                     .plan = plan_detection,
                                     .reserve = reserve_detections,
                                     .run = run_into_detections,
                                     .run_joined =
                                         detector->steps->scan_joined ? scan_waiting : nullptr};
    CVG_TRY(cvg_detections_check_list(detections, count));
    const detection_arguments arguments = {detector, detections};
    return cvg_run(&(cvg_request){&operation, &arguments, detector->device, count, .inputs_each = 1,
                                  .inputs = frames},
                   stream);
}

cvg_status cvg_detect_mask(const cvg_detector *detector, const cvg_mat *frame, cvg_mat *mask,
                           cvg_stream *stream)
{
    const cvg_operation operation = {.input_name = detector->frame_name,
                                     .output_name = "mask",
                                     .plan_bytes = sizeof(detection_plan),
                                     .check = check,
                                     .output_shape = mask_shape,
                                     .plan = plan_detection,
                                     .run = run_into_mask};
    const detection_arguments arguments = {detector, nullptr};
    return cvg_run(&(cvg_request){&operation, &arguments, detector->device, .count = 1,
                                  .inputs_each = 1, .outputs_each = 1, .inputs = frame,
                                  .outputs = mask},
                   stream);
}
