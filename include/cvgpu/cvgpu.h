/* The whole C API. C++ programs get the conversions to OpenCV's types from <cvgpu/opencv.hpp>. */
#ifndef CVGPU_CVGPU_H
#define CVGPU_CVGPU_H

#include "border.h"
#include "cascade.h"
#include "channels.h"
#include "colour.h"
#include "detections.h"
#include "device.h"
#include "filter.h"
#include "haar_node.h"
#include "haar_window.h"
#include "histogram.h"
#include "hog.h"
#include "hog_detector.h"
#include "kernel.h"
#include "mat.h"
#include "median.h"
#include "morphology.h"
#include "product.h"
#include "raw_boxes.h"
#include "resize.h"
#include "status.h"
#include "stream.h"
#include "yuv.h"

#endif
