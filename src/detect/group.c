/* Grouping. Two windows are linked if each edge of one is near that edge of the other, and a group
 * is a connected set. Windows come in sorted rows of one size, so instead of trying all pairs this
 * walks along each pair of rows that are near in size and height. */
#include "detect/group.h"

#include <math.h>
#include <stdlib.h>

#include "core/common.h"
#include "core/status.h"

static const double eps = 0.2;

typedef struct group_sum {
    int64_t x, y, width, height;
    int count;
    float score;
} group_sum;

typedef struct windows {
    cvg_box *boxes;
    int *parent; /* a forest in which a group's root is its first window */
    int *rows;   /* the first window of each row, and the count */
    int *scales; /* the first row of each scale, and the number of rows */
    int scale_count;
} windows;

/* How far another window's near edge may lie from this one's, on one axis. */
typedef struct span {
    int low, high;
} span;

static int find_root(int *parent, int window)
{
    while (parent[window] != window)
        window = parent[window] = parent[parent[window]];
    return window;
}

static void join(int *parent, int a, int b)
{
    if (parent[a] == parent[b])
        return;
    a = find_root(parent, a);
    b = find_root(parent, b);
    parent[cvg_max(a, b)] = cvg_min(a, b);
}

static const cvg_rect *first_of_row(const windows *all, int row)
{
    return &all->boxes[all->rows[row]].rect;
}

static void link_rows(const windows *all, int row, int other, span across)
{
    const int end = all->rows[other + 1];
    int low = all->rows[other];
    int joined = low; /* from low to here, the previous window has joined them into one group */
    for (int window = all->rows[row]; window < all->rows[row + 1]; window++) {
        const int x = all->boxes[window].rect.x;
        while (low < end && all->boxes[low].rect.x < x + across.low)
            low++;
        if (low < joined)
            join(all->parent, window, low);
        else
            joined = low;
        while (joined < end && all->boxes[joined].rect.x <= x + across.high)
            join(all->parent, window, joined++);
    }
}

/* False if the second scale is too large, and so every later one. */
static bool link_scales(const windows *all, int scale, int other)
{
    const cvg_rect *const small = first_of_row(all, all->scales[scale]);
    const cvg_rect *const large = first_of_row(all, all->scales[other]);
    const int reach = (int)(eps * (small->width + small->height) * 0.5);
    const span across = {-reach, reach - (large->width - small->width)};
    const span down = {-reach, reach - (large->height - small->height)};
    if (across.low > across.high || down.low > down.high)
        return false;

    const int end = all->scales[other + 1];
    int low = all->scales[other];
    for (int row = all->scales[scale]; row < all->scales[scale + 1]; row++) {
        const int y = first_of_row(all, row)->y;
        while (low < end && (low < row || first_of_row(all, low)->y < y + down.low))
            low++;
        for (int near = low; near < end && first_of_row(all, near)->y <= y + down.high; near++)
            link_rows(all, row, near, across);
    }
    return true;
}

static void find_rows(windows *all, int count)
{
    int row_count = 0;
    for (int i = 0; i < count; i++) {
        const cvg_rect *const rect = &all->boxes[i].rect;
        const cvg_rect *const before = &all->boxes[cvg_max(i - 1, 0)].rect;
        const bool new_scale = i == 0 || rect->width != before->width ||
                               rect->height != before->height || rect->y < before->y ||
                               (rect->y == before->y && rect->x < before->x);
        if (new_scale)
            all->scales[all->scale_count++] = row_count;
        if (new_scale || rect->y != before->y)
            all->rows[row_count++] = i;
        all->parent[i] = i;
    }
    all->rows[row_count] = count;
    all->scales[all->scale_count] = row_count;
}

/* OpenCV multiplies by a reciprocal, which is not the same as dividing. */
static int mean(const cvg_scan_layout *layout, int64_t sum, int count)
{
    return (int)(layout->in_doubles ? lrint((double)sum * (1.0 / count))
                                    : lrintf((float)sum * (1.0F / (float)count)));
}

