// Filtering with imgproc, after a border or a wider depth where imgproc alone would refuse the job
// or miss the promised accuracy.
#include "opencv/filter.h"

#include <climits>

#include <opencv2/imgproc.hpp>

#include "opencv/guard.hpp"

using cv::Mat;

namespace
{

// filter2D takes a DFT from 50 taps on, but only for an image without a parent. That spreads a NaN
// and loses small values beside large ones, so it is kept for large kernels on integers, in
// doubles.
const int first_dft_area = 50;
const int worthwhile_dft_area = 400;
const double exact_dft_limit = 1e12;

struct Job {
    const cvg_filter_spec &spec;
    const cvg_taps &taps;
    Mat image; // without a parent
    cv::Rect area;
    cv::Scalar border_value;

    int area_2d() const
    {
        return taps.separable ? 0 : taps.width * taps.height;
    }

    // With several threads, OpenCV 4.13's fixed-point Gaussian gets the outer rows wrong if a
    // thread's stripe is no taller than the kernel's reach.
    bool stripes_are_too_thin() const
    {
        return taps.fixed_point && image.rows < cv::getNumThreads() * (taps.height / 2 + 2);
    }

    // Its engine loses the rows that a reflection needs if the anchor is off the centre.
    bool imgproc_makes_border() const
    {
        const cvg_border border = spec.params.border_x;
        return border == spec.params.border_y && border != CVG_BORDER_WRAP &&
               (border != CVG_BORDER_CONSTANT || border_value == cv::Scalar()) &&
               area_2d() < first_dft_area && 2 * taps.anchor_y + 1 == taps.height &&
               !stripes_are_too_thin();
    }

    // Returns the border that imgproc is to apply after this.
    int make_border()
    {
        if (imgproc_makes_border())
            return spec.params.border_x;
        const int right = taps.width - 1 - taps.anchor_x;
        const int spare = stripes_are_too_thin() ? taps.height / 2 + 2 : 0;
        const int top = taps.anchor_y + spare;
        const int bottom = taps.height - 1 - taps.anchor_y + spare;
        Mat widened;
        Mat padded;
        cv::copyMakeBorder(image, widened, 0, 0, taps.anchor_x, right, spec.params.border_x,
                           border_value);
        cv::copyMakeBorder(widened, padded, top, bottom, 0, 0, spec.params.border_y, border_value);
        image = padded;
        area += cv::Point(taps.anchor_x, top);
        return cv::BORDER_REPLICATE;
    }

    void correlate(const Mat &src, Mat &dst, int depth, double scale, double delta,
                   int border) const
    {
        const cv::Point anchor(taps.anchor_x, taps.anchor_y);
        if (taps.separable)
            cv::sepFilter2D(src, dst, depth, Mat(1, taps.width, CV_64F, taps.values) * scale,
                            Mat(taps.height, 1, CV_64F, taps.values + taps.width), anchor, delta,
                            border);
        else
            cv::filter2D(src, dst, depth, Mat(taps.height, taps.width, CV_64F, taps.values) * scale,
                         anchor, delta, border);
    }

    // Odd sizes only: imgproc's 8-bit mean is biased for some even ones.
    bool suits_box_filter() const
    {
        const int count = taps.width * taps.height;
        return taps.box && count % 2 && taps.delta == 0 && spec.params.depth < CVG_32S &&
               (taps.scale == 1 || taps.scale == 1.0 / count);
    }

    void run_widened(Mat &dst, int border, bool dft)
    {
        Mat wide;
        Mat sums;
        image.convertTo(wide, spec.wide || dft ? CV_64F : CV_32F);
        correlate(dft ? wide : wide(area), sums, -1, 1, 0, border);
        if (dft)
            sums = sums(area);
        if (spec.largest <= INT_MAX || dst.depth() >= CV_32F)
            return sums.convertTo(dst, dst.depth(), taps.scale, taps.delta);
        // OpenCV saturates only what fits an int.
        sums.convertTo(sums, -1, taps.scale, taps.delta);
        Mat values = sums.reshape(1);
        const double limit = values.depth() == CV_64F ? INT_MAX : 1 << 30;
        cv::min(values, limit, values);
        cv::max(values, -limit - 1, values);
        sums.convertTo(dst, dst.depth());
    }

