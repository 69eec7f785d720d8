#include "arrays.hpp"

#include <algorithm>
#include <tuple>

using cv::Mat;
using cv::Rect;

Mat picture(Rect area, int channels)
{
    cvg_mat frame = real_frame({area.x, area.y, area.width, area.height}, channels);
    Mat copy = cv::cvgpu::toMat(frame).clone();
    cvg_mat_release(&frame);
    return copy;
}

TestArray::TestArray(const Mat &host) : guarded()
{
    const cvg_mat pixels = cv::cvgpu::view(host);
    guarded = guarded_copy(&pixels, test_memory, {0, ALIGNED_ROWS});
    cvg_mat header = guarded.mat;
    header.owner = nullptr;
    if (test_memory == CVG_MEMORY_DEVICE)
        gpu_mat = cv::cvgpu::toGpuMat(header);
    else
        mat = cv::cvgpu::toMat(header);
}

TestArray::~TestArray()
{
    check_guards_and_release(&guarded);
}

cv::_InputOutputArray TestArray::array()
{
    return gpu_mat.data ? cv::_InputOutputArray(gpu_mat) : cv::_InputOutputArray(mat);
}

Mat TestArray::read() const
{
    Mat host(guarded.mat.rows, guarded.mat.cols,
             CV_MAKETYPE(guarded.mat.depth, guarded.mat.channels));
    cvg_mat pixels = cv::cvgpu::view(host);
    ASSERT_OK(cvg_mat_download(&guarded.mat, &pixels, nullptr));
    return host;
}

Mat result_of(const Mat &like, const std::function<void(cv::OutputArray)> &work)
{
    Mat noise(like.size(), like.type());
    cv::randu(noise.reshape(1), 0, 100);
    TestArray output(noise);
    work(output.array());
    return output.read();
}

void assert_near(const Mat &got, const Mat &expected, double tolerance)
{
    ck_assert(!expected.empty());
    const cvg_mat ours = cv::cvgpu::view(got);
    const cvg_mat theirs = cv::cvgpu::view(expected);
    assert_close(&ours, &theirs, tolerance);
}

void assert_same_rects(std::vector<Rect> got, std::vector<Rect> expected)
{
    const auto before = [](const Rect &a, const Rect &b) {
        return std::tie(a.x, a.y, a.width, a.height) < std::tie(b.x, b.y, b.width, b.height);
    };
    std::sort(got.begin(), got.end(), before);
    std::sort(expected.begin(), expected.end(), before);
    ck_assert_uint_eq(got.size(), expected.size());
    ck_assert(got == expected);
}

std::vector<Rect> rects_of(const cvg_box *boxes, size_t count)
{
    std::vector<Rect> rects;
    for (const cvg_box *box = boxes; box < boxes + count; box++)
        rects.emplace_back(box->rect.x, box->rect.y, box->rect.width, box->rect.height);
    return rects;
}

int assert_throws(const char *words, const std::function<void()> &work, int line)
{
    std::string message = "no exception";
    int code = 0;
    try {
        work();
    } catch (const cv::Exception &error) {
        message = error.err;
        code = error.code;
    }
    ck_assert_msg(code && message.find(words) != std::string::npos,
                  "line %d: expected \"%s\", got \"%s\"", line, words, message.c_str());
    return code;
}
