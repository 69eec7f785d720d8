/* Any median on the CPU. A task is a tile of one channel. Its inputs are sorted once, so that each
 * has a rank of its own. A window is then a set of ranks, one bit each. It snakes through the tile,
 * and a cursor follows its median from word to word. */
#include <string.h>

#include "core/avx2.h"
#include "filter/handle.h"

typedef struct median_job {
    const cvg_rank_pass *pass;
    const cvg_mat *src, *dst;
    cvg_size tile;
    int tiles_across;
} median_job;

typedef struct ranked_window {
    const uint32_t *ranks; /* of the tile's inputs, row by row */
    uint64_t *members;
    uint32_t first_nan, cursor;
    int below, nans; /* members before the cursor's word, and that are NaNs */
} ranked_window;

static size_t most_inputs(const median_job *job)
{
    const size_t more = job->pass->box.width - 1;
    return (job->tile.width + more) * (job->tile.height + more);
}

/* Each is a key above its place in the tile. */
static void read_inputs(const median_job *job, cvg_rect area, int channel, uint64_t *inputs)
{
    const cvg_mat *const src = job->src;
    uint32_t place = 0;
    for (int y = area.y; y < area.y + area.height; y++) {
        const void *const row =
            cvg_mat_at(src, 0, cvg_border_index(y, src->rows, CVG_BORDER_REPLICATE));
        for (int x = area.x; x < area.x + area.width; x++, place++) {
            const int at =
                cvg_border_index(x, src->cols, CVG_BORDER_REPLICATE) * src->channels + channel;
            uint32_t bits;
            if (src->depth == CVG_32F)
                memcpy(&bits, (const float *)row + at, sizeof bits);
            else
                bits =
                    src->depth == CVG_8U ? ((const uint8_t *)row)[at] : ((const uint16_t *)row)[at];
            inputs[place] = (uint64_t)cvg_key_of_bits(bits, src->depth) << 32 | place;
        }
    }
}

static void write_result(const cvg_mat *dst, int x, int y, int channel, uint32_t key)
{
    const uint32_t bits = cvg_bits_of_key(key, dst->depth);
    void *const pixel = cvg_mat_at(dst, x, y);
    if (dst->depth == CVG_32F)
        memcpy((float *)pixel + channel, &bits, sizeof bits);
    else if (dst->depth == CVG_8U)
        ((uint8_t *)pixel)[channel] = (uint8_t)bits;
    else
        ((uint16_t *)pixel)[channel] = (uint16_t)bits;
}

/* A radix sort, a byte of the keys at a time. Swaps the two as it goes. */
static void sort_by_keys(uint64_t **inputs, uint64_t **spare, uint32_t count, int key_bytes)
{
    for (int shift = 32; shift < 32 + 8 * key_bytes; shift += 8) {
        uint64_t *const from = *inputs;
        uint32_t next[257] = {};
        for (uint32_t i = 0; i < count; i++)
            next[(from[i] >> shift & 255) + 1]++;
        for (int digit = 0; digit < 255; digit++)
            next[digit + 1] += next[digit];
        for (uint32_t i = 0; i < count; i++)
            (*spare)[next[from[i] >> shift & 255]++] = from[i];
        *inputs = *spare;
        *spare = from;
    }
}

/* A line of inputs joins the window, or with a sign of -1 leaves it. */
static void toggle_line(ranked_window *window, ptrdiff_t first, ptrdiff_t step, int count, int sign)
{
    int below = 0, nans = 0;
    for (int i = 0; i < count; i++) {
        const uint32_t rank = window->ranks[first + i * step];
        window->members[rank / 64] ^= (uint64_t)1 << rank % 64;
        below += rank / 64 < window->cursor;
        nans += rank >= window->first_nan;
    }
    window->below += sign * below;
    window->nans += sign * nans;
}

/* The member with so many before it. */
static uint32_t find_member(ranked_window *window, int before)
{
    const uint64_t *const members = window->members;
    while (window->below > before)
        window->below -= __builtin_popcountll(members[--window->cursor]);
    while (window->below + __builtin_popcountll(members[window->cursor]) <= before)
        window->below += __builtin_popcountll(members[window->cursor++]);
    uint64_t word = members[window->cursor];
    for (int i = window->below; i < before; i++)
        word &= word - 1;
    return window->cursor * 64 + __builtin_ctzll(word);
}

CVG_ALSO_AVX2 static void filter_tile(void *context, int index, void *workspace)
{
    const median_job *const job = context;
    const int channel = index % job->src->channels, tile = index / job->src->channels;
    if (cvg_keeps_channel(job->pass, job->src->depth, channel))
        return;
    const int size = job->pass->box.width;
    const int left = tile % job->tiles_across * job->tile.width;
    const int top = tile / job->tiles_across * job->tile.height;
    const int width = cvg_min(job->tile.width, job->src->cols - left);
    const int height = cvg_min(job->tile.height, job->src->rows - top);
    const cvg_rect area = {left - size / 2, top - size / 2, width + size - 1, height + size - 1};
    const uint32_t count = area.width * area.height;
    uint64_t *sorted = workspace, *spare = sorted + count, *const members = spare + count;
    read_inputs(job, area, channel, sorted);
    sort_by_keys(&sorted, &spare, count, (int)cvg_depth_bytes(job->src->depth));
    uint32_t *const ranks = (uint32_t *)(members + count / 64 + 1);
    ranked_window window = {ranks, members, .first_nan = count};
    for (uint32_t rank = 0; rank < count; rank++) {
        ranks[(uint32_t)sorted[rank]] = rank;
        window.first_nan -= sorted[rank] >> 32 == CVG_NAN_KEY;
    }
    memset(members, 0, (count / 64 + 1) * sizeof *members);

    const ptrdiff_t pitch = area.width;
    for (int y = 0; y < size - 1; y++)
        toggle_line(&window, y * pitch, 1, size, 1);
    for (int y = 0, x = 0; y < height; y++) {
        toggle_line(&window, (y + size - 1) * pitch + x, 1, size, 1);
        for (const int way = y % 2 ? -1 : 1;; x += way) {
            const uint32_t rank = window.nans ? count - 1 : find_member(&window, size * size / 2);
            write_result(job->dst, left + x, top + y, channel, (uint32_t)(sorted[rank] >> 32));
            if (x + way < 0 || x + way == width)
                break;
            toggle_line(&window, y * pitch + (way > 0 ? x : x + size - 1), pitch, size, -1);
            toggle_line(&window, y * pitch + (way > 0 ? x + size : x - 1), pitch, size, 1);
        }
        toggle_line(&window, y * pitch + x, 1, size, -1);
    }
}

cvg_status cvg_median_of_ranks(const cvg_rank_pass *pass, const cvg_frame_pair *frame)
{
    const cvg_mat *const src = &frame->src;
    const int side = cvg_max(32, cvg_min(pass->box.width, 256));
    median_job job = {pass,
                      src,
                      &frame->dst,
                      {cvg_min(side, src->cols), cvg_min(side, src->rows)},
                      cvg_ceil_div(src->cols, side)};
    const size_t inputs = most_inputs(&job);
    return cvg_opencv_parallel(
        job.tiles_across * cvg_ceil_div(src->rows, side) * src->channels, filter_tile, &job,
        (2 * inputs + inputs / 64 + 1) * sizeof(uint64_t) + inputs * sizeof(uint32_t));
}
