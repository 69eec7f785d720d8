#include "view.hpp"

#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

namespace nb = nanobind;
using cvg::View;
using nb::dlpack::dltensor;

namespace
{

// The table behind __dlpack_c_exchange_api__, in DLPack 1.3. nanobind's header does not have it.
struct ExchangeApi {
    uint32_t major_version, minor_version;
    const ExchangeApi *older;
    void *allocate, *export_owned, *import_owned;
    int (*describe)(void *array, dltensor *tensor); // may be null
    int (*current_stream)(int device_type, int32_t device, void **stream);
};

constexpr std::array dtypes_by_depth = {
    nb::dtype<uint8_t>(),
    nb::dtype<int8_t>(),
    nb::dtype<uint16_t>(),
    nb::dtype<int16_t>(),
    nb::dtype<int32_t>(),
    nb::dtype<float>(),
    nb::dtype<double>(),
    nb::dlpack::dtype{static_cast<uint8_t>(nb::dlpack::dtype_code::Float), 16, 1}};

int depth_of(nb::dlpack::dtype type)
{
    const auto *const found = std::ranges::find(dtypes_by_depth, type);
    return found == dtypes_by_depth.end() ? -1 : static_cast<int>(found - dtypes_by_depth.begin());
}

int gpu_of(nb::dlpack::device device)
{
    switch (device.device_type) {
    case nb::device::cpu::value:
    case nb::device::cuda_host::value:
        return CVG_DEVICE_CPU;
    case nb::device::cuda::value:
    case nb::device::cuda_managed::value:
        return device.device_id;
    default:
        CV_Error(cv::Error::StsBadArg, "the array is neither on the host nor on a CUDA GPU");
    }
}

std::string_view usual_layout(int axes)
{
    constexpr std::string_view layouts[] = {"H", "HW", "HWC", "NHWC"};
    if (axes < 1 || axes > 4)
        CV_Error_(cv::Error::StsBadArg,
                  ("the array has %d axes: a frame has 2 or 3, and a batch 4", axes));
    return layouts[axes - 1];
}

// A framework's 0 is CUDA's default stream, which we name by cudaStreamLegacy.
CUstream_st *stream_at(uintptr_t handle)
{
    return reinterpret_cast<CUstream_st *>(handle ? handle
                                                  : 1); // NOLINT(performance-no-int-to-ptr)
}

View import_array(nb::handle array, std::string_view layout)
{
    nb::ndarray<nb::ro> imported;
    if (!nb::try_cast(array, imported, false))
        return {dltensor{nullptr, {nb::device::cpu::value, 0}, 0, {}}, {}};
    View view({const_cast<void *>(imported.data()),
               {imported.device_type(), imported.device_id()},
               static_cast<int32_t>(imported.ndim()),
               imported.dtype(),
               const_cast<int64_t *>(imported.shape_ptr()),
               const_cast<int64_t *>(imported.stride_ptr())},
              layout);
    view.imported = std::move(imported);
    return view;
}

View exchange_array(const nb::capsule &table, nb::handle array, std::string_view layout)
{
    const auto *api = static_cast<const ExchangeApi *>(table.data("dlpack_exchange_api"));
    while (api && api->major_version != 1)
        api = api->older;
    if (!api || !api->describe)
        CV_Error(cv::Error::StsBadArg, "the array's library does not describe it in DLPack 1");
    dltensor tensor;
    if (api->describe(array.ptr(), &tensor))
        nb::raise_python_error();
    View view(tensor, layout);
    view.owner = nb::borrow(array);
    if (view.gpu == CVG_DEVICE_CPU)
        return view;
    void *stream = nullptr;
    if (api->current_stream(tensor.device.device_type, view.gpu, &stream))
        nb::raise_python_error();
    view.stream = stream_at(reinterpret_cast<uintptr_t>(stream));
    return view;
}

// An array on a GPU, as CuPy describes it: strides in bytes, and the type as its dtype's letter.
View describe_array(nb::object owner, uintptr_t address, int gpu, std::vector<int64_t> shape,
                    std::vector<int64_t> strides, char letter, uintptr_t stream,
                    std::string_view layout)
{
    const size_t depth = std::string_view("BbHhifde").find(letter);
    nb::dlpack::dtype type =
        depth < dtypes_by_depth.size() ? dtypes_by_depth[depth] : nb::dlpack::dtype{};
    const int64_t bytes = std::max(type.bits / 8, 1);
    for (int64_t &stride : strides) {
        if (stride % bytes) // no view has such steps, so the caller copies it
            type = {};
        stride /= bytes;
    }
    View view({reinterpret_cast<void *>(address), // NOLINT(performance-no-int-to-ptr)
               {nb::device::cuda::value, gpu},
               static_cast<int32_t>(shape.size()),
               type,
               shape.data(),
               strides.data()},
              layout);
    view.owner = std::move(owner);
    view.stream = stream_at(stream);
    return view;
}

} // namespace

