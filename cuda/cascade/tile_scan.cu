/* The cascade scan. A thread block takes one tile of one level, and the time goes into reading the
 * tile from shared memory, so the work is laid out to avoid bank conflicts.
 *
 * While many windows are alive, lane b takes only those that start in bank b, and each bank has its
 * own list of them. All lanes then read the same corner of the same node without a conflict. Once
 * few are left, a warp takes one window and spreads a stage's trees over its lanes.
 *
 * The instruction cache is a limit too, so loops outside the voting stay rolled. */
#include "cascade/marks.cuh"
#include "cascade/tile.cuh"
#include "cascade/votes.cuh"
#include "detect/level_grid.cuh"
#include "image/joined_grid.cuh"

enum {
    WARPS = 8,
    THREADS = WARPS * WARP,
    FIRST_GROUP = 4,  /* windows that a thread takes through stage 0 together */
    MOST_SLOTS = 8,   /* of the lists, for one warp */
    SPARSE_LANES = 12 /* with fewer lanes busy on average, a warp a window wins */
};

/* Windows that a thread takes through a later stage together. Each count up to this has its own
 * code, and the longer tests of the other forms would overflow the instruction cache. */
template <cvg_cascade_form FORM>
constexpr int MOST_GROUP = FORM == CVG_INTEGER_STUMPS ? 8 : 4;

/* What a thread block scans: the tile of that index in a level. */
struct tile_job {
    cvg_scan_level level;
    int index;
    cvg_mat image;
    cvg_scan_output out;
};

struct frame_scan : cvg_tile_scan {
    level_grid grid;

    __device__ __forceinline__ tile_job find_job() const
    {
        int index;
        const cvg_scan_level level = grid.find_item(index);
        return {level, index, cvg_level_image(&level.image, &grey, grid.pixels), out};
    }
};

struct joined_scan {
    cvg_program programs[2];
    joined_grid<cvg_scan_level> grid;
    cvg_hit_list *hits[CVG_JOINED_FRAMES];
    uint32_t *marks[CVG_JOINED_FRAMES];

    __device__ __forceinline__ tile_job find_job() const
    {
        int frame, index;
        const cvg_scan_level level = grid.find_level(frame, index);
        const cvg_pyramids &all = grid.pyramids;
        return {level,
                index,
                cvg_level_image(&level.image, &all.frames[frame], all.pixels[frame]),
                {{}, hits[frame], marks[frame]}};
    }
};

struct __align__(8) listed_window {
    uint32_t offset; /* in the tile */
    float norm;
};

/* Stage s reads its lists' lengths from counts[s % 3]. */
struct tile_state {
    int counts[3][WARP];
    int next_window;
};

struct tile_view {
    const cvg_scan_output &out;
    const cvg_program &program;
    const cvg_scan_level &level;
    int segment, first_row;
    const uint32_t *tile;
    listed_window (*lists)[WARP]; /* [slot in the list][bank] */
    int32_t (*votes)[WARP];       /* the same, over the squares that only stage 0 needs */
    tile_state &state;

    /* The window has passed the stage. */
    __device__ __forceinline__ void pass_on(listed_window window, int stage, int32_t sum) const
    {
        const int bank = window.offset % WARP;
        if (stage + 1 < program.stage_count) {
            lists[atomicAdd(&state.counts[(stage + 1) % 3][bank], 1)][bank] = window;
            return;
        }
        const int stride = program.tile.step * program.tile.pitch;
        cvg_report_window(&out, &level, segment * CVG_TILE_COLS + window.offset % stride,
                          first_row + window.offset / stride,
                          cvg_stage_score(&program.stages[stage], sum));
    }
};

template <cvg_cascade_form FORM>
static __device__ __forceinline__ void run_first_stage(const tile_view &view, int top, int rows)
{
    const cvg_program &program = view.program;
    const int lane = threadIdx.x % WARP;
    const bool exists = view.segment * CVG_TILE_COLS + lane < view.level.cols;
    window_group<FIRST_GROUP> group = {};
    bool any = false;
#pragma unroll
    for (int i = 0; i < FIRST_GROUP; i++) {
        const int row = min(top + i, rows - 1);
        group.windows[i] = cvg_tile_window(&program.tile, view.tile, lane, row);
        if (exists && top + i < rows)
            group.norms[i] = cvg_window_norm(&program, view.tile, lane, row);
        any |= group.norms[i] > 0;
    }
    if (__any_sync(ALL_LANES, any))
        vote<FORM>(program, 0, program.stages->root_count, 1, group);
#pragma unroll 1
    for (int row = top; row < min(top + FIRST_GROUP, rows); row++, group.drop_first()) {
        const uint32_t *const window = group.windows[0];
        const float norm = group.norms[0];
        const bool passes = norm > 0 && cvg_stage_passes(&program, FORM, program.stages,
                                                         group.votes[0], window, norm);
        const uint32_t marks =
            view.out.mask.data ? 0 : __ballot_sync(ALL_LANES, norm > 0 && !passes);
        const int run = run_before(marks, lane);
        store_marks(view.out, view.level, view.first_row + row, view.segment, marks);
        if (passes && (run % 2 == 0 || run == lane))
            view.pass_on({(uint32_t)(window - view.tile), norm}, 0, group.votes[0]);
    }
}

