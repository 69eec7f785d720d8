/* The cascade scan. A thread block takes one tile of one level, and the time goes into reading the
 * tile from shared memory, so the work is laid out to avoid bank conflicts.
 *
 * While many windows are alive, lane b takes only those that start in bank b: one in each row of
 * the tile. All lanes then read the same corner of the same node without a conflict. Once few are
 * left, a warp takes one window and spreads a stage's trees over its lanes.
 *
 * OpenCV steps over the window after one that fails stage 0, so a window is visited if the run of
 * such failures before it has even length. A run can begin in another tile. Windows for which it
 * does are kept, and a last kernel checks the hits against the whole level's marks. */
#include "cascade/tile.cuh"
#include "detect/level_grid.cuh"

enum {
    WARPS = 8,
    THREADS = WARPS * WARP,
    GROUP = CVG_TILE_MAX_ROWS / WARPS, /* windows that a thread takes through a node together */
    SPARSE_LANES = 7                   /* with fewer lanes busy on average, a warp a window wins */
};

struct scan_grid {
    cvg_scan_plan plan;
    level_grid<CVG_LEVELS_PER_BATCH> grid;
};

struct tile_state {
    float norms[CVG_TILE_MAX_ROWS][WARP]; /* [row][bank] */
    int32_t votes[WARPS][GROUP][WARP];
    uint32_t alive[WARP]; /* for each bank, a bit a row */
    int next_window;
};

struct tile_view {
    const cvg_program &program;
    const uint32_t *tile;
    tile_state &state;
    cvg_hit_list *hits;
    uint32_t first_word, words_per_row;

    __device__ int column(int row, int bank) const
    {
        return (bank - row * program.tile.step * program.tile.pitch) & (WARP - 1);
    }

    __device__ const uint32_t *window(int row, int bank) const
    {
        return cvg_tile_window(&program.tile, tile, column(row, bank), row);
    }

    __device__ void report(int row, int bank, const cvg_compiled_stage &stage, int32_t votes) const
    {
        const cvg_hit hit = {32 * (first_word + row * words_per_row) + column(row, bank),
                             cvg_stage_score(&stage, votes)};
        cvg_add_hit(hits, hit);
    }
};

struct window_group {
    const uint32_t *windows[GROUP];
    float norms[GROUP];
    int32_t votes[GROUP];
};

/* Adds the votes of every stride-th tree to the first COUNT windows. */
template <bool TREES, int COUNT>
static __device__ __forceinline__ void vote(const cvg_program &program, int root, int end,
                                            int stride, window_group &group)
{
    for (; root < end; root += stride) {
        if (TREES) {
#pragma unroll
            for (int i = 0; i < COUNT; i++)
                group.votes[i] +=
                    cvg_walk_tree(&program, root, group.windows[i], group.norms[i], false).votes;
            continue;
        }
        const cvg_compiled_node node = program.nodes[root];
        float values[COUNT];
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            values[i] = cvg_two_rects_value(&node, group.windows[i]);
        if (node.vote & 1) {
            const cvg_third_rect third = program.thirds[root];
#pragma unroll
            for (int i = 0; i < COUNT; i++)
                values[i] += cvg_rect_value(group.windows[i], third.corners, third.weight);
        }
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            if (cvg_value_goes_left(&node, values[i], group.norms[i]))
                group.votes[i] += node.vote;
    }
}

/* The length of the run of set bits just below `bit`. */
static __device__ __forceinline__ int run_before(uint32_t marks, int bit)
{
    return __clz(~__funnelshift_rc(0, marks, bit));
}

template <bool TREES>
static __device__ __forceinline__ void run_first_stage(const tile_view &view, int cols, int rows,
                                                       bool leftmost, uint32_t *all_marks)
{
    const int lane = threadIdx.x % WARP;
    const int first_row = threadIdx.x / WARP * GROUP;
    const cvg_program &program = view.program;
    const cvg_compiled_stage stage = program.stages[0];
    window_group group = {};
    bool any = false;
#pragma unroll
    for (int i = 0; i < GROUP; i++) {
        const int row = min(first_row + i, rows - 1);
        const int col = view.column(row, lane);
        group.windows[i] = view.window(row, lane);
        if (first_row + i < rows && col < cols)
            group.norms[i] = cvg_window_norm(&program, view.tile, col, row);
        view.state.norms[first_row + i][lane] = group.norms[i];
        any |= group.norms[i] > 0;
    }
    if (__any_sync(ALL_LANES, any))
        vote<TREES, GROUP>(program, 0, stage.root_count, 1, group);

    uint32_t alive = 0;
#pragma unroll
    for (int i = 0, row = first_row; i < GROUP; i++, row++) {
        const bool lively = group.norms[i] > 0;
        const bool passes = lively && cvg_stage_passes(&program, &stage, group.votes[i],
                                                       group.windows[i], group.norms[i]);
        const uint32_t by_bank = __ballot_sync(ALL_LANES, lively && !passes);
        const uint32_t marks = __funnelshift_l(by_bank, by_bank, view.column(row, 0));
        const int col = view.column(row, lane);
        const int run = run_before(marks, col);
        if (passes && (run % 2 == 0 || run == col)) {
            alive |= 1U << row;
            if (program.stage_count == 1)
                view.report(row, lane, stage, group.votes[i]);
        }
        /* The spare word before a row ends every run. */
        if (row < rows && lane <= leftmost)
            all_marks[view.first_word + row * view.words_per_row - lane] = lane ? 0 : marks;
    }
    if (alive)
        atomicOr(&view.state.alive[lane], alive);
}

