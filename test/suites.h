/* One for each test file. */
#ifndef CVG_TEST_SUITES_H
#define CVG_TEST_SUITES_H

#include "support/cascades.h"
#include "support/engines.h"
#include "support/filters.h"
#include "support/hogs.h"

CVG_BEGIN_C

void add_mat_suite(void);
void add_stream_suite(void);
void add_struct_suite(void);
void add_interop_suite(void);
void add_hog_suite(void);
void add_hog_window_suite(void);
void add_hog_file_suite(void);
void add_command_file_suite(void);
void add_command_picture_suite(void);
void add_command_video_suite(void);
void add_command_source_suite(void);
void add_video_suite(void);
void add_filter_suite(void);
void add_filter_sweep_suite(void);
void add_filter_extreme_suite(void);
void add_rank_suite(void);
void add_image_suite(void);
void add_yuv_suite(void);
void add_channels_suite(void);
void add_haar_node_suite(void);
void add_cascade_file_suite(void);
void add_cascade_suite(void);
void add_grouping_suite(void);
void add_batch_suite(void);
void add_cuda_suite(void);
void add_opencv_cuda_suite(void);

CVG_END_C

#endif
