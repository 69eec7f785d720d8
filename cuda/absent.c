/* Takes the place of the rest of cuda/ in a build without nvcc: every call reports that. */
#include "cascade/scan.h"
#include "core/cuda_runtime_seam.h"
#include "filter/channel_move.h"
#include "filter/plan.h"
#include "hog/blocks.h"
#include "hog/windows.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter)

// clang-format off
#define FAILS { return 1; }

cvg_status cvg_cuda_status(int error) { return CVG_ERROR_DEVICE; }
const char *cvg_cuda_error_text(int error) { return "cvgpu was built without CUDA"; }
void *cvg_cuda_thread_stream(void) { return NULL; }
void cvg_cuda_forget_error(void) {}
void cvg_cuda_free(void *data) {}
void cvg_cuda_stream_destroy(void *stream) {}
void cvg_cuda_event_destroy(void *event) {}

int cvg_cuda_version(int *version) FAILS
int cvg_cuda_count(int *count) FAILS
int cvg_cuda_describe(int gpu, cvg_gpu_info *info) FAILS
int cvg_cuda_current(int *gpu) FAILS
int cvg_cuda_select(int gpu) FAILS
int cvg_cuda_probe(void) FAILS
int cvg_cuda_wait_for_gpu(void) FAILS
int cvg_cuda_locate(const void *address, int *gpu) FAILS
int cvg_cuda_allocate(cvg_mat *mat) FAILS
int cvg_cuda_copy(const cvg_mat *src, const cvg_mat *dst, void *stream) FAILS
int cvg_cuda_copy_bytes(const void *src, void *dst, size_t bytes, void *stream) FAILS
int cvg_cuda_store(const void *src, void *dst, size_t bytes, void *stream) FAILS
int cvg_cuda_zero(void *data, size_t bytes, void *stream) FAILS
int cvg_cuda_zero_mat(const cvg_mat *mat, void *stream) FAILS
int cvg_cuda_stream_create(void **stream) FAILS
int cvg_cuda_lane_create(void *parent, void **lane) FAILS
int cvg_cuda_stream_follow(void *stream, void *event) FAILS
int cvg_cuda_stream_capturing(void *stream, bool *capturing) FAILS
int cvg_cuda_stream_wait(void *stream) FAILS
int cvg_cuda_event_create(void **event) FAILS
int cvg_cuda_event_record(void *event, void *stream) FAILS
int cvg_cuda_event_mark(void *event, void *stream) FAILS
int cvg_cuda_event_poll(void *event, bool *done) FAILS
int cvg_cuda_event_wait(void *event) FAILS

int cvg_launch_channels(const cvg_channel_plan *plan, void *stream) FAILS
int cvg_launch_float_filter(const cvg_filter_pass *pass, const cvg_float_taps *taps,
                            cvg_filter_frames frames, const cvg_mat *original, void *stream) FAILS
int cvg_launch_band_separable(const cvg_filter_pass *pass, const cvg_band_taps *taps,
                              cvg_filter_frames frames, void *stream) FAILS
int cvg_launch_band_2d(const cvg_filter_pass *pass, const cvg_band_taps *taps,
                       cvg_filter_frames frames, void *stream) FAILS
int cvg_launch_hog_usual_blocks(const cvg_hog_job *job, cvg_hog_areas areas, void *stream) FAILS
int cvg_launch_hog_crops(const cvg_hog_job *job, cvg_hog_crops crops, void *stream) FAILS
int cvg_launch_hog_cells(const cvg_hog_job *job, cvg_hog_areas areas, void *stream) FAILS
int cvg_launch_hog_descriptors(const cvg_descriptor_plan *plan, void *stream) FAILS
int cvg_launch_hog_scores(const cvg_score_plan *plan, const cvg_pyramid_batch *batch,
                          void *stream) FAILS
int cvg_launch_convert(const cvg_mat *colour, const cvg_mat *converted, void *stream) FAILS
int cvg_launch_resize(const cvg_mat *frame, const cvg_pyramid_batch *batch, void *stream) FAILS
int cvg_launch_equalize(const cvg_mat *src, const cvg_mat *dst, void *histogram, void *stream) FAILS
int cvg_launch_tile_scan(const cvg_tile_scan *scan, const cvg_pyramid_batch *batch,
                         void *stream) FAILS
int cvg_launch_drop_skipped(const cvg_scan_output *out, void *stream) FAILS
int cvg_launch_integrals(const cvg_mat *grey, const cvg_tile_shape *shape, uint32_t *planes,
                         void *stream) FAILS
int cvg_launch_plain_scan(const cvg_plain_scan *scan, void *stream) FAILS
// NOLINTEND(misc-unused-parameters, readability-non-const-parameter)