/* Every stride-th tree, for slots `first` to first + COUNT - 1 of the lists. */
template <cvg_cascade_form FORM, int COUNT>
static __device__ __forceinline__ void vote_listed(const tile_view &view, int first, int count,
                                                   int length, int root, int end, int stride)
{
    if constexpr (COUNT > 1) {
        if (count < COUNT)
            return vote_listed<FORM, COUNT - 1>(view, first, count, length, root, end, stride);
    }
    const int lane = threadIdx.x % WARP;
    window_group<COUNT> group = {};
#pragma unroll
    for (int i = 0; i < COUNT; i++) {
        /* A lane past its list's end reads its own bank, where it is in nobody's way. */
        const listed_window window =
            first + i < length ? view.lists[first + i][lane] : listed_window{(uint32_t)lane, 0};
        group.windows[i] = view.tile + window.offset;
        group.norms[i] = window.norm;
    }
    vote<FORM>(view.program, root, end, stride, group);
#pragma unroll
    for (int i = 0; i < COUNT; i++)
        atomicAdd(&view.votes[first + i][lane], group.votes[i]);
}

/* One stage for all of a tile's windows. `depth` is the longest list's length. The slots are cut
 * into as few groups as fit a thread, and the warps of a group share out the trees. */
template <cvg_cascade_form FORM>
static __device__ __forceinline__ void run_dense_stage(const tile_view &view, int warp,
                                                       int stage_index, int length, int depth)
{
    const int lane = threadIdx.x % WARP;
    const cvg_compiled_stage &stage = view.program.stages[stage_index];
    const int halvings = 32 - __clz((depth - 1) / MOST_SLOTS);
    const int slices = WARPS >> halvings;
    const int group = warp & ((1 << halvings) - 1);
    const int end = depth * (group + 1) >> halvings;
    int first = depth * group >> halvings;
#pragma unroll 1
    do
        vote_listed<FORM, MOST_GROUP<FORM>>(view, first, end - first, length,
                                            stage.first_root + (warp >> halvings),
                                            stage.first_root + stage.root_count, slices);
    while (MOST_GROUP<FORM> < MOST_SLOTS && (first += MOST_GROUP<FORM>) < end);
    if (warp == WARPS - 1)
        view.state.counts[(stage_index + 2) % 3][lane] = 0;
    __syncthreads();

    /* The lists are rewritten in place, so each round reads before any warp writes. */
    for (int slot = warp; slot - warp < depth; slot += WARPS) {
        listed_window window; /* with an initial value, ptxas 13.0 makes stage 0 slower */
        if (slot < length)
            window = view.lists[slot][lane];
        __syncthreads();
        if (slot >= depth)
            break;
        const int32_t votes = view.votes[slot][lane];
        view.votes[slot][lane] = 0;
        if (slot < length && cvg_stage_passes(&view.program, FORM, &stage, votes,
                                              view.tile + window.offset, window.norm))
            view.pass_on(window, stage_index, votes);
    }
}

/* All remaining stages for one window, by one warp. */
template <cvg_cascade_form FORM>
static __device__ __forceinline__ void finish_window(const tile_view &view, int stage_index,
                                                     listed_window window)
{
    const int lane = threadIdx.x % WARP;
    const cvg_program &program = view.program;
    const uint32_t offset = __shfl_sync(ALL_LANES, window.offset, 0); /* known to be uniform */
    window_group<1> group = {{view.tile + offset}, {window.norm}, {}};
    int32_t votes = 0;
    for (; stage_index < program.stage_count; stage_index++) {
        const cvg_compiled_stage &stage = program.stages[stage_index];
        group.votes[0] = 0;
        vote<FORM>(program, stage.first_root + lane, stage.first_root + stage.root_count, WARP,
                   group);
        votes = warp_sum(group.votes[0]);
        if (!cvg_stage_passes(&program, FORM, &stage, votes, group.windows[0], window.norm))
            return;
    }
    if (lane == 0)
        view.pass_on(window, program.stage_count - 1, votes);
}

/* Warps take the windows one at a time, because some take a hundred times longer than others. */
template <cvg_cascade_form FORM>
static __device__ __forceinline__ void run_sparse_stages(const tile_view &view, int stage_index,
                                                         int length, int total)
{
    const int lane = threadIdx.x % WARP;
    int through_bank = length;
    for (int distance = 1; distance < WARP; distance *= 2) {
        const int before = __shfl_up_sync(ALL_LANES, through_bank, distance);
        through_bank += lane >= distance ? before : 0;
    }
    for (int window = threadIdx.x / WARP; window < total;) {
        const int bank = __ffs(__ballot_sync(ALL_LANES, through_bank > window)) - 1;
        finish_window<FORM>(
            view, stage_index,
            view.lists[__shfl_sync(ALL_LANES, through_bank, bank) - 1 - window][bank]);
        if (lane == 0)
            window = atomicAdd(&view.state.next_window, 1);
        window = __shfl_sync(ALL_LANES, window, 0);
    }
}

