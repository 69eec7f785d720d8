// A FileStorage document as a tree that C can walk.
#include <cmath>
#include <deque>
#include <string>
#include <unordered_set>
#include <vector>

#include <opencv2/core.hpp>

#include "opencv/guard.hpp"

namespace
{

class Document
{
public:
    // NOLINTNEXTLINE(misc-no-recursion): the caller has bounded the nesting
    void convert(const cv::FileNode &node, cvg_element &element)
    {
        element.name = keep(node.isNamed() ? node.name() : std::string());
        element.text = keep(node.isString() ? node.string() : std::string());
        element.number = node.isInt() || node.isReal() ? node.real() : NAN;
        element.items = &element;
        element.count = node.size();
        if (!node.isMap() && !node.isSeq())
            return;
        lists.emplace_back(element.count);
        cvg_element *item = lists.back().data();
        element.items = item;
        for (const cv::FileNode &child : node)
            convert(child, *item++);
    }

private:
    const char *keep(const std::string &text)
    {
        return strings.insert(text).first->c_str();
    }

    // Neither container moves what it holds.
    std::deque<std::vector<cvg_element>> lists;
    std::unordered_set<std::string> strings;
};

} // namespace

cvg_status cvg_opencv_read_storage(const char *text, size_t size,
                                   void (*read)(void *, const cvg_element *), void *context)
{
    const cvg_status status = cvg::guard([&] {
        const cv::FileStorage storage(std::string(text, size),
                                      cv::FileStorage::READ | cv::FileStorage::MEMORY);
        Document document;
        cvg_element root;
        document.convert(storage.root(), root);
        read(context, &root);
    });
    return status == CVG_ERROR_OPENCV ? CVG_ERROR_FORMAT : status;
}
