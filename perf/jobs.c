/* What is timed, with the targets at 480p, 1080p and 4K. */
#include "perf.h"

static const double uneven[] = {.11, .11, .11, .125, .125, .125, .098, .098, .099};
static const double five_taps[] = {.1, .2, .4, .2, .1};
static const double ramps[49] = {.010, .012, .014, .016, .018, .020, .022, .024, .026, .028,
                                 .030, .010, .012, .014, .016, .018, .020, .022, .024, .026,
                                 .028, .030, .010, .012, .014, .016, .018, .020, .022, .024,
                                 .026, .028, .030, .010, .012, .014, .016, .018, .020, .022,
                                 .024, .026, .028, .030, .020, .022, .024, .026, .028};

// clang-format off
#define NEAR_COPY .targets = {{1.5, 0}, {0, 1.25}, {0, 1.25}}
#define GAUSSIAN(size) .kernel = {.width = (size), .height = (size)}

const job jobs[] = {
    {"Gaussian 3x3, 8UC4", JOB_FILTER, 4, GAUSSIAN(3), NEAR_COPY},
    {"Gaussian 5x5, 8UC1", JOB_FILTER, 1, GAUSSIAN(5), NEAR_COPY},
    {"Gaussian 5x5, 8UC3", JOB_FILTER, 3, GAUSSIAN(5), NEAR_COPY},
    {"Gaussian 5x5, 8UC4", JOB_FILTER, 4, GAUSSIAN(5), NEAR_COPY},
    {"Gaussian 5x5, 8UC3, ROI at x = 1", JOB_FILTER, 3, GAUSSIAN(5), .misaligned = true,
     .targets = {{0, 0}, {0, 2.5}, {0, 2.5}}},
    {"Gaussian 7x7, 8UC4", JOB_FILTER, 4, GAUSSIAN(7), NEAR_COPY},
    {"Gaussian 31x31, 8UC4", JOB_FILTER, 4, GAUSSIAN(31),
     .targets = {{1.5, 0}, {5, 1.25}, {5, 1.25}}},
    {"Separable 5+5, 8UC4", JOB_FILTER, 4, .kernel = {5, 5, 0, 0, five_taps, five_taps}, NEAR_COPY},
    {"3x3 on B, G, R of 8UC4", JOB_FILTER, 4, .kernel = {3, 3, 0, 0, uneven, NULL},
     .spares_alpha = true, NEAR_COPY},
    {"Dense 7x7, 8UC4", JOB_FILTER, 4, .kernel = {7, 7, 0, 0, ramps, NULL},
     .targets = {{1.5, 0}, {3, 0}, {3, 0}}},
    {"Split, 8UC3", JOB_SPLIT, 3, NEAR_COPY},
    {"Split, 8UC4", JOB_SPLIT, 4, NEAR_COPY},
    {"Merge, 8UC3", JOB_MERGE, 3, NEAR_COPY},
    {"Merge, 8UC4", JOB_MERGE, 4, NEAR_COPY},
    {"HOG blocks, 8UC1", JOB_HOG, 1, .targets = {{6, 0}, {10, 0}, {10, 0}}},
    {"HOG blocks, 8UC4", JOB_HOG, 4, .targets = {{5, 0}, {8, 0}, {8, 0}}},
    {"Haar frontalface_default, 8UC1", JOB_HAAR, 1, .cascade = "frontalface_default",
     .targets = {{20, 0}, {20, 0}, {12, 0}}},
};
// clang-format on

const int job_count = sizeof jobs / sizeof *jobs;

cvg_filter_params filter_params_of(const job *work, int device)
{
    cvg_filter_params params = cvg_filter_defaults();
    params.device = device;
    if (work->spares_alpha)
        params.channel_mask = 0x7;
    return params;
}
