#include "bridge.hpp"

cv::cvgpu::Detections::Detections()
    : result(cvg::own(cvg_detections_destroy, cvg_detections_create))
{
}

bool cv::cvgpu::Detections::ready() const
{
    bool done = false;
    CVG_CHECK(cvg_detections_poll(handle(), &done));
    return done;
}

void cv::cvgpu::Detections::fetch(std::vector<Rect> &boxes, std::vector<double> *scores,
                                  std::vector<int> *neighbors)
{
    const cvg_box *found = nullptr;
    size_t count = 0;
    CVG_CHECK(cvg_detections_fetch(handle(), &found, &count));
    boxes.resize(count);
    if (scores)
        scores->resize(count);
    if (neighbors)
        neighbors->resize(count);
    for (size_t i = 0; i < count; i++) {
        const cvg_rect &rect = found[i].rect;
        boxes[i] = Rect(rect.x, rect.y, rect.width, rect.height);
        if (scores)
            (*scores)[i] = found[i].score;
        if (neighbors)
            (*neighbors)[i] = found[i].neighbors;
    }
}