/* Writes the groups that are large enough over the first windows, and counts them. */
static int average_groups(const windows *all, int count, const cvg_scan_layout *layout,
                          group_sum *sums)
{
    for (int i = 0; i < count; i++) {
        const cvg_box *const box = &all->boxes[i];
        sums[i] = (group_sum){.score = box->score};
        group_sum *const sum = &sums[find_root(all->parent, i)];
        sum->x += box->rect.x;
        sum->y += box->rect.y;
        sum->width += box->rect.width;
        sum->height += box->rect.height;
        sum->count++;
        sum->score = box->score > sum->score ? box->score : sum->score;
    }
    int groups = 0;
    for (const group_sum *sum = sums; sum < sums + count; sum++) {
        const int size = sum->count;
        if (size > layout->min_neighbors)
            all->boxes[groups++] =
                (cvg_box){{mean(layout, sum->x, size), mean(layout, sum->y, size),
                           mean(layout, sum->width, size), mean(layout, sum->height, size)},
                          size,
                          sum->score};
    }
    return groups;
}

static bool swallows(const cvg_box *outer, const cvg_box *inner)
{
    if (inner->neighbors >= 3 && outer->neighbors <= cvg_max(3, inner->neighbors))
        return false;
    const cvg_rect a = outer->rect;
    const cvg_rect b = inner->rect;
    const int dx = (int)lrint(a.width * eps);
    const int dy = (int)lrint(a.height * eps);
    return b.x >= a.x - dx && b.y >= a.y - dy && b.x + b.width <= a.x + a.width + dx &&
           b.y + b.height <= a.y + a.height + dy;
}

static int compare_lefts(const void *a, const void *b)
{
    return (*(const cvg_box *const *)a)->rect.x - (*(const cvg_box *const *)b)->rect.x;
}

/* A swallowed box still swallows others, so all are judged before any is removed. In the order of
 * their left edges, the ones that a box can hold are near it. */
static int drop_swallowed(cvg_box *boxes, int count, const cvg_box **by_left, int *swallowed)
{
    for (int i = 0; i < count; i++) {
        by_left[i] = &boxes[i];
        swallowed[i] = false;
    }
    qsort(by_left, count, sizeof(const cvg_box *), compare_lefts);
    for (int outer = 0; outer < count; outer++) {
        const cvg_rect rect = by_left[outer]->rect;
        const int margin = (int)lrint(rect.width * eps);
        int inner = outer;
        while (inner > 0 && by_left[inner - 1]->rect.x >= rect.x - margin)
            inner--;
        for (; inner < count && by_left[inner]->rect.x <= rect.x + rect.width + margin; inner++)
            swallowed[by_left[inner] - boxes] |=
                inner != outer && swallows(by_left[outer], by_left[inner]);
    }
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (!swallowed[i])
            boxes[kept++] = boxes[i];
    return kept;
}

cvg_status cvg_group_boxes(cvg_box *boxes, size_t *count, const cvg_scan_layout *layout,
                           cvg_buffer *scratch)
{
    const size_t slots = *count + 1;
    CVG_TRY(cvg_buffer_reserve(scratch, slots * (sizeof(group_sum) + 3 * sizeof(int)),
                               CVG_MEMORY_HOST));
    group_sum *const sums = scratch->data;
    int *const ints = (int *)(sums + slots);
    windows all = {boxes, ints, ints + slots, ints + 2 * slots, 0};

    find_rows(&all, (int)*count);
    for (int scale = 0; scale < all.scale_count; scale++)
        for (int other = scale; other < all.scale_count; other++)
            if (!link_scales(&all, scale, other))
                break;
    const int groups = average_groups(&all, (int)*count, layout, sums);
    *count = (size_t)drop_swallowed(boxes, groups, scratch->data, ints);
    return CVG_OK;
}
