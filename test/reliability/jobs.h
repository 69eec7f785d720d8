/* The table that every reliability test walks. A job is one public call with one set of parameters,
 * and together the jobs reach every kernel. */
#ifndef CVG_TEST_JOBS_H
#define CVG_TEST_JOBS_H

#include <stdint.h>

#include "support/cascades.h"

enum { MOST_JOBS = 256, MOST_OUTPUTS = 3 };

typedef enum handle_kind {
    NO_HANDLE,
    FILTER,
    MORPHOLOGY,
    MEDIAN,
    HOG,
    DETECTOR,
    CASCADE
} handle_kind;

typedef struct job job;

/* `found` has the job's `lists` entries. Tests of bad arguments pass null for `in` and `out`. */
typedef cvg_status job_call(const job *self, const cvg_mat *in, cvg_mat *out,
                            cvg_detections *const *found, cvg_stream *stream);

struct job {
    char name[64];
    int form;   /* counts the jobs of one row of the table */
    bool minor; /* it differs from another form in little but the instance of its kernel */
    job_call *call;
    int lists; /* of detections; without any, the results are mats */

    /* The input is the frame's size, divided by `shrink` and multiplied by `stretch`. */
    cvg_depth depth;
    int channels, shrink;
    cvg_size stretch;

    double tolerance; /* between the CPU path and a GPU */
    bool local;       /* results move with a picture on black, and take a few bytes a pixel */

    handle_kind needs;
    cvg_filter_params filter_params;
    cvg_kernel kernel;
    cvg_morphology_params morphology;
    cvg_median_params median;
    cvg_hog_params hog_params;
    cvg_mat coefficients;
    const char *cascade_xml;
    cvg_hog_scan_params hog_scan;
    cvg_scan_params scan;

    /* Only an opened job has a handle. */
    cvg_filter *filter;
    cvg_hog *hog;
    cvg_hog_detector *detector;
    cvg_cascade *cascade;
};

extern job jobs[MOST_JOBS];
extern int job_count;
void describe_jobs(void);

/* The indices of those that are not minor, for the tests that are slow for each job. */
extern int major_jobs[MOST_JOBS];
extern int major_count;

/* The index of, say, "cascade 0". */
int job_named(const char *name);

typedef struct results {
    cvg_mat mats[MOST_OUTPUTS];
    cvg_detections *found[MOST_OUTPUTS];
} results;

/* These leave Check alone, so threads may call them, and so may code that counts allocations. */
cvg_status try_open_job(job *copy, int device);
void close_job(job *opened);
cvg_status try_job(const job *opened, const cvg_mat *in, results *out, cvg_stream *stream);
cvg_status try_digest(const job *opened, results *out, cvg_stream *stream, uint64_t *digest);
void release_mats(results *out);
void release_results(results *out);

/* Unlike ck_assert_msg, this calls Check only to fail. */
#define EXPECT(condition, ...)                                                                     \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            stop_refusing();                                                                       \
            ck_abort_msg(__VA_ARGS__);                                                             \
        }                                                                                          \
    } while (0)

#define EXPECT_OK(name, call) EXPECT((call) == CVG_OK, "%s: %s: %s", name, #call, cvg_last_error())

/* The same, on the test's device and failing the test. */
job open_job(int index);
cvg_stream *open_stream(void);
void run_job(const job *opened, const cvg_mat *in, results *out, cvg_stream *stream);

/* Makes the call in CVG_STREAM_RESERVE. */
void reserve_job(const job *opened, const cvg_mat *in, results *out, cvg_stream *stream);

/* Waits for the results, and hashes their bits. */
uint64_t digest_of(const job *opened, results *out, cvg_stream *stream);

/* Of a call with a null stream and empty outputs. */
uint64_t expected_digest(const job *opened, const cvg_mat *in);

/* Scenes are different real pictures. The odd ones are ROIs whose rows are not aligned. */
enum { SCENES = 4 };
extern const cvg_size test_frame;
cvg_size input_size(const job *described, cvg_size frame);
cvg_mat make_input(const job *described, cvg_size frame, int scene, cvg_memory memory);

#endif
