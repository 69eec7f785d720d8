// Writes the header that people_weights.cmake describes. Hexadecimal floats keep every bit.
#include <fstream>
#include <vector>

#include <opencv2/core/version.hpp>
#if CV_VERSION_MAJOR < 5
#include <opencv2/objdetect.hpp>
#else
#include <opencv2/xobjdetect.hpp>
#endif

static void define(std::ostream &header, const char *name, const std::vector<float> &weights)
{
    header << "#define " << name << std::hexfloat;
    for (const float weight : weights)
        header << ' ' << weight << "F,";
    header << '\n';
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    std::ofstream header(argv[1]);
    define(header, "CVG_DEFAULT_PEOPLE", cv::HOGDescriptor::getDefaultPeopleDetector());
    define(header, "CVG_DAIMLER_PEOPLE", cv::HOGDescriptor::getDaimlerPeopleDetector());
    return !header.flush();
}
