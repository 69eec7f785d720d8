// cv2.cvgpu, as OpenCV's generator reads it. This file is parsed and never compiled.
//
// The generator makes GpuMat overloads only in cv::cuda, and its default stream is Stream::Null(),
// which throws without CUDA. So the calls that take arrays are spelled out here, with a stream that
// may be missing, and pyopencv_cvgpu.hpp passes that on. Overloads are tried in order, and GpuMat
// comes first because its calls are the short ones.
//
// Classes are named in full, since the generator of type stubs drops a leading "cv" from any name.
namespace cv
{
namespace cvgpu
{

// clang-format off
/** A linear filter. A GpuMat gives a GpuMat, and a NumPy array gives an array. */
class CV_EXPORTS_W Filter : public Algorithm
{
public:
    CV_WRAP_PHANTOM(void apply(const cuda::GpuMat &src, CV_OUT cuda::GpuMat &dst, Ptr<cuda::Stream> stream = nullptr));
    CV_WRAP_PHANTOM(void apply(const Mat &src, CV_OUT Mat &dst, Ptr<cuda::Stream> stream = nullptr));
};

/** One plane for each channel. */
CV_EXPORTS_W void split(const cuda::GpuMat &src, CV_OUT std::vector<cuda::GpuMat> &dst, Ptr<cuda::Stream> stream = nullptr);
CV_EXPORTS_W void split(const Mat &src, CV_OUT std::vector<Mat> &dst, Ptr<cuda::Stream> stream = nullptr);

/** One frame from its planes. */
CV_EXPORTS_W void merge(const std::vector<cuda::GpuMat> &src, CV_OUT cuda::GpuMat &dst, Ptr<cuda::Stream> stream = nullptr);
CV_EXPORTS_W void merge(const std::vector<Mat> &src, CV_OUT Mat &dst, Ptr<cuda::Stream> stream = nullptr);

/** The result of detectMultiScaleAsync. Reuse it, with one for each frame in flight. */
class CV_EXPORTS_W_SIMPLE Detections
{
public:
    CV_WRAP Detections();

    /** Whether fetch() would not wait. */
    CV_WRAP bool ready();

    /** Waits for the detection, and gives each box, its best score and its number of windows. */
    CV_WRAP void fetch(CV_OUT std::vector<Rect> &boxes, CV_OUT std::vector<double> &scores, CV_OUT std::vector<int> &neighbors);
};

/** HOG with the results of cv2.HOGDescriptor. */
class CV_EXPORTS_W HOG : public Algorithm
{
public:
    CV_WRAP static Ptr<cv::cvgpu::HOG> create(Size win_size = Size(64, 128), Size block_size = Size(16, 16), Size block_stride = Size(8, 8), Size cell_size = Size(8, 8), int nbins = 9);

    CV_WRAP void setWinSigma(double win_sigma);
    CV_WRAP double getWinSigma();
    CV_WRAP void setL2HysThreshold(double threshold_L2hys);
    CV_WRAP double getL2HysThreshold();
    CV_WRAP void setGammaCorrection(bool gamma_correction);
    CV_WRAP bool getGammaCorrection();
    CV_WRAP void setNumLevels(int nlevels);
    CV_WRAP int getNumLevels();
    CV_WRAP void setWinStride(Size win_stride);
    CV_WRAP Size getWinStride();
    CV_WRAP void setHitThreshold(double hit_threshold);
    CV_WRAP double getHitThreshold();
    CV_WRAP void setScaleFactor(double scale0);
    CV_WRAP double getScaleFactor();
    CV_WRAP void setGroupThreshold(int group_threshold);
    CV_WRAP int getGroupThreshold();
    CV_WRAP void setDescriptorFormat(int descr_format);
    CV_WRAP int getDescriptorFormat();
    CV_WRAP size_t getDescriptorSize();
    CV_WRAP size_t getBlockHistogramSize();
    CV_WRAP void setSVMDetector(const Mat &detector);
    CV_WRAP Mat getDefaultPeopleDetector();

