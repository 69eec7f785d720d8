/* The ways to run morphology. All but the first walk the same passes: a filter has one or two
 * stages, a stage repeats its window, and a full box may be split into its column and its row. */
#include "core/mat.h"
#include "core/status.h"
#include "filter/handle.h"
#include "opencv/rank.h"

/* Beyond this, imgproc would be given a large matrix of ones. */
constexpr int MOST_CPU_CELLS = 1 << 12;

typedef enum way { BY_RECTANGLES, BY_CHORDS, BY_IMGPROC } way;

typedef struct pass_walk {
    const cvg_filter_plan *plan;
    const cvg_rank_filter *rank;
    way how;
    void *stream;
    /* A single frame's scratch: the first stage's result, a repeat's, and a column's. */
    cvg_mat held, spare, columns;
    size_t scratch_bytes;
} pass_walk;

static const cvg_rank_filter *rank_of(const void *plan)
{
    return &((const cvg_filter_plan *)plan)->filter->rank;
}

static bool fits(const cvg_filter_plan *plan, cvg_footprint box, const cvg_pass_pair *pair)
{
    return cvg_rectangle_fits(box, plan->frames->src.depth, plan->frames->src.channels, pair);
}

static bool is_split(const pass_walk *walk, const cvg_window *window)
{
    const cvg_footprint box = window->box;
    if (window->cells || box.width == 1 || box.height == 1)
        return false;
    if (walk->how == BY_IMGPROC)
        return box.width * box.height > MOST_CPU_CELLS;
    return walk->how == BY_CHORDS || !fits(walk->plan, box, nullptr);
}

static cvg_mat take_frame(pass_walk *walk, const cvg_mat *shape)
{
    char *const scratch = walk->plan->scratch;
    const cvg_mat mat = cvg_mat_laid_out(shape, scratch ? scratch + walk->scratch_bytes : nullptr);
    walk->scratch_bytes += cvg_mat_laid_out_bytes(shape);
    return mat;
}

/* With the columns of its parent that a row's pass reads. */
static cvg_mat widened(const pass_walk *walk, const cvg_mat *src)
{
    return cvg_mat_surroundings(src, (cvg_size){cvg_filter_reach(walk->plan->filter).width, 0});
}

static pass_walk start_walk(const cvg_filter_plan *plan, way how, void *stream)
{
    pass_walk walk = {plan, rank_of(plan), how, .stream = stream};
    const cvg_window *const window = walk.rank->windows; /* a second has its size and repeats */
    const cvg_mat *const src = &plan->frames->src;
    const cvg_mat wide = widened(&walk, src);
    if (walk.rank->stage_count > 1)
        walk.held = take_frame(&walk, src);
    if (window->repeats > 1)
        walk.spare = take_frame(&walk, src);
    if (is_split(&walk, window))
        walk.columns = take_frame(&walk, &wide);
    return walk;
}

/* These return a cudaError_t, or on the CPU a status. */

static int run_pass(const pass_walk *walk, const cvg_rank_pass *pass, const cvg_window *window,
                    cvg_frame_pairs frames)
{
    if (walk->how == BY_RECTANGLES)
        return cvg_launch_rectangle(pass, nullptr, frames, walk->stream);
    if (walk->how == BY_CHORDS)
        return cvg_launch_chords(pass, &window->chords[!window->cells && pass->box.width > 1],
                                 frames, walk->stream);
    const cvg_frame_pair frame = {
        cvg_mat_surroundings(&frames.items->src, cvg_filter_reach(walk->plan->filter)),
        frames.items->dst};
    const cvg_mat *const src = &frames.items->src;
    const cvg_point origin = {src->parent.left - frame.src.parent.left,
                              src->parent.top - frame.src.parent.top};
    const cvg_status status = cvg_opencv_extreme(pass, window->cells, &frame, origin);
    return (int)(status == CVG_OK ? cvg_opencv_keep_channels(pass, frames.items) : status);
}

static int run_window(const pass_walk *walk, cvg_rank_pass pass, const cvg_window *window,
                      cvg_frame_pair frame)
{
    if (is_split(walk, window)) {
        const cvg_mat wide = widened(walk, &frame.src);
        const cvg_frame_pair down = {wide, cvg_mat_laid_out(&wide, walk->columns.data)};
        const cvg_rank_pass column = {.constant = pass.constant,
                                      .box = cvg_factor_of_box(window->box, false),
                                      .border = pass.border,
                                      .dilates = pass.dilates};
        const int error = run_pass(walk, &column, window, (cvg_frame_pairs){&down, 1});
        if (error)
            return error;
        frame.src = cvg_mat_area(&down.dst, (cvg_rect){frame.src.parent.left - wide.parent.left, 0,
                                                       frame.src.cols, frame.src.rows});
        pass.box = cvg_factor_of_box(window->box, true);
    }
    return run_pass(walk, &pass, window, (cvg_frame_pairs){&frame, 1});
}

