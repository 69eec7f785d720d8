/* The cascade scan on the CPU. A task takes one row of tiles from left to right.
 *
 * Adjacent windows have adjacent sums in a tile, so a node is tested on a pack of eight with plain
 * vector loads, in about the time of one. Each stage covers the windows that are still alive with
 * packs. The loops over a pack's lanes are written for the compiler to vectorise. */
#include <string.h>

#include "cascade/lbp_vectors.h"
#include "cascade/scan.h"
#include "core/avx2.h"
#include "core/status.h"
#include "opencv/seam.h"

constexpr int LANES = 8;
constexpr int MOST_PACKS = CVG_TILE_COLS / LANES * CVG_TILE_MAX_ROWS;
constexpr int32_t AT_LEAF = INT32_MAX;

/* So many packs go through a tree together. Each tests every node that any of them comes to. */
constexpr int PACKS_A_TREE = 32;

typedef struct job {
    const cvg_tile_scan *plan;
    const cvg_level_group *group;
} job;

typedef struct pack {
    float norms[LANES];
    int32_t votes[LANES];
    int32_t next_nodes[LANES]; /* in a tree */
    const uint32_t *first_window;
    int col, row;
    uint32_t lanes; /* a bit for each that is alive, and in no earlier pack */
} __attribute__((aligned(32))) pack;

typedef struct workspace {
    uint32_t tile[CVG_TILE_MAX_BYTES / sizeof(uint32_t)];
    pack packs[MOST_PACKS];
    float norms[CVG_TILE_MAX_ROWS][CVG_TILE_COLS];
    uint32_t alive[CVG_TILE_MAX_ROWS]; /* a bit for each window */
} workspace;

static int tile_row_count(const cvg_tile_scan *plan, const cvg_scan_level *level)
{
    return cvg_ceil_div(level->rows, plan->programs[level->step - 1].tile.window_rows);
}

/* With constants for `form` and `flags`, a pack's test has no branch. Returns the first node that
 * a lane waits at. */
CVG_INLINE int32_t test_packs(const cvg_program *program, cvg_cascade_form form, int32_t flags,
                              int32_t index, bool is_root, pack *restrict packs, int count)
{
    const cvg_corners corners = program->corners[index];
    cvg_node_test test = program->tests[index];
    const int32_t vote = test.vote;
    test.vote = flags;
    const cvg_haar_node *const record = &program->records[index];
    const int32_t on_left =
        cvg_haar_left_is_leaf(record->feature_desc) ? AT_LEAF : (int32_t)record->left.next_node;
    const int32_t on_right =
        cvg_haar_right_is_leaf(record->feature_desc) ? AT_LEAF : (int32_t)record->right.next_node;
    int32_t earliest[LANES];
    for (int lane = 0; lane < LANES; lane++)
        earliest[lane] = AT_LEAF;
    for (pack *one = packs; one < packs + count; one++) {
        const uint32_t *const first = one->first_window;
        uint32_t codes_left[LANES] = {};
        if (cvg_is_lbp(form))
            cvg_test_eight_codes(program->subsets + (size_t)index * CVG_SUBSET_WORDS, &corners,
                                 first, codes_left);
        CVG_INDEPENDENT_STEPS
#pragma GCC unroll 1
        for (int lane = 0; lane < LANES; lane++) {
            const uint32_t *const window = first + lane;
            bool left = codes_left[lane];
            if (!cvg_is_lbp(form))
                cvg_test_node(program, form, (cvg_node_view){&corners, &test, index}, 1, &window,
                              &one->norms[lane], &left);
            const int32_t next = one->next_nodes[lane];
            const bool is_here = is_root | (next == index);
            one->votes[lane] += vote & -(int32_t)is_here & -(int32_t)left;
            if (cvg_has_trees(form)) {
                const int32_t taken = left ? on_left : on_right;
                one->next_nodes[lane] = is_here ? taken : next;
                earliest[lane] = cvg_min(earliest[lane], one->next_nodes[lane]);
            }
        }
    }
    for (int lane = 1; lane < LANES; lane++)
        earliest[0] = cvg_min(earliest[0], earliest[lane]);
    return earliest[0];
}

