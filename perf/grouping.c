/* cvgpu-perf-grouping: the time of a fetch when very many windows pass. The cascades are the first
 * stages of frontalface_default, so the windows cluster as they do in real pictures. */
#include <stdio.h>
#include <stdlib.h>

#include "perf.h"

enum { ROUNDS = 7 };

/* Each of its trees is one node, so the nodes end where the roots do. */
static cvg_cascade *first_stages(const cvg_cascade *faces, uint32_t stages)
{
    cvg_haar_records records;
    must(cvg_cascade_get_records(faces, CVG_MEMORY_HOST, &records));
    records.root_count = records.node_count = records.stages[stages].first_root;
    records.stage_count = stages;
    cvg_cascade *cascade;
    must(cvg_cascade_create(NULL, &records, &cascade));
    return cascade;
}

typedef struct result {
    cvg_detections *found;
    size_t count;
} result;

static void fetch(void *context, int number)
{
    (void)number;
    result *const latest = context;
    const cvg_box *boxes;
    must(cvg_detections_fetch(latest->found, &boxes, &latest->count));
}

/* Returns the number of boxes. */
static size_t detect(const cvg_cascade *cascade, const cvg_mat *frame, int min_neighbors,
                     result *latest, cvg_stream *stream)
{
    cvg_scan_params params = cvg_scan_defaults();
    params.min_neighbors = min_neighbors;
    must(cvg_cascade_detect(cascade, &params, frame, latest->found, stream));
    fetch(latest, 0);
    return latest->count;
}

int main(void)
{
    cvg_cascade *faces;
    must(cvg_cascade_load(NULL, cascade_path("frontalface_default").text, &faces));
    cvg_mat frame = real_frame((cvg_rect){0, 0, 3840, 2160}, 1);
    cvg_stream *stream;
    must(cvg_stream_create(CVG_DEVICE_AUTO, &stream));
    result latest = {0};
    must(cvg_detections_create(&latest.found));
    print_machine();
    print_heading("Grouping");
    for (uint32_t stages = 4; stages <= 10; stages += 2) {
        cvg_cascade *const cascade = first_stages(faces, stages);
        const size_t windows = detect(cascade, &frame, 0, &latest, stream);
        /* One neighbour leaves the most groups to compare. */
        const size_t boxes = detect(cascade, &frame, 1, &latest, stream);
        const double time = time_calls(fetch, &latest, 1, ROUNDS, stream);
        char name[64];
        snprintf(name, sizeof name, "Fetch after %u stages", stages);
        row measured = {name, "4K", cvg_stream_engine(stream), .ours = time};
        snprintf(measured.note, sizeof measured.note, "%zu windows, %zu boxes: %.0f ns a window",
                 windows, boxes, 1e3 * time / (double)windows);
        print_row(&measured);
        cvg_cascade_destroy(cascade);
    }
    cvg_detections_destroy(latest.found);
    cvg_stream_destroy(stream);
    cvg_mat_release(&frame);
    cvg_cascade_destroy(faces);
    return EXIT_SUCCESS;
}
