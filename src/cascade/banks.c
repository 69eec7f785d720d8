/* When a warp takes one window, each lane reads the corners of another tree. Which of those reads
 * meet in a bank of shared memory does not depend on the window, so it can be lessened here, by the
 * order in which each tree lists its corners. */
#include <string.h>

#include "cascade/model.h"

enum { BANKS = 32, ORDERS = 8 };

/* For each of a rectangle's four reads, how many of the warp's lanes go to each bank. */
typedef struct crowd {
    uint8_t lanes[4][BANKS];
} crowd;

typedef struct listed_rect {
    uint16_t corners[4];
    float weight;
} listed_rect;

/* The same weighted sum: the second half of the orders turns both signs. */
static listed_rect reordered(listed_rect rect, int order)
{
    static const int orders[ORDERS][4] = {{0, 1, 2, 3}, {3, 1, 2, 0}, {0, 2, 1, 3}, {3, 2, 1, 0},
                                          {1, 0, 3, 2}, {2, 0, 3, 1}, {1, 3, 0, 2}, {2, 3, 0, 1}};
    listed_rect made = {.weight = order < ORDERS / 2 ? rect.weight : -rect.weight};
    for (int i = 0; i < 4; i++)
        made.corners[i] = rect.corners[orders[order][i]];
    return made;
}

static int bank_of(uint16_t offset)
{
    return offset / (int)sizeof(uint32_t) % BANKS;
}

/* A read takes as long as its fullest bank, so one full bank outweighs several others. */
static int cost_of(const crowd *others, const listed_rect *rect, int first_read)
{
    int cost = 0;
    for (int i = first_read; i < 4; i++)
        cost += 1 << 2 * cvg_min(others->lanes[i][bank_of(rect->corners[i])], 8);
    return cost;
}

static listed_rect cheapest(const crowd *others, listed_rect rect)
{
    listed_rect best = rect;
    for (int order = 1; order < ORDERS; order++) {
        const listed_rect tried = reordered(rect, order);
        if (cost_of(others, &tried, 0) < cost_of(others, &best, 0))
            best = tried;
    }
    return best;
}

static void join(crowd *others, listed_rect rect, int first_read, uint16_t corners[4],
                 float *weight)
{
    for (int i = first_read; i < 4; i++)
        others->lanes[i][bank_of(rect.corners[i])]++;
    memcpy(corners, rect.corners, sizeof rect.corners);
    *weight = rect.weight;
}

static listed_rect rect_of(const uint16_t corners[4], float weight)
{
    return (listed_rect){{corners[0], corners[1], corners[2], corners[3]}, weight};
}

/* Either rectangle may come first, since a sum of two floats is the same both ways. */
static void arrange_pair(crowd others[2], cvg_corners *at, cvg_node_test *test)
{
    const int shared = test->vote & CVG_SHARES_AN_EDGE ? 2 : 0;
    const listed_rect given[] = {rect_of(at->offsets[0], test->weights[0].real),
                                 rect_of(at->offsets[1], test->weights[1].real)};
    listed_rect best[] = {given[0], given[1]};
    int least = INT32_MAX;
    for (int lead = 0; lead < 2; lead++)
        for (int order = 0; order < (shared ? ORDERS : 1); order++) {
            listed_rect pair[2];
            for (int i = 0; i < 2; i++)
                pair[i] = shared ? reordered(given[lead ^ i], order)
                                 : cheapest(&others[i], given[lead ^ i]);
            const int cost =
                cost_of(&others[0], &pair[0], 0) + cost_of(&others[1], &pair[1], shared);
            if (cost < least &&
                !memcmp(pair[0].corners, pair[1].corners, shared * sizeof(uint16_t))) {
                least = cost;
                memcpy(best, pair, sizeof best);
            }
        }
    for (int i = 0; i < 2; i++)
        join(&others[i], best[i], i ? shared : 0, at->offsets[i], &test->weights[i].real);
}

void cvg_spread_over_banks(const cvg_program *program)
{
    crowd others[CVG_MAX_RECTS];
    for (int stage = 0; stage < program->stage_count && !program->subsets; stage++)
        for (int tree = 0; tree < program->stages[stage].root_count; tree++) {
            const int root = program->stages[stage].first_root + tree;
            cvg_node_test *const test = (cvg_node_test *)&program->tests[root];
            cvg_third_rect *const third = (cvg_third_rect *)&program->thirds[root];
            if (tree % BANKS == 0)
                memset(others, 0, sizeof others);
            arrange_pair(others, (cvg_corners *)&program->corners[root], test);
            if (test->vote & CVG_HAS_THIRD_RECT)
                join(&others[2],
                     cheapest(&others[2], rect_of(third->at.offsets, third->weight.real)), 0,
                     third->at.offsets, &third->weight.real);
        }
}
