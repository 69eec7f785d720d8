// OpenCV's functions and classes on cvgpu's kernels, together with the C API and its conversions.
// The headers below have those of the CPU: change cv::X to cv::cvgpu::X. This file adds cv::cuda's
// Filter and HOG, and docs/from-cv-cuda.md lists what differs from those.
//
// For these two, a ROI is a whole image. An object works on the device that getDevice() gave when
// it was made. Threads and streams may share it, as long as none of them calls a setter.
#ifndef OPENCV_CVGPU_HPP
#define OPENCV_CVGPU_HPP

#include <opencv2/cvgpu/cascade.hpp>
#include <opencv2/cvgpu/channels.hpp>
#include <opencv2/cvgpu/hog_descriptor.hpp>
#include <opencv2/cvgpu/image.hpp>
#include <opencv2/cvgpu/imgproc.hpp>
#include <opencv2/cvgpu/rank.hpp>

// CV_EXPORTS is empty outside OpenCV's own build.
#pragma GCC visibility push(default)

namespace cv
{
namespace cvgpu
{

/** A filter for frames of 1 to 4 channels of 8U, 16U, 16S or 32F, and if it is linear of 32S or 64F
 * too. Of a dstType only the depth counts, and -1 keeps the input's. */
class CV_EXPORTS Filter : public Algorithm
{
public:
    /** dst may be src. */
    virtual void apply(InputArray src, OutputArray dst, cuda::Stream *stream = nullptr) = 0;
    void apply(InputArray src, OutputArray dst, cuda::Stream &stream)
    {
        apply(src, dst, &stream);
    }
};

/** The mean of each window. */
CV_EXPORTS_W Ptr<Filter> createBoxFilter(int srcType, int dstType, Size ksize,
                                         Point anchor = Point(-1, -1),
                                         int borderMode = BORDER_DEFAULT,
                                         const Scalar &borderVal = Scalar::all(0));

/** As cv::filter2D. */
CV_EXPORTS_W Ptr<Filter> createLinearFilter(int srcType, int dstType, InputArray kernel,
                                            Point anchor = Point(-1, -1),
                                            int borderMode = BORDER_DEFAULT,
                                            const Scalar &borderVal = Scalar::all(0));

/** As cv::Laplacian. */
CV_EXPORTS_W Ptr<Filter> createLaplacianFilter(int srcType, int dstType, int ksize = 1,
                                               double scale = 1, int borderMode = BORDER_DEFAULT,
                                               const Scalar &borderVal = Scalar::all(0));

/** As cv::sepFilter2D. An empty kernel leaves its direction alone. rowBorderMode is for the left
 * and right, and a columnBorderMode of -1 copies it. */
CV_EXPORTS_W Ptr<Filter> createSeparableLinearFilter(int srcType, int dstType, InputArray rowKernel,
                                                     InputArray columnKernel,
                                                     Point anchor = Point(-1, -1),
                                                     int rowBorderMode = BORDER_DEFAULT,
                                                     int columnBorderMode = -1);

/** The kernels of cv::getDerivKernels. */
CV_EXPORTS_W Ptr<Filter> createDerivFilter(int srcType, int dstType, int dx, int dy, int ksize,
                                           bool normalize = false, double scale = 1,
                                           int rowBorderMode = BORDER_DEFAULT,
                                           int columnBorderMode = -1);

/** As cv::Sobel. */
CV_EXPORTS_W Ptr<Filter> createSobelFilter(int srcType, int dstType, int dx, int dy, int ksize = 3,
                                           double scale = 1, int rowBorderMode = BORDER_DEFAULT,
                                           int columnBorderMode = -1);

/** As cv::Scharr. */
CV_EXPORTS_W Ptr<Filter> createScharrFilter(int srcType, int dstType, int dx, int dy,
                                            double scale = 1, int rowBorderMode = BORDER_DEFAULT,
                                            int columnBorderMode = -1);

/** As cv::GaussianBlur, to the bit for 8U and 16U. */
CV_EXPORTS_W Ptr<Filter> createGaussianFilter(int srcType, int dstType, Size ksize, double sigma1,
                                              double sigma2 = 0, int rowBorderMode = BORDER_DEFAULT,
                                              int columnBorderMode = -1);

/** The sum of ksize pixels of a row. */
CV_EXPORTS_W Ptr<Filter> createRowSumFilter(int srcType, int dstType, int ksize, int anchor = -1,
                                            int borderMode = BORDER_DEFAULT,
                                            const Scalar &borderVal = Scalar::all(0));

/** The sum of ksize pixels of a column. */
CV_EXPORTS_W Ptr<Filter> createColumnSumFilter(int srcType, int dstType, int ksize, int anchor = -1,
                                               int borderMode = BORDER_DEFAULT,
                                               const Scalar &borderVal = Scalar::all(0));

/** As cv::morphologyEx, with its default border: what lies outside the frame does not count. */
CV_EXPORTS_W Ptr<Filter> createMorphologyFilter(int op, int srcType, InputArray kernel,
                                                Point anchor = Point(-1, -1), int iterations = 1);

/** The greatest value of each window. */
CV_EXPORTS_W Ptr<Filter> createBoxMaxFilter(int srcType, Size ksize, Point anchor = Point(-1, -1),
                                            int borderMode = BORDER_DEFAULT,
                                            const Scalar &borderVal = Scalar::all(0));

/** The least value of each window. */
CV_EXPORTS_W Ptr<Filter> createBoxMinFilter(int srcType, Size ksize, Point anchor = Point(-1, -1),
                                            int borderMode = BORDER_DEFAULT,
                                            const Scalar &borderVal = Scalar::all(0));

/** As cv::medianBlur. `partition` has no effect. */
CV_EXPORTS_W Ptr<Filter> createMedianFilter(int srcType, int windowSize, int partition = 128);

/** HOG with the results of cv::HOGDescriptor, for frames of 8UC1, 8UC3 and 8UC4. save() writes a
 * file for cv::HOGDescriptor::load. */
class CV_EXPORTS HOG : public Algorithm
{
public:
    /** The values of cv::HOGDescriptor::DescriptorStorageFormat, which objdetect declares. */
    enum { DESCR_FORMAT_COL_BY_COL, DESCR_FORMAT_ROW_BY_ROW };

