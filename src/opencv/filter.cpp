// Filtering with imgproc, after a border or a wider depth where imgproc alone would refuse the job
// or miss the promised accuracy.
#include <algorithm>
#include <bit>
#include <cfenv>
#include <cfloat>
#include <climits>
#include <cmath>

#include "opencv/filter_job.hpp"
#include "opencv/guard.hpp"

using cv::Mat;
using cv::Rect;
using cvg::FilterJob;

namespace
{

// From here filter2D takes a DFT of its own, but only for an image without a parent.
constexpr int first_dft_area = 50;

bool imgproc_has_border(const cvg_filter_spec &spec, const cv::Scalar &value)
{
    const cvg_border border = spec.params.border_x;
    return border == spec.params.border_y && border != CVG_BORDER_WRAP &&
           (border != CVG_BORDER_CONSTANT || value == cv::Scalar());
}

// With its anchor off the centre, imgproc loses the rows that a reflection needs from a short ROI.
bool imgproc_makes_border(const FilterJob &job)
{
    return imgproc_has_border(job.spec, job.border_value) && job.area_2d() < first_dft_area &&
           (2 * job.taps.anchor_y + 1 == job.taps.height || job.area.height >= job.taps.height);
}

// Its sums of floats carry a NaN, or a huge value's rounding, far past the box. Its mean of two
// bytes can wrap. And it keeps as many rows as the box has.
bool suits_box_filter(const FilterJob &job)
{
    const cvg_taps &taps = job.taps;
    const int count = taps.width * taps.height;
    const cvg_depth in = job.spec.params.depth;
    const cvg_depth out = job.spec.params.out_depth;
    return taps.box && !taps.folded && count > 2 && (taps.delta == 0 || taps.mean) &&
           (taps.scale == 1 || taps.scale == 1.0 / count) && job.spec.largest <= INT_MAX &&
           (in == CVG_8U || out == in || out >= CVG_32S) && taps.height <= 2 * job.image.rows + 1 &&
           taps.width <= 2 * job.image.cols + 1 && imgproc_makes_border(job);
}

bool needs_wider_depth(const FilterJob &job)
{
    const cvg_depth in = job.spec.params.depth;
    const cvg_depth out = job.spec.params.out_depth;
    const bool accepted = out == in || out == CVG_32F || (in == CVG_8U && out == CVG_16S);
    // From bytes to bytes, sepFilter2D may keep 16 bits of fraction in its ints.
    const int most = job.taps.separable && in == CVG_8U && out == CVG_8U ? SHRT_MAX : INT_MAX;
    return job.spec.wide || job.taps.fixed_point || !accepted ||
           (job.spec.largest > most && out < CVG_32F);
}

void correlate(const cvg_taps &taps, const Mat &src, Mat &dst, int depth, double scale,
               double delta, int border)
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

// On ARM, convertTo takes ints to doubles through floats.
void widen(const Mat &row, Mat &wider, int depth)
{
    wider.create(row.size(), CV_MAKETYPE(depth, row.channels()));
    if (row.depth() == CV_32S && depth == CV_64F)
        std::copy_n(row.ptr<int>(), row.cols * row.channels(), wider.ptr<double>());
    else
        row.convertTo(wider, depth);
}

// The part's own pixels in what was gathered for it.
Mat inside(const Mat &gathered, const cvg_taps &taps, Rect part)
{
    return gathered(Rect({taps.anchor_x, taps.anchor_y}, part.size()));
}

Mat sums_of(const Mat &gathered, const cvg_taps &taps, Rect part)
{
    Mat sums;
    correlate(taps, inside(gathered, taps, part), sums, -1, 1, 0, cv::BORDER_REPLICATE);
    return sums;
}

// Adding one to an exponent that is all ones carries into the sign.
template <typename Real, typename Bits>
bool is_finite(const Mat &mat)
{
    constexpr Bits exponent = std::bit_cast<Bits>(std::numeric_limits<Real>::infinity());
    constexpr Bits one = std::bit_cast<Bits>(std::numeric_limits<Real>::min());
    const int count = mat.cols * mat.channels();
    Bits carries = 0;
    for (int y = 0; y < mat.rows; y++) {
        const Real *const row = mat.ptr<Real>(y);
        for (int x = 0; x < count; x++)
            carries |= (std::bit_cast<Bits>(row[x]) & exponent) + one;
    }
    return std::countl_one(carries) == 0;
}

template <typename Real>
bool has_finite_above(const Mat &mat, double bound)
{
    const int count = mat.cols * mat.channels();
    const auto is_above = [&](Real value) {
        return std::abs(value) > bound && std::isfinite(value);
    };
    for (int y = 0; y < mat.rows; y++)
        if (std::any_of(mat.ptr<Real>(y), mat.ptr<Real>(y) + count, is_above))
            return true;
    return false;
}

// Clears the thread's overflow flag, and gives the caller's back.
class OverflowWatch
{
public:
    OverflowWatch()
    {
        std::fegetexceptflag(&callers, FE_OVERFLOW);
        std::feclearexcept(FE_OVERFLOW);
    }
    OverflowWatch(const OverflowWatch &) = delete;
    OverflowWatch &operator=(const OverflowWatch &) = delete;