    CV_WRAP void detect(const cuda::GpuMat &img, CV_OUT std::vector<Point> &found_locations, CV_OUT std::vector<double> &confidences);
    CV_WRAP void detect(const Mat &img, CV_OUT std::vector<Point> &found_locations, CV_OUT std::vector<double> &confidences);
    CV_WRAP void detectWithoutConf(const cuda::GpuMat &img, CV_OUT std::vector<Point> &found_locations);
    CV_WRAP void detectWithoutConf(const Mat &img, CV_OUT std::vector<Point> &found_locations);
    CV_WRAP void detectMultiScale(const cuda::GpuMat &img, CV_OUT std::vector<Rect> &found_locations, CV_OUT std::vector<double> &confidences);
    CV_WRAP void detectMultiScale(const Mat &img, CV_OUT std::vector<Rect> &found_locations, CV_OUT std::vector<double> &confidences);
    CV_WRAP void detectMultiScaleWithoutConf(const cuda::GpuMat &img, CV_OUT std::vector<Rect> &found_locations);
    CV_WRAP void detectMultiScaleWithoutConf(const Mat &img, CV_OUT std::vector<Rect> &found_locations);

    /** Only queues the scan. found.fetch() gives the boxes. */
    CV_WRAP_PHANTOM(void detectMultiScaleAsync(const cuda::GpuMat &img, Detections &found, Ptr<cuda::Stream> stream = nullptr));
    CV_WRAP_PHANTOM(void detectMultiScaleAsync(const Mat &img, Detections &found, Ptr<cuda::Stream> stream = nullptr));

    /** A row of floats for each window. */
    CV_WRAP_PHANTOM(void compute(const cuda::GpuMat &img, CV_OUT cuda::GpuMat &descriptors, Ptr<cuda::Stream> stream = nullptr));
    CV_WRAP_PHANTOM(void compute(const Mat &img, CV_OUT Mat &descriptors, Ptr<cuda::Stream> stream = nullptr));

    /** A row of floats for each row of blocks. */
    CV_WRAP_PHANTOM(void computeBlocks(const cuda::GpuMat &img, CV_OUT cuda::GpuMat &blocks, Ptr<cuda::Stream> stream = nullptr));
    CV_WRAP_PHANTOM(void computeBlocks(const Mat &img, CV_OUT Mat &blocks, Ptr<cuda::Stream> stream = nullptr));
};

/** Haar and LBP cascades with the boxes of cv2.CascadeClassifier. */
class CV_EXPORTS_W CascadeClassifier : public Algorithm
{
public:
    CV_WRAP static Ptr<cv::cvgpu::CascadeClassifier> create(const String &filename);

    CV_WRAP void setMaxObjectSize(Size maxObjectSize);
    CV_WRAP Size getMaxObjectSize();
    CV_WRAP void setMinObjectSize(Size minSize);
    CV_WRAP Size getMinObjectSize();
    CV_WRAP void setScaleFactor(double scaleFactor);
    CV_WRAP double getScaleFactor();
    CV_WRAP void setMinNeighbors(int minNeighbors);
    CV_WRAP int getMinNeighbors();
    CV_WRAP void setFindLargestObject(bool findLargestObject);
    CV_WRAP bool getFindLargestObject();
    CV_WRAP void setMaxNumObjects(int maxNumObjects);
    CV_WRAP int getMaxNumObjects();
    CV_WRAP Size getClassifierSize();

    /** One row of boxes, for convert(). It waits for the stream. */
    CV_WRAP_PHANTOM(void detectMultiScale(const cuda::GpuMat &image, CV_OUT cuda::GpuMat &objects, Ptr<cuda::Stream> stream = nullptr));
    CV_WRAP_PHANTOM(void detectMultiScale(const Mat &image, CV_OUT Mat &objects, Ptr<cuda::Stream> stream = nullptr));

    /** Only queues the scan. found.fetch() gives the boxes. */
    CV_WRAP_PHANTOM(void detectMultiScaleAsync(const cuda::GpuMat &image, Detections &found, Ptr<cuda::Stream> stream = nullptr));
    CV_WRAP_PHANTOM(void detectMultiScaleAsync(const Mat &image, Detections &found, Ptr<cuda::Stream> stream = nullptr));

    /** The result of detectMultiScale, as a row of x, y, width and height for each box. */
    CV_WRAP void convert(const cuda::GpuMat &gpu_objects, CV_OUT std::vector<Rect> &objects);
    CV_WRAP void convert(const Mat &gpu_objects, CV_OUT std::vector<Rect> &objects);
};
// clang-format on

} // namespace cvgpu
} // namespace cv
