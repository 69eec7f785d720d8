/* Frames of a video, for the test program that has OpenCV's codecs. */
#ifndef CVG_TEST_ORACLE_VIDEO_H
#define CVG_TEST_ORACLE_VIDEO_H

#include <cvgpu/mat.h>

CVG_BEGIN_C

/* Of a Motion JPEG file; empty past its end. */
cvg_mat video_frame(const char *path, int index);

bool opencv_has_ffmpeg(void);

CVG_END_C

#endif
