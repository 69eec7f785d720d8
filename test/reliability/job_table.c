/* The jobs. A row of the table has a call, and a function that describes each of its forms. */
#include <stdio.h>
#include <stdlib.h>

#include "reliability/jobs.h"

job jobs[MOST_JOBS];
int job_count;
int major_jobs[MOST_JOBS];
int major_count;

/* A call has no use for some of its arguments. */
#define CALL(name)                                                                                 \
    static cvg_status name(__attribute__((unused)) const job *self, const cvg_mat *in,             \
                           __attribute__((unused)) cvg_mat *out,                                   \
                           __attribute__((unused)) cvg_detections *const *found,                   \
                           cvg_stream *stream)

CALL(transfer)
{
    return in && in->memory == CVG_MEMORY_HOST ? cvg_mat_download(in, out, stream)
                                               : cvg_mat_upload(in, out, stream);
}

CALL(filter)
{
    return cvg_filter_apply(self->filter, in, out, stream);
}

CALL(filter_in_place)
{
    const cvg_status status = transfer(self, in, out, found, stream);
    return status == CVG_OK ? filter(self, out, out, found, stream) : status;
}

static void use_filter(job *made, cvg_depth depth, int channels, cvg_kernel kernel)
{
    made->needs = FILTER;
    made->depth = depth;
    made->channels = channels;
    made->filter_params = cvg_filter_defaults(depth, channels);
    made->filter_params.border_x = made->filter_params.border_y = (cvg_border)(made->form % 5);
    if (made->form % 4 == 3 && channels > 1)
        made->filter_params.channel_mask = 2;
    made->kernel = kernel;
    made->tolerance = depth < CVG_32F ? 1 : 1e-2;
    made->local = made->filter_params.border_x != CVG_BORDER_WRAP;
}

/* Taps that are not separable: small integers, or tenths. */
static cvg_kernel dense_kernel(int width, int height, bool integers)
{
    static double taps[2][1024];
    for (int i = 0; i < COUNT_OF(taps[0]); i++)
        taps[integers][i] = i * i % 7 + (integers ? -1 : 0.1 * (i % 3) - 0.9);
    cvg_kernel kernel = cvg_kernel_2d(taps[integers], width, height);
    kernel.normalize = true;
    return kernel;
}

/* Three reaches, two heights and three kinds of taps. */
static void separable_bytes(job *made, int form)
{
    const int width = (const int[]){5, 17, 31}[form % 3];
    const int height = form / 3 % 2 ? 19 : 5;
    cvg_kernel kernel = form / 6 == 1 ? cvg_kernel_box(width, height, true)
                                      : cvg_kernel_gaussian(width, height, 0, 0);
    kernel.delta = form / 6 == 2;
    use_filter(made, CVG_8U, form % 6 ? 3 : 1, kernel);
}

/* Three heights, two reaches and two kinds of taps. */
static void dense_bytes(job *made, int form)
{
    const bool far = form / 3 % 2;
    use_filter(made, CVG_8U, far ? 4 : 1 + form % 3,
               dense_kernel(far ? 7 : 3, 3 + form % 3 * 2, form / 6));
}

/* Two reaches, with each kind of taps. */
static void wide_bytes(job *made, int form)
{
    const int width = form < 3 ? 51 : 141;
    cvg_kernel kernel =
        form % 3 == 1 ? cvg_kernel_box(width, 41, true) : cvg_kernel_gaussian(width, 41, 0, 0);
    kernel.delta = form % 3 == 2;
    use_filter(made, CVG_8U, 4, kernel);
    made->local = false;
}

/* Short, far and tall. */
static void large_dense_bytes(job *made, int form)
{
    use_filter(made, CVG_8U, form == 1 ? 4 : 1,
               dense_kernel(form == 1 ? 19 : 9, form == 2 ? 35 : 9, form));
    made->local = form == 0;
}

/* A float's and a double's, which take the sums of runs. */
static void large_boxes(job *made, int form)
{
    use_filter(made, form ? CVG_16U : CVG_32F, 3, cvg_kernel_box(49, 67, true));
    made->local = false;
}

static void floats(job *made, int form)
{
    use_filter(made, form / 8 ? CVG_64F : CVG_32F, 1 + form % 4,
               form / 4 % 2 ? dense_kernel(5, 3, false) : cvg_kernel_gaussian(7, 5, 0, 0));
}

