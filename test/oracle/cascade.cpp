#include "oracle/objdetect.hpp"

#include "oracle/convert.hpp"

struct oracle_cascade {
    cv::CascadeClassifier classifier;
    std::vector<cvg_box> boxes;
};

oracle_cascade *oracle_cascade_load(const char *path_or_xml)
{
    auto *const cascade = new oracle_cascade;
    if (*path_or_xml == '<') {
        const cv::FileStorage storage(path_or_xml, cv::FileStorage::MEMORY);
        CV_Assert(cascade->classifier.read(storage.getFirstTopLevelNode()));
    } else {
        CV_Assert(cascade->classifier.load(path_or_xml));
    }
    return cascade;
}

size_t oracle_detect(oracle_cascade *cascade, const cvg_scan_params *params, const cvg_mat *frame,
                     bool scores, const cvg_box **boxes)
{
    std::vector<cv::Rect> rects;
    std::vector<int> counts;
    std::vector<double> weights;
    const cv::Size least(params->min_size.width, params->min_size.height);
    const cv::Size most(params->max_size.width, params->max_size.height);
    Mat image = toMat(*frame);
    if (params->equalize) {
        Mat grey = image;
        if (image.channels() > 1)
            cv::cvtColor(image, grey, cv::COLOR_BGR2GRAY);
        image = Mat();
        cv::equalizeHist(grey, image);
    }
    if (scores)
        cascade->classifier.detectMultiScale(image, rects, counts, weights, params->scale_factor,
                                             params->min_neighbors, 0, least, most, true);
    else
        cascade->classifier.detectMultiScale(image, rects, counts, params->scale_factor,
                                             params->min_neighbors, 0, least, most);
    cascade->boxes.clear();
    for (size_t i = 0; i < rects.size(); i++)
        cascade->boxes.push_back({{rects[i].x, rects[i].y, rects[i].width, rects[i].height},
                                  scores ? 0 : counts[i],
                                  scores ? static_cast<float>(weights[i]) : 0});
    *boxes = cascade->boxes.data();
    return rects.size();
}

void oracle_cascade_destroy(oracle_cascade *cascade)
{
    delete cascade;
}