    ~OverflowWatch()
    {
        std::fesetexceptflag(&callers, FE_OVERFLOW);
    }

private:
    std::fexcept_t callers{};
};

// Floats near the largest, a common mark for no data, overflow sums whose result would fit.
void redo_if_overflowed(const FilterJob &job, Rect part, Mat &dst)
{
    const bool doubles = job.image.depth() == CV_64F;
    if (job.image.depth() != dst.depth() ||
        (doubles ? is_finite<double, uint64_t>(dst) : is_finite<float, uint32_t>(dst)))
        return;
    const cvg_taps &taps = job.taps;
    const double headroom = std::ldexp(1, std::ilogb(std::max(taps.gain, 1.0)) + 4);
    Mat gathered = job.gather(part, dst.depth());
    if (doubles ? !has_finite_above<double>(gathered, DBL_MAX / headroom)
                : !has_finite_above<float>(gathered, FLT_MAX / headroom))
        return;
    gathered.convertTo(gathered, CV_64F, 1 / headroom);
    cv::Mat_<double> values = sums_of(gathered, taps, part).reshape(1);
    const double largest = doubles ? DBL_MAX : FLT_MAX;
    for (double &value : values) {
        const bool stays_finite = taps.averages && std::isfinite(value);
        value = value * taps.scale * headroom + taps.delta;
        value = stays_finite ? std::clamp(value, -largest, largest) : value;
    }
    Mat(values).reshape(dst.channels()).convertTo(dst, dst.depth());
}

// With several threads, OpenCV 4.13's fixed-point Gaussian gets the outer rows wrong if a thread's
// stripe is no taller than the kernel's reach.
bool stripes_are_too_thin(const FilterJob &job)
{
    return job.image.rows < cv::getNumThreads() * (job.taps.height / 2 + 2);
}

// A sigma below 0 means the same as 0, but no vendor's approximation takes it for its own.
void blur_exactly(const cvg_taps &taps, const Mat &src, Mat &dst, int border)
{
    cv::GaussianBlur(src, dst, {taps.width, taps.height}, taps.sigma_x > 0 ? taps.sigma_x : -1,
                     taps.sigma_y > 0 ? taps.sigma_y : -1, border
#if CV_VERSION_MAJOR > 4 || CV_VERSION_MINOR >= 11
                     ,
                     cv::ALGO_HINT_ACCURATE
#endif
    );
}

// GaussianBlur is bit-exact only without a parent. Returns false where a border would multiply the
// pixels to blur.
bool try_gaussian_blur(const FilterJob &job, Mat &dst)
{
    const cvg_taps &taps = job.taps;
    if (!taps.fixed_point || taps.folded)
        return false;
    Mat blurred;
    if (imgproc_makes_border(job) && !stripes_are_too_thin(job)) {
        if (job.image.size() == dst.size())
            blurred = dst;
        blur_exactly(taps, job.image, blurred, job.spec.params.border_x);
        blurred(job.area).copyTo(dst);
        return true;
    }
    if (taps.width > job.image.cols / 4 || taps.height > job.image.rows / 4)
        return false;
    const int spare = stripes_are_too_thin(job) ? 2 : 0;
    const Rect taller(job.area.x, job.area.y - spare, job.area.width, job.area.height + 2 * spare);
    blur_exactly(taps, job.gather(taller, dst.depth()), blurred, cv::BORDER_REPLICATE);
    inside(blurred, taps, taller).rowRange(spare, spare + dst.rows).copyTo(dst);
    return true;
}

// Stripes of rows stay in the cache and keep the threads busy, but each filters the rows within the
// kernel's reach again.
void filter_in_stripes(const FilterJob &job, Mat &dst)
{
    const int terms = job.taps.box ? 0 : std::max(job.area_2d(), job.taps.width + job.taps.height);
    const int least_pixels = (1 << 20) / (std::max(terms, 8) * dst.channels());
    const int least_rows = std::max(job.taps.height, least_pixels / dst.cols);
    const int for_cache = dst.rows / std::max(least_rows, 64 * (job.taps.height - 1));
    const int threads = cvg_opencv_threads();
    const int wanted = std::max(for_cache / threads, 1) * threads;
    const int count = std::clamp(dst.rows / least_rows, 1, wanted);
    cv::parallel_for_({0, count}, [&](const cv::Range &range) {
        // Within a loop that has really been shared out, OpenCV's own loops are serial.
        const bool on_one_thread = threads == 1 || range.size() < count;
        for (int64_t i = range.start; i < range.end; i++) {
            const int top = static_cast<int>(dst.rows * i / count);
            Mat rows = dst.rowRange(top, static_cast<int>(dst.rows * (i + 1) / count));
            job.filter_directly({job.area.x, job.area.y + top, rows.cols, rows.rows}, rows,
                                on_one_thread);
        }
    });
}

void run(const FilterJob &job, Mat &dst)
{
    if (cvg::is_faster_by_dft(job))
        cvg::filter_by_dft(job, dst);
    else if (!try_gaussian_blur(job, dst))
        filter_in_stripes(job, dst);
}

FilterJob uniform_job(const cvg_filter_spec &spec, const Mat &image, Rect area)
{
    const double *const value = spec.params.border_value;
    return {spec, spec.taps[spec.lead], image, area, {value[0], value[1], value[2], value[3]}};
}

void copy_channel(const Mat &src, int from, Mat &dst, int to)
{
    const int pair[] = {from, to};
    cv::mixChannels(&src, 1, &dst, 1, pair, 1);
}

} // namespace

