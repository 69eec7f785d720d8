#include <opencv2/objdetect.hpp>

#include "oracle/convert.hpp"

static Mat without_alpha(const Mat &frame)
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

void oracle_hog_blocks(const cvg_hog_params *params, const cvg_mat *frame, cvg_mat *blocks)
{
    // With a window of one block, the descriptors are the block grid.
    cv::HOGDescriptor hog;
    hog.winSize = hog.blockSize;
    hog.gammaCorrection = params->gamma;
    hog.winSigma = params->window_sigma;
    std::vector<float> values;
    hog.compute(without_alpha(toMat(*frame)), values, hog.blockStride);
    deliver(Mat(values, !blocks->data).reshape(1, frame->rows / 8 - 1), blocks);
}