    // make_border would multiply the pixels to blur, and with them the time.
    bool blur_outgrows_image() const
    {
        return taps.fixed_point && !imgproc_makes_border() &&
               (taps.width > image.cols / 4 || taps.height > image.rows / 4);
    }

    // GaussianBlur's integer sums, which are exact in doubles, with a border for one axis at a
    // time.
    void blur_in_two_passes(Mat &dst) const
    {
        const Mat row(1, taps.width, CV_64F, taps.values);
        const Mat column(taps.height, 1, CV_64F, taps.values + taps.width);
        const Mat one = Mat::ones(1, 1, CV_64F);
        const cv::Scalar outside =
            cv::mean(Mat(1, 1, image.type(), border_value)) * cv::sum(row)[0];
        Mat padded;
        Mat sums;
        cv::copyMakeBorder(image, padded, 0, 0, taps.anchor_x, taps.anchor_x, spec.params.border_x,
                           border_value);
        padded.convertTo(padded, CV_64F);
        cv::sepFilter2D(padded(cv::Rect(area.x + taps.anchor_x, 0, area.width, image.rows)), sums,
                        CV_64F, row, one);
        cv::copyMakeBorder(sums, padded, taps.anchor_y, taps.anchor_y, 0, 0, spec.params.border_y,
                           outside);
        const double rounds_half_up = taps.scale / 4;
        cv::sepFilter2D(padded.rowRange(area.y + taps.anchor_y, area.br().y + taps.anchor_y), sums,
                        CV_64F, one, column * taps.scale, {-1, -1}, rounds_half_up);
        sums.convertTo(dst, dst.depth());
    }

    void run(Mat &dst)
    {
        if (blur_outgrows_image())
            return blur_in_two_passes(dst);
        const int border = make_border();
        const int in = image.depth();
        const int out = dst.depth();
        const bool dft = area_2d() >= worthwhile_dft_area && spec.largest < exact_dft_limit;
        const bool accepted = out == in || out == CV_32F || (in == CV_8U && out == CV_16S);
        if (taps.fixed_point) { // bit-exact only without a parent
            Mat blurred = image.size() == dst.size() ? dst : Mat();
            cv::GaussianBlur(image, blurred, {taps.width, taps.height}, taps.sigma_x, taps.sigma_y,
                             border);
            blurred(area).copyTo(dst);
        } else if (spec.wide || dft || !accepted || (spec.largest > INT_MAX && out < CV_32F)) {
            run_widened(dst, border, dft);
        } else if (suits_box_filter() && spec.largest <= INT_MAX) {
            cv::boxFilter(image(area), dst, out, {taps.width, taps.height},
                          {taps.anchor_x, taps.anchor_y}, taps.scale != 1, border);
        } else {
            correlate(image(area), dst, out, taps.scale, taps.delta, border);
        }
    }
};

void copy_channel(const Mat &src, int from, Mat &dst, int to)
{
    const int pair[] = {from, to};
    cv::mixChannels(&src, 1, &dst, 1, pair, 1);
}

} // namespace

cvg_status cvg_opencv_filter(const cvg_filter_spec *spec, const cvg_mat *src, int x, int y,
                             const cvg_mat *dst)
{
    return cvg::guard([&] {
        const Mat input = cvg::isolated(src);
        Mat output = cvg::isolated(dst);
        const cv::Rect area(x, y, dst->cols, dst->rows);
        const double *const value = spec->params.border_value;
        if (spec->uniform)
            Job{*spec,
                spec->taps[spec->lead],
                input,
                area,
                {value[0], value[1], value[2], value[3]}}
                .run(output);

        for (int channel = 0; channel < src->channels; channel++) {
            const bool filtered = spec->params.channel_mask >> channel & 1;
            if (!filtered && src->depth == dst->depth) {
                copy_channel(input(area), channel, output, channel);
            } else if (!filtered || !spec->uniform) {
                Mat plane;
                Mat result(output.size(), output.depth());
                cv::extractChannel(input, plane, channel);
                Job{*spec, spec->taps[channel], plane, area, value[channel]}.run(result);
                copy_channel(result, 0, output, channel);
            }
        }
    });
}

cvg_status cvg_opencv_gaussian_taps(int count, double sigma, double *taps)
{
    return cvg::guard(
        [&] { cv::getGaussianKernel(count, sigma, CV_64F).copyTo(Mat(count, 1, CV_64F, taps)); });
}
