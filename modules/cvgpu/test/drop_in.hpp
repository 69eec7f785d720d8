// A program written for cv::cuda, which drop_in.cpp defines once for each namespace.
#ifndef CVG_MODULE_TEST_DROP_IN_HPP
#define CVG_MODULE_TEST_DROP_IN_HPP

#include <string>
#include <vector>

#include <opencv2/core.hpp>

struct DropInResults {
    std::vector<cv::Mat> filtered, planes;
    cv::Mat merged, descriptors, detector;
    std::vector<double> defaults;
    std::vector<cv::Point> windows;
    std::vector<double> confidences;
    std::vector<cv::Rect> people, faces;
};

// Both frames are BGRA.
DropInResults run_with_cuda(const cv::Mat &street, const cv::Mat &portraits,
                            const std::string &cascade_file);
DropInResults run_with_cvgpu(const cv::Mat &street, const cv::Mat &portraits,
                             const std::string &cascade_file);

#endif
