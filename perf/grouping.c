/* cvgpu-perf-grouping: the time of a fetch when very many windows pass. The cascades are the first
 * stages of frontalface_default, so the windows cluster as they do in real pictures. */
#include <stdio.h>
#include <stdlib.h>

#include "perf.h"

enum { ROUNDS = 7, TARGET_WINDOWS = 100000, TARGET_MILLISECONDS = 50 };

/* Each of its trees is one node, so the nodes end where the roots do. */
static cvg_cascade *first_stages(const cvg_cascade *whole, uint32_t stages)
{
    cvg_haar_records records;
    must(cvg_cascade_get_records(whole, CVG_MEMORY_HOST, &records));
    records.root_count = records.node_count = records.stages[stages].first_root;
    records.stage_count = stages;
    cvg_cascade *cascade;
    must(cvg_cascade_create(NULL, &records, &cascade));
    return cascade;
}

/* Returns milliseconds. A null stream has the scan finished before the clock starts. */
static double time_fetch(const cvg_cascade *cascade, const cvg_mat *frame, int min_neighbors,
                         size_t *count)
{
    cvg_scan_params params = cvg_scan_defaults();
    params.min_neighbors = min_neighbors;
    cvg_detections *found;
    must(cvg_detections_create(&found));
    must(cvg_cascade_detect(cascade, &params, frame, found, NULL));
    double times[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        const cvg_box *boxes;
        const double start = microseconds();
        must(cvg_detections_fetch(found, &boxes, count));
        times[round] = (microseconds() - start) / 1e3;
    }
    cvg_detections_destroy(found);
    return percentile(times, ROUNDS, 50);
}

int main(void)
{
    cvg_cascade *whole;
    must(cvg_cascade_load(NULL, cascade_path("frontalface_default").text, &whole));
    cvg_mat frame = real_frame((cvg_rect){0, 0, 3840, 2160}, 1);
    print_machine();
    printf("Times are milliseconds.\n\n"
           "| Stages | Windows | Boxes | Fetch | For 100,000 windows | %d |\n"
           "| --: | --: | --: | --: | --: | --- |\n",
           TARGET_MILLISECONDS);
    for (uint32_t stages = 4; stages <= 10; stages += 2) {
        cvg_cascade *const cascade = first_stages(whole, stages);
        size_t windows;
        size_t boxes;
        time_fetch(cascade, &frame, 0, &windows);
        /* One neighbour leaves the most groups to compare. */
        const double fetch = time_fetch(cascade, &frame, 1, &boxes);
        const double scaled = fetch * TARGET_WINDOWS / (double)windows;
        printf("| %u | %zu | %zu | %.1f | %.1f | %s |\n", stages, windows, boxes, fetch, scaled,
               scaled < TARGET_MILLISECONDS ? "met" : "**missed**");
        cvg_cascade_destroy(cascade);
    }
    cvg_mat_release(&frame);
    cvg_cascade_destroy(whole);
    return EXIT_SUCCESS;
}
