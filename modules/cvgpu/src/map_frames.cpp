#include "map_frames.hpp"

bool cvg::has_frames(const Frames &input, cv::OutputArray dst)
{
    input.require_pixels("src");
    input.require_same_form(dst);
    if (!input.count())
        const Frames none(dst, input, CV_8U);
    return input.count() > 0;
}

void cvg::use_imgproc(const Frames &input, cv::OutputArray dst, const ImgprocCall &imgproc)
{
    std::vector<cv::Mat> results(input.count());
    for (int i = 0; i < input.count(); i++) {
        imgproc(cv::cvgpu::toMat(input.mats[i]), results[i]);
        CV_CheckTypeEQ(results[i].type(), results[0].type(), "a batch has one type");
    }
    const Frames output(dst, input.count(), results[0].type(),
                        [&](int i) { return results[i].size(); });
    for (int i = 0; i < input.count(); i++)
        results[i].copyTo(cv::cvgpu::toMat(output.mats[i]));
}