View::View(const dltensor &tensor, std::string_view layout)
    : gpu(gpu_of(tensor.device)), depth(depth_of(tensor.dtype)),
      shape(tensor.shape, tensor.shape + tensor.ndim)
{
    if (depth < 0)
        return;
    const bool is_usual = layout.empty();
    if (is_usual)
        layout = usual_layout(tensor.ndim);
    if (std::ssize(layout) != tensor.ndim)
        CV_Error_(cv::Error::StsBadArg,
                  ("the array has %d axes, and its layout %zu", tensor.ndim, layout.size()));
    const size_t row_axis = layout.find('H');
    const auto length = [&](size_t axis) { return axis < shape.size() ? shape[axis] : 1; };
    const int64_t bytes = CV_ELEM_SIZE1(depth);
    // In bytes, or `packed` where it does not matter.
    const auto stride = [&](size_t axis, int64_t packed) {
        return length(axis) > 1 ? tensor.strides[axis] * bytes : packed;
    };
    const bool merges = layout.ends_with('+');
    const int64_t values = std::max<int64_t>(length(row_axis + 2), 1);
    const int64_t width = length(row_axis + 1) * (merges ? values : 1);
    if (std::max(width, length(row_axis)) > INT_MAX || (!merges && values > CV_CN_MAX))
        CV_Error_(cv::Error::StsOutOfRange,
                  ("the array has over %d channels, or a side past 2^31", CV_CN_MAX));
    size = {static_cast<int>(width), static_cast<int>(length(row_axis))};
    channels = merges ? 1 : static_cast<int>(values);
    is_batch = row_axis > 0;

    const int64_t pixel = channels * bytes;
    const int64_t step = stride(row_axis, size.width * pixel);
    char *const data = static_cast<char *>(tensor.data) + tensor.byte_offset;
    const bool empty = std::ranges::min(shape) == 0;
    usable =
        empty || (stride(row_axis + 2, bytes) == bytes &&
                  stride(row_axis + 1, values * bytes) == values * bytes &&
                  step >= size.width * pixel && reinterpret_cast<uintptr_t>(data) % bytes == 0);
    keeps_shape = usable && (!is_usual || is_batch || shape.size() == 2 || channels > 1);
    const int64_t outer = row_axis > 0 ? shape[0] : 1;
    const int64_t inner = row_axis > 1 ? shape[1] : 1;
    const int type = CV_MAKETYPE(depth, channels);
    for (int64_t i = 0; usable && i < outer * inner; i++) {
        char *const start = data + i / inner * stride(0, 0) + i % inner * stride(1, 0);
        if (gpu == CVG_DEVICE_CPU)
            host.push_back(empty ? cv::Mat() : cv::Mat(size, type, start, step));
        else
            device.push_back(empty ? cv::cuda::GpuMat()
                                   : cv::cuda::GpuMat(size, type, start, step));
    }
}

View::View(const std::vector<const View *> &parts) : usable(true), is_batch(true)
{
    for (const View *part : parts) {
        if (part->gpu != parts[0]->gpu || part->stream != parts[0]->stream)
            CV_Error(cv::Error::StsBadArg, "the arrays of a list are not on one device and stream");
        gpu = part->gpu;
        stream = part->stream;
        size = part->size;
        host.insert(host.end(), part->host.begin(), part->host.end());
        device.insert(device.end(), part->device.begin(), part->device.end());
    }
}

cv::_InputOutputArray View::array() const
{
    if (!is_batch)
        return frame(0);
    return gpu == CVG_DEVICE_CPU ? cv::_InputOutputArray(host) : cv::_InputOutputArray(device);
}

cv::_InputOutputArray View::frame(size_t index) const
{
    // As constants, so that OpenCV refuses to replace them.
    return gpu == CVG_DEVICE_CPU ? cv::_InputOutputArray(std::as_const(host).at(index))
                                 : cv::_InputOutputArray(std::as_const(device).at(index));
}

void cvg::bind_view(nb::module_ &module)
{
    nb::class_<View>(module, "View")
        .def(nb::init<const std::vector<const View *> &>(), nb::keep_alive<1, 2>())
        .def("use_stream", [](View &view, uintptr_t handle) { view.stream = stream_at(handle); })
        .def("goes_into",
             [](const View &view, const View &output, int depth) {
                 return output.usable && output.shape == view.shape &&
                        output.depth == (depth < 0 ? view.depth : CV_MAT_DEPTH(depth));
             })
        .def_ro("keeps_shape", &View::keeps_shape)
        .def_ro("gpu", &View::gpu)
        .def_ro("depth", &View::depth)
        .def_ro("channels", &View::channels)
        .def_prop_ro("count", &View::count)
        .def_ro("usable", &View::usable)
        .def_ro("is_batch", &View::is_batch)
        .def_prop_ro("shape",
                     [](const View &view) {
                         nb::tuple_builder lengths(view.shape.size());
                         for (const int64_t length : view.shape)
                             lengths.put(length);
                         return lengths.commit();
                     })
        .def_prop_ro(
            "size", [](const View &view) { return std::tuple(view.size.width, view.size.height); });
    module.def("import_array", import_array);
    module.def("describe_array", describe_array);
    module.def("exchange_array", exchange_array);
}