Mat FilterJob::gather(Rect part, int depth) const
{
    const Rect reach(part.x - taps.anchor_x, part.y - taps.anchor_y, part.width + taps.width - 1,
                     part.height + taps.height - 1);
    Mat gathered(reach.size(), CV_MAKETYPE(depth, image.channels()));
    // Beyond the sides, a column repeats one of the image or has the constant.
    const cv::Range within(std::max(reach.x, 0), std::min(reach.br().x, image.cols));
    std::vector<std::pair<int, int>> repeats;
    for (int x = 0; x < reach.width; x++)
        if (reach.x + x < within.start || reach.x + x >= within.end)
            repeats.emplace_back(
                x, cv::borderInterpolate(reach.x + x, image.cols, spec.params.border_x));
    const bool near = std::ranges::all_of(repeats, [&](auto repeat) {
        return repeat.second < 0 || (repeat.second >= within.start && repeat.second < within.end);
    });
    const cv::Range read = near ? within : cv::Range(0, image.cols);

    const size_t pixel = gathered.elemSize();
    const Mat constant(1, 1, gathered.type(), border_value);
    Mat converted;
    for (int y = 0; y < reach.height; y++) {
        const int from = cv::borderInterpolate(reach.y + y, image.rows, spec.params.border_y);
        if (from < 0) {
            gathered.row(y) = border_value;
            continue;
        }
        Mat row = image({from, from + 1}, read);
        if (depth != image.depth()) {
            widen(row, converted, depth);
            row = converted;
        }
        std::copy_n(row.ptr(0, within.start - read.start), within.size() * pixel,
                    gathered.ptr(y, within.start - reach.x));
        for (const auto [x, repeated] : repeats)
            std::copy_n(repeated < 0 ? constant.data : row.ptr(0, repeated - read.start), pixel,
                        gathered.ptr(y, x));
    }
    return gathered;
}