CVG_INLINE int32_t test_node(const cvg_program *program, cvg_cascade_form form, int32_t index,
                             bool is_root, pack *packs, int count)
{
    if (!cvg_is_lbp(form) && program->tests[index].vote & CVG_HAS_THIRD_RECT)
        return test_packs(program, form, CVG_HAS_THIRD_RECT, index, is_root, packs, count);
    return test_packs(program, form, 0, index, is_root, packs, count);
}

CVG_INLINE void vote_as(const cvg_program *program, cvg_cascade_form form,
                        const cvg_compiled_stage *stage, pack *packs, int count)
{
    for (int root = stage->first_root; root < stage->first_root + stage->root_count; root++)
        for (int32_t next = test_node(program, form, root, true, packs, count);
             cvg_has_trees(form) && next != AT_LEAF;)
            next = test_node(program, form, next, false, packs, count);
}

static void vote(const cvg_program *program, const cvg_compiled_stage *stage, pack *packs,
                 int count)
{
    for (int first = 0; first < count; first += PACKS_A_TREE) {
        const int some = cvg_min(PACKS_A_TREE, count - first);
        if (program->form == CVG_INTEGER_STUMPS)
            vote_as(program, CVG_INTEGER_STUMPS, stage, packs + first, some);
        else if (program->form == CVG_LBP_STUMPS)
            vote_as(program, CVG_LBP_STUMPS, stage, packs + first, some);
        else if (program->form == CVG_HAAR_TREES)
            vote_as(program, CVG_HAAR_TREES, stage, packs + first, some);
        else
            vote_as(program, CVG_LBP_TREES, stage, packs + first, some);
    }
}

/* `rows` has a bit for each row with a window alive. */
static int make_packs(const cvg_program *program, workspace *work, uint64_t rows)
{
    pack *made = work->packs;
    for (; rows; rows &= rows - 1) {
        const int row = __builtin_ctzll(rows);
        for (uint32_t left = work->alive[row]; left; made++) {
            const int col = cvg_min(__builtin_ctz(left), CVG_TILE_COLS - LANES);
            made->first_window = cvg_tile_window(&program->tile, work->tile, col, row);
            made->col = col;
            made->row = row;
            made->lanes = left >> col & ((1U << LANES) - 1);
            memcpy(made->norms, &work->norms[row][col], sizeof made->norms);
            memset(made->votes, 0, sizeof made->votes);
            left ^= made->lanes << col;
        }
    }
    return (int)(made - work->packs);
}

static uint32_t passing_lanes(const cvg_program *program, const cvg_compiled_stage *stage,
                              const pack *one)
{
    uint32_t both = 0; /* those that are sure to pass, and above them those that may */
#pragma GCC unroll 1
    for (int lane = 0; lane < LANES; lane++) {
        static const uint32_t bits[LANES] = {1, 2, 4, 8, 16, 32, 64, 128};
        both |= (bits[lane] & -(uint32_t)(one->votes[lane] >= stage->pass_from)) |
                (bits[lane] << LANES & -(uint32_t)(one->votes[lane] >= stage->fail_below));
    }
    uint32_t passing = both & one->lanes;
    for (uint32_t unsure = both >> LANES & one->lanes & ~passing; unsure; unsure &= unsure - 1) {
        const int lane = __builtin_ctz(unsure);
        passing |= (uint32_t)cvg_stage_passes(program, program->form, stage, one->votes[lane],
                                              one->first_window + lane, one->norms[lane])
                   << lane;
    }
    return passing;
}

/* Clears the bits of the windows that fail. Returns the number of packs, which keep their votes. */
static int run_stage(const cvg_program *program, const cvg_compiled_stage *stage, workspace *work,
                     uint64_t *rows)
{
    const int count = make_packs(program, work, *rows);
    vote(program, stage, work->packs, count);
    *rows = 0;
    for (const pack *one = work->packs; one < work->packs + count; one++) {
        const uint32_t passing = passing_lanes(program, stage, one);
        work->alive[one->row] ^= (one->lanes ^ passing) << one->col;
        *rows |= (uint64_t)(passing != 0) << one->row;
    }
    return count;
}

