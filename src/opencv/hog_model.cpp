#include "opencv/hog_model.h"

#include "opencv/guard.hpp"

cvg_status cvg_opencv_write_hog(const cvg_hog_params *params, const cvg_mat *coefficients,
                                const char *extension, FILE *file)
{
    return cvg::guard([&] {
        cv::FileStorage storage(extension, cv::FileStorage::WRITE | cv::FileStorage::MEMORY);
        const auto write_size = [&](const char *name, cvg_size size) {
            cv::write(storage, name, cv::Size(size.width, size.height));
        };
        storage.startWriteStruct("hog", cv::FileNode::MAP, "opencv-object-detector-hog");
        write_size("winSize", params->window);
        write_size("blockSize", params->block);
        write_size("blockStride", params->block_stride);
        write_size("cellSize", params->cell);
        storage << "nbins" << params->bins << "derivAperture" << 1;
        storage << "winSigma" << params->window_sigma << "histogramNormType" << 0;
        storage << "L2HysThreshold" << params->clip << "gammaCorrection" << int{params->gamma};
        storage << "nlevels" << params->max_levels;
        storage << "signedGradient" << int{params->signed_gradients};
        if (coefficients)
            storage << "SVMDetector" << std::vector<float>(cvg::isolated(coefficients));
        storage.endWriteStruct();
        std::fputs(storage.releaseAndGetString().c_str(), file);
    });
}
