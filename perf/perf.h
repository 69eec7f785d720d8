/* The perf suite: a table of jobs, and the contenders that are timed on each. */
#ifndef CVG_PERF_H
#define CVG_PERF_H

#include "oracle/oracle.h"
#include "support/data.h"

CVG_BEGIN_C

enum { SIZE_COUNT = 3, BATCH_FRAMES = 64, MOST_ROUNDS = 15 };
enum { ROTATED_BYTES = 160 << 20 }; /* more than L2 holds */

typedef enum job_kind {
    JOB_FILTER,
    JOB_MORPHOLOGY,
    JOB_MEDIAN,
    JOB_RESIZE,
    JOB_COLOUR,
    JOB_EQUALIZE,
    JOB_SPLIT,
    JOB_MERGE,
    JOB_BLOCKS,
    JOB_DESCRIPTORS,
    JOB_PEOPLE,
    JOB_CASCADE
} job_kind;

/* Met if either holds. A 0 means that there is no such target. */
typedef struct target {
    double times_peer; /* at least this many times faster than the peer */
    double of_copy;    /* at most this many times the copy's time */
} target;

typedef struct job {
    const char *name;
    job_kind kind;
    int channels;
    cvg_depth depth, out_depth; /* the output's is the input's unless given */
    cvg_kernel_kind kernel;
    int taps;          /* each way */
    cvg_border border; /* CVG_BORDER_CONSTANT here stands for the default */
    cvg_morph_operation operation;
    bool disc;
    cvg_interpolation interpolation;
    double factor; /* above 1, the result has the row's size */
    cvg_pixel_format from, to;
    bool by_matrix; /* with the calls of <cvgpu/yuv.h> */
    bool spares_alpha;
    bool cpu_only;
    bool misaligned;                            /* the mats are ROIs at x = 1 */
    int bins, window_stride, cell, block_cells; /* of HOG; 0 for the default */
    const char *cascade;                        /* as for cascade_path */
    target targets[SIZE_COUNT];
} job;

extern const job jobs[];
extern const int job_count;
const job *job_named(const char *name);

static inline bool is_detection(const job *work)
{
    return work->kind >= JOB_PEOPLE;
}

static inline bool moves_like_a_copy(const job *work)
{
    return work->kind <= JOB_MERGE;
}

static inline bool has_filter(const job *work)
{
    return work->kind <= JOB_MEDIAN;
}

/* The element lives until the next call. */
cvg_morphology_params morphology_of(const job *work, int device);
cvg_median_params median_of(const job *work, int device);
cvg_resize_params resizing_of(const job *work);
cvg_hog_params hog_params_of(const job *work, int device);
const cvg_mat *people_coefficients(void);
cvg_kernel kernel_of(const job *work);
cvg_filter_params filter_params_of(const job *work, int device);

/* The mats of one call, all allocated. Merge reads `planes` and split writes them. */
typedef struct frame_set {
    cvg_mat frame, result, planes[4];
    cvg_mat twin; /* of the larger mat, for the copy, where the two differ */
    const cvg_box *boxes;
    size_t box_count;
    bool refused; /* by a peer, which then has no time */
} frame_set;

/* Of the frame and the result, where resizing or colour makes them differ. */
static inline const cvg_mat *larger_mat(const job *work, const frame_set *mats)
{
    const bool grows = work->factor > 1 || mats->result.channels > mats->frame.channels;
    return grows ? &mats->result : &mats->frame;
}

typedef struct contender {
    /* NULL if it cannot do the job. */
    void *(*create)(const job *work, cvg_stream *stream);
    void (*run)(void *state, const job *work, frame_set *mats);
    void (*destroy)(void *state);
} contender;

extern const contender ours, opencv_cpu, opencv_cuda, npp, npp_fixed_mask, npp_image, device_copy;

extern bool opencv_cuda_uses_pool;

/* With the handles of `ours`. Descriptors go to the first result. The last two count the boxes. */
void queue_our_batch(void *state, const job *work, const cvg_mat *frames, cvg_mat *results,
                     int count);
size_t fetch_our_batch(void *state, int count);
size_t run_our_batch(void *state, const job *work, const cvg_mat *frames, cvg_mat *results,
                     int count);

/* Microseconds a call, or NaN for a contender that is absent. */
typedef struct timings {
    double ours, opencv_cuda, npp, copy, ours_cpu, opencv_cpu;
    const char *gpu_engine, *cpu_engine;
    size_t box_count;
} timings;

/* Exits if cvgpu's answer is not OpenCV's. Either stream may be null, to leave out that device. */
timings measure(const job *work, cvg_size size, cvg_stream *gpu, cvg_stream *cpu);

bool is_close(const cvg_mat *got, const cvg_mat *expected, double tolerance);

/* Every program prints rows of this one form, which perf/suite.py reads. A time of 0 or NaN is one
 * that was not taken. */
typedef struct row {
    const char *job, *size, *engine, *peer;
    double ours, peers, copy; /* microseconds */
    target goal;
    char note[96];
} row;

void print_machine(void);
void print_heading(const char *title);
void print_row(const row *measured);

typedef struct bar {
    const char *name;
    double times_peer;
} bar;

bool write_chart(const char *path, const bar *bars, int count);

/* These exit with a message on failure. */
void must(cvg_status status);
void must_be_right(bool right, const char *name);
void *zeroed(size_t count, size_t size);

double microseconds(void);
double percentile(double *times, int count, int percent);

/* Microseconds a call: the median of the rounds, each ended by a wait, after one to warm up. */
double time_calls(void (*call)(void *context, int number), void *context, int calls, int rounds,
                  cvg_stream *stream);

CVG_END_C

#endif
