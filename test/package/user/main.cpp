// The program of main.c, in C++.
#include <cstdio>

#include <opencv2/cvgpu.hpp>

int main()
{
    const cv::Mat row({1, 4}, std::initializer_list<uchar>{1, 2, 4, 8});
    const cv::Mat ones = cv::Mat::ones(1, 3, CV_32F);
    cv::Mat sums;
    cv::cvgpu::createLinearFilter(CV_8UC1, CV_8UC1, ones)->apply(row, sums);
    std::printf("%d %d %d %d\n", sums.data[0], sums.data[1], sums.data[2], sums.data[3]);
}