/* The other depths, two passes, taps taken in blocks, and the most shared memory. */
static void large_kernels(job *made, int form)
{
    const cvg_depth depths[] = {CVG_16U, CVG_16S, CVG_32S, CVG_64F};
    const cvg_kernel kernels[] = {cvg_kernel_gaussian(41, 35, 0, 0), dense_kernel(33, 19, true),
                                  dense_kernel(3, 16, true),
                                  cvg_kernel_box(1, CVG_MAX_SEPARABLE_TAPS, true)};
    use_filter(made, depths[form], form < 2 ? 1 : 2, kernels[form]);
    made->local = form < 3;
    made->shrink = form < 3 ? 1 : 4; /* or the CPU path takes long */
}

CALL(reorder)
{
    const int order[] = {self->channels - 1, 0, CVG_CONSTANT_CHANNEL, 0};
    return cvg_reorder_channels(in, order, 1 + self->form % 4, 7, out, stream);
}

/* Every pair of channel counts in bytes, and then the wider depths. */
static void channel_counts(job *made, int form)
{
    made->channels = form < 16 ? 1 + form / 4 : 3;
    made->depth = form < 16 ? CVG_8U : (const cvg_depth[]){CVG_16U, CVG_32F, CVG_64F}[form - 16];
}

static void colour(job *made, int form)
{
    made->channels = 3 + form;
}

CALL(split)
{
    return cvg_split(in, out, 3, stream);
}

CALL(split_planar)
{
    return cvg_split_planar(in, out, stream);
}

CALL(extract)
{
    return cvg_extract_channel(in, 1, out, stream);
}

CALL(merge)
{
    return cvg_merge(in ? (const cvg_mat[]){*in, *in} : NULL, 2, out, stream);
}

CALL(merge_with_constant)
{
    return cvg_merge_with_constant(in ? (const cvg_mat[]){*in, {0}, *in} : NULL, 3, 9, out, stream);
}

CALL(merge_planar)
{
    return cvg_merge_planar(in, 2, out, stream);
}

static void two_planes(job *made, int form)
{
    made->stretch.height = 2 + form;
}

/* The frame has to exist, so an empty one is first filled with a constant. */
CALL(insert)
{
    const int order[] = {CVG_CONSTANT_CHANNEL, CVG_CONSTANT_CHANNEL};
    if (out && !out->data) {
        const cvg_status status = cvg_reorder_channels(in, order, 2, 5, out, nullptr);
        if (status != CVG_OK) {
            cvg_mat_release(out);
            return status;
        }
    }
    return cvg_insert_channel(in, out, 1, stream);
}

static void use_hog(job *made, int channels)
{
    made->needs = HOG;
    made->channels = channels;
    made->hog_params = cvg_hog_defaults();
    made->hog_params.window = (cvg_size){32, 48};
    made->tolerance = 1e-3;
}

static void take_blocks(job *made)
{
    const cvg_hog_params *const params = &made->hog_params;
    const int cells = params->block.width / params->cell.width;
    made->depth = CVG_32F;
    made->channels = 1;
    made->shrink = params->block_stride.width;
    made->stretch.width = cells * cells * params->bins;
}

CALL(blocks)
{
    return cvg_hog_blocks(self->hog, in, out, stream);
}

static void dalal_triggs_blocks(job *made, int form)
{
    use_hog(made, (const int[]){1, 3, 4, 3}[form]);
    if (form == 3) {
        made->hog_params.window_stride = (cvg_size){4, 4};
        made->hog_params.padding = (cvg_size){8, 4};
    }
}

/* Few bins, so many that fewer threads have room for them, and a block too large to keep its votes.
 */
static void other_blocks(job *made, int form)
{
    use_hog(made, form == 1 ? 3 : 1);
    cvg_hog_params *const params = &made->hog_params;
    params->bins = form == 1 ? 64 : 6;
    params->signed_gradients = form == 1;
    if (form == 2) {
        params->block = (cvg_size){80, 80};
        params->cell = params->block_stride = (cvg_size){16, 16};
    }
    made->local = form == 0;
}

static const cvg_point lattice_locations[] = {{8, 16}, {0, 0}, {64, 72}};
static const cvg_point free_locations[] = {{3, 5}, {0, 0}, {61, 70}};

CALL(descriptors)
{
    return cvg_hog_descriptors(self->hog, in, self->form % 2 ? free_locations : NULL, 3,
                               (cvg_hog_order)(self->form / 2), out, stream);
}

