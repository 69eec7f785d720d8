// cvgpu-make-data FOLDER FILE...: decodes real pictures for the tests and the perf suite.
//
// mosaic.ppm is 3840x2160, in cells of 480x360 that take the files in turn; its top left 1920x1080
// is filled first. A video gives another frame each time. Pictures are reduced, never enlarged.
// clip.avi is a few frames of the mosaic, and street.avi 50 frames from all along the vtest.avi of
// the current folder, in a codec that every OpenCV reads.
#include <algorithm>
#include <cstdio>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>

namespace
{

cv::Mat read_picture(const std::string &path, int cell)
{
    cv::Mat picture;
    if (cv::haveImageReader(path)) {
        picture = cv::imread(path);
    } else {
        cv::VideoCapture video(path);
        const int frames = std::max(static_cast<int>(video.get(cv::CAP_PROP_FRAME_COUNT)), 1);
        for (int skipped = (20 + 23 * cell) % frames; skipped > 0; skipped--)
            video.grab();
        video.read(picture);
    }
    if (picture.empty())
        throw std::runtime_error("cannot read " + path);
    return picture;
}

void fill_cell(cv::Mat picture, const cv::Mat &cell)
{
    const double scale = std::max(1.0 * cell.cols / picture.cols, 1.0 * cell.rows / picture.rows);
    if (scale < 1)
        cv::resize(picture, picture, {}, scale, scale, cv::INTER_AREA);
    cv::copyMakeBorder(picture, picture, 0, std::max(cell.rows - picture.rows, 0), 0,
                       std::max(cell.cols - picture.cols, 0), cv::BORDER_REFLECT);
    const cv::Point corner((picture.cols - cell.cols) / 2, (picture.rows - cell.rows) / 2);
    picture(cv::Rect(corner, cell.size())).copyTo(cell);
}

cv::VideoWriter start_video(const std::string &path, cv::Size size)
{
    return {path, cv::VideoWriter::fourcc('M', 'J', 'P', 'G'), 10, size};
}

void make_street(const std::string &folder)
{
    cv::VideoCapture original("vtest.avi");
    cv::VideoWriter street = start_video(folder + "/street.avi", {768, 576});
    cv::Mat frame;
    for (int index = 0; index < 750 && original.read(frame); index++)
        if (index % 15 == 0)
            street.write(frame);
}

void make_data(const std::string &folder, const std::vector<std::string> &files)
{
    const cv::Size cell(480, 360);
    const cv::Mat mosaic(2160, 3840, CV_8UC3);
    for (int index = 0; index < 48; index++) {
        const int quarter = index / 12;
        const cv::Point corner(quarter % 2 * 1920 + index % 4 * cell.width,
                               quarter / 2 * 1080 + index % 12 / 4 * cell.height);
        fill_cell(read_picture(files[index % files.size()], index), mosaic(cv::Rect(corner, cell)));
    }

    make_street(folder);
    cv::VideoWriter clip = start_video(folder + "/clip.avi", cell);
    for (int frame = 0; frame < 4; frame++)
        clip.write(mosaic(cv::Rect({frame * cell.width, 0}, cell)).clone());
    if (!clip.isOpened() || !cv::imwrite(folder + "/mosaic.ppm", mosaic))
        throw std::runtime_error("cannot write to " + folder);
}

} // namespace

int main(int argc, char **argv)
{
    try {
        if (argc < 3)
            throw std::runtime_error("usage: cvgpu-make-data FOLDER PICTURE_OR_VIDEO...");
        make_data(argv[1], {argv + 2, argv + argc});
        return 0;
    } catch (const std::exception &error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
