/* Grouping on the CPU. Windows come in sorted rows of one size, and a row falls into runs of linked
 * neighbours. So instead of trying all pairs, this walks along the runs of each pair of rows that
 * are near in size and height. */
#include "detect/group.h"

#include "core/status.h"

typedef struct run {
    int first;       /* window */
    int left, right; /* the x of its first window and of its last */
    int parent;      /* a forest in which a group's root is its first run */
} run;

typedef struct row {
    int first; /* run */
    int y;
} row;

/* Each list has one more item, which marks the end of the last. */
typedef struct windows {
    cvg_box *boxes;
    run *runs;
    row *rows;
    int *scales; /* the first row of each */
    int run_count, scale_count;
} windows;

static cvg_link link_of(const cvg_rect *small, const cvg_rect *large)
{
    return cvg_link_of((cvg_size){small->width, small->height},
                       (cvg_size){large->width, large->height});
}

static int find_root(run *runs, int index)
{
    while (runs[index].parent != index)
        index = runs[index].parent = runs[runs[index].parent].parent;
    return index;
}

/* Moves two windows along their runs until they are linked. What it passes is too far left for any
 * later run too. */
static bool find_link(const cvg_box *boxes, const run *a, const run *b, cvg_span across, int at[2])
{
    at[0] = cvg_max(at[0], a->first);
    at[1] = cvg_max(at[1], b->first);
    while (at[0] < a[1].first && at[1] < b[1].first) {
        const int distance = boxes[at[1]].rect.x - boxes[at[0]].rect.x;
        if (distance >= across.low && distance <= across.high)
            return true;
        at[distance < across.low]++;
    }
    return false;
}

/* The gap between two runs of a row is wider than the reach, so of a pair of runs, the one that
 * ends first has no later partner. */
static void link_rows(const windows *all, const row *one, const row *other, cvg_span across)
{
    run *const runs = all->runs;
    int at[2] = {};
    for (int a = one->first, b = other->first; a < one[1].first && b < other[1].first;) {
        if ((runs[b].right >= runs[a].left + across.low) &
            (runs[b].left <= runs[a].right + across.high) & (runs[a].parent != runs[b].parent)) {
            const int root = runs[a].parent = find_root(runs, a);
            const int other_root = runs[b].parent = find_root(runs, b);
            if (root != other_root && find_link(all->boxes, &runs[a], &runs[b], across, at))
                runs[cvg_max(root, other_root)].parent = cvg_min(root, other_root);
        }
        const bool a_ends_first = runs[a].right < runs[b].right;
        a += a_ends_first;
        b += !a_ends_first;
    }
}

static const cvg_rect *first_of_scale(const windows *all, int scale)
{
    return &all->boxes[all->runs[all->rows[all->scales[scale]].first].first].rect;
}

/* False if the second scale is too large, and so every later one. */
static bool link_scales(const windows *all, int scale, int other)
{
    const cvg_link link = link_of(first_of_scale(all, scale), first_of_scale(all, other));
    if (cvg_link_is_empty(link))
        return false;

    const row *const end = all->rows + all->scales[other + 1];
    const row *low = all->rows + all->scales[other];
    for (const row *one = all->rows + all->scales[scale]; one < all->rows + all->scales[scale + 1];
         one++) {
        while (low < end && (low <= one || low->y < one->y + link.down.low))
            low++;
        for (const row *near = low; near < end && near->y <= one->y + link.down.high; near++)
            link_rows(all, one, near, link.across);
    }
    return true;
}

static void find_runs(windows *all, int count)
{
    int row_count = 0;
    for (int i = 0; i < count; i++) {
        const cvg_rect *const rect = &all->boxes[i].rect;
        const cvg_rect *const before = &all->boxes[cvg_max(i - 1, 0)].rect;
        const bool new_scale = i == 0 || rect->width != before->width ||
                               rect->height != before->height || rect->y < before->y ||
                               (rect->y == before->y && rect->x < before->x);
        const bool new_row = new_scale || rect->y != before->y;
        if (new_scale)
            all->scales[all->scale_count++] = row_count;
        if (new_row)
            all->rows[row_count++] = (row){all->run_count, rect->y};
        if (new_row || rect->x - before->x > link_of(rect, rect).across.high) {
            all->runs[all->run_count] = (run){i, rect->x, rect->x, all->run_count};
            all->run_count++;
        }
        all->runs[all->run_count - 1].right = rect->x;
    }
    all->runs[all->run_count].first = count;
    all->rows[row_count].first = all->run_count;
    all->scales[all->scale_count] = row_count;
}

size_t cvg_average_groups(const cvg_group_sum *sums, int count, const cvg_box_rules *rules,
                          cvg_box *boxes)
{
    size_t groups = 0;
    for (const cvg_group_sum *sum = sums; sum < sums + count; sum++)
        if (sum->count > rules->min_neighbors)
            boxes[groups++] = cvg_box_of_group(sum, rules->in_doubles);
    return groups;
}

static void sum_groups(const windows *all, cvg_group_sum *sums)
{
    for (int i = 0; i < all->run_count; i++) {
        const cvg_box *box = &all->boxes[all->runs[i].first];
        sums[i] = (cvg_group_sum){.score = box->score};
        cvg_group_sum *const sum = &sums[find_root(all->runs, i)];
        for (; box < &all->boxes[all->runs[i + 1].first]; box++)
            cvg_add_to_group(sum, box);
    }
}

cvg_status cvg_group_boxes(cvg_box *boxes, size_t *count, const cvg_box_rules *rules,
                           cvg_buffer *scratch)
{
    const size_t slots = *count + 1;
    const size_t slot_bytes = sizeof(cvg_group_sum) + sizeof(run) + sizeof(row) + sizeof(int);
    CVG_TRY(cvg_buffer_reserve(scratch, slots * slot_bytes));
    cvg_group_sum *const sums = scratch->data;
    run *const runs = (run *)(sums + slots);
    row *const rows = (row *)(runs + slots);
    windows all = {boxes, runs, rows, (int *)(rows + slots), 0, 0};

    find_runs(&all, (int)*count);
    for (int scale = 0; scale < all.scale_count; scale++)
        for (int other = scale; other < all.scale_count; other++)
            if (!link_scales(&all, scale, other))
                break;
    sum_groups(&all, sums);
    *count = cvg_average_groups(sums, all.run_count, rules, boxes);
    return CVG_OK;
}
