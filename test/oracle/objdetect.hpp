// The module that has HOG and cascades.
#include <opencv2/core/version.hpp>

#if CV_VERSION_MAJOR < 5
#include <opencv2/objdetect.hpp>
#else
#include <opencv2/xobjdetect.hpp>
#endif
