// OpenCV's small types and lists, as cv2 takes and gives them.
#ifndef CVG_PYTHON_CASTS_HPP
#define CVG_PYTHON_CASTS_HPP

#include <nanobind/stl/array.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "view.hpp"

namespace cvg
{

// A NumPy array with a row for each item, or flat if an item is one value. With no items it is ().
template <typename Value, typename Item>
nanobind::object to_array(const std::vector<Item> &items)
{
    constexpr size_t columns = sizeof(Item) / sizeof(Value);
    if (items.empty())
        return nanobind::tuple();
    const size_t shape[] = {items.size(), columns};
    return nanobind::ndarray<nanobind::numpy, Value>(const_cast<Item *>(items.data()),
                                                     columns > 1 ? 2 : 1, shape)
        .cast(nanobind::rv_policy::copy);
}

// A path, as os.fsencode gives it.
inline std::string text_of(const nanobind::bytes &path)
{
    std::string text(path.c_str(), path.size());
    if (text.contains('\0'))
        CV_Error(cv::Error::StsBadArg, "the path has a null character in it");
    return text;
}

template <typename Work>
void without_gil(Work work)
{
    const nanobind::gil_scoped_release released;
    work();
}

void bind_filters(nanobind::module_ &module);
void bind_image(nanobind::module_ &module);
void bind_cascade(nanobind::module_ &module);
void bind_hog(nanobind::module_ &module);

} // namespace cvg

// A size, point or rectangle is a sequence of ints, and comes back as a tuple.
template <typename Ints>
    requires std::same_as<Ints, cv::Size> || std::same_as<Ints, cv::Point> ||
             std::same_as<Ints, cv::Rect>
struct nanobind::detail::type_caster<Ints> {
    NB_TYPE_CASTER(Ints, const_name("collections.abc.Sequence[int]"))
    using Array = std::array<int, sizeof(Ints) / sizeof(int)>;

    bool from_python(handle source, auto flags, cleanup_list *cleanup) noexcept
    {
        make_caster<Array> ints;
        if (!ints.from_python(source, flags, cleanup))
            return false;
        value = std::make_from_tuple<Ints>(ints.value);
        return true;
    }

    static handle from_cpp(cv::Size size, rv_policy, cleanup_list *) noexcept
    {
        return Py_BuildValue("ii", size.width, size.height);
    }
};

#endif
