/* What is timed, with the targets at 480p, 1080p and 4K. */
#include <string.h>

#include "perf.h"

// clang-format off
#define NEAR_COPY .targets = {{1.5, 0}, {0, 1.25}, {0, 1.25}}
#define LONG .targets = {{1.5, 0}, {5, 1.25}, {5, 1.25}}
#define DENSE .targets = {{1.5, 0}, {3, 0}, {3, 0}}
#define DENSE_GREY .targets = {{1.5, 0}, {0, 3}, {0, 3}}
#define NO_CLIFF .targets = {{0, 2.5}, {0, 2.5}, {0, 2.5}}
#define GENERAL .targets = {{2, 0}, {2, 0}, {2, 0}}

#define FILTER(name, kind, size, type, count, ...) \
    {name ", " #type "C" #count, JOB_FILTER, count, CVG_##type, .kernel = CVG_KERNEL_##kind, \
     .taps = size, __VA_ARGS__}
#define FOUR_TYPES(name, kind, size, grey_target, colour_target) \
    FILTER(name, kind, size, 8U, 1, grey_target), FILTER(name, kind, size, 8U, 3, colour_target), \
    FILTER(name, kind, size, 8U, 4, colour_target), FILTER(name, kind, size, 32F, 1, grey_target)

#define COPIES(most) .targets = {{1.5, 0}, {0, most}, {0, most}}
#define PEER(least) .targets = {{1.5, 0}, {least, 1.25}, {least, 1.25}}
#define TYPED(name, kind, type, count, ...) {name ", " #type "C" #count, kind, count, CVG_##type, __VA_ARGS__}
#define EACH_TYPE(name, kind, ...) \
    TYPED(name, kind, 8U, 1, __VA_ARGS__), TYPED(name, kind, 8U, 3, __VA_ARGS__), \
    TYPED(name, kind, 8U, 4, __VA_ARGS__), TYPED(name, kind, 32F, 1, __VA_ARGS__)