CALL(descriptors_from_blocks)
{
    return cvg_hog_descriptors_from_blocks(self->hog, in, self->form % 2 ? lattice_locations : NULL,
                                           3, (cvg_hog_order)(self->form / 2), out, stream);
}

/* All windows or a few, in blocks of 36 values or of 9. */
static void windows_of_frame(job *made, int form)
{
    use_hog(made, form % 2 ? 3 : 1);
    if (form / 2)
        made->hog_params.block = made->hog_params.cell;
    made->local = form % 2;
}

static void windows_of_blocks(job *made, int form)
{
    windows_of_frame(made, form);
    take_blocks(made);
}

/* Random weights and no bias, so that black scores 0. */
static void use_detector(job *made, int channels, int height)
{
    use_hog(made, channels);
    made->needs = DETECTOR;
    made->hog_params.window.height = height;
    made->hog_scan = cvg_hog_scan_defaults();
    made->hog_scan.threshold = 0.02;
    const int values = 3 * (height / 8 - 1) * 36;
    if (cvg_mat_create(1, values, CVG_32F, 1, CVG_MEMORY_HOST, &made->coefficients) != CVG_OK)
        abort();
    float *const weights = made->coefficients.data;
    for (int i = 0; i < values; i += 2) {
        weights[i] = (float)random_real(-0.2, 0.2);
        weights[i + 1] = -weights[i];
    }
}

CALL(scores)
{
    const cvg_hog_detector *const detectors[] = {self->detector, self->detector};
    return cvg_hog_scores(detectors, 2, in, out, stream);
}

CALL(hits)
{
    return cvg_hog_hits(self->detector, in, self->hog_scan.threshold, *found, stream);
}

static void window_heights(job *made, int form)
{
    use_detector(made, 1, (const int[]){48, 96, 128}[form]);
    take_blocks(made);
}

CALL(hog_detect)
{
    return cvg_hog_detect(self->detector, &self->hog_scan, in, *found, stream);
}

/* Exact halvings, the defaults, more levels than a launch takes, and another geometry. */
static void hog_scans(job *made, int form)
{
    use_detector(made, (const int[]){1, 3, 1, 4}[form], form == 2 ? 128 : 48);
    made->hog_scan.scale_factor = (const double[]){2, 1.05, 1.0014, 1.5}[form];
    made->hog_scan.min_neighbors = form == 1;
    made->hog_params.max_levels = form ? 52 : 3;
    made->hog_params.signed_gradients = form == 3;
    made->local = form == 0;
}

CALL(cascade_detect)
{
    return cvg_cascade_detect(self->cascade, &self->scan, in, *found, stream);
}

CALL(mask)
{
    return cvg_cascade_mask(self->cascade, in, self->form ? 1.2 : 2, out, stream);
}

/* The first has a window of odd height, for which OpenCV never leaves out the last row. The last
 * two are too large for a tile. */
static void cascade_kinds(job *made, int form)
{
    static const cascade_recipe recipes[] = {
        {{20, 21}, 5, 1, false, false, false, 4}, {{24, 24}, 5, 3, false, false, false, 0},
        {{20, 20}, 5, 1, true, false, false, 4},  {{24, 24}, 5, 1, false, true, false, 0},
        {{24, 18}, 5, 3, false, true, false, 0},  {{60, 60}, 3, 2, true, false, false, 0},
        {{96, 96}, 3, 1, false, true, false, 0}};
    made->needs = CASCADE;
    made->channels = (const int[]){1, 3, 4}[form % 3];
    made->cascade_xml = random_cascade_xml(recipes[form]);
    made->scan = cvg_scan_defaults();
    made->scan.scale_factor = form == 0 ? 2 : 1.3;
    made->scan.min_neighbors = form % 2;
    made->scan.max_size = form == 0 ? (cvg_size){84, 84} : (cvg_size){0, 0};
    made->scan.max_count = form == 3 ? 5 : 0;
    made->local = form == 0;
}

/* Equalised, and then with more levels than a launch takes too. */
static void cascade_scans(job *made, int form)
{
    cascade_kinds(made, 0);
    made->channels = form ? 3 : 1;
    made->scan.equalize = true;
    if (form) {
        made->scan.scale_factor = 1.016;
        made->scan.min_size = (cvg_size){44, 44};
        made->scan.max_size = (cvg_size){0, 0};
        made->local = false;
    }
}