void FilterJob::store(Mat &sums, Mat &dst) const
{
    // On its way to a narrower depth, convertTo would scale doubles in floats. A quarter of a fixed
    // point's unit makes a half round up.
    sums.convertTo(sums, taps.fixed_point ? CV_64F : sums.depth(), taps.scale,
                   taps.fixed_point ? taps.scale / 4 : taps.delta);
    if (spec.largest > INT_MAX && dst.depth() < CV_32F) { // it saturates only what fits an int
        Mat values = sums.reshape(1);
        const double limit = values.depth() == CV_64F ? INT_MAX : 1 << 30;
        cv::min(values, limit, values);
        cv::max(values, -limit - 1, values);
    }
    sums.convertTo(dst, dst.depth());
}

void FilterJob::filter_directly(Rect part, Mat &dst, bool on_one_thread) const
{
    const int border = spec.params.border_x;
    if (suits_box_filter(*this)) {
        cv::boxFilter(image(part), dst, dst.depth(), {taps.width, taps.height},
                      {taps.anchor_x, taps.anchor_y}, taps.scale != 1, border);
    } else if (needs_wider_depth(*this) && (image.depth() != CV_64F || dst.depth() != CV_64F)) {
        Mat sums = sums_of(gather(part, spec.wide ? CV_64F : CV_32F), taps, part);
        store(sums, dst);
    } else {
        const OverflowWatch watch;
        const Mat src = imgproc_makes_border(*this)
                            ? image(part)
                            : inside(gather(part, image.depth()), taps, part);
        correlate(taps, src, dst, dst.depth(), taps.scale, taps.delta,
                  imgproc_makes_border(*this) ? border : cv::BORDER_REPLICATE);
        if (dst.depth() >= CV_32F && (!on_one_thread || std::fetestexcept(FE_OVERFLOW)))
            redo_if_overflowed(*this, part, dst);
    }
}

bool cvg_opencv_has_box(const cvg_filter_spec *spec, const cvg_mat *src, int rows)
{
    bool has = false;
    cvg::guard([&] {
        has = spec->uniform &&
              suits_box_filter(uniform_job(*spec, cvg::isolated(src), {0, 0, 1, rows}));
    });
    return has;
}

cvg_status cvg_opencv_filter(const cvg_filter_spec *spec, const cvg_mat *src, int x, int y,
                             const cvg_mat *dst)
{
    return cvg::guard([&] {
        const Mat input = cvg::isolated(src);
        Mat output = cvg::isolated(dst);
        const cv::Rect area(x, y, dst->cols, dst->rows);
        if (spec->uniform)
            run(uniform_job(*spec, input, area), output);

        for (int channel = 0; channel < src->channels; channel++) {
            const bool filtered = spec->params.channel_mask >> channel & 1;
            if (!filtered && src->depth == dst->depth) {
                copy_channel(input(area), channel, output, channel);
            } else if (!filtered || !spec->uniform) {
                Mat plane;
                Mat result(output.size(), output.depth());
                cv::extractChannel(input, plane, channel);
                run({*spec, spec->taps[channel], plane, area, spec->params.border_value[channel]},
                    result);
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