/* One stage for all of a tile's windows. `depth` is the most that any bank holds. Warps share out
 * the groups of windows first, and spare warps share a group's trees. */
template <bool TREES>
static __device__ __forceinline__ void run_dense_stage(const tile_view &view, int stage_index,
                                                       uint32_t alive, int depth)
{
    const int lane = threadIdx.x % WARP;
    const int warp = threadIdx.x / WARP;
    const cvg_program &program = view.program;
    const cvg_compiled_stage stage = program.stages[stage_index];
    const int groups = cvg_ceil_div(depth, GROUP);
    const int slices = WARPS / groups;
    const int slice = warp / groups;
    const int skipped = warp % groups * GROUP;

    for (int i = 0; i < skipped; i++)
        alive &= alive - 1;
    window_group group = {};
    int rows[GROUP];
#pragma unroll
    for (int i = 0; i < GROUP; i++, alive &= alive - 1) {
        rows[i] = __ffs(alive) - 1;
        group.windows[i] = view.window(max(rows[i], 0), lane);
        group.norms[i] = view.state.norms[max(rows[i], 0)][lane];
    }
    if (slice < slices) {
        const int first = stage.first_root + slice;
        const int end = stage.first_root + stage.root_count;
        const int count = depth - skipped;
        if (count >= 4)
            vote<TREES, 4>(program, first, end, slices, group);
        else if (count == 3)
            vote<TREES, 3>(program, first, end, slices, group);
        else if (count == 2)
            vote<TREES, 2>(program, first, end, slices, group);
        else
            vote<TREES, 1>(program, first, end, slices, group);
#pragma unroll
        for (int i = 0; i < GROUP; i++)
            view.state.votes[warp][i][lane] = group.votes[i];
    }
    __syncthreads();
    if (slice)
        return;

    uint32_t failed = 0;
#pragma unroll
    for (int i = 0; i < GROUP; i++) {
        if (rows[i] < 0)
            break;
        for (int other = 1; other < slices; other++)
            group.votes[i] += view.state.votes[warp + other * groups][i][lane];
        if (!cvg_stage_passes(&program, &stage, group.votes[i], group.windows[i], group.norms[i]))
            failed |= 1U << rows[i];
        else if (stage_index == program.stage_count - 1)
            view.report(rows[i], lane, stage, group.votes[i]);
    }
    if (failed)
        atomicAnd(&view.state.alive[lane], ~failed);
}

/* All remaining stages for one window, by one warp. */
template <bool TREES>
static __device__ __forceinline__ void finish_window(const tile_view &view, int stage_index,
                                                     int row, int bank)
{
    const int lane = threadIdx.x % WARP;
    const cvg_program &program = view.program;
    window_group group;
    group.windows[0] = view.window(row, bank);
    group.norms[0] = view.state.norms[row][bank];
    for (;; stage_index++) {
        const cvg_compiled_stage &stage = program.stages[stage_index];
        group.votes[0] = 0;
        vote<TREES, 1>(program, stage.first_root + lane, stage.first_root + stage.root_count, WARP,
                       group);
        const int32_t votes = warp_sum(group.votes[0]);
        if (!cvg_stage_passes(&program, &stage, votes, group.windows[0], group.norms[0]))
            return;
        if (stage_index == program.stage_count - 1) {
            if (lane == 0)
                view.report(row, bank, stage, votes);
            return;
        }
    }
}

/* Warps take the windows one at a time, because some take a hundred times longer than others. */
template <bool TREES>
static __device__ __forceinline__ void run_sparse_stages(const tile_view &view, int stage_index,
                                                         uint32_t alive, int total)
{
    const int lane = threadIdx.x % WARP;
    int through_bank = __popc(alive);
    for (int distance = 1; distance < WARP; distance *= 2) {
        const int before = __shfl_up_sync(ALL_LANES, through_bank, distance);
        through_bank += lane >= distance ? before : 0;
    }
    for (int window = threadIdx.x / WARP; window < total;) {
        const int bank = __ffs(__ballot_sync(ALL_LANES, through_bank > window)) - 1;
        uint32_t rows = __shfl_sync(ALL_LANES, alive, bank);
        for (int i = __shfl_sync(ALL_LANES, through_bank, bank) - 1; i > window; i--)
            rows &= rows - 1;
        finish_window<TREES>(view, stage_index, __ffs(rows) - 1, bank);
        if (lane == 0)
            window = atomicAdd(&view.state.next_window, 1);
        window = __shfl_sync(ALL_LANES, window, 0);
    }
}

