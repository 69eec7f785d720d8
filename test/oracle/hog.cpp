#include <numeric>

#include "oracle/objdetect.hpp"

#include "oracle/convert.hpp"

namespace
{

cv::Size size_of(cvg_size size)
{
    return {size.width, size.height};
}

cv::Size window_stride_of(const cvg_hog_params &params)
{
    return size_of(params.window_stride.width ? params.window_stride : params.block_stride);
}

cv::HOGDescriptor descriptor_of(const cvg_hog_params &params, const cvg_mat *coefficients)
{
    cv::HOGDescriptor hog(
        size_of(params.window), size_of(params.block), size_of(params.block_stride),
        size_of(params.cell), params.bins, 1, params.window_sigma > 0 ? params.window_sigma : -1,
        cv::HOGDescriptor::L2Hys, 0.2, params.gamma, params.max_levels, params.signed_gradients);
    if (coefficients)
        hog.setSVMDetector(toMat(*coefficients));
    return hog;
}

Mat without_alpha(const Mat &frame)
{
    if (frame.channels() != 4)
        return frame;
    cv::Size size;
    cv::Point corner;
    frame.locateROI(size, corner);
    Mat parent = frame;
    cv::cvtColor(parent.adjustROI(size.height, size.height, size.width, size.width), parent,
                 cv::COLOR_BGRA2BGR);
    return parent(cv::Rect(corner, frame.size()));
}

} // namespace

void oracle_hog_descriptors(const cvg_hog_params *params, const cvg_mat *frame,
                            const cvg_point *locations, int count, cvg_mat *descriptors)
{
    const cv::HOGDescriptor hog = descriptor_of(*params, nullptr);
    std::vector<cv::Point> points(count);
    for (int i = 0; i < count; i++)
        points[i] = {locations[i].x, locations[i].y};
    std::vector<float> values;
    hog.compute(without_alpha(toMat(*frame)), values, window_stride_of(*params),
                size_of(params->padding), points);
    const int rows = descriptors->data ? descriptors->rows
                                       : static_cast<int>(values.size() / hog.getDescriptorSize());
    deliver(Mat(values, !descriptors->data).reshape(1, rows), descriptors);
}

void oracle_hog_blocks(const cvg_hog_params *params, const cvg_mat *frame, cvg_mat *blocks)
{
    // With a window of one block, the descriptors are the block grid.
    const cv::Size stride = window_stride_of(*params);
    cvg_hog_params single = *params;
    single.window = params->block;
    single.window_stride =
        single.block_stride = {std::gcd(stride.width, params->block_stride.width),
                               std::gcd(stride.height, params->block_stride.height)};
    const int pitch = single.block_stride.height;
    const int padded = frame->rows + 2 * ((params->padding.height + pitch - 1) & -pitch);
    const int rows = (padded - params->block.height) / pitch + 1;
    oracle_hog_descriptors(&single, frame, nullptr, 0, blocks);
    if (blocks->rows == rows)
        return;
    const Mat grid = toMat(*blocks).reshape(1, rows);
    cvg_mat_release(blocks);
    *blocks = cv::cvgpu::share(grid.clone());
}

size_t oracle_hog_detect(const cvg_hog_params *params, const cvg_mat *coefficients,
                         const cvg_hog_scan_params *scan, const cvg_mat *frame,
                         oracle_hog_mode mode, const cvg_box **boxes)
{
    const cv::HOGDescriptor hog = descriptor_of(*params, coefficients);
    const Mat image = without_alpha(toMat(*frame));
    std::vector<cv::Rect> rects;
    std::vector<cv::Point> corners;
    std::vector<double> scores;
    const int threads = cv::getNumThreads();
    if (mode == ORACLE_ALL_SCALES) // with more, a score can land on another box
        cv::setNumThreads(1);
    if (mode == ORACLE_ONE_SCALE)
        hog.detect(image, corners, scores, scan->threshold, window_stride_of(*params),
                   size_of(params->padding));
    else
        hog.detectMultiScale(image, rects, scores, scan->threshold, window_stride_of(*params),
                             size_of(params->padding), scan->scale_factor, scan->min_neighbors);
    if (mode == ORACLE_ALL_SCALES)
        cv::setNumThreads(threads);
    for (const cv::Point corner : corners)
        rects.emplace_back(corner, hog.winSize);

    static std::vector<cvg_box> found;
    found.clear();
    for (size_t i = 0; i < rects.size(); i++)
        found.push_back({{rects[i].x, rects[i].y, rects[i].width, rects[i].height},
                         0,
                         static_cast<float>(scores[i])});
    *boxes = found.data();
    return found.size();
}

void oracle_hog_save(const char *path, const cvg_hog_params *params, const cvg_mat *coefficients)
{
    descriptor_of(*params, coefficients).save(path);
}

void oracle_hog_resave(const char *from, const char *to)
{
    cv::HOGDescriptor hog;
    CV_Assert(hog.load(from));
    hog.save(to);
}
