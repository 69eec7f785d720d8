// SPACE is cuda or cvgpu, and nothing else differs between the two builds.
#include "drop_in.hpp"

#include <opencv2/cudaarithm.hpp>
#include <opencv2/cudafilters.hpp>
#include <opencv2/cudaobjdetect.hpp>
#include <opencv2/cvgpu.hpp>

using namespace cv;
using cuda::GpuMat;

namespace
{

void filter(const GpuMat &frame, cuda::Stream &stream, DropInResults &results)
{
    const int type = frame.type();
    const Mat kernel =
        Mat(std::vector<float>{0.1F, 0.2F, 0, 0.4F, -0.1F, 0.4F}, true).reshape(1, 2);
    const Ptr<SPACE::Filter> filters[] = {
        SPACE::createGaussianFilter(type, type, Size(5, 5), 0),
        SPACE::createGaussianFilter(type, CV_32F, Size(), 2, 1, BORDER_REPLICATE, BORDER_CONSTANT),
        SPACE::createSeparableLinearFilter(type, -1, kernel.row(0), kernel.row(1), Point(0, 2)),
        SPACE::createLinearFilter(type, type, kernel),
        SPACE::createLinearFilter(type, -1, kernel, Point(2, 0), BORDER_CONSTANT,
                                  Scalar(9, 99, 199)),
        SPACE::createBoxFilter(type, type, Size(7, 3)),
        SPACE::createBoxFilter(type, type, Size(4, 5), Point(0, 3), BORDER_REFLECT),
        SPACE::createSobelFilter(type, CV_16S, 1, 0),
        SPACE::createScharrFilter(type, CV_32F, 0, 1, 0.25),
        SPACE::createDerivFilter(type, CV_32F, 1, 1, 5, true, 3, BORDER_WRAP),
        SPACE::createLaplacianFilter(type, type),
        SPACE::createLaplacianFilter(type, type, 3, 0.5)};
    for (const Ptr<SPACE::Filter> &each : filters) {
        GpuMat whole, part;
        each->apply(frame, whole, stream);
        each->apply(frame(Rect(16, 8, 200, 100)), part);
        results.filtered.emplace_back(whole);
        results.filtered.emplace_back(part);
    }
}

void move_channels(const GpuMat &frame, cuda::Stream &stream, DropInResults &results)
{
    GpuMat planes[4], rotated, merged;
    std::vector<GpuMat> again;
    SPACE::split(frame, planes, stream);
    SPACE::merge(planes + 1, 3, rotated, stream);
    SPACE::split(rotated, again);
    SPACE::merge({again[2], again[0]}, merged, cuda::Stream::Null());
    for (const GpuMat &plane : again)
        results.planes.emplace_back(plane);
    merged.download(results.merged);
}

void find_people(const GpuMat &frame, cuda::Stream &stream, DropInResults &results)
{
    const Ptr<SPACE::HOG> hog = SPACE::HOG::create();
    results.defaults = {
        hog->getWinSigma(),
        hog->getL2HysThreshold(),
        double(hog->getGammaCorrection()),
        double(hog->getNumLevels()),
        hog->getHitThreshold(),
        double(hog->getWinStride().area()),
        hog->getScaleFactor(),
        double(hog->getGroupThreshold()),
        double(hog->getDescriptorFormat() == HOGDescriptor::DESCR_FORMAT_COL_BY_COL),
        double(hog->getDescriptorSize()),
        double(hog->getBlockHistogramSize())};

    GpuMat descriptors;
    hog->setDescriptorFormat(HOGDescriptor::DESCR_FORMAT_ROW_BY_ROW);
    hog->compute(frame(Rect(100, 50, 96, 160)), descriptors, stream);
    descriptors.download(results.descriptors);

    results.detector = hog->getDefaultPeopleDetector();
    hog->setSVMDetector(results.detector);
    hog->detectMultiScale(frame, results.people);
    hog->setHitThreshold(-100);
    hog->setWinStride(Size(16, 24));
    hog->detect(frame, results.windows, &results.confidences);
}

void find_faces(const GpuMat &frame, const std::string &file, DropInResults &results)
{
    const Ptr<SPACE::CascadeClassifier> cascade = SPACE::CascadeClassifier::create(file);
    results.defaults.insert(
        results.defaults.end(),
        {cascade->getScaleFactor(), double(cascade->getMinNeighbors()),
         double(cascade->getFindLargestObject()), double(cascade->getMinObjectSize().area()),
         double(cascade->getMaxObjectSize().area()), double(cascade->getClassifierSize().area())});
    std::vector<GpuMat> planes;
    GpuMat objects;
    SPACE::split(frame, planes);
    cascade->setMinNeighbors(1);
    cascade->detectMultiScale(planes[1], objects);
    cascade->convert(objects, results.faces);
}

} // namespace

DropInResults CVAUX_CONCAT(run_with_, SPACE)(const Mat &street, const Mat &portraits,
                                             const std::string &cascade_file)
{
    DropInResults results;
    cuda::Stream stream;
    const GpuMat frame(street);
    filter(frame, stream, results);
    move_channels(frame, stream, results);
    find_people(frame, stream, results);
    find_faces(GpuMat(portraits), cascade_file, results);
    return results;
}
