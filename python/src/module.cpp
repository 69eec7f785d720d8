// cvgpu._native: cv::cvgpu on Views. The package's Python gives it cv2's signatures and outputs.
#include "casts.hpp"

namespace nb = nanobind;
namespace cvgpu = cv::cvgpu;

namespace
{

void raise_as_error(const std::exception_ptr &thrown, void *type)
{
    try {
        std::rethrow_exception(thrown);
    } catch (const cv::Exception &failure) {
        // A message may hold part of a file, or of its name, which need not be UTF-8.
        const nb::object text =
            nb::bytes(failure.err.data(), failure.err.size()).attr("decode")("utf-8", "replace");
        const nb::object error = nb::handle(static_cast<PyObject *>(type))(text, failure.code);
        PyErr_SetObject(static_cast<PyObject *>(type), error.ptr());
    }
}

std::string device_reason()
{
    int device = 0;
    const char *reason = "";
    return cvg_auto_device(&device, &reason) == CVG_OK ? reason : cvg_last_error();
}

nb::tuple fetch(cvgpu::Detections &found)
{
    std::vector<cv::Rect> boxes;
    std::vector<double> scores;
    std::vector<int> neighbors;
    cvg::without_gil([&] { found.fetch(boxes, scores, neighbors); });
    return nb::make_tuple(cvg::to_array<int>(boxes), cvg::to_array<double>(scores),
                          cvg::to_array<int>(neighbors));
}

nb::tuple group_rectangles(std::vector<cv::Rect> boxes, int threshold, double eps)
{
    std::vector<int> weights;
    cvg::without_gil([&] { cvgpu::groupRectangles(boxes, weights, threshold, eps); });
    return nb::make_tuple(cvg::to_array<int>(boxes), cvg::to_array<int>(weights));
}

} // namespace

NB_MODULE(_native, module) // NOLINT: the macro's own code
{
    nb::object error = nb::module_::import_("cvgpu._error").attr("error");
    nb::register_exception_translator(raise_as_error, error.release().ptr());
    module.attr("version") = CVG_VERSION;
    nb::set_leak_warnings(false); // a model that a library still holds at exit is no fault

    const nb::call_guard<nb::gil_scoped_release> released;
    module.def("set_device", cvgpu::setDevice, released);
    module.def("get_device", cvgpu::getDevice, released);
    module.def("device_reason", device_reason, released);
    module.def("gpu_count", cvg_gpu_count, released);
    module.def("release_scratch", cvgpu::releaseScratch, released);
    module.def("set_threads", cv::setNumThreads, released);
    module.def("get_threads", cv::getNumThreads);
    module.def("group_rectangles", group_rectangles);

    cvg::bind_view(module);
    nb::class_<cvgpu::Detections>(module, "Detections")
        .def(nb::init<>())
        .def("ready", &cvgpu::Detections::ready)
        .def("fetch", fetch)
        .def(
            "copy_raw",
            [](cvgpu::Detections &found, const cvg::View &boxes, const cvg::View &count) {
                found.copyRaw(boxes.size.height, boxes.array(), count.array(), boxes.stream);
            },
            released);
    cvg::bind_filters(module);
    cvg::bind_image(module);
    cvg::bind_cascade(module);
    cvg::bind_hog(module);
}