template <bool TREES>
static __global__ __launch_bounds__(THREADS, 4) void scan_tiles(const scan_grid scan)
{
    extern __shared__ __align__(128) uint32_t tile[];
    __shared__ tile_state state;
    int index;
    const cvg_level level = find_level(scan.grid, index);
    const cvg_program program = scan.plan.programs[level.step - 1];
    const int across = cvg_ceil_div(level.cols, CVG_TILE_COLS);
    const int segment = index % across;
    const int first_row = index / across * program.tile.window_rows;
    const int rows = min(program.tile.window_rows, level.rows - first_row);
    const int x = segment * CVG_TILE_COLS * level.step;
    const cvg_mat image = cvg_level_image(&level, &scan.plan.grey, scan.grid.pixels);
    const int lane = threadIdx.x % WARP;
    if (threadIdx.x < WARP)
        state.alive[lane] = 0;
    if (threadIdx.x == 0)
        state.next_window = WARPS;

    await_earlier_work();
    build_tile(program, (const uint8_t *)image.data + first_row * level.step * image.step + x,
               image.step, min(program.tile.cols - 1, level.width - x), rows, tile);
    const tile_view view = {program,
                            tile,
                            state,
                            scan.plan.hits,
                            cvg_level_word(&level, first_row, segment),
                            (uint32_t)cvg_level_words_per_row(&level)};
    run_first_stage<TREES>(view, level.cols - segment * CVG_TILE_COLS, rows, segment == 0,
                           scan.plan.marks);
    for (int stage = 1; stage < program.stage_count; stage++) {
        __syncthreads();
        const uint32_t alive = state.alive[lane];
        const int total = warp_sum(__popc(alive));
        const int depth = warp_max(__popc(alive));
        if (total <= SPARSE_LANES * depth) {
            run_sparse_stages<TREES>(view, stage, alive, total);
            return;
        }
        run_dense_stage<TREES>(view, stage, alive, depth);
    }
}

int cvg_launch_scan(const cvg_scan_plan *plan, const cvg_pyramid_batch *batch, void *stream)
{
    scan_grid scan;
    scan.plan = *plan;
    const size_t blocks =
        fill_level_grid(scan.grid, *batch, SMALLEST_FIRST, [&](const cvg_level &level) {
            return (size_t)cvg_ceil_div(level.cols, CVG_TILE_COLS) *
                   cvg_ceil_div(level.rows, plan->programs[level.step - 1].tile.window_rows);
        });

    const auto kernel = plan->programs->has_trees ? scan_tiles<true> : scan_tiles<false>;
    const size_t bytes =
        max(cvg_tile_bytes(&plan->programs[0].tile), cvg_tile_bytes(&plan->programs[1].tile));
    return launch(kernel, blocks, THREADS, bytes, scan, stream);
}

struct skip_plan {
    cvg_hit_list *hits;
    const uint32_t *marks;
};

static __device__ bool is_visited(const uint32_t *marks, uint32_t window)
{
    const uint32_t *word = marks + window / 32;
    int run = run_before(*word, window % 32);
    if (run == (int)(window % 32)) {
        do
            word--;
        while (*word == UINT32_MAX);
        run += __clz(~*word);
    }
    return run % 2 == 0;
}

/* One thread block, so that it can close the gaps in place. */
static __global__ void drop_skipped(const skip_plan plan)
{
    __shared__ uint32_t kept;
    if (threadIdx.x == 0)
        kept = 0;
    await_earlier_work();
    cvg_hit *const hits = CVG_HITS_OF(plan.hits);
    const uint32_t count = plan.hits->count;
    for (uint32_t first = 0; first < count; first += blockDim.x) {
        const bool present = first + threadIdx.x < count;
        const cvg_hit hit = present ? hits[first + threadIdx.x] : cvg_hit{};
        __syncthreads();
        if (present && is_visited(plan.marks, hit.window))
            hits[atomicAdd(&kept, 1)] = hit;
    }
    __syncthreads();
    if (threadIdx.x == 0)
        plan.hits->count = kept;
}

int cvg_launch_drop_skipped(const cvg_scan_plan *plan, void *stream)
{
    return launch(drop_skipped, 1, 1024, 0, skip_plan{plan->hits, plan->marks}, stream);
}