/* So many windows that the result's list is short, and then so many hits that a GPU groups them. */
static void many_windows(job *made, int form)
{
    cascade_kinds(made, 0);
    made->scan.min_neighbors = form;
    made->stretch = (cvg_size){1, 8};
    made->scan.scale_factor = 1.04;
    made->scan.max_size = (cvg_size){};
    made->local = false;
    made->minor = true;
}

CALL(integrals)
{
    return cvg_haar_integrals(in, out, stream);
}

static void frame_sums(job *made, int form)
{
    made->local = form != 0;
}

/* If the input is too bad to take a part of, it is passed on for the call to refuse. */
static cvg_mat part_of(const cvg_mat *in, cvg_rect area)
{
    cvg_mat borrowed = *in;
    borrowed.owner = NULL;
    cvg_mat_roi(&borrowed, area, &borrowed);
    return borrowed;
}

/* A batch is a small part of the input, all of it, and another part. */
#define BATCH_OF(in)                                                                               \
    ((in) ? (const cvg_mat[]){part_of(in, (cvg_rect){5, 3, 41, 66}), *(in),                        \
                              part_of(in, (cvg_rect){32, 40, 64, 56})}                             \
          : NULL)

CALL(filter_batch)
{
    return cvg_filter_apply_batch(self->filter, BATCH_OF(in), out, MOST_OUTPUTS, stream);
}

CALL(blocks_batch)
{
    return cvg_hog_blocks_batch(self->hog, BATCH_OF(in), out, MOST_OUTPUTS, stream);
}

CALL(hog_detect_batch)
{
    return cvg_hog_detect_batch(self->detector, &self->hog_scan, BATCH_OF(in), found, self->lists,
                                stream);
}

CALL(cascade_detect_batch)
{
    return cvg_cascade_detect_batch(self->cascade, &self->scan, BATCH_OF(in), found, self->lists,
                                    stream);
}

/* Crops of one window each, and then a frame with several. */
CALL(descriptors_batch)
{
    enum { FEW = 12, MANY = 140 };
    const int count = self->form == 1 ? MANY : FEW;
    cvg_mat frames[MANY + 1];
    for (int i = 0; in && i <= count; i++)
        frames[i] = part_of(in, (cvg_rect){i % 64, i % 61, i < count ? 32 + i % 8 : 56, 48});
    return cvg_hog_descriptors_batch(self->hog, in ? frames : NULL, count + 1,
                                     (cvg_hog_order)(self->form % 2), out, stream);
}

CALL(raw_boxes)
{
    cvg_raw_boxes raw;
    const cvg_status status = cascade_detect(self, in, out, found, stream);
    return status == CVG_OK ? cvg_detections_raw(*found, &raw, stream) : status;
}

/* The boxes come in no fixed order, so they go past an empty mat, where no test compares them. */
CALL(copied_raw_boxes)
{
    const cvg_status status = cascade_detect(self, in, out, found, stream);
    return status == CVG_OK && out ? cvg_detections_copy_raw(*found, 300, &out[1], &out[2], stream)
                                   : status;
}

CALL(equalize)
{
    return cvg_equalize_histogram(in, out, stream);
}

static void whole_frame(job *made, int)
{
    made->local = false;
}

/* The two precisions of a mean, from sums in floats and in doubles. */
static void box_means(job *made, int form)
{
    use_filter(made, form ? CVG_16U : CVG_8U, 1, cvg_kernel_box(form == 1 ? 6 : 20, 20, true));
}

static void use_rank_type(job *made, int form)
{
    made->depth = (const cvg_depth[]){CVG_8U, CVG_16U, CVG_32F}[form % 3];
    made->channels = 1 + form % 4;
}

/* Rectangles in one pass, in pairs and in two; other elements in one part, repeated, and in
 * several. */
static void morphology(job *made, int form)
{
    static const struct {
        cvg_morph_operation operation;
        int width, height, iterations;
    } forms[] = {{CVG_ERODE, 5, 17, 1},      {CVG_DILATE, 19, 3, 1},   {CVG_TOP_HAT, 3, 5, 1},
                 {CVG_GRADIENT, 7, 7, 1},    {CVG_CLOSE, 9, 9, 12},    {CVG_DILATE, 9, 7, 1},
                 {CVG_HIT_OR_MISS, 3, 3, 1}, {CVG_BLACK_HAT, 5, 5, 2}, {CVG_ERODE, 37, 35, 1}};
    static signed char cells[37 * 35];
    for (int i = 0; i < COUNT_OF(cells); i++)
        cells[i] = (signed char)(i == 7 ? -1 : i % 11 < 3);
    use_rank_type(made, form);
    made->needs = MORPHOLOGY;
    cvg_morphology_params *const params = &made->morphology;
    *params = cvg_morphology_defaults(forms[form].operation, made->depth, made->channels);
    params->element = form < 5 ? NULL : cells;
    params->width = forms[form].width;
    params->height = forms[form].height;
    params->iterations = forms[form].iterations;
    params->channel_mask = form == 1 ? 2 : CVG_ALL_CHANNELS;
    made->local = form == 0;
}