    static Ptr<HOG> create(Size win_size = Size(64, 128), Size block_size = Size(16, 16),
                           Size block_stride = Size(8, 8), Size cell_size = Size(8, 8),
                           int nbins = 9);

    // A change to one of these five, or a new detector, makes the model again.
    virtual void setWinSigma(double win_sigma) = 0;
    virtual double getWinSigma() const = 0;
    virtual void setL2HysThreshold(double threshold_L2hys) = 0;
    virtual double getL2HysThreshold() const = 0;
    virtual void setGammaCorrection(bool gamma_correction) = 0;
    virtual bool getGammaCorrection() const = 0;
    virtual void setNumLevels(int nlevels) = 0;
    virtual int getNumLevels() const = 0;
    virtual void setWinStride(Size win_stride) = 0;
    virtual Size getWinStride() const = 0;

    virtual void setHitThreshold(double hit_threshold) = 0;
    virtual double getHitThreshold() const = 0;
    virtual void setScaleFactor(double scale0) = 0;
    virtual double getScaleFactor() const = 0;
    virtual void setGroupThreshold(int group_threshold) = 0;
    virtual int getGroupThreshold() const = 0;
    virtual void setDescriptorFormat(int descr_format) = 0;
    virtual int getDescriptorFormat() const = 0;

    virtual size_t getDescriptorSize() const = 0;
    virtual size_t getBlockHistogramSize() const = 0;

    /** A row or column of floats: a weight for each value of a descriptor, and perhaps a bias. */
    virtual void setSVMDetector(InputArray detector) = 0;

    /** For windows of 64x128 and 48x96. cvgpu takes them from OpenCV when it is built. */
    virtual Mat getDefaultPeopleDetector() const = 0;

    /** The top left corners of the windows that reach the hit threshold, at one scale. */
    virtual void detect(InputArray img, std::vector<Point> &found_locations,
                        std::vector<double> *confidences = nullptr) = 0;
    void detect(InputArray img, std::vector<Point> &found_locations,
                std::vector<double> &confidences)
    {
        detect(img, found_locations, &confidences);
    }
    void detectWithoutConf(InputArray img, std::vector<Point> &found_locations)
    {
        detect(img, found_locations);
    }

    virtual void detectMultiScale(InputArray img, std::vector<Rect> &found_locations,
                                  std::vector<double> *confidences = nullptr) = 0;
    void detectMultiScale(InputArray img, std::vector<Rect> &found_locations,
                          std::vector<double> &confidences)
    {
        detectMultiScale(img, found_locations, &confidences);
    }
    void detectMultiScaleWithoutConf(InputArray img, std::vector<Rect> &found_locations)
    {
        detectMultiScale(img, found_locations);
    }

    /** Only queues the scan, with or without a stream. */
    virtual void detectMultiScaleAsync(InputArray img, Detections &found,
                                       cuda::Stream *stream = nullptr) = 0;
    void detectMultiScaleAsync(InputArray img, Detections &found, cuda::Stream &stream)
    {
        detectMultiScaleAsync(img, found, &stream);
    }

    /** A 32FC1 row for each window. A std::vector<float> gets them one after another. Without
     * windows the output is released. */
    virtual void compute(InputArray img, OutputArray descriptors,
                         cuda::Stream *stream = nullptr) = 0;
    void compute(InputArray img, OutputArray descriptors, cuda::Stream &stream)
    {
        compute(img, descriptors, &stream);
    }

    /** A 32FC1 row for each row of blocks, with getBlockHistogramSize() values for each block. */
    virtual void computeBlocks(InputArray img, OutputArray blocks,
                               cuda::Stream *stream = nullptr) = 0;
    void computeBlocks(InputArray img, OutputArray blocks, cuda::Stream &stream)
    {
        computeBlocks(img, blocks, &stream);
    }
};

} // namespace cvgpu
} // namespace cv

#pragma GCC visibility pop

#endif