#define MORPH(name, how, size, ...) \
    EACH_TYPE(name " " #size, JOB_MORPHOLOGY, .taps = size, .operation = CVG_##how, __VA_ARGS__)
#define MEDIAN(size, ...) EACH_TYPE("Median " #size, JOB_MEDIAN, .taps = size, __VA_ARGS__)
#define RESIZE(name, how, by) \
    EACH_TYPE(name, JOB_RESIZE, .interpolation = CVG_##how, .factor = (by), COPIES(1.25))
#define COLOUR(source, count, target) \
    {#source " to " #target, JOB_COLOUR, count, .from = CVG_##source, CVG_##target, COPIES(1.25)}

#define CASCADE(...) CASCADE_ROW(__VA_ARGS__, .channels = 1)
#define CASCADE_ROW(name, ...) {"Cascade " name, JOB_CASCADE, .cascade = name, __VA_ARGS__}

const job jobs[] = {
    FOUR_TYPES("Gaussian 5x5", GAUSSIAN, 5, NEAR_COPY, NEAR_COPY),
    FILTER("Gaussian 3x3", GAUSSIAN, 3, 8U, 4, NEAR_COPY),
    FILTER("Gaussian 7x7", GAUSSIAN, 7, 8U, 4, NEAR_COPY),
    FILTER("Box 7x7", BOX, 7, 8U, 4, NEAR_COPY),
    FOUR_TYPES("Separable 7+7", SEPARABLE, 7, NEAR_COPY, NEAR_COPY),
    FOUR_TYPES("Dense 3x3", 2D, 3, NEAR_COPY, NEAR_COPY),
    FILTER("3x3 on B, G and R", 2D, 3, 8U, 4, .spares_alpha = true, NEAR_COPY),
    FOUR_TYPES("Gaussian 15x15", GAUSSIAN, 15, LONG, LONG),
    FOUR_TYPES("Gaussian 31x31", GAUSSIAN, 31, LONG, LONG),
    FILTER("Box 15x15", BOX, 15, 8U, 4, LONG),
    FILTER("Box 31x31", BOX, 31, 8U, 4, LONG),
    FOUR_TYPES("Dense 7x7", 2D, 7, DENSE_GREY, DENSE),
    FILTER("Gaussian 5x5 on a ROI at x = 1", GAUSSIAN, 5, 8U, 3, .misaligned = true, NO_CLIFF),
    FILTER("Gaussian 5x5, wrapped", GAUSSIAN, 5, 8U, 4, .border = CVG_BORDER_WRAP, NO_CLIFF),
    FILTER("Sobel 3x3 to 16S", DERIVATIVE, 3, 8U, 1, .out_depth = CVG_16S, GENERAL),
    FILTER("Gaussian 5x5", GAUSSIAN, 5, 16U, 1, GENERAL),
    FILTER("Gaussian 5x5", GAUSSIAN, 5, 32F, 4, GENERAL),
    FILTER("Separable 31+31", SEPARABLE, 31, 8U, 4, GENERAL),
    FILTER("Gaussian 51x51", GAUSSIAN, 51, 8U, 3, COPIES(4)),
    FILTER("Gaussian 127x127", GAUSSIAN, 127, 8U, 1, COPIES(4)),
    FILTER("Gaussian 127x127", GAUSSIAN, 127, 8U, 4, COPIES(4)),
    FILTER("Box 101x101", BOX, 101, 8U, 3, COPIES(2.5)),
    FILTER("Box 101x101", BOX, 101, 32F, 1, COPIES(2.5)),
    FILTER("Box 301x301", BOX, 301, 8U, 3, COPIES(2.5)),
    FILTER("Gaussian 31x31", GAUSSIAN, 31, 16U, 3, GENERAL),
    FILTER("Gaussian 51x51", GAUSSIAN, 51, 32F, 1, GENERAL),
    FILTER("Dense 9x9", 2D, 9, 8U, 3, PEER(3)),
    FILTER("Dense 15x15", 2D, 15, 8U, 4, PEER(3)),
    FILTER("Dense 31x31", 2D, 31, 8U, 1, PEER(3)),
    FILTER("Large Gaussian 51x51", GAUSSIAN, 51, 8U, 3, .cpu_only = true),
    FILTER("Large box 101x101", BOX, 101, 32F, 1, .cpu_only = true),
    FILTER("Large box 101x101", BOX, 101, 32F, 3, .cpu_only = true),
    FILTER("Large box 300x300", BOX, 300, 8U, 1, .cpu_only = true),
    FILTER("Large dense 63x63", 2D, 63, 8U, 1, .cpu_only = true),
    FILTER("Large dense 63x63", 2D, 63, 32F, 1, .cpu_only = true),
    FILTER("Large dense 127x127", 2D, 127, 32F, 1, .cpu_only = true),
    MORPH("Erode square", ERODE, 3, COPIES(1.25)),
    MORPH("Dilate square", DILATE, 15, COPIES(1.25)),
    MORPH("Erode square", ERODE, 31, COPIES(1.25)),
    MORPH("Erode square", ERODE, 101, COPIES(2)),
    MORPH("Open square", OPEN, 7, COPIES(1.5)),
    MORPH("Gradient square", GRADIENT, 3, COPIES(1.5)),
    MORPH("Dilate disc", DILATE, 5, .disc = true),
    MORPH("Erode disc", ERODE, 15, .disc = true, PEER(10)),
    MORPH("Erode disc", ERODE, 31, .disc = true, PEER(10)),
    MEDIAN(3, PEER(2.5)), MEDIAN(5, PEER(5)), MEDIAN(7, PEER(12)),
    TYPED("Median 15", JOB_MEDIAN, 8U, 1, .taps = 15),
    TYPED("Median 31", JOB_MEDIAN, 8U, 1, .taps = 31),
    TYPED("Median 101", JOB_MEDIAN, 8U, 1, .taps = 101),
    RESIZE("Resize to 1/2, linear", LINEAR, 0.5),
    RESIZE("Resize to 2/3, linear", LINEAR, 2.0 / 3),
    RESIZE("Resize from 1/2, linear", LINEAR, 2),
    RESIZE("Resize to 0.3, area", AREA, 0.3),
    TYPED("Resize to 2/3, nearest", JOB_RESIZE, 8U, 3, .factor = 2.0 / 3, COPIES(1.25)),
    COLOUR(BGR, 3, GREY), COLOUR(BGR, 3, RGB), COLOUR(BGR, 3, BGRA), COLOUR(BGR, 3, I420),
    COLOUR(NV12, 1, BGR), COLOUR(YUYV, 2, BGR),
    {"NV12 to BGR by a matrix", JOB_COLOUR, 1, .from = CVG_NV12, CVG_BGR, true, COPIES(1.25)},
    {"BGR to NV12 by a matrix", JOB_COLOUR, 3, .from = CVG_BGR, CVG_NV12, true, COPIES(1.25)},
    {"Equalise, 8UC1", JOB_EQUALIZE, .channels = 1},
    {"Split, 8UC3", JOB_SPLIT, 3, NEAR_COPY},
    {"Split, 8UC4", JOB_SPLIT, 4, NEAR_COPY},
    {"Split a ROI at x = 1, 8UC3", JOB_SPLIT, 3, .misaligned = true, NO_CLIFF},
    {"Merge, 8UC3", JOB_MERGE, 3, NEAR_COPY},
    {"Merge, 8UC4", JOB_MERGE, 4, NEAR_COPY},
    {"Merge into a ROI at x = 1, 8UC3", JOB_MERGE, 3, .misaligned = true, NO_CLIFF},
    {"HOG blocks, 8UC1", JOB_BLOCKS, 1, .targets = {{6, 0}, {10, 0}, {10, 0}}},
    {"HOG blocks, 8UC4", JOB_BLOCKS, 4, .targets = {{5, 0}, {8, 0}, {8, 0}}},
    {"HOG blocks, 8UC3", JOB_BLOCKS, .channels = 3},
    {"HOG blocks of a ROI at x = 1, 8UC1", JOB_BLOCKS, 1, .misaligned = true,
     .targets = {{3, 0}, {5, 0}, {5, 0}}},
    {"HOG blocks with 12 bins, 8UC1", JOB_BLOCKS, 1, .bins = 12, GENERAL},
    {"HOG blocks with 18 bins, 8UC1", JOB_BLOCKS, 1, .bins = 18},
    {"HOG blocks with cells of 4, 8UC1", JOB_BLOCKS, 1, .cell = 4, .block_cells = 2},
    {"HOG blocks with cells of 6, 8UC1", JOB_BLOCKS, 1, .cell = 6, .block_cells = 2},
    {"HOG blocks with cells of 16, 8UC1", JOB_BLOCKS, 1, .cell = 16, .block_cells = 2},
    {"HOG blocks of 3x3 cells, 8UC1", JOB_BLOCKS, 1, .cell = 8, .block_cells = 3},
    {"HOG descriptors, 8UC1", JOB_DESCRIPTORS, 1, .targets = {{2, 0}, {2, 0}, {2, 0}}},
    {"HOG people, 8UC1", JOB_PEOPLE, 1, .targets = {{15, 0}, {22, 0}, {15, 0}}},
    {"HOG people, 8UC4", JOB_PEOPLE, 4, .targets = {{12, 0}, {16, 0}, {12, 0}}},
    {"HOG people, 8UC3", JOB_PEOPLE, .channels = 3},
    {"HOG people at stride 4, 8UC1", JOB_PEOPLE, 1, .window_stride = 4},
    {"HOG people at stride 2, 8UC1", JOB_PEOPLE, 1, .window_stride = 2},
    CASCADE("frontalface_default", .targets = {{25, 0}, {25, 0}, {20, 0}}),
    CASCADE("lbp/frontalface", .targets = {{12, 0}, {12, 0}}),
    CASCADE("frontalface_alt"), CASCADE("frontalface_alt2"), CASCADE("frontalface_alt_tree"),
    CASCADE("profileface"), CASCADE("eye"), CASCADE("eye_tree_eyeglasses"),
    CASCADE("lefteye_2splits"), CASCADE("righteye_2splits"), CASCADE("smile"),
    CASCADE("frontalcatface"), CASCADE("frontalcatface_extended"), CASCADE("fullbody"),
    CASCADE("upperbody"), CASCADE("lowerbody"), CASCADE("russian_plate_number"),
    CASCADE("licence_plate_rus_16stages"), CASCADE("lbp/frontalface_improved"),
    CASCADE("lbp/profileface"), CASCADE("lbp/frontalcatface"), CASCADE("lbp/silverware"),
};
// clang-format on

const int job_count = sizeof jobs / sizeof *jobs;

const job *job_named(const char *name)
{
    const job *found = jobs;
    while (found < jobs + job_count && strcmp(found->name, name) != 0)
        found++;
    must_be_right(found < jobs + job_count, name);
    return found;
}

cvg_morphology_params morphology_of(const job *work, int device)
{
    static signed char cells[UINT8_MAX * UINT8_MAX];
    cvg_morphology_params params =
        cvg_morphology_defaults(work->operation, work->depth, work->channels);
    params.device = device;
    params.element = cells;
    params.width = params.height = work->taps;
    must(cvg_structuring_element(work->disc ? CVG_ELLIPSE : CVG_RECTANGLE, work->taps, work->taps,
                                 -1, -1, cells));
    return params;
}

cvg_median_params median_of(const job *work, int device)
{
    cvg_median_params params = cvg_median_defaults(work->depth, work->channels);
    params.device = device;
    params.size = work->taps;
    return params;
}

cvg_resize_params resizing_of(const job *work)
{
    cvg_resize_params params = cvg_resize_defaults(0, 0);
    params.interpolation = work->interpolation;
    params.factor_x = params.factor_y = work->factor;
    return params;
}

cvg_hog_params hog_params_of(const job *work, int device)
{
    cvg_hog_params params = cvg_hog_defaults();
    params.device = device;
    params.window_stride = (cvg_size){work->window_stride, work->window_stride};
    if (work->bins)
        params.bins = work->bins;
    if (work->cell) {
        const int side = work->cell * work->block_cells;
        params.cell = params.block_stride = (cvg_size){work->cell, work->cell};
        params.window = params.block = (cvg_size){side, side};
    }
    return params;
}

const cvg_mat *people_coefficients(void)
{
    static cvg_mat people;
    cvg_hog_params params = cvg_hog_defaults();
    if (!people.data)
        must(cvg_hog_get_people(CVG_PEOPLE_64X128, &params, &people));
    return &people;
}

cvg_kernel kernel_of(const job *work)
{
    static double
        uneven[CVG_MAX_2D_SIDE * CVG_MAX_2D_SIDE]; /* no short binary fractions, and no symmetry */
    for (int i = 0; i < (work->taps + 3) * work->taps && i < CVG_MAX_2D_SIDE * CVG_MAX_2D_SIDE; i++)
        uneven[i] = 0.3 + 0.07 * (i * 7 % 11);
    cvg_kernel kernel = cvg_kernel_separable(uneven, work->taps, uneven + 3, work->taps);
    kernel.kind = work->kernel;
    kernel.normalize = work->kernel != CVG_KERNEL_DERIVATIVE;
    kernel.dx = 1;
    return kernel;
}

cvg_filter_params filter_params_of(const job *work, int device)
{
    cvg_filter_params params = cvg_filter_defaults(work->depth, work->channels);
    params.device = device;
    if (work->out_depth)
        params.out_depth = work->out_depth;
    if (work->border)
        params.border_x = params.border_y = work->border;
    if (work->spares_alpha)
        params.channel_mask = 0x7;
    return params;
}