/* Each network, histograms without and with a core, and bisection. */
static void median(job *made, int form)
{
    use_rank_type(made, form < 6 ? form : form < 8 ? 0 : 1);
    made->needs = MEDIAN;
    made->median = cvg_median_defaults(made->depth, made->channels);
    made->median.size = (const int[]){3, 5, 7, 9, 3, 5, 15, 35, 11}[form];
    made->local = form == 0;
}

static cvg_resize_params resizing_of(const job *self)
{
    cvg_resize_params params = cvg_resize_defaults(0, 0);
    params.interpolation = (const cvg_interpolation[]){CVG_LINEAR, CVG_NEAREST, CVG_LINEAR_EXACT,
                                                       CVG_AREA}[self->form < 3 ? self->form : 3];
    params.factor_x = params.factor_y =
        (const double[]){0.7, 1.3, 1.5, 0.3, 0.25, 0.05}[self->form];
    return params;
}

CALL(resize)
{
    const cvg_resize_params params = resizing_of(self);
    return cvg_resize(&params, in, out, stream);
}

CALL(resize_batch)
{
    const cvg_resize_params params = resizing_of(self);
    return cvg_resize_batch(&params, BATCH_OF(in), out, MOST_OUTPUTS, stream);
}

static void resizing(job *made, int form)
{
    use_rank_type(made, form);
    made->tolerance = made->depth == CVG_8U ? 0 : made->depth == CVG_16U ? 1 : 1e-2;
    made->local = false;
}

static const cvg_pixel_format conversions[][2] = {
    {CVG_RGB, CVG_BGRA}, {CVG_NV12, CVG_BGR}, {CVG_BGRA, CVG_I420}, {CVG_YUYV, CVG_RGB}};

CALL(convert)
{
    return cvg_convert_colour(in, conversions[self->form][0], out, conversions[self->form][1],
                              stream);
}

CALL(convert_batch)
{
    return cvg_convert_colour_batch(BATCH_OF(in), CVG_RGB, out, CVG_GREY, MOST_OUTPUTS, stream);
}

/* YUV needs even sides, and 4:2:0 rows in threes. */
static void conversion(job *made, int form)
{
    made->channels = (const int[]){3, 1, 4, 2}[form];
    made->shrink = form ? 6 : 1;
    made->stretch = (cvg_size){made->shrink, made->shrink};
    made->local = form == 0;
}

static cvg_yuv_params coding_of(const job *self)
{
    cvg_yuv_params params = cvg_yuv_defaults();
    params.subsampling = self->form % 2 ? CVG_444 : CVG_420;
    return params;
}

CALL(to_planes)
{
    const cvg_yuv_params params = coding_of(self);
    return cvg_bgr_to_yuv(&params, in, out, stream);
}

/* The input serves as every plane. */
CALL(from_planes)
{
    const cvg_yuv_params params = coding_of(self);
    if (!in)
        return cvg_yuv_to_bgr(&params, in, out, stream);
    const cvg_mat chroma =
        self->form % 2
            ? *in
            : part_of(in, (cvg_rect){0, 0, in->cols - in->cols / 2, in->rows - in->rows / 2});
    return cvg_yuv_to_bgr(&params, (const cvg_mat[]){*in, chroma, chroma}, out, stream);
}

static void video_coding(job *made, int form)
{
    made->depth = form / 2 ? CVG_16U : CVG_8U;
    made->channels = made->call == to_planes ? 3 : 1;
    made->local = false;
}

