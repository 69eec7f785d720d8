/* Running the table's jobs. */
#include "reliability/jobs.h"

#include "reliability/watch.h"

const cvg_size test_frame = {150, 139};

cvg_status try_open_job(job *copy, int device)
{
    cvg_cascade_params cascade_params = cvg_cascade_defaults();
    copy->filter_params.device = copy->hog_params.device = cascade_params.device = device;
    copy->morphology.device = copy->median.device = device;
    switch (copy->needs) {
    case FILTER:
        return cvg_filter_create(&copy->filter_params, &copy->kernel, 1, &copy->filter);
    case MORPHOLOGY:
        return cvg_filter_create_morphology(&copy->morphology, &copy->filter);
    case MEDIAN:
        return cvg_filter_create_median(&copy->median, &copy->filter);
    case HOG:
        return cvg_hog_create(&copy->hog_params, &copy->hog);
    case DETECTOR:
        return cvg_hog_detector_create(&copy->hog_params, &copy->coefficients, &copy->detector);
    case CASCADE:
        return cvg_cascade_load_memory(&cascade_params, copy->cascade_xml,
                                       strlen(copy->cascade_xml), &copy->cascade);
    default:
        return CVG_OK;
    }
}

void close_job(job *opened)
{
    cvg_filter_destroy(opened->filter);
    cvg_hog_destroy(opened->hog);
    cvg_hog_detector_destroy(opened->detector);
    cvg_cascade_destroy(opened->cascade);
    opened->filter = NULL;
    opened->hog = NULL;
    opened->detector = NULL;
    opened->cascade = NULL;
}

cvg_status try_job(const job *opened, const cvg_mat *in, results *out, cvg_stream *stream)
{
    cvg_status status = CVG_OK;
    for (int i = 0; i < MOST_OUTPUTS && i < opened->lists && status == CVG_OK; i++)
        if (!out->found[i])
            status = cvg_detections_create(&out->found[i]);
    return status == CVG_OK ? opened->call(opened, in, out->mats, out->found, stream) : status;
}

static uint64_t mix(uint64_t digest, uint64_t word)
{
    digest = (digest ^ word) * 0x9E3779B97F4A7C15U;
    return digest ^ digest >> 32;
}

static uint64_t mix_bytes(uint64_t digest, const void *bytes, size_t size)
{
    size_t at = 0;
    for (uint64_t word; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, (const char *)bytes + at, sizeof word);
        digest = mix(digest, word);
    }
    for (; at < size; at++)
        digest = mix(digest, ((const uint8_t *)bytes)[at]);
    return mix(digest, size);
}

cvg_status try_digest(const job *opened, results *out, cvg_stream *stream, uint64_t *digest)
{
    cvg_status status = CVG_OK;
    *digest = 1;
    for (int i = 0; i < MOST_OUTPUTS && i < opened->lists && status == CVG_OK; i++) {
        const cvg_box *boxes;
        size_t count;
        status = cvg_detections_fetch(out->found[i], &boxes, &count);
        if (status == CVG_OK)
            *digest = mix_bytes(*digest, boxes, count * sizeof *boxes);
    }
    for (int i = 0; i < MOST_OUTPUTS && out->mats[i].data && status == CVG_OK; i++) {
        cvg_mat host = {0};
        status = cvg_mat_download(&out->mats[i], &host, stream);
        if (status == CVG_OK)
            *digest = mix_bytes(*digest, host.data, host.step * host.rows);
        cvg_mat_release(&host);
    }
    return status;
}

void release_mats(results *out)
{
    for (int i = 0; i < MOST_OUTPUTS; i++)
        cvg_mat_release(&out->mats[i]);
}

void release_results(results *out)
{
    for (int i = 0; i < MOST_OUTPUTS; i++) {
        cvg_detections_destroy(out->found[i]);
        out->found[i] = NULL;
    }
    release_mats(out);
}

int job_named(const char *name)
{
    int index = 0;
    while (index < job_count && strcmp(jobs[index].name, name) != 0)
        index++;
    ck_assert_msg(index < job_count, "no job is named %s", name);
    return index;
}

job open_job(int index)
{
    job opened = jobs[index];
    EXPECT_OK(opened.name, try_open_job(&opened, test_device));
    return opened;
}

cvg_stream *open_stream(void)
{
    cvg_stream *stream = NULL;
    EXPECT_OK("a stream", cvg_stream_create(test_device, &stream));
    return stream;
}

void run_job(const job *opened, const cvg_mat *in, results *out, cvg_stream *stream)
{
    EXPECT(try_job(opened, in, out, stream) == CVG_OK, "%s on %dx%d: %s", opened->name, in->cols,
           in->rows, cvg_last_error());
}

void reserve_job(const job *opened, const cvg_mat *in, results *out, cvg_stream *stream)
{
    EXPECT_OK(opened->name, cvg_stream_set_mode(stream, CVG_STREAM_RESERVE));
    run_job(opened, in, out, stream);
    EXPECT_OK(opened->name, cvg_stream_set_mode(stream, CVG_STREAM_RUN));
}

uint64_t digest_of(const job *opened, results *out, cvg_stream *stream)
{
    uint64_t digest;
    EXPECT_OK(opened->name, try_digest(opened, out, stream, &digest));
    return digest;
}

uint64_t expected_digest(const job *opened, const cvg_mat *in)
{
    results out = {0};
    run_job(opened, in, &out, NULL);
    const uint64_t digest = digest_of(opened, &out, NULL);
    release_results(&out);
    return digest;
}

cvg_size input_size(const job *described, cvg_size frame)
{
    return (cvg_size){frame.width / described->shrink * described->stretch.width,
                      frame.height / described->shrink * described->stretch.height};
}

cvg_mat make_input(const job *described, cvg_size frame, int scene, cvg_memory memory)
{
    static const cvg_point origins[SCENES] = {{1560, 60}, {2500, 120}, {100, 620}, {1060, 640}};
    const cvg_margins margins = scene % 2 ? (cvg_margins){1, 2, 4, 1} : (cvg_margins){0};
    const cvg_size size = input_size(described, frame);
    cvg_mat picture = real_frame((cvg_rect){origins[scene].x, origins[scene].y,
                                            margins.left + size.width + margins.right,
                                            margins.top + size.height + margins.bottom},
                                 described->channels);
    /* What stands for HOG blocks has about their values. */
    const bool is_blocks = described->depth == CVG_32F && described->stretch.width > 1;
    cvg_mat host = with_depth(&picture, described->depth, is_blocks ? 1.0 / 800 : 1, 0);
    cvg_mat input;
    ASSERT_OK(cvg_mat_create(host.rows, host.cols, host.depth, host.channels, memory, &input));
    ASSERT_OK(cvg_mat_upload(&host, &input, NULL));
    cvg_mat_release(&picture);
    cvg_mat_release(&host);
    return inset(input, margins);
}