/* Returns a bit for each window that is not too flat. */
static uint32_t find_norms(const cvg_program *program, workspace *work, int row)
{
    if (program->subsets)
        return UINT32_MAX;
    float *const norms = work->norms[row];
    const cvg_program copy = *program; /* which the stores cannot change */
    CVG_INDEPENDENT_STEPS
    for (int col = 0; col < CVG_TILE_COLS; col++)
        norms[col] = cvg_window_norm(&copy, work->tile + col, 0, row);
    uint32_t lively = 0;
    for (int col = 0; col < CVG_TILE_COLS; col++)
        lively |= (uint32_t)(norms[col] > 0) << col;
    return lively;
}

/* OpenCV steps over the window after one that fails stage 0, unless it has stepped over that. So
 * from the start of a run of failures, every second window goes: an addition carries through the
 * runs that start at an odd column. `skips_next` goes from tile to tile. */
static uint32_t stepped_over(uint32_t failures, bool *skips_next)
{
    const uint64_t even = 0x5555555555555555;
    const uint64_t failed = failures & ~(uint32_t)*skips_next;
    const uint64_t following = failed << 1 | *skips_next;
    const uint64_t odd_runs = (failed & ~even & ~following) + failed;
    const uint64_t skipped = (even ^ odd_runs << 1) & following;
    *skips_next = skipped >> CVG_TILE_COLS;
    return (uint32_t)skipped;
}

static void report_windows(const job *all, const cvg_scan_level *level, const workspace *work,
                           int count, cvg_point origin)
{
    const cvg_program *const program = &all->plan->programs[level->step - 1];
    for (const pack *one = work->packs; one < work->packs + count; one++)
        for (uint32_t left = one->lanes & work->alive[one->row] >> one->col; left;
             left &= left - 1) {
            const int lane = __builtin_ctz(left);
            cvg_report_window(
                &all->plan->out, level, origin.x + one->col + lane, origin.y + one->row,
                cvg_stage_score(&program->stages[program->stage_count - 1], one->votes[lane]));
        }
}

CVG_ALSO_AVX2 static void scan_tile_row(void *context, int tile_row, void *memory)
{
    const job *const all = context;
    const cvg_scan_level *level = all->group->levels;
    for (; tile_row >= tile_row_count(all->plan, level); level++)
        tile_row -= tile_row_count(all->plan, level);
    const cvg_program *const program = &all->plan->programs[level->step - 1];
    const int first_row = tile_row * program->tile.window_rows;
    const int rows = cvg_min(program->tile.window_rows, level->rows - first_row);
    const cvg_mat image = cvg_level_image(&level->image, &all->plan->grey, all->group->pixels);
    const ptrdiff_t pitch = (ptrdiff_t)image.step;
    const uint8_t *const pixels = cvg_mat_at(&image, 0, first_row * level->step);

    workspace *const work = memory;
    bool skips_next[CVG_TILE_MAX_ROWS] = {};
    for (int col = 0; col < level->cols; col += CVG_TILE_COLS) {
        const int x = col * level->step;
        cvg_build_tile(program, pixels + x, pitch,
                       cvg_min(program->tile.cols, level->image.width - x), rows, work->tile);
        const uint32_t inside =
            UINT32_MAX >> (CVG_TILE_COLS - cvg_min(CVG_TILE_COLS, level->cols - col));
        uint32_t lively[CVG_TILE_MAX_ROWS];
        for (int row = 0; row < rows; row++)
            work->alive[row] = lively[row] = inside & find_norms(program, work, row);
        uint64_t rows_alive = UINT64_MAX >> (64 - rows);
        int count = 0;
        for (int stage = 0; stage < program->stage_count && rows_alive; stage++) {
            count = run_stage(program, &program->stages[stage], work, &rows_alive);
            for (int row = 0; !stage && !all->plan->out.mask.data && row < rows; row++)
                work->alive[row] &=
                    ~stepped_over(lively[row] & ~work->alive[row], &skips_next[row]);
        }
        report_windows(all, level, work, count, (cvg_point){col, first_row});
    }
}

cvg_status cvg_scan_tiles_on_cpu(const cvg_tile_scan *plan, const cvg_level_group *group)
{
    job all = {plan, group};
    int tile_rows = 0;
    for (int i = 0; i < group->count; i++)
        tile_rows += tile_row_count(plan, &group->levels[i]);
    return cvg_from_opencv(cvg_opencv_parallel(tile_rows, scan_tile_row, &all, sizeof(workspace)),
                           "scanning");
}
