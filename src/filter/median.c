/* The ways to run a median. */
#include "core/status.h"
#include "filter/handle.h"
#include "opencv/rank.h"

/* cv::medianBlur counts a window's bytes in 16 bits, and has wider values only up to 5. */
constexpr int IMGPROC_MOST_FOR_BYTES = 255;
constexpr int IMGPROC_MOST = 5;

static const cvg_rank_pass *pass_of(const void *plan)
{
    return &((const cvg_filter_plan *)plan)->filter->rank.last_pass;
}

static bool has_network(const void *plan)
{
    const int size = pass_of(plan)->box.width;
    return size > 1 && size <= CVG_LARGEST_NETWORK;
}

static int launch_network(const void *plan, void *stream)
{
    return cvg_launch_median_network(pass_of(plan), cvg_frames_of(plan), stream);
}

static bool has_bytes(const void *plan)
{
    return cvg_frames_of(plan).items->src.depth == CVG_8U;
}

static int launch_histograms(const void *plan, void *stream)
{
    return cvg_launch_median_histograms(pass_of(plan), cvg_frames_of(plan), stream);
}

static int launch_search(const void *plan, void *stream)
{
    return cvg_launch_median_search(pass_of(plan), cvg_frames_of(plan), stream);
}

static cvg_status keep_channels(const void *plan, cvg_status status)
{
    if (status == CVG_OK)
        status = cvg_opencv_keep_channels(pass_of(plan), cvg_frames_of(plan).items);
    return cvg_from_opencv(status, "filtering");
}

static bool suits_imgproc(const void *plan)
{
    return pass_of(plan)->box.width <= (has_bytes(plan) ? IMGPROC_MOST_FOR_BYTES : IMGPROC_MOST);
}

static cvg_status run_with_imgproc(const void *plan)
{
    return keep_channels(plan,
                         cvg_opencv_median(pass_of(plan)->box.width, cvg_frames_of(plan).items));
}

static cvg_status run_with_ranks(const void *plan)
{
    return keep_channels(plan, cvg_median_of_ranks(pass_of(plan), cvg_frames_of(plan).items));
}

const cvg_engine cvg_median_engines[] = {
    {"selection-network", has_network, .on_gpu = launch_network},
    {"sliding-histograms", has_bytes, .on_gpu = launch_histograms},
    {"bisection", .on_gpu = launch_search},
    {"opencv", suits_imgproc, .on_cpu = run_with_imgproc},
    {"sliding-ranks", .on_cpu = run_with_ranks},
    {}};