static const struct row {
    const char *name;
    job_call *call;
    int lists;
    void (*describe)(job *made, int form); /* null for a grey frame and no handle */
    int forms;
} table[] = {{"transfer", transfer, 0, colour, 1},
             {"separable 8U filter", filter, 0, separable_bytes, 18},
             {"2D 8U filter", filter, 0, dense_bytes, 12},
             {"wide 8U filter", filter, 0, wide_bytes, 6},
             {"large 2D 8U filter", filter, 0, large_dense_bytes, 3},
             {"float filter", filter, 0, floats, 16},
             {"large filter", filter, 0, large_kernels, 4},
             {"large box", filter, 0, large_boxes, 2},
             {"box mean", filter, 0, box_means, 3},
             {"morphology", filter, 0, morphology, 9},
             {"median", filter, 0, median, 9},
             {"resize", resize, 0, resizing, 6},
             {"colour", convert, 0, conversion, 4},
             {"BGR to planes", to_planes, 0, video_coding, 4},
             {"planes to BGR", from_planes, 0, video_coding, 4},
             {"equalise", equalize, 0, whole_frame, 1},
             {"filter in place", filter_in_place, 0, separable_bytes, 1},
             {"reorder", reorder, 0, channel_counts, 19},
             {"split", split, 0, colour, 1},
             {"split planar", split_planar, 0, colour, 1},
             {"extract", extract, 0, colour, 1},
             {"merge", merge, 0, NULL, 1},
             {"merge with constant", merge_with_constant, 0, NULL, 1},
             {"merge planar", merge_planar, 0, two_planes, 1},
             {"insert", insert, 0, NULL, 1},
             {"default HOG blocks", blocks, 0, dalal_triggs_blocks, 4},
             {"other HOG blocks", blocks, 0, other_blocks, 3},
             {"descriptors", descriptors, 0, windows_of_frame, 4},
             {"descriptors from blocks", descriptors_from_blocks, 0, windows_of_blocks, 4},
             {"HOG scores", scores, 0, window_heights, 3},
             {"HOG hits", hits, 1, window_heights, 1},
             {"HOG detection", hog_detect, 1, hog_scans, 4},
             {"cascade", cascade_detect, 1, cascade_kinds, 7},
             {"equalised cascade", cascade_detect, 1, cascade_scans, 2},
             {"cascade with a short list", cascade_detect, 1, many_windows, 2},
             {"cascade mask", mask, 0, cascade_kinds, 6},
             {"integrals", integrals, 0, frame_sums, 1},
             {"raw boxes", raw_boxes, 1, cascade_kinds, 1},
             {"copied raw boxes", copied_raw_boxes, 1, cascade_kinds, 1},
             {"batch of separable 8U filters", filter_batch, 0, separable_bytes, 18},
             {"batch of 2D 8U filters", filter_batch, 0, dense_bytes, 12},
             {"batch of large 2D 8U filters", filter_batch, 0, large_dense_bytes, 3},
             {"batch of float filters", filter_batch, 0, floats, 16},
             {"batch of large filters", filter_batch, 0, large_kernels, 1},
             {"batch of morphology", filter_batch, 0, morphology, 6},
             {"batch of medians", filter_batch, 0, median, 1},
             {"batch of resizes", resize_batch, 0, resizing, 1},
             {"batch of colour", convert_batch, 0, conversion, 1},
             {"batch of default HOG blocks", blocks_batch, 0, dalal_triggs_blocks, 4},
             {"batch of other HOG blocks", blocks_batch, 0, other_blocks, 2},
             {"batch of descriptors", descriptors_batch, 0, dalal_triggs_blocks, 3},
             {"batch of other descriptors", descriptors_batch, 0, other_blocks, 1},
             {"batch of HOG detections", hog_detect_batch, MOST_OUTPUTS, hog_scans, 2},
             {"batch of cascades", cascade_detect_batch, MOST_OUTPUTS, cascade_kinds, 2}};

void describe_jobs(void)
{
    for (const struct row *row = table; row < table + COUNT_OF(table); row++)
        for (int form = 0; form < row->forms; form++) {
            if (job_count == MOST_JOBS)
                abort();
            job *const made = &jobs[job_count++];
            *made = (job){.form = form,
                          .minor = row->forms > 10 && form % 9 != 0,
                          .call = row->call,
                          .lists = row->lists,
                          .depth = CVG_8U,
                          .channels = 1,
                          .shrink = 1,
                          .stretch = {1, 1},
                          .local = true};
            snprintf(made->name, sizeof made->name, "%s %d", row->name, form);
            seed_random(form + 1);
            if (row->describe)
                row->describe(made, form);
            if (!made->minor)
                major_jobs[major_count++] = job_count - 1;
        }
}