template <cvg_cascade_form FORM, typename Plan>
static __global__
__launch_bounds__(THREADS,
                  blocks_an_sm(4, FORM == CVG_HAAR_TREES ? 3 : 4)) void scan_tiles(const Plan plan)
{
    extern __shared__ __align__(128) uint32_t tile[];
    __shared__ tile_state state;
    const auto [level, index, image, out] = plan.find_job();
    const cvg_program program = plan.programs[level.step - 1];
    const cvg_tile_shape &shape = program.tile;
    const int across = cvg_ceil_div(level.cols, CVG_TILE_COLS);
    const int segment = index % across;
    const int first_row = index / across * shape.window_rows;
    const int rows = min(shape.window_rows, level.rows - first_row);
    const int x = segment * CVG_TILE_COLS * level.step;
    const int lane = threadIdx.x % WARP;
    const int warp = __shfl_sync(ALL_LANES, threadIdx.x / WARP, 0); /* known to be uniform */
    if (warp < 3)
        state.counts[warp][lane] = 0;
    if (threadIdx.x == 0)
        state.next_window = WARPS;

    await_earlier_work();
    build_tile(program, (const uint8_t *)image.data + first_row * level.step * image.step + x,
               image.step, min(shape.cols - 1, level.image.width - x), rows, tile);
    const tile_view view = {out,
                            program,
                            level,
                            segment,
                            first_row,
                            tile,
                            (listed_window(*)[WARP])(tile + cvg_tile_plane_words(&shape)),
                            (int32_t (*)[WARP])(tile + shape.squares_row * shape.pitch),
                            state};
#pragma unroll 1
    for (int top = warp * FIRST_GROUP; top < rows; top += WARPS * FIRST_GROUP)
        run_first_stage<FORM>(view, top, rows);
    __syncthreads();
    for (int slot = warp; slot < rows; slot += WARPS)
        view.votes[slot][lane] = 0;

    for (int stage = 1; stage < program.stage_count; stage++) {
        __syncthreads();
        const int length = state.counts[stage % 3][lane];
        const int total = warp_sum(length);
        const int depth = warp_max(length);
        /* A stage with few trees would leave most lanes of a warp idle too. */
        const int trees = program.stages[stage].root_count;
        if (total * max(trees, WARP) <= SPARSE_LANES * depth * trees) {
            run_sparse_stages<FORM>(view, stage, length, total);
            return;
        }
        run_dense_stage<FORM>(view, warp, stage, length, depth);
    }
}

template <typename Plan>
static int launch_scan(Plan &plan, int concurrent_frames, void *stream)
{
    static void (*const kernels[])(Plan) = {
        scan_tiles<CVG_INTEGER_STUMPS, Plan>, scan_tiles<CVG_LBP_STUMPS, Plan>,
        scan_tiles<CVG_HAAR_TREES, Plan>, scan_tiles<CVG_LBP_TREES, Plan>};
    const size_t bytes =
        max(cvg_tile_bytes(&plan.programs[0].tile), cvg_tile_bytes(&plan.programs[1].tile));
    const auto blocks_of_level = [&](const cvg_scan_level &level) {
        return (size_t)cvg_ceil_div(level.cols, CVG_TILE_COLS) *
               cvg_ceil_div(level.rows, plan.programs[level.step - 1].tile.window_rows);
    };
    /* A tile may be scanned with fewer rows than it has room for, which suits a small frame. */
    size_t blocks = plan.grid.share_out(blocks_of_level);
    for (int rows = 32; rows >= 16 && blocks * concurrent_frames < 8U * multiprocessor_count();
         rows /= 2) {
        for (cvg_program &program : plan.programs)
            program.tile.window_rows = cvg_min(program.tile.window_rows, rows);
        blocks = plan.grid.share_out(blocks_of_level);
    }
    return launch(kernels[plan.programs->form], blocks, THREADS, bytes, plan, stream);
}

int cvg_launch_tile_scan(const cvg_tile_scan *scan, const cvg_level_group *group, void *stream)
{
    frame_scan plan = {*scan, {*group, LAST_TO_FIRST}};
    return launch_scan(plan, group->concurrent_frames, stream);
}

int cvg_launch_joined_tile_scan(const cvg_program programs[2], const cvg_joined_frames *frames,
                                void *stream)
{
    joined_scan plan;
    memcpy(plan.programs, programs, sizeof plan.programs);
    plan.grid.fill(frames->pyramids, frames->levels);
    for (int i = 0; i < frames->pyramids.frame_count; i++) {
        plan.hits[i] = frames->hits[i];
        plan.marks[i] = (uint32_t *)frames->scratch[i];
    }
    return launch_scan(plan, 1, stream);
}