static cvg_rank_pass pass_of(const cvg_rank_filter *rank, const cvg_stage *stage, bool is_last)
{
    cvg_rank_pass pass =
        is_last ? rank->last_pass : (cvg_rank_pass){.border = rank->last_pass.border};
    pass.constant = stage->constant;
    pass.box = rank->windows[stage->window].box;
    pass.dilates = stage->dilates;
    return pass;
}

/* Repeats go to and fro between the target and the spare frame, and end in the target. */
static int run_stage(const pass_walk *walk, int index, cvg_mat src, cvg_mat target)
{
    const cvg_rank_filter *const rank = walk->rank;
    const cvg_stage *const stage = &rank->stages[index];
    const cvg_window *const window = &rank->windows[stage->window];
    target.parent = (cvg_margins){};
    if (stage->isolated)
        src.parent = (cvg_margins){};
    int error = 0;
    for (int left = window->repeats; left && !error; left--) {
        cvg_rank_pass pass = pass_of(rank, stage, left == 1 && index == rank->stage_count - 1);
        pass.original = walk->plan->frames->src;
        pass.other = rank->in_turn ? pass.original : walk->held;
        const cvg_mat dst = left % 2 ? target : walk->spare;
        error = run_window(walk, pass, window, (cvg_frame_pair){src, dst});
        src = dst;
    }
    return error;
}

static int run_stages(const cvg_filter_plan *plan, way how, void *stream)
{
    const pass_walk walk = start_walk(plan, how, stream);
    const cvg_rank_filter *const rank = walk.rank;
    const cvg_frame_pair *const frame = plan->frames;
    if (plan->count > 1) { /* frames share a task only if they need no scratch */
        const cvg_rank_pass pass = pass_of(rank, rank->stages, true);
        return run_pass(&walk, &pass, rank->windows, cvg_frames_of(plan));
    }
    const int error =
        run_stage(&walk, 0, frame->src, rank->stage_count > 1 ? walk.held : frame->dst);
    if (error || rank->stage_count == 1)
        return error;
    return run_stage(&walk, 1, rank->in_turn ? walk.held : frame->src, frame->dst);
}

static cvg_pass_pair pair_of(const cvg_rank_filter *rank)
{
    return (cvg_pass_pair){rank->stages[1].constant, rank->in_turn};
}

/* The first round also makes the second's margin, which grows with the box. */
static bool is_small_pair(const void *plan)
{
    const cvg_rank_filter *const rank = rank_of(plan);
    const cvg_footprint box = rank->windows->box;
    const cvg_pass_pair pair = pair_of(rank);
    return rank->stage_count == 2 && !rank->windows->cells &&
           cvg_max(box.width, box.height) <= 15 &&
           (!rank->in_turn || rank->last_pass.border == CVG_BORDER_CONSTANT) &&
           fits(plan, box, &pair);
}

static int launch_pair(const void *given, void *stream)
{
    const cvg_filter_plan *const plan = given;
    const cvg_rank_filter *const rank = rank_of(plan);
    const cvg_pass_pair pair = pair_of(rank);
    cvg_rank_pass pass = pass_of(rank, rank->stages, true);
    if (!rank->in_turn)
        pass.combination = CVG_RESULT_ALONE;
    return cvg_launch_rectangle(&pass, &pair, cvg_frames_of(plan), stream);
}

static bool is_rectangle(const void *plan)
{
    const cvg_window *const window = rank_of(plan)->windows;
    return !window->cells && fits(plan, cvg_factor_of_box(window->box, false), nullptr) &&
           fits(plan, cvg_factor_of_box(window->box, true), nullptr);
}

static int launch_rectangles(const void *plan, void *stream)
{
    return run_stages(plan, BY_RECTANGLES, stream);
}

static size_t bytes_for_rectangles(const void *plan)
{
    return start_walk(plan, BY_RECTANGLES, nullptr).scratch_bytes;
}

static int launch_chords(const void *plan, void *stream)
{
    return run_stages(plan, BY_CHORDS, stream);
}

static size_t bytes_for_chords(const void *plan)
{
    return start_walk(plan, BY_CHORDS, nullptr).scratch_bytes;
}

static cvg_status run_with_imgproc(const void *plan)
{
    return cvg_from_opencv((cvg_status)run_stages(plan, BY_IMGPROC, nullptr), "filtering");
}

static size_t bytes_for_imgproc(const void *plan)
{
    return start_walk(plan, BY_IMGPROC, nullptr).scratch_bytes;
}

const cvg_engine cvg_morphology_engines[] = {
    {"rectangle-pairs", is_small_pair, .on_gpu = launch_pair},
    {"rectangles", is_rectangle, launch_rectangles, .scratch_bytes = bytes_for_rectangles},
    {"chords", .on_gpu = launch_chords, .scratch_bytes = bytes_for_chords},
    {"opencv", .on_cpu = run_with_imgproc, .scratch_bytes = bytes_for_imgproc},
    {}};
